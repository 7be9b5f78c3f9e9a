"""Results written as JSON or CSV, with solutions going out one by one so that none is kept."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, TextIO

from solvers.core.result import Result, Solution
from solvers.report.sheets import CsvWriter, result_records, solution_record, write_csv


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


class CsvStream:
    def __init__(self, file: TextIO, model: object) -> None:
        self._file, self._model = file, model
        self._writer: CsvWriter | None = None

    def add(self, solution: Solution) -> None:
        record = solution_record(solution, self._model)
        self._writer = self._writer or CsvWriter(self._file, record)
        self._writer.add(record)

    def end(self, result: Result) -> None:
        if not self._writer:
            write_csv(self._file, result_records(result))


def as_json(fields: Mapping[str, Any]) -> str:
    """A move is written as its label."""
    return json.dumps(fields, default=str)
