"""The rows of a sheet of an `.xlsx` workbook."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from itertools import accumulate
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils import get_column_letter

from modeling.errors import SpecError
from modeling.formats.lines import check_size
from modeling.formats.rows import Row, tidied
from modeling.formats.table_options import Layout
from modeling.source import Place, Source
from modeling.spec.files import check_bytes, read_bytes

_LAST_ROW = 2**20


class _SheetRow(Row):
    def error(self, column: int, message: str, *notes: str) -> SpecError:
        letter = get_column_letter(self.written_at(column) + 1)
        return super().error(column, f"row {self.number}, column {letter}: {message}", *notes)


def read_workbook(path: Path, param: str, layout: Layout) -> list[Row]:
    """The rows of the chosen sheet. Messages show each as a line of text."""
    content = io.BytesIO(read_bytes(path))
    try:
        check_bytes(path, sum(part.file_size for part in zipfile.ZipFile(content).infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and extensions, which hold no data
            values, formulas = (openpyxl.load_workbook(content, read_only=True, data_only=v) for v in (True, False))
            title = _title(path, values, param, layout)
            name = f"{path}[{title}]"
            grid = list(_cells(name, values[title], formulas[title]))
    except SpecError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part raises
        note = "save it as an Excel workbook (.xlsx) without a password, or as CSV"
        raise SpecError(f"{path}: this workbook cannot be read: {str(error)[:200]}", None, note) from None
    lines = [" | ".join(cells).replace("\n", " ") + "\n" for cells in grid]
    source, starts = Source(name, "".join(lines)), list(accumulate(map(len, lines), initial=0))
    return [_SheetRow(Place(source, starts[at]), at + 1, cells) for at, cells in enumerate(grid) if cells]


def _title(path: Path, book: Any, param: str, layout: Layout) -> str:
    """The sheet that is asked for, or that is named after the param, or the only one in use."""
    titles: list[str] = [sheet.title for sheet in book.worksheets]
    if named := [title for title in titles if title.casefold() == (layout.sheet or param).casefold()]:
        return named[0]
    in_use = [title for title in titles if any(book[title].values)] or titles[:1]
    if layout.sheet or len(in_use) != 1:
        message = f"there is no sheet '{layout.sheet}'" if layout.sheet else f"which sheet holds '{param}'?"
        note = f"give {layout.option('sheet', 'TITLE')}, where TITLE is one of {', '.join(in_use[:20])}"
        raise SpecError(f"{path}: {message}", None, note)
    return in_use[0]


def _cells(name: str, values: Any, formulas: Any) -> Iterator[list[str]]:
    values.reset_dimensions()  # some programs store a wrong size
    formulas.reset_dimensions()
    count, start = 0, Place(Source(name, ""), 0)
    for number, (row, written) in enumerate(zip(values.rows, formulas.rows, strict=True), 1):
        if number > _LAST_ROW:
            raise SpecError(f"{name}: a sheet has at most {_LAST_ROW:,} rows")
        check_size(count := count + len(row), "the cells", start)
        for cell, formula in zip(row, written, strict=True):
            if formula.data_type == "f" and cell.value is None and cell.data_type == "n":
                message = f"{name}: row {number}, column {cell.column_letter}: the formula was saved without its value"
                raise SpecError(message, None, "open the workbook in a spreadsheet program, and save it again")
        yield tidied(_text(cell.value) for cell in row)


def _text(value: object) -> str:
    if isinstance(value, float):  # a spreadsheet shows 15 digits, and 1.125 alone could be taken for 1125
        return re.sub(r"(\.[0-9]{3})$", r"\g<1>0", f"{value:.15g}")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
