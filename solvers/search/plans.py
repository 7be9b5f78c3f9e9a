"""From a search's states to a plan that can be believed: replaying it, and looking for reasons to doubt its proof."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from modeling.errors import SpecError
from modeling.rules.claims import exceeds, false_way_back
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from solvers.core.budget import Budget
from solvers.search.problem import FullProblem, Step
from solvers.search.run import GaveUp

_ALWAYS_REPLAYED = 2000  # moves, even once the time is up


class BrokenPlan(SpecError):
    """The states that a search gave are not joined by legal moves, or miss the goal."""


def replayed(
    problem: FullProblem[Any], targets: Iterable[Any], describe: Callable[[Any], str], budget: Budget
) -> list[Step[Any]]:
    """The cheapest legal step to each of the states in turn, the last of which must be a goal."""
    steps: list[Step[Any]] = []
    state, hint = problem.initial, "are the predecessors, the goal states and the keys right?"
    for target in targets:
        if len(steps) > _ALWAYS_REPLAYED and budget.exhausted():
            raise GaveUp(f"a plan was found, but the run was stopped after replaying {len(steps):,} of its moves")
        options = [step for step in problem.steps(state) if problem.key(step.state) == problem.key(target)]
        if not options:
            raise BrokenPlan(
                f"no move leads from {describe(state)} to {describe(target)}, as the plan needs", None, hint
            )
        exact = [step for step in options if isinstance(target, Position) and step.state == target]  # unkeyed state too
        steps.append(min(exact or options, key=lambda step: step.cost))
        state = steps[-1].state
    if not problem.is_goal(state):
        raise BrokenPlan(f"the plan ends at {describe(state)}, which is no goal", None, hint)
    return steps


def overestimate(problem: FullProblem[Any], steps: Sequence[Step[Any]]) -> str | None:
    """Where the heuristic exceeds what is left of the plan, if it does."""
    remaining: float = 0
    for done in range(len(steps), -1, -1):
        h = problem.heuristic(steps[done - 1].state if done else problem.initial)
        if exceeds(h, remaining):
            where = f"after move {done}" if done else "at the start"
            return f"the heuristic overestimates: {where} it gives {h:g}, and {remaining:g} remains"
        remaining += steps[done - 1].cost if done else 0
    return None


def one_way_move(spec: SearchModel, steps: Sequence[Step[Any]]) -> str | None:
    """A move of the plan that shows `reversible` or `backward` to be false, if one does."""
    counterexamples = (false_way_back(spec, [step.action], step.action.before) for step in steps)
    return next((counterexample.message for counterexample in counterexamples if counterexample), None)
