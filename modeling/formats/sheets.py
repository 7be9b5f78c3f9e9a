"""Delimited text as spreadsheets save it: finding the separator, the cells and the spelling of numbers."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from typing import Any

from modeling.errors import SpecError
from modeling.formats.lines import check_size
from modeling.source import Place, Source
from modeling.spec.values import number

_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since a comma may be a decimal mark
_TRUTHS = {"true": True, "false": False}
_EITHER_WAY = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_BY_DECIMAL_MARK = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?[0-9])([0-9]*|[1-9][0-9]{{0,2}}([{group} '\u2019\xa0\u202f][0-9]{{3}})+)"
        rf"([{mark}][0-9]*)?([eE][-+]?[0-9]+)?"
    )
    for mark, group in (".,", ",.")
}


@dataclass(slots=True)
class Row:
    """The cells of a row, without the spaces around each or the empty ones at its end."""

    start: Place
    cells: list[str]

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def error(self, column: int, message: str, *notes: str) -> SpecError:
        text, offset = self.start.source.text, self.start.offset
        found = offset
        for cell in self.cells[: column + 1]:
            found = max(text.find(cell, offset), offset)
            offset = found + len(cell)
        return SpecError(message, Place(self.start.source, min(found, len(text))), *notes)


class Sheet:
    """The rows of a file that are not empty."""

    def __init__(self, source: Source) -> None:
        self.source = source
        declared = re.match(r'"?sep=(.)"?\n', source.text)
        self._begin = declared.end() if declared else 0
        self.separator = declared[1] if declared else max(_SEPARATORS, key=self._rows_split_by)
        check_size(source.text.count(self.separator) + source.text.count("\n"), "the cells", Place(source, 0))
        self.rows = list(self._read(self.separator, strict=True))

    def _rows_split_by(self, separator: str) -> int:
        return sum(len(row.cells) > 1 for row in islice(self._read(separator, strict=False), 50))

    def _read(self, separator: str, strict: bool) -> Iterator[Row]:
        stream = io.StringIO(self.source.text)
        offset = stream.seek(self._begin)
        try:
            for written in csv.reader(stream, delimiter=separator, skipinitialspace=separator != " "):
                if strict and "\n" in "".join(written) and self.source.text.count('"', offset, stream.tell()) % 2:
                    raise csv.Error("a quote is not closed")
                cells = [unicodedata.normalize("NFC", cell.strip()) for cell in written]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield Row(Place(self.source, offset), cells)
                offset = stream.tell()
        except csv.Error as error:
            if strict:
                raise SpecError(f"this row cannot be read: {error}", Place(self.source, offset)) from None

    def value(self, row: Row, column: int, like: Any = None) -> Any:
        """The cell as the same type as `like`, or as whatever it looks like."""
        cell = row[column]
        if isinstance(like, str):
            return cell
        if cell.isascii() and cell.isdigit() and len(cell) < 19:
            return int(cell)
        if not cell:
            raise row.error(column, f"the cell in column {column + 1} is empty")
        if cell.lower() in _TRUTHS:
            return _TRUTHS[cell.lower()]
        if is_number(cell) and (like is not None or len(cell) < 19 or not cell.isdigit()):
            return self._number(row, column)
        if like is not None:
            expected = "true or false" if isinstance(like, bool) else "a number"
            raise row.error(column, f"expected {expected} in column {column + 1}, found '{cell[:40]}'")
        return cell

    def _number(self, row: Row, column: int) -> int | Fraction | None:
        cell = _signed(row[column])
        marks = _marks(cell)
        if _EITHER_WAY.fullmatch(cell) and len(marks := self._decimal_marks or self._usual_marks(cell)) != 1:
            whole = re.sub("[.,]", "", cell)
            raise row.error(column, f"{cell} could be a decimal or {whole}", f"write {cell}0 or {whole}")
        digits = re.sub(rf"[^-+0-9eE{marks[0]}]", "", cell).replace(",", ".")
        try:
            return number(digits)
        except SpecError as error:
            raise row.error(column, error.message) from None

    @cached_property
    def _decimal_marks(self) -> str:
        """The marks that the file's other numbers show it to use."""
        spellings = {_marks(_signed(cell)) for row in self.rows for cell in row.cells if not cell.isdigit()}
        return "".join(spellings & {".", ","})

    def _usual_marks(self, cell: str) -> str:
        return "." if "." in cell and self.separator != ";" else ""


def is_number(cell: str) -> bool:
    return bool(_marks(_signed(cell)))


def is_text(cell: str) -> bool:
    return bool(cell) and not is_number(cell) and cell.lower() not in _TRUTHS


def _signed(cell: str) -> str:
    return cell.replace("\u2212", "-")


def _marks(cell: str) -> str:
    """The decimal marks under which the cell is a number."""
    return "".join(mark for mark, pattern in _BY_DECIMAL_MARK.items() if pattern.fullmatch(cell))
