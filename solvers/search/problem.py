"""What the search backends ask of a problem, and what anyone can do with one."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable
from functools import partial
from random import Random
from typing import Any, Generic, NamedTuple, TypeVar

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.decimals import settled
from modeling.expressions.values import spelled
from modeling.rules.model import Position, RulesModel
from modeling.rules.protocols import Problem
from solvers.core.inputs import kind_of

State = TypeVar("State")


class Step(NamedTuple, Generic[State]):
    action: Any
    state: State
    cost: float


class FullProblem(Generic[State]):
    """A problem with the defaults filled in for all that it leaves out."""

    def __init__(self, problem: Problem[State]) -> None:
        if not hasattr(problem, "successors") and not (hasattr(problem, "actions") and hasattr(problem, "result")):
            raise SpecError(f"{type(problem).__name__} needs `successors`, or else `actions` and `result`")
        self._problem: Any = problem
        self.initial = problem.initial
        self.is_goal = problem.is_goal
        self.heuristic: Callable[[State], float] = getattr(problem, "heuristic", lambda state: 0)
        self.key: Callable[[State], Hashable] = getattr(problem, "key", lambda state: state)
        self.action_key: Callable[[Any], Hashable] = getattr(problem, "action_key", str)
        self.name: Callable[[Any], str] = partial(_name_in, problem) if isinstance(problem, RulesModel) else str

    def steps(self, state: State) -> list[Step[State]]:
        problem = self._problem
        if hasattr(problem, "successors"):
            pairs = problem.successors(state)
        else:
            pairs = ((action, problem.result(state, action)) for action in problem.actions(state))
        return [Step(action, after, self._cost(state, action, after)) for action, after in pairs]

    def goals(self) -> list[State]:
        return list(self._problem.goals)

    def steps_back(self, state: State) -> list[Step[State]]:
        pairs = self._problem.predecessors(state)
        return [Step(action, before, self._cost(before, action, state)) for action, before in pairs]

    def random_step(self, state: State, random: Random) -> Step[State] | None:
        if not hasattr(self._problem, "random_successor"):
            steps = self.steps(state)
            return random.choice(steps) if steps else None
        pair = self._problem.random_successor(state, random)
        return None if pair is None else Step(pair[0], pair[1], self._cost(state, *pair))

    def _cost(self, state: State, action: object, after: State) -> float:
        cost: float = self._problem.step_cost(state, action, after) if hasattr(self._problem, "step_cost") else 1
        if not 0 <= cost < math.inf:
            raise SpecError(f"a step's cost must be finite and not negative, but {action} costs {cost}")
        return cost

    def follow(self, actions: Iterable[object], start: State | None = None) -> list[Step[State]]:
        path: list[Step[State]] = []
        for action in actions:
            steps = self.steps(path[-1].state if path else self.initial if start is None else start)
            named = [step for step in steps if action in (step.action, self.action_key(step.action))]
            if not named:
                hint = did_you_mean(action, (self.action_key(step.action) for step in steps))
                raise SpecError(f"step {len(path) + 1}, '{action}', is not a legal action", None, hint)
            path.append(min(named, key=lambda step: step.cost))
        return path


def _name_in(spec: RulesModel, position: Position) -> str:
    """The values that tell it from others."""
    values = tuple(value for name, value in spec.values(position).items() if name not in spec.unkeyed)
    is_simple = len(values) == 1 and not isinstance(values[0], tuple)
    return spelled(values[0]) if is_simple else f"({', '.join(map(_compact, values))})"


def _compact(value: Any) -> str:
    """A grid as `1 2/3 0`."""
    if not isinstance(value, tuple):
        return spelled(value)
    return ("/" if value and isinstance(value[0], tuple) else " ").join(map(_compact, value[:64]))


def replay(problem: Problem[State], actions: Iterable[object]) -> list[State]:
    """The states that the actions, or their keys, lead through, from the initial one on."""
    steps = _followed(problem, actions)
    return [problem.initial, *(step.state for step in steps)]


def plan_cost(problem: Problem[State], actions: Iterable[object]) -> float:
    """What the actions, or their keys, cost in all."""
    return total_cost(_followed(problem, actions))


def _followed(problem: Problem[State], actions: Iterable[object]) -> list[Step[State]]:
    if (kind := kind_of(problem)) != "search":
        raise SpecError(f"a plan is for `kind: search`, and this is `kind: {kind}`")
    if not isinstance(actions, Iterable):
        raise TypeError(f"a plan is a list of actions, such as a result's `plan`, not {type(actions).__name__}")
    return FullProblem(problem).follow(actions)


def total_cost(steps: Iterable[Step[Any]]) -> float:
    costs = [step.cost for step in steps]
    if not any(isinstance(cost, float) for cost in costs):
        return sum(costs)
    return settled(total := math.fsum(costs), total)
