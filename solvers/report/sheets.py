"""Rows and columns, which go to the terminal, to pages and to CSV files."""

from __future__ import annotations

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import TYPE_CHECKING, Any, TextIO

from solvers.core.figures import duration, figure
from solvers.report.summary import headline
from solvers.report.terminal import Styled, Terminal, aligned

if TYPE_CHECKING:
    from solvers.api.comparison import Comparison
    from solvers.core.result import Result, Solution

Record = Mapping[str, Any]

_SCALARS = (str, int, float)


@dataclass(frozen=True)
class Sheet:
    """A table for people to read. `aligns` has `<` or `>` for each column."""

    headings: list[str]
    rows: list[list[str]]
    aligns: str

    @classmethod
    def of(cls, columns: Mapping[str, Sequence[str]], words: Iterable[str]) -> Sheet:
        """Empty columns are left out. Those named in `words` are aligned to the left."""
        kept = {heading: cells for heading, cells in columns.items() if any(cells)}
        aligns = "".join("<" if heading in words else ">" for heading in kept)
        return cls([heading.strip() for heading in kept], list(map(list, zip(*kept.values(), strict=True))), aligns)

    def lines(self, terminal: Terminal) -> list[Styled]:
        return aligned([[terminal.styled(heading, "bold") for heading in self.headings], *self.rows], self.aligns)


def column(values: Iterable[Any], write: Callable[[Any], str] = figure) -> list[str]:
    return ["" if value is None else write(value) for value in values]


def param_columns(points: Sequence[Record]) -> dict[str, list[str]]:
    """The space keeps a param apart from another column of the same name."""
    return {f"{name} ": [str(point[name]) for point in points] for name in (points[0] if points else ())}


def comparison_sheet(comparison: Comparison) -> Sheet:
    runs = comparison.runs
    columns = {
        **param_columns([run.params for run in runs]),
        "spec": [run.spec for run in runs] if len({run.spec for run in runs}) > 1 else [],
        "backend": [run.backend for run in runs],
        "with": [run.variant for run in runs],
        "status": [run.outcome for run in runs],
        "answer": ["" if run.refused else headline(run) for run in runs],
        "search": column((run.stats.get("seconds") for run in runs), duration),
        "compile": column((run.stats.get("compile_seconds") for run in runs), duration),
        "nodes": column(run.stats.get("nodes") for run in runs),
        "note": [run.refused or (run.note if run.status == "unknown" else None) or "" for run in runs],
    }
    return Sheet.of(columns, ("spec", "backend", "with", "status", "answer", "note"))


def result_record(result: Result) -> Record:
    """The params, the fields that hold one value each, and the statistics."""
    fields = result.to_json()
    own = {name: value for name, value in fields.items() if isinstance(value, _SCALARS) and name != "version"}
    record = own | {name: value for name, value in result.stats.items() if name not in own}
    params = fields.get("params", {})
    return {f"param {name}" if name in record else name: value for name, value in params.items()} | record


def solution_record(solution: Solution, model: object) -> Record:
    """A column for each element."""
    return {
        f"{name}[{', '.join(map(str, index))}]" if index else name: value
        for name, index, value in _elements(solution, model)
    }


def result_records(result: Result) -> list[Record]:
    """A row for each element of a solution or each move of a plan, and otherwise one row."""
    if result.solution:
        return [
            {"variable": name, **{f"index {at}": key for at, key in enumerate(index, 1)}, "value": value}
            for name, index, value in _elements(result.solution, result.model)
        ]
    if result.plan:
        return [{"step": step, "move": str(move)} for step, move in enumerate(result.plan, 1)]
    return [result_record(result)]


def _elements(solution: Solution, model: object) -> Iterator[tuple[str, tuple[object, ...], object]]:
    """The indices are the spec's own, which a list does not show: they may start at 1."""

    def within(value: object, dimensions: Sequence[Iterable[object]], *index: object) -> Iterator[Any]:
        if isinstance(value, dict | list):
            keys = value if isinstance(value, dict) else dimensions[0] if dimensions else count()
            for key, item in zip(keys, value.values() if isinstance(value, dict) else value, strict=False):
                yield from within(item, dimensions[1:], *index, key)
        else:
            yield index, value

    variables = getattr(model, "variables", {})
    for name, whole in solution.items():
        for index, value in within(whole, variables[name].dimensions if name in variables else ()):
            yield name, index, value


class CsvWriter:
    """Starts with a byte order mark, without which spreadsheets garble accents."""

    def __init__(self, file: TextIO, headings: Iterable[str]) -> None:
        self._headings = list(headings)
        self._writer = csv.writer(file)
        file.write("\ufeff")
        self._writer.writerow(map(_inert, self._headings))

    def add(self, record: Record) -> None:
        self._writer.writerow(_inert(record.get(heading)) for heading in self._headings)


def write_csv(file: TextIO, records: Sequence[Record]) -> None:
    headings = dict.fromkeys(chain.from_iterable(records))
    writer = CsvWriter(file, sorted(headings, key=lambda heading: heading == "value" and "variable" in headings))
    for record in records:
        writer.add(record)


def _inert(value: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front. Numbers stay numbers."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str) and (value.lstrip().startswith(("=", "+", "-", "@")) or value.startswith(("\t", "\r"))):
        return f"'{value}"
    return value


def curve_sheet(curves: Mapping[str, Sequence[tuple[float, float]]]) -> Sheet:
    """Each measure of a learner, by the number of games that it had played."""
    games = sorted({played for points in curves.values() for played, _ in points})
    columns = {"games": [figure(played) for played in games]}
    for measure, points in curves.items():
        shown = {played: f"{value:.3f}" for played, value in points}
        columns[measure] = [shown.get(played, "") for played in games]
    return Sheet.of(columns, ())
