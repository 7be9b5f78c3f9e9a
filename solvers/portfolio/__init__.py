"""The default for one solution or the best: CP-SAT and our own engines, which pass solutions to each other."""

from __future__ import annotations

from dataclasses import replace
from typing import get_args

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.job import Job, Outcome

NATIVE: frozenset[type] = frozenset(get_args(flat.Global))

_SMALL_MODEL = 400  # variables, helpers included
_PROBE_NODES = 1500  # about what the plain engine visits while CP-SAT would be loading


def run(job: Job, options: object) -> Outcome:
    """Each engine is imported only when its turn comes, so that small jobs start quickly."""
    if job.goal == "first" and len(job.flat.low) <= _SMALL_MODEL and (settled := _probe(job)):
        return settled
    with job.budget.compiling("loading the backend"):
        from solvers.portfolio.schedules import in_turn, side_by_side
    return side_by_side(job) if job.workers > 1 else in_turn(job)


def _probe(job: Job) -> Outcome | None:
    with job.budget.compiling("loading the backend"):
        from solvers.constraint import backtracking
    found: list[bool] = []

    def report(rows: Ints) -> bool:
        found.append(True)
        return job.report(rows)

    with job.budget.node_limit(_PROBE_NODES):
        outcome = backtracking.run(replace(job, report=report), backtracking.Options())
    if found or outcome.complete or job.budget.exhausted():
        return replace(outcome, stats={"found_by" if found else "proved_by": "backtracking", **outcome.stats})
    return None
