"""One question to CP-SAT, for the commands that ask it many."""

from __future__ import annotations

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint import cpsat
from solvers.constraint.job import Job
from solvers.core.budget import Budget


def best_of(
    flat: FlatModel, budget: Budget, seed: int, workers: int, options: cpsat.Options | None = None
) -> tuple[list[int] | None, bool]:
    """The best solution found, and whether it is proved that there is no better one, or none."""
    found: list[list[int]] = []

    def keep(rows: Ints) -> bool:
        found[:] = rows[-1:].tolist()
        return flat.objective is not None

    job = Job(flat, "first" if flat.objective is None else "optimum", keep, budget, seed, workers)
    is_proved = not budget.exhausted() and cpsat.run(job, options or cpsat.Options()).complete
    return (found[0] if found else None), is_proved
