"""Results as records: the rows of a file or a DataFrame."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, zip_longest
from typing import Any

from solvers.core.result import Result, Solution
from solvers.report.sheets import Record, result_record
from solvers.report.summary import bindings_of


def constraint_records(constraints: Iterable[dict[str, Any]]) -> list[Record]:
    """With the bindings in words."""
    return [{**each, "bindings": bindings_of(each)} for each in constraints]


def solution_record(solution: Solution, model: object) -> Record:
    """A column for each element."""
    return {
        f"{name}[{', '.join(map(str, index))}]" if index else name: value
        for name, index, value in elements(solution, model)
    }


def result_records(result: Result) -> list[Record]:
    """A row for each solution of a list, each element of a solution or each move of a plan, or else one row."""
    if result.solutions:
        return [solution_record(solution, result.model) for solution in result.solutions]
    if result.solution:
        found = list(elements(result.solution, result.model))
        headings = [f"index {at + 1}" for at in range(max((len(index) for _, index, _ in found), default=0))]
        return [{"variable": name, **dict(zip_longest(headings, at)), "value": value} for name, at, value in found]
    if result.plan:
        return [{"step": step, "move": str(move)} for step, move in enumerate(result.plan, 1)]
    return [result_record(result)]


def elements(solution: Solution, model: object) -> Iterator[tuple[str, tuple[object, ...], object]]:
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
