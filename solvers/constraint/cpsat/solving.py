"""One run of CP-SAT under a budget."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ortools.sat.python import cp_model_helper as sat

from modeling.errors import SpecError
from solvers.constraint.cpsat.parameters import parameters_of
from solvers.core.budget import Budget

PROVED = (sat.CpSolverStatus.OPTIMAL, sat.CpSolverStatus.INFEASIBLE)


def solve(
    proto: Any,
    budget: Budget,
    on_solution: Callable[[Any], bool] | None = None,
    on_bound: Callable[[float], bool] | None = None,
    log: Callable[[str], object] | None = None,
    **settings: object,
) -> Any:
    """CP-SAT's response. `on_solution` takes a response for each solution; it and `on_bound` say whether to go on."""
    # Ctrl-C is the budget's to hear. The usual gap would pass a large objective as optimal when it is only close.
    usual = {"catch_sigint_signal": False, "absolute_gap_limit": 0, "log_to_stdout": False}
    solver: Any = sat.SolveWrapper()
    solver.set_parameters(parameters_of({**usual, "log_search_progress": bool(log), **settings}))
    errors: list[BaseException] = []

    def guarded(callback: Callable[[Any], object]) -> Callable[[Any], None]:
        def call(argument: object) -> None:
            try:
                callback(argument)
            except BaseException as error:  # an exception that crossed into CP-SAT's threads would abort the process
                errors.append(error)
                solver.stop_search()

        return call

    if log:
        solver.add_log_callback(guarded(log))
    if on_bound:
        solver.add_best_bound_callback(guarded(lambda bound: on_bound(bound) or solver.stop_search()))
    listener = _Listener(on_solution or (lambda _: True), errors)
    solver.add_solution_callback(listener)
    with budget.on_stop(solver.stop_search):
        response = solver.solve(proto)
    budget.pulse.add(response.num_branches)
    if errors:
        raise errors[0]
    if response.status == sat.CpSolverStatus.MODEL_INVALID:
        reason = sat.CpSatHelper.validate_model(proto).partition(":")[0] or response.solution_info
        raise SpecError(f"cpsat cannot take this model: {reason}", None, "narrow the domains, or use backtracking")
    return response


class _Listener(sat.SolutionCallback):
    def __init__(self, on_solution: Callable[[Any], bool], errors: list[BaseException]) -> None:
        super().__init__()
        self.on_solution = on_solution
        self.wanted = True
        self.errors = errors

    def OnSolutionCallback(self) -> None:
        try:
            self.wanted = self.wanted and self.on_solution(self.Response())  # type: ignore[no-untyped-call]
        except BaseException as error:
            self.wanted = False
            self.errors.append(error)
        if not self.wanted:
            self.StopSearch()
