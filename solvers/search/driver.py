"""Answers a `kind: search` spec or a user's `Problem` with a plan, which is replayed before it is believed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.meter import METER
from modeling.expressions.nodes import Node
from modeling.rules.lines import raise_fault, reached_by
from modeling.rules.search import SearchModel
from solvers.backends import BACKENDS, INFORMED, Backend
from solvers.question import Question
from solvers.result import Result
from solvers.search.plans import check_way_back, overestimate, replayed
from solvers.search.problem import FullProblem, Problem, Step, total_cost
from solvers.search.run import Faulted, GaveUp, Path
from solvers.search.searching import Search
from solvers.search.space import World
from solvers.search.worlds import LoweredWorld, ObjectWorld
from solvers.solving import Request
from solvers.trace import Trace

_FEWEST_MOVES = ("bfs", "iddfs")
_EXACT_COSTS = 2**53  # kernels add costs as doubles


def answer(model: Problem[Any], request: Request) -> Result:
    if request.backend and request.backend.family == "local":
        from solvers.local.problems import search_problem

        return search_problem(model, request.backend, request.options, request.budget, request.question.seed)
    backend = request.backend or _default_backend(model, request.question)
    return _Planner(model, backend, request).answer()


def _default_backend(model: Problem[Any], question: Question) -> Backend:
    if question.depth is not None:
        return BACKENDS["iddfs"]
    informed = model.heuristics if isinstance(model, SearchModel) else hasattr(model, "heuristic")
    return BACKENDS["astar" if informed else "ucs"]


def _chosen_heuristic(model: Problem[Any], name: str | None) -> Node | None:
    named = model.heuristics if isinstance(model, SearchModel) else {}
    if name is not None and name not in named:
        known = f"the heuristics are {', '.join(named)}" if named else "only a spec's `heuristics` have names"
        raise SpecError(f"there is no heuristic '{name}'", None, did_you_mean(name, named), known)
    return named[name] if name else next(iter(named.values()), None)


class _Planner:
    def __init__(self, model: Problem[Any], backend: Backend, request: Request) -> None:
        self.backend, self.budget = backend, request.budget
        self.problem = FullProblem(model)
        self.spec = model if isinstance(model, SearchModel) else None
        self.uniform_cost = self.spec.uniform_cost() if self.spec else None if hasattr(model, "step_cost") else 1
        formula = _chosen_heuristic(model, request.question.heuristic)
        self.formula = formula if backend.name in INFORMED else None
        if self.spec and formula:
            self.problem.heuristic = partial(self.spec.number_of, formula, role="a heuristic")
        self.trace = Trace() if request.question.trace else None
        self.search = Search(backend, request.budget, request.question.depth, self.trace)
        self.notes = self.search.notes

    def answer(self) -> Result:
        result = Result(status="unknown", backend=self.backend.name, trace=self.trace)
        began = self.budget.search_seconds()
        try:
            path = self._search()
            searched = self.budget.search_seconds()
            with METER.stopping_when(None):
                self._conclude(result, path)
            result.stats = {"seconds": searched - began, "replay_seconds": self.budget.search_seconds() - searched}
        except GaveUp as reason:
            self.notes.append(str(reason))
        result.stats |= self.search.stats(len(result.plan or ()))
        result.note = "; ".join(self.notes) or None
        return result

    def _search(self) -> Path:
        """The path to a goal, which is empty if there is none."""
        small = ObjectWorld(self.problem, float(self.uniform_cost or 0))
        if not self.spec:
            try:
                return next(self.search.paths(small, None), [])
            except Faulted as fault:
                raise fault.__cause__ or fault from None
        formulas = [self.formula] if self.formula else []
        with reached_by(self.spec, []):  # these come before any kernel
            self.problem.is_goal(self.spec.initial)
            if formulas:
                self.problem.heuristic(self.spec.initial)
        try:
            return next(self.search.paths(small, partial(self._lowered, self.spec, small)), [])
        except Faulted as fault:
            with METER.stopping_when(None):
                raise_fault(self.spec, fault.states, *formulas)

    def _lowered(self, spec: SearchModel, interpreted: World) -> World:
        from solvers.native.rules import NotLowered

        try:
            return LoweredWorld(spec, self.formula, interpreted.least_cost)
        except NotLowered as reason:
            self.notes.append(reason.remark)
            return interpreted

    def _conclude(self, result: Result, path: Path) -> None:
        state_of = self.search.world.state
        if self.spec and self.backend.name == "bidirectional":
            check_way_back(self.spec, list(map(state_of, path)))
        if not path:
            result.status = "unsatisfiable" if self._is_proved([]) else "unknown"
            return
        steps = replayed(self.problem, map(state_of, path[1:]), self.spec.describe if self.spec else repr, self.budget)
        result.plan = [str(step.action) if self.spec else step.action for step in steps]
        result.cost = total_cost(steps)
        cheapest = self.backend.optimal and (self.backend.name not in _FEWEST_MOVES or self.uniform_cost is not None)
        result.status = "optimal" if result.cost == 0 or (cheapest and self._is_proved(steps)) else "solved"

    def _is_proved(self, steps: Sequence[Step[Any]]) -> bool:
        """Whether what the algorithm promises holds here. If not, a note says why."""
        doubt = None
        if self.spec and (hidden := self.spec.hidden_influences()):
            doubt = f"nothing is proved, since the rules depend on {', '.join(hidden)}, which is `in_key: false`"
        elif total_cost(steps) >= _EXACT_COSTS:
            doubt = "costs this large are compared only approximately"
        elif steps and self.backend.name in INFORMED:
            doubt = overestimate(self.problem, steps)
        self.notes += [doubt] if doubt else []
        return not doubt
