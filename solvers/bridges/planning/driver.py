"""A puzzle on CP-SAT: tries plans of 0, 1, 2, ... moves until no longer one can be cheaper."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import count, pairwise

from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.rules.lines import examine, raise_fault
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from modeling.spelling import option
from solvers.bridges.planning.unrolling import Unrolling
from solvers.constraint import cpsat
from solvers.constraint.collector import WrongSolution
from solvers.constraint.cpsat.queries import best_of
from solvers.core.request import Request
from solvers.core.result import Result
from solvers.search.grounded import as_written
from solvers.search.problem import FullProblem, Step, total_cost


def answer(model: SearchModel, request: Request) -> Result:
    if request.question.heuristic:
        raise SpecError(f"cpsat takes no {option('heuristic')}")
    result = Result(status="unknown", backend="cpsat")
    with suppress(Stopped):
        _deepen(model, request, result)
    return result


def _deepen(model: SearchModel, request: Request, result: Result) -> None:
    budget, question = request.budget, request.question
    best: Fraction | None = None
    cleared: list[Position] = []  # where the encoding suspects a fault, and the interpreter finds none

    def search(flat: FlatModel) -> list[int] | None:
        """Keeps a plan that a stop cut short, but proves nothing from it."""
        solution, is_proved = best_of(flat, budget, question.seed, question.workers or 1, request.options)
        if not is_proved and (solution is None or flat.objective is not None):
            if solution is not None:
                _record(model, unrolling.positions(solution), result)
            raise Stopped
        return solution

    def look_for_faults(unrolling: Unrolling) -> None:
        """The encoding has no move where a rule fails, so it proves nothing until no cheaper path leads to one."""
        while True:
            with budget.compiling("grounding"):
                paths = unrolling.to_a_fault(best, cleared)
            if paths is None or (solution := search(paths)) is None:
                return
            visited = unrolling.positions(solution)
            try:
                examine(model, visited[-1])
            except SpecError:
                raise_fault(model, visited)
            cleared.append(visited[-1])

    with budget.compiling("grounding"):
        start = Unrolling(model, 0, 0, cpsat.NATIVE)
        candidates = len(list(start.rules.candidates(start.states[0])))
    for steps in count() if question.depth is None else range(question.depth + 1):
        result.stats["horizon"], budget.note = steps, f"{steps} moves"
        with budget.compiling("grounding"):
            unrolling = Unrolling(model, steps, candidates, cpsat.NATIVE)
            plans = unrolling.to_the_goal(best)
        if (solution := search(plans)) is not None:
            best = _record(model, unrolling.positions(solution), result)
        is_cheapest = best is not None and (best == 0 or model.uniform_cost() is not None)
        if not is_cheapest:
            look_for_faults(unrolling)
        if is_cheapest or (steps.bit_count() == 1 and search(unrolling.to_anywhere(best)) is None):
            result.status = "unsatisfiable" if best is None else "optimal"
            return
    result.note = f"plans of more than {question.depth} moves were not tried"


def _record(model: SearchModel, positions: Sequence[Position], result: Result) -> Fraction:
    """Replay the plan in the interpreter, and give its exact cost."""
    steps: list[Step[Position]] = []
    with METER.stopping_when(None):
        for before, after in pairwise(positions):
            if not (options := [step for step in FullProblem(model).steps(before) if step.state == after]):
                raise WrongSolution(f"the backend's plan fails its check: no move leads to {model.describe(after)}")
            steps.append(min(options, key=lambda step: step.cost))
        if positions[0] != model.initial or not model.is_goal(positions[-1]):
            raise WrongSolution("the backend's plan fails its check: it does not lead from the start to a goal")
    result.status, result.plan, result.cost = "solved", [str(step.action) for step in steps], total_cost(steps)
    return sum((as_written(step.cost) for step in steps), Fraction())
