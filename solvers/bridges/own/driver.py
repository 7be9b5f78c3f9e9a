"""Runs a backend that is not ours, and lets it prove no more than its row declares."""

from __future__ import annotations

from dataclasses import replace
from importlib import import_module
from typing import Any

from modeling.meter import METER, Stopped
from solvers.constraint.collector import WrongSolution
from solvers.core.backends import Backend
from solvers.core.foreign import blamed
from solvers.core.guests import GRACE_SECONDS, Guest
from solvers.core.inputs import Kind, kind_of
from solvers.core.request import Driver, Request
from solvers.core.result import Result
from solvers.search.plans import BrokenPlan

_FOR_FUNCTIONS: dict[Kind, str] = {
    "constraints": "solvers.bridges.own.constraints",
    "search": "solvers.bridges.own.puzzles",
    "game": "solvers.bridges.own.games",
}
_FOR_ENGINES: dict[Kind, str] = {
    "constraints": "solvers.bridges.own.constraints",
    "search": "solvers.search.driver",
    "game": "solvers.games.driver",
}


def answer(model: Any, request: Request) -> Result:
    backend = request.backend
    with request.budget.compiling("loading the backend"):
        driver: Driver = import_module((_FOR_ENGINES if backend.low_level else _FOR_FUNCTIONS)[kind_of(model)])
    try:
        result = _watched(driver, model, request) if backend.low_level else driver.answer(model, request)
    except BrokenPlan as error:
        raise WrongSolution(f"the backend's plan fails its check: {error.message}") from None
    return result if kind_of(model) == "constraints" else _as_declared(result, backend)


def _watched(driver: Driver, model: Any, request: Request) -> Result:
    budget, name = request.budget, request.backend.name

    def work() -> Result:
        with METER.stopping_when(budget.exhausted), blamed(f"the backend {name}", WrongSolution, OSError):
            return driver.answer(model, request)

    with Guest(budget, GRACE_SECONDS) as guest:
        try:
            return guest.do(work)
        except Stopped:
            count, complete = (0, False) if request.question.enumerates else (None, None)
            return Result(status="unknown", backend=name, count=count, complete=complete)


def _as_declared(result: Result, backend: Backend) -> Result:
    """Of a puzzle or a game. Whether a plan is the cheapest, its planner has already read from the row."""
    if result.status == "unsatisfiable" and not backend.complete:
        return replace(result, status="unknown", note=f"{backend.name} found no plan, but is not declared complete")
    if result.value is not None and backend.optimal == "no":
        return replace(result, status="solved", value=None, estimate=result.value)
    return result
