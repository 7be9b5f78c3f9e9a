"""Lists the solutions that differ in some of the variables, with an engine that lists them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from modeling.arrays import Ints
from modeling.constraints.grounding.costs import Grounding
from modeling.constraints.grounding.terms import Condition
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError, did_you_mean
from modeling.meter import METER, Stopped
from solvers.constraint.job import Job, Outcome

_REPEATS = 200
"""Passing over so many solutions costs about as much as starting an engine."""


def elements_of(model: ConstraintModel, names: Sequence[str]) -> list[int]:
    for name in names:
        if name not in model.variables:
            raise SpecError(f"there is no variable '{name}'", None, did_you_mean(name, model.variables))
    return [model.starts[name] + at for name in names for at in range(model.variables[name].size)]


def project(
    grounding: Grounding, conditions: Sequence[Condition], elements: list[int], job: Job, run: Callable[[Job], Outcome]
) -> bool:
    """Whether none is left out. When the engine only repeats itself, it starts afresh with those seen ruled out."""
    seen: dict[tuple[int, ...], None] = {}
    conditions, ruled_out, repeats, is_wanted = list(conditions), 0, 0, True

    def is_repeating() -> bool:
        return repeats > _REPEATS + len(seen)

    def report(rows: Ints) -> bool:
        nonlocal repeats, is_wanted
        fresh = []
        for at, key in enumerate(map(tuple, rows[:, elements].tolist())):
            repeats += key in seen
            if key not in seen:
                seen[key] = None
                fresh.append(at)
        is_wanted = job.report(rows[fresh])
        return is_wanted and not is_repeating()

    try:
        while True:
            flat = grounding.narrowed(conditions, None, {})
            if run(replace(job, flat=flat, goal="all", report=report, symmetries=lambda: None)).complete:
                return True
            if not (is_wanted and is_repeating()) or job.budget.exhausted():
                return False
            METER.restart()
            conditions += [grounding.other_than(zip(elements, key, strict=True)) for key in list(seen)[ruled_out:]]
            ruled_out, repeats = len(seen), 0
    except Stopped:
        return False
