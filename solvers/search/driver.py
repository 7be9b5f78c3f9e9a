"""Answers a `kind: search` spec or a user's `Problem` with a plan, which is replayed before it is believed."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NoReturn

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.meter import METER
from modeling.expressions.nodes import Node
from modeling.rules.claims import exceeds, false_way_back
from modeling.rules.lines import raise_fault
from modeling.rules.model import Move, Position
from modeling.rules.search import SearchModel
from solvers.backends import BACKENDS, Backend
from solvers.question import Question
from solvers.result import Result
from solvers.search.problem import FullProblem, Problem, Step, total_cost
from solvers.search.run import Faulted, GaveUp
from solvers.search.searching import INFORMED, Search
from solvers.search.space import World
from solvers.search.worlds import LoweredWorld, ObjectWorld
from solvers.solving import Request
from solvers.trace import Trace

_FEWEST_MOVES = ("bfs", "iddfs")
_EXACT_COSTS = 2**53  # kernels add costs as doubles
_TESTED_MOVES = 200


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
        self.backend = backend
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
        result, search = Result(status="unknown", backend=self.backend.name, trace=self.trace), self.search
        small = ObjectWorld(self.problem, float(self.uniform_cost or 0))
        try:
            states = next(search.paths(small, partial(self._lowered, self.spec, small) if self.spec else None), None)
        except GaveUp as reason:
            self.notes.append(str(reason))
        except Faulted as fault:
            self._explain(fault, [search.world.state(row) for row in fault.path])
        except SpecError as error:  # at the start, before any kernel ran
            self._explain(error, [self.problem.initial])
        else:
            with METER.stopping_when(None):
                self._conclude(result, states)
        result.stats, result.note = search.stats(len(result.plan or ())), "; ".join(self.notes) or None
        return result

    def _lowered(self, spec: SearchModel, interpreted: World) -> World:
        from solvers.native.rules import NotLowered

        try:
            return LoweredWorld(spec, self.formula, interpreted.least_cost)
        except NotLowered as reason:
            self.notes.append(f"the rules ran in the interpreter, since {reason.message}")
            return interpreted

    def _explain(self, fault: Exception, states: Sequence[Any]) -> NoReturn:
        if not self.spec:
            raise fault.__cause__ or fault from None
        with METER.stopping_when(None):
            raise_fault(self.spec, states, *filter(None, [self.formula]))

    def _conclude(self, result: Result, states: Sequence[Any] | None) -> None:
        if self.spec and self.backend.name == "bidirectional":
            _test_the_way_back(self.spec, states)
        steps = None if states is None else self._replayed(states)
        doubt = self._doubt(steps or [])
        if steps is None:
            result.status = "unknown" if doubt else "unsatisfiable"
        else:
            result.plan = [str(step.action) if self.spec else step.action for step in steps]
            result.cost = total_cost(steps)
            cheapest = self.backend.optimal and (
                self.backend.name not in _FEWEST_MOVES or self.uniform_cost is not None
            )
            result.status = "optimal" if result.cost == 0 or (cheapest and not doubt) else "solved"
        self.notes += [doubt] if doubt else []

    def _replayed(self, states: Sequence[Any]) -> list[Step[Any]]:
        """The cheapest legal step to each state in turn."""
        key, steps, state = self.problem.key, [], self.problem.initial
        for target in states[1:]:
            options = [step for step in self.problem.steps(state) if key(step.state) == key(target)]
            if not options:
                raise self._unplayable(state, target)
            exact = [step for step in options if step.state == target] if self.spec else []
            steps.append(min(exact or options, key=lambda step: step.cost))
            state = steps[-1].state
        if not self.problem.is_goal(state):
            raise self._unplayable(state, "a goal")
        return steps

    def _unplayable(self, state: object, target: object) -> SpecError:
        ends = [self.spec.describe(end) if self.spec and isinstance(end, Position) else end for end in (state, target)]
        hint = "the predecessors or the goal states may be wrong" if self.backend.name == "bidirectional" else ""
        return SpecError(f"the plan cannot be replayed: no move leads from {ends[0]} to {ends[1]}", None, hint)

    def _doubt(self, steps: Sequence[Step[Any]]) -> str | None:
        """What keeps this search from proving its answer, beyond what its algorithm promises."""
        if self.spec and (hidden := self.spec.hidden_influences()):
            return f"nothing is proved, since the rules depend on {', '.join(hidden)}, which is `in_key: false`"
        remaining = total_cost(steps)
        if remaining >= _EXACT_COSTS:
            return "costs this large are compared only approximately"
        if steps and self.backend.name in INFORMED and self.backend.optimal:
            for done, step in enumerate([Step(None, self.problem.initial, 0), *steps]):
                remaining -= step.cost
                if exceeds(h := self.problem.heuristic(step.state), max(remaining, 0)):
                    return f"the heuristic overestimates: after {done} moves it gives {h}, and {remaining:g} remains"
        return None


def _test_the_way_back(spec: SearchModel, plan: Sequence[Position] | None) -> None:
    """A proof from both ends rests on the spec's word, so test that along the plan, or else near the start."""
    positions = [spec.initial] if plan is None else list(plan[:-1])
    moves: list[Move] = []
    for position in takewhile(lambda _: len(moves) < _TESTED_MOVES, positions):
        moves += (onward := spec.actions(position))
        positions += [move.after for move in onward if plan is None]
    if counterexample := false_way_back(spec, moves):
        raise counterexample
