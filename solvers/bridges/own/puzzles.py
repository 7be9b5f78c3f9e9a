"""A function that takes a problem and returns a plan, as a search backend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.rules.protocols import Problem
from solvers.bridges.own.calls import calling
from solvers.core.budget import Pulse
from solvers.core.request import Request
from solvers.core.result import Result
from solvers.search.driver import Found, Planner
from solvers.search.plans import BrokenPlan
from solvers.search.problem import FullProblem
from solvers.search.run import GaveUp


def answer(model: Problem[Any], request: Request) -> Result:
    planner = Planner(model, request)
    with suppress(GaveUp):
        planner.derive()
    problem = Posed(model, planner.problem, request.budget.pulse)
    began = request.budget.search_seconds()
    try:
        with calling(request) as (function, do):
            plan = do(lambda: _listed(function(problem)))
    except Stopped:
        return Result(status="unknown", backend=request.backend.name)
    stats = {"seconds": request.budget.search_seconds() - began}
    planner.is_guided = planner.is_guided and problem.has_estimated
    is_finished = not request.budget.exhausted() and not (
        request.backend.uses_depth and request.question.depth is not None
    )
    with METER.stopping_when(None):
        states = [] if plan is None else _states_along(planner.problem, plan)
    is_believed = plan is not None or request.backend.complete
    if not is_believed:
        planner.notes.append(f"{request.backend.name} found no plan, but is not declared complete")
    return planner.judged(Found(states, is_finished and is_believed, dict(stats)))


class Posed:
    """The problem with every method that a search may want. It counts the nodes that are expanded."""

    def __init__(self, model: Any, problem: FullProblem[Any], pulse: Pulse) -> None:
        self._model, self._problem, self._pulse = model, problem, pulse
        self.initial, self.is_goal, self.key = problem.initial, problem.is_goal, problem.key
        self.step_cost = getattr(model, "step_cost", lambda state, action, after: 1)
        self.has_estimated = False

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_model"), name)

    def actions(self, state: Any) -> list[Any]:
        if not hasattr(self._model, "actions"):
            return [action for action, _ in self.successors(state)]
        self._pulse.add(1)
        return list(self._model.actions(state))

    def result(self, state: Any, action: Any) -> Any:
        if hasattr(self._model, "result"):
            return self._model.result(state, action)
        return self._problem.follow([action], state)[0].state

    def successors(self, state: Any) -> list[tuple[Any, Any]]:
        if hasattr(self._model, "actions") and hasattr(self._model, "result"):  # a spec compiles these two
            return [(action, self._model.result(state, action)) for action in self.actions(state)]
        self._pulse.add(1)
        return [(step.action, step.state) for step in self._problem.steps(state)]

    def heuristic(self, state: Any) -> float:
        self.has_estimated = True
        return self._problem.heuristic(state)


def _listed(plan: object) -> object:
    return list(plan) if isinstance(plan, Iterator) else plan


def _states_along(problem: FullProblem[Any], plan: object) -> list[Any]:
    if not isinstance(plan, Iterable) or isinstance(plan, Mapping | set | str):
        raise BrokenPlan(f"a plan is a list of actions, or None if there is none, not {type(plan).__name__}")
    try:
        return [problem.initial, *(step.state for step in problem.follow(plan))]
    except SpecError as error:
        if error.place:  # a rule has failed
            raise
        raise BrokenPlan(error.message) from None
