"""Counts or estimates a model's solutions, and sets them against its candidates."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from numbers import Integral
from typing import Any, Unpack

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding import ground
from modeling.constraints.symmetry import generators_of, group_of
from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.spelling import option
from solvers.api.running import Account, Resources, supervised
from solvers.api.solving import answer
from solvers.api.sweeps import Loader, Sweep, model_at, point_in, sweep_points
from solvers.constraint.backtracking import NATIVE
from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.density.candidates import candidates
from solvers.constraint.density.estimation import estimates
from solvers.core.budget import Budget
from solvers.core.inputs import kind_of
from solvers.core.question import RESOURCES, Question, flag, instance_of
from solvers.core.result import Result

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


def density(model: Any, *, estimate: bool = False, **resources: Unpack[Resources]) -> Density:
    """Count a loaded constraint spec's solutions or, with `estimate`, sample them to within 1% or until time is up."""
    estimate = flag("estimate", estimate)
    question = replace(Question.of("density", resources, RESOURCES), count=True)
    budget = question.spending()
    return supervised(budget, lambda: _measured(model, estimate, question, budget))


def densities(
    model: Any,
    sweep: Sweep | None,
    *,
    estimate: bool = False,
    estimate_above: int | None = None,
    loader: Loader = model_at,
    **resources: Unpack[Resources],
) -> list[Density]:
    """`density` at each point of a sweep. The time limit is for each, and a model may be given by its path or name."""
    question = replace(Question.of("densities", resources, RESOURCES), count=True)
    instance_of("a whole number", Integral | None)("estimate_above", estimate_above)
    instance_of("a function", Callable)("loader", loader)
    points, whole = sweep_points(sweep), question.spending()
    whole.seconds = None

    def measure_at(point: dict[str, Any]) -> Density:
        with whole.portion(question.time_limit) as budget:
            try:
                with budget.compiling("loading"):
                    loaded = budget.abandoning(lambda: loader(model, point))
            except Stopped:
                note = "stopped while loading"
                return Density(status="unknown", backend="none", count=0, complete=False, note=note, params=point)
            point, account = point_in(loaded, point), Account.opened(budget)
            found = _measured(loaded, _is_above(point, estimate_above) or estimate, question, budget)
            return replace(account.closed(found), params=point)

    return whole.supervise(lambda: [measure_at(point) for point in points if not whole.exhausted()])


def _is_above(point: dict[str, Any], threshold: int | None) -> bool:
    if threshold is None:
        return False
    if [type(value) for value in point.values()] != [int]:
        raise SpecError(f"{option('estimate_above')} needs a {option('sweep')} of one param over whole numbers")
    return bool(max(point.values()) > threshold)


def _measured(model: Any, estimate: bool, question: Question, budget: Budget) -> Density:
    if kind_of(model) != "constraints":
        raise SpecError(f"density is for `kind: constraints`, and this is `kind: {kind_of(model)}`")
    result = Density(status="unknown", backend="backtracking", count=0, complete=False, model=model, question=question)
    try:
        with METER.stopping_when(budget.exhausted):
            with budget.compiling("grounding"):
                flat = replace(ground(model, NATIVE), objective=None)
            result.candidates = candidates(flat)
            if estimate:
                budget.allow_at_most(ESTIMATE_SECONDS)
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
    result.stats = {name: value for name, value in result.stats.items() if not name.endswith("seconds")}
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
