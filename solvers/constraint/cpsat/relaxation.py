"""How much of a model goes into CP-SAT's linear relaxation, when it has too few workers to try every level."""

from dataclasses import replace

from modeling.constraints import flat
from solvers.constraint.job import Job
from solvers.constraint.linearising import is_linear

MANY_WORKERS = 8  # with so many, CP-SAT runs all of its searches at once


def relaxation_settings(job: Job, level: int | None) -> dict[str, object]:
    """Several workers take their levels from named searches, so the one that is wanted is put first."""
    level = _suitable_level(job) if level is None else level
    first = {"extra_subsolvers": [("no_lp", "default_lp", "max_lp")[level]]} if level != 1 and job.workers > 1 else {}
    return {"linearization_level": level, **first}


def _suitable_level(job: Job) -> int:
    model = job.flat
    if job.goal in ("all", "count"):
        return 0
    if job.workers >= MANY_WORKERS or model.objective is None:
        return 1
    if is_makespan(model):
        return 0
    # Only level 2 holds clauses, exactly-ones and the cuts of subtours. It pays where those are all that there is.
    return 2 if is_linear_but_for_tours(model) else 1


def is_linear_but_for_tours(model: flat.FlatModel) -> bool:
    return is_linear(
        replace(model, constraints=[each for each in model.constraints if not isinstance(each, flat.Tour)])
    )


def is_makespan(model: flat.FlatModel) -> bool:
    """Whether it is a schedule whose objective is no sum, and so gains nothing from a relaxation."""
    is_schedule = any(isinstance(each, flat.Schedule) for each in model.constraints)
    return is_schedule and not has_sum_of_costs(model)


def has_sum_of_costs(model: flat.FlatModel) -> bool:
    return isinstance(model.definitions.get(model.objective or 0), flat.Sum)
