"""What a result comes to in a spreadsheet, and writing that as CSV."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence
from itertools import chain, repeat
from typing import Any, NamedTuple, Protocol, TextIO

from modeling.errors import SpecError
from modeling.views.drawings import Mark, Numeral, Table
from solvers.api.pictures import painter
from solvers.core.inputs import is_spec
from solvers.core.result import Result
from solvers.report.each_move import move_records
from solvers.report.records import constraint_records, result_records
from solvers.report.sheets import Record, result_record


class Tab(NamedTuple):
    """One sheet of a workbook, or one table of a CSV file. A cell is a plain value or a `Mark`."""

    title: str
    headings: Sequence[Any]
    rows: Sequence[Sequence[Any]]
    is_view: bool = False
    """Its first column holds the names of the rows."""
    is_aside: bool = False
    """Only a workbook has room for it."""

    @classmethod
    def of(cls, title: str, records: Sequence[Record], is_aside: bool = False) -> Tab:
        headings = list(dict.fromkeys(chain.from_iterable(records)))
        return cls(title, headings, [[record.get(name) for name in headings] for record in records], False, is_aside)


class Book(Protocol):
    def begin(self, tab: Tab) -> None: ...

    def add(self, row: Iterable[Any]) -> None:
        """One more row for the last tab."""


def value_of(cell: Any) -> Any:
    value = cell.text if isinstance(cell, Mark) else cell
    return value.number if isinstance(value, Numeral) else value


def result_tabs(result: Result, long: bool = False) -> list[Tab]:
    if result.each_move:
        return [Tab.of("Moves", move_records(result)), summary_tab(result)]
    title = "Solutions" if result.solutions else "Solution" if result.solution else "Plan" if result.plan else "Result"
    main = ([] if long else view_tabs(result)) or [Tab.of(title, result_records(result))]
    return main if title == "Result" else [*main, *asides(result)]


def view_tabs(result: Result) -> list[Tab]:
    """The spec's table views. There are none if one fails, so that the plain values take their place."""
    model = result.model
    if not (result.solution and is_spec(model) and model.kind == "constraints"):
        return []
    try:
        pictures = painter(model).tables(model.from_json(result.solution))
    except SpecError:
        return []
    tabs = [_view_tab(title, table) for title, table in pictures if isinstance(table, Table)]
    return tabs if len(tabs) == len(pictures) else []


def _view_tab(title: str, table: Table) -> Tab:
    rows = [[name, *row] for name, row in zip(table.rows or repeat(""), table.cells, strict=False)]
    return Tab(title, ["", *table.columns], rows, is_view=True)


def summary_tab(result: Any) -> Tab:
    return Tab("Summary", ["field", "value"], list(result_record(result).items()), is_aside=True)


def asides(result: Result) -> list[Tab]:
    broken = {"Broken by rule": result.broken_by_rule, "Broken": constraint_records(result.broken or ())}
    return [summary_tab(result), *(Tab.of(title, rows, is_aside=True) for title, rows in broken.items() if rows)]


class CsvBook:
    """Tables one below another, after a byte order mark, without which spreadsheets garble accents."""

    def __init__(self, file: TextIO) -> None:
        self._writer = csv.writer(file)
        self._has_begun = False
        file.write("\ufeff")

    def begin(self, tab: Tab) -> None:
        """The first table goes without its title, so that the file starts with the headings."""
        if tab.is_aside:
            return
        above = [[], [tab.title]][: 1 + bool(tab.title)] if self._has_begun else []
        for row in (*above, tab.headings, *tab.rows):
            self.add(row)
        self._has_begun = True

    def add(self, row: Iterable[Any]) -> None:
        self._writer.writerow(_inert(value_of(cell)) for cell in row)


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str) or value == "-":
        return value
    return f"'{value}" if value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r")) else value
