"""The python-constraint package: backtracking with forward checking.

It is given only functions and AllDifferent. Its text constraints run as Python, and its arithmetic ones can be wrong.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import combinations

import numpy as np
from constraint import AllDifferentConstraint, BacktrackingSolver, Constraint, FunctionConstraint, Problem

from modeling import limits
from modeling.constraints import flat
from modeling.errors import SpecError
from modeling.meter import Stopped
from solvers.constraint.job import Job, Outcome
from solvers.constraint.python_constraint.checks import Check, Folded, checks
from solvers.core.budget import Budget
from solvers.core.options import BackendOptions

NATIVE: frozenset[type] = frozenset({flat.AllDifferent, flat.Table, flat.Circuit, flat.Subcircuit, flat.Routes})

_REMEMBERED_ANSWERS = 1_000_000


class Options(BackendOptions):
    forward_checking: bool = True
    """After each assignment, hide the values that it rules out."""


def run(job: Job, options: Options) -> Outcome:
    try:
        with job.budget.compiling("building the model"):
            problem = _Problem(job.flat, job.budget, options)
        is_optimising = job.goal == "optimum" and job.flat.objective is not None
        found = problem.improvements() if is_optimising else problem.solutions()
        return Outcome(complete=all(job.report(np.array([solution], dtype=np.int64)) for solution in found))
    except Stopped:  # the package has no time limit, so a constraint raises this
        return Outcome(complete=False)


class _Problem:
    def __init__(self, model: flat.FlatModel, budget: Budget, options: Options) -> None:
        self.model, self.budget = model, budget
        self.problem = Problem(BacktrackingSolver(options.forward_checking))
        self.is_possible = True
        self.ask = lru_cache(_REMEMBERED_ANSWERS)(self._ask)
        domains = _domains(model)
        self.problem.addConstraint(_NodeCounter(budget))
        for constraint in model.constraints:
            if isinstance(constraint, flat.AllDifferent) and constraint.variables.max() < model.decisions:
                self._all_different(constraint.variables.tolist(), constraint.offsets.tolist())
                continue
            if isinstance(constraint, flat.Circuit | flat.Subcircuit) and constraint.successors.max() < model.decisions:
                self.problem.addConstraint(AllDifferentConstraint(), constraint.successors.tolist())
            for check in checks(constraint):
                self._require(Folded(model, check), domains)
        self.is_possible &= all(domains)
        if self.is_possible:
            for variable, domain in enumerate(domains):
                self.problem.addVariable(variable, domain)

    def solutions(self) -> Iterator[list[int]]:
        if self.is_possible:
            assignments = self.problem.getSolutionIter() if self.model.decisions else [{}]
            yield from ([assignment[v] for v in range(self.model.decisions)] for assignment in assignments)

    def improvements(self) -> Iterator[list[int]]:
        """Branch and bound: each solution tightens a bound that the search then goes on under."""
        objective = self.model.objective
        assert objective is not None
        best = int(self.model.high[objective]) + 1
        bound = Folded(self.model, Check([objective], lambda low, _: low[objective] < best))
        if bound.scope:
            self.problem.addConstraint(
                FunctionConstraint(lambda *values: self._ask(bound, *values), False), bound.scope
            )
        while bound(*[None] * len(bound.scope)):
            for solution in self.solutions():
                cost = self.model.completed(solution)[objective]
                if cost >= best:
                    break  # the objective was settled above this branch, where the bound is not asked again: restart
                best = cost
                yield solution
            else:
                return

    def _all_different(self, variables: list[int], offsets: list[int]) -> None:
        if len(set(offsets)) == 1:
            self.problem.addConstraint(AllDifferentConstraint(), variables)
            return
        for (x, a), (y, b) in combinations(zip(variables, offsets, strict=True), 2):
            self._check_budget()
            self.problem.addConstraint(lambda first, second, gap=b - a: first - second != gap, (x, y))

    def _require(self, function: Folded, domains: list[list[int]]) -> None:
        self._check_budget()
        match function.scope:
            case []:
                self.is_possible &= function()
            case [variable]:  # the package would remove the values one by one, in quadratic time
                domains[variable] = [value for value in domains[variable] if self._ask(function, value)]
            case scope:
                # With two variables, forward checking says all that a partial assignment could.
                asked = FunctionConstraint(partial(self.ask, function), assigned=len(scope) == 2)
                self.problem.addConstraint(asked, scope)

    def _ask(self, function: Folded, *values: object) -> bool:
        self._check_budget()
        return function(*values)

    def _check_budget(self) -> None:
        if self.budget.pulse.stopped():
            raise Stopped


class _NodeCounter(Constraint):  # type: ignore[misc]
    """Stands on every variable, so it is asked at each assignment."""

    def __init__(self, budget: Budget) -> None:
        self.pulse = budget.pulse

    def preProcess(self, *_: object) -> None:
        """Stay, even when there is only one variable."""

    def __call__(self, *_: object) -> bool:
        if self.pulse.tick():
            raise Stopped
        return True


def _domains(model: flat.FlatModel) -> list[list[int]]:
    """The package tries the last value first, so each list ends with the hint and before that the least values."""
    widths = (model.high - model.low + 1.0)[: model.decisions]
    total = widths.sum() - sum(widths[v] - len(values) for v, values in model.listed.items() if v < model.decisions)
    if total > limits.LISTED_VALUES:
        raise SpecError(
            f"the domains are too large for python-constraint, which lists every value: they hold {total:,.0f} "
            f"between them, and the limit is {limits.LISTED_VALUES:,}",
            None,
            "narrow the domains, or use cpsat or backtracking",
        )
    domains = [list(reversed(model.domain(v))) for v in range(model.decisions)]
    for variable, hint in model.hints.items():
        domains[variable].remove(hint)
        domains[variable].append(hint)
    return domains
