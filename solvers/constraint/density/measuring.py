"""Counts or estimates a model's solutions, and sets them against its candidates."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding import ground
from modeling.constraints.symmetry import generators_of, group_of
from modeling.errors import SpecError
from modeling.expressions.meter import METER, Stopped
from solvers.backends import kind_of
from solvers.budget import Budget
from solvers.constraint.backtracking import NATIVE
from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.density.candidates import candidates
from solvers.constraint.density.estimation import estimates
from solvers.limits import checked_budget
from solvers.question import Question
from solvers.result import Result
from solvers.solving import answer

ESTIMATE_SECONDS = 30.0


@dataclass(kw_only=True, repr=False)
class Density(Result):
    """`count` is the number of solutions. If `complete` is false, it is a lower bound or a guess with no interval."""

    estimated: bool = False
    low: int | None = None
    """With `high`, an estimate's 95% confidence interval."""
    high: int | None = None
    unique: int | None = None
    candidates: int | None = None
    density: float | None = None
    unique_density: float | None = None
    params: dict[str, Any] = field(default_factory=dict)
    """The point of the sweep."""


def density(
    model: Any, *, estimate: bool = False, seed: int = 0, workers: int = 1, time_limit: float | None = None
) -> Density:
    """Count a loaded constraint spec's solutions or, with `estimate`, sample them to within 1% or until time is up."""
    question, budget = Question(count=True, seed=seed, workers=workers), checked_budget(time_limit)
    return budget.supervise(lambda: measure(model, estimate, question, budget))


def measure(model: Any, estimate: bool, question: Question, budget: Budget) -> Density:
    """`density`, for a caller who is already supervising the budget."""
    if kind_of(model) != "constraints":
        raise SpecError(f"density is for `kind: constraints`, and this is `kind: {kind_of(model)}`")
    result = Density(status="unknown", backend="backtracking", count=0, complete=False, model=model, question=question)
    try:
        with METER.stopping_when(budget.exhausted):
            with budget.compiling("grounding"):
                flat = replace(ground(model, NATIVE), objective=None)
            result.candidates = candidates(flat)
            if estimate:
                budget.seconds = budget.seconds or budget.elapsed() + ESTIMATE_SECONDS
                _estimate(result, flat, budget)
            else:
                _count(result, budget)
    except (Stopped, OutOfBudget):
        result.note = "stopped before the search began"
    if result.count:
        result.status = "solved"
    elif result.complete:
        result.status = "unsatisfiable"
    if result.candidates and result.complete:
        result.density = float(Fraction(result.count or 0, result.candidates))
        result.unique_density = None if result.unique is None else float(Fraction(result.unique, result.candidates))
    budget.book(result)
    return result


def _count(result: Density, budget: Budget) -> None:
    total = answer(result.model, "backtracking", result.question, budget)
    result.count, result.complete, result.stats, result.note = total.count, total.complete, total.stats, total.note
    if total.complete and generators_of(result.model):
        classes = answer(result.model, "backtracking", replace(result.question, unique=True), budget)
        result.unique = classes.count if classes.complete else None
        result.note = None if classes.complete else "stopped before the unique solutions were counted"


def _estimate(result: Density, flat: FlatModel, budget: Budget) -> None:
    generators = generators_of(result.model)
    total, classes = estimates(flat, group_of(generators, flat), result.question.seed, budget)
    result.count, result.complete, result.estimated = round(total.mean), total.margin is not None, not total.is_exact
    result.stats = {"samples": total.samples}
    if total.margin is None:
        result.note = "too few samples met a solution to give an interval"
        return
    if result.estimated:
        result.low, result.high = max(1, math.floor(total.mean - total.margin)), math.ceil(total.mean + total.margin)
    if classes is not None:
        result.unique = round(classes)
    elif generators:
        result.note = "unique solutions are not estimated, since the symmetries cannot be proved without listing them"
