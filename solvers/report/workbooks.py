"""Tables as the sheets of an `.xlsx` workbook."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable
from itertools import chain, count, zip_longest
from typing import Any, BinaryIO

import openpyxl
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.utils import get_column_letter

from modeling.errors import SpecError, printable
from modeling.views.drawings import Colour, Mark
from solvers.report.tabs import Tab, value_of
from solvers.report.terminal import safe

# What a spreadsheet can hold.
_ROWS, _COLUMNS, _CHARACTERS, _TITLE_LENGTH, _EXACT = 2**20, 2**14, 2**15 - 1, 31, 10**15
_WIDEST = 70
_MEASURED_ROWS = 1000
_HEADING = Colour("", "#eaecf0")


class Workbook:
    """Rows go out one by one, so that a long list of solutions is not kept."""

    def __init__(self) -> None:
        self._book = openpyxl.Workbook(write_only=True)

    def begin(self, tab: Tab) -> None:
        if len(tab.headings) > _COLUMNS:
            message = f"the table has {len(tab.headings):,} columns, and a sheet holds {_COLUMNS:,}"
            raise SpecError(message, None, "save it as CSV or JSON")
        self._tab = tab
        self._new_sheet()
        for row in tab.rows:
            self.add(row)

    def add(self, row: Iterable[Any]) -> None:
        if self._rows == _ROWS:
            self._new_sheet()
        cells = list(row)
        if self._tab.is_view:
            cells[0] = Mark(cells[0], bold=True)
        self._append(cells)

    def save(self, file: BinaryIO) -> None:
        self._book.save(file)

    def _new_sheet(self) -> None:
        tab = self._tab
        self._sheet: Any = self._book.create_sheet(self._free_title(tab.title))
        self._sheet.freeze_panes = "B2" if tab.is_view else "A2"
        self._sheet.print_title_rows = "1:1"
        for at, cells in enumerate(zip_longest(tab.headings, *tab.rows[:_MEASURED_ROWS], fillvalue=""), 1):
            widest = max(safe(str(value_of(cell))).width for cell in cells)
            self._sheet.column_dimensions[get_column_letter(at)].width = min(widest, _WIDEST) + 3
        self._rows = 0
        self._append([Mark(heading, _HEADING, bold=True) for heading in tab.headings])

    def _free_title(self, wanted: str) -> str:
        """A sheet's title is short, lacks some characters, and differs from the others in more than case."""
        title = re.sub(r"[][\\/*?:\s]+", " ", printable(wanted)).strip(" '") or "Table"
        taken = {"history", *(name.casefold() for name in self._book.sheetnames)}  # Excel reserves it
        endings = chain([""], (f" {number}" for number in count(2)))
        titles = (title[: _TITLE_LENGTH - len(ending)].rstrip(" '") + ending for ending in endings)
        return next(title for title in titles if title.casefold() not in taken)

    def _append(self, row: list[Any]) -> None:
        """Text that is too long for its cell goes on at the end of the row."""
        values = [_held(value_of(cell)) for cell in row]
        texts = [value for value in values if isinstance(value, str)]
        values += [text[at : at + _CHARACTERS] for text in texts for at in range(_CHARACTERS, len(text), _CHARACTERS)]
        self._sheet.append([self._cell(*parts) for parts in zip_longest(range(len(values)), values, row)])
        self._rows += 1

    def _cell(self, column: int, value: Any, mark: Any) -> Any:
        cell = WriteOnlyCell(self._sheet, value)
        if isinstance(value, str):
            cell.data_type = "s"  # and never a formula or an error's name
            if value.startswith(("=", "+", "-", "@")):
                cell.quotePrefix = True  # nor once someone edits the cell
        if self._tab.is_aside:
            cell.alignment = Alignment(horizontal="left")
        if isinstance(mark, Mark):
            is_dark = mark.colour and mark.colour.is_dark
            cell.font = Font(name="Calibri", size=11, bold=mark.bold, color="FFFFFFFF" if is_dark else "FF000000")
            cell.alignment = Alignment(horizontal="center" if column and self._tab.is_view else "left")
            if mark.colour:
                cell.fill = PatternFill("solid", fgColor=f"FF{mark.colour.rgb[1:].upper()}")
        return cell


def _held(value: Any) -> Any:
    """A number that a spreadsheet would round, or lacks, becomes text."""
    if value is None or value == "":
        return None
    if (isinstance(value, int) and abs(value) < _EXACT) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return printable(str(value))
