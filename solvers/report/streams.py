"""Results written as JSON, CSV or a workbook, with solutions going out one by one so that none is kept."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from solvers.core.figures import without_infinities
from solvers.core.files import replacing, replacing_bytes
from solvers.core.result import Result, Solution
from solvers.report.records import solution_record
from solvers.report.tabs import Book, CsvBook, Tab, asides, result_tabs

EXTENSIONS = (".json", ".csv", ".xlsx")


class JsonStream:
    def __init__(self, file: TextIO) -> None:
        self._file = file
        self._has_begun = False

    def add(self, solution: Solution) -> None:
        self._file.write((", " if self._has_begun else '{"solutions": [') + as_json(solution))
        self._file.flush()
        self._has_begun = True

    def end(self, result: Result) -> None:
        fields = result.to_json()
        if self._has_begun:
            fields.pop("solutions", None)
        elif result.question.lists:
            fields["solutions"] = []
        written = as_json(fields)
        self._file.write(f"], {written[1:]}\n" if self._has_begun else f"{written}\n")
        self._file.flush()


class BookStream:
    def __init__(self, book: Book, model: object, long: bool) -> None:
        self._book, self._model, self._long = book, model, long
        self._has_begun = False

    def add(self, solution: Solution) -> None:
        record = solution_record(solution, self._model)
        if self._has_begun:
            self._book.add(record.values())
        else:
            self._book.begin(Tab.of("Solutions", [record]))
        self._has_begun = True

    def end(self, result: Result) -> None:
        for tab in asides(result) if self._has_begun else result_tabs(result, self._long):
            self._book.begin(tab)


@contextmanager
def writing_book(path: Path) -> Iterator[Book]:
    if path.suffix.lower() == ".csv":
        with replacing(path) as text:
            yield CsvBook(text)
    else:
        from solvers.report.workbooks import Workbook  # openpyxl is slow to import

        with replacing_bytes(path) as file:
            yield (book := Workbook())
            book.save(file)


@contextmanager
def streaming(path: Path, model: object, long: bool) -> Iterator[JsonStream | BookStream]:
    if path.suffix.lower() == ".json":
        with replacing(path) as file:
            yield JsonStream(file)
    else:
        with writing_book(path) as book:
            yield BookStream(book, model, long)


def write_output(path: Path, fields: Mapping[str, Any], tabs: Iterable[Tab]) -> None:
    """The fields as JSON, or else the tables."""
    if path.suffix.lower() == ".json":
        with replacing(path) as file:
            file.write(f"{as_json(fields)}\n")
    else:
        with writing_book(path) as book:
            for tab in tabs:
                book.begin(tab)


def as_json(fields: Mapping[str, Any]) -> str:
    """A move is written as its label."""
    try:
        return json.dumps(fields, default=str, allow_nan=False)
    except ValueError:
        return json.dumps(without_infinities(dict(fields)), default=str)
