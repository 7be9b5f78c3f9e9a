"""The rows of a table, and reading them from delimited text as spreadsheets save it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from modeling.errors import SpecError
from modeling.formats.lines import check_size
from modeling.source import Place, Source

_SEPARATORS = "\t;|,"  # a tie goes to the earlier, since a comma may be a decimal mark


@dataclass(slots=True)
class Row:
    """A row that is not empty. Its number counts from 1, as in a spreadsheet."""

    start: Place
    number: int
    cells: list[str]
    margin: tuple[str, ...] = ()
    """The cells that were taken off its left."""
    lead: int = 0
    """The column that was moved to the front."""

    def __getitem__(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def since(self, column: int) -> Row:
        return replace(self, cells=self.cells[column:], margin=(*self.margin, *self.cells[:column]))

    def led_by(self, column: int) -> Row:
        """With this column first."""
        return replace(self, cells=[self[column], *self.cells[:column], *self.cells[column + 1 :]], lead=column)

    def written_at(self, column: int) -> int:
        """Where a column is in the file, counted from 0."""
        return len(self.margin) + (self.lead if column == 0 else column - (column <= self.lead))

    def place(self, column: int) -> Place:
        text, offset = self.start.source.text, self.start.offset
        found = offset
        written = [*self.margin, *self.cells[1 : self.lead + 1], self[0], *self.cells[self.lead + 1 :]]
        for cell in written[: self.written_at(column) + 1]:
            found = max(text.find(cell, offset), offset)
            offset = found + len(cell)
        return Place(self.start.source, min(found, len(text)))

    def error(self, column: int, message: str, *notes: str) -> SpecError:
        return SpecError(message, self.place(column), *notes)


def tidied(written: Iterable[str]) -> list[str]:
    """The cells without the spaces around each, or the empty ones at the end."""
    cells = [unicodedata.normalize("NFC", cell.strip()) for cell in written]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def listed_items(cell: str) -> list[str]:
    """The items of a cell that holds a list, such as a task's predecessors."""
    return list(filter(None, map(str.strip, re.split("[,;|\n]", cell))))


def read_delimited(source: Source, decimal: str | None) -> tuple[list[Row], str]:
    """The rows, and the separator: the declared one, or that which splits the most rows."""
    declared = re.match(r'"?sep=(.)"?\n', source.text)
    begin = declared.end() if declared else 0

    def rows_split_by(separator: str) -> tuple[int, bool]:
        if separator == decimal and '"' not in source.text:
            return 0, False
        split = sum(len(row.cells) > 1 for row in islice(_rows(source, begin, separator, strict=False), 50))
        return split, f"{separator}\n" in source.text[:1000]

    separator = declared[1] if declared else max(_SEPARATORS, key=rows_split_by)
    check_size(source.text.count(separator) + source.text.count("\n"), "the cells", Place(source, 0))
    return list(_rows(source, begin, separator, strict=True)), separator


def _rows(source: Source, begin: int, separator: str, strict: bool) -> Iterator[Row]:
    stream = io.StringIO(source.text)
    offset = stream.seek(begin)
    try:
        for number, written in enumerate(csv.reader(stream, delimiter=separator, skipinitialspace=separator != " "), 1):
            if strict and "\n" in "".join(written) and source.text.count('"', offset, stream.tell()) % 2:
                raise csv.Error("a quote is not closed")
            if cells := tidied(written):
                yield Row(Place(source, offset), number, cells)
            offset = stream.tell()
    except csv.Error as error:
        if strict:
            raise SpecError(f"this row cannot be read: {error}", Place(source, offset)) from None
