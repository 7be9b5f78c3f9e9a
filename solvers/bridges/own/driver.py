"""Runs a backend that is not ours, and lets it prove no more than its row declares."""

from __future__ import annotations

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
    "constraints": "solvers.constraint.driver",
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
    return _as_declared(result, backend)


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
    notes = [result.note]
    if not backend.complete and (result.status == "unsatisfiable" or result.complete):
        notes.append(f"{backend.name} is not declared complete, so it may have missed an answer")
        result.status = "unknown" if result.status == "unsatisfiable" else result.status
        result.complete = result.complete and False
    if backend.optimal == "no" and result.status == "optimal" and result.plan is None:  # a planner reads the row itself
        result.status, result.value, result.estimate = "solved", None, result.value
    result.note = "; ".join(filter(None, notes)) or None
    return result
