"""HiGHS: branch and cut on the linearised model. It works in floating point, so what it says is checked."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from solvers.constraint import linearising
from solvers.constraint.highs.session import Session, session
from solvers.constraint.job import Job, Outcome
from solvers.constraint.linearising.program import EXACT, ONE, Program, Row, value_of
from solvers.core.options import BackendOptions

NATIVE = linearising.NATIVE

_TOLERANCE = 1e-6
"""HiGHS's own, for whole numbers and for rows."""
_TRUSTED_COEFFICIENT = 500_000
"""A column that is off by the tolerance moves a row by less than a half."""
_TRUSTED_SUM = 10**9
"""The rounding error of a row, or of a cost, stays below the tolerance."""
_TOO_LARGE = "the numbers are too large for HiGHS's tolerances, so it proves nothing"


class Options(BackendOptions):
    presolve: bool = True
    """Let HiGHS simplify the program first."""


def run(job: Job, options: Options) -> Outcome:
    enumerating = job.goal in ("all", "count")
    try:
        with job.budget.compiling("linearising"), METER.stopping_when(job.budget.exhausted):
            program = linearising.linearised(job.flat, binary=enumerating)
    except Stopped:
        return Outcome(complete=False)
    if program.magnitude() > EXACT:
        raise SpecError("highs cannot take numbers this large", None, "narrow the domains, or use cpsat")
    search = _Search(job, program)
    if not program.low or not all(row.terms for row in program.rows):  # there is nothing to search
        if not program.low:
            search.take([])
        return search.outcome(search.wanted)
    settings = {
        "presolve": "on" if options.presolve else "off",
        "random_seed": job.seed % 2**31,
        "threads": job.workers,
        "mip_rel_gap": 0,
    }
    details = {"options": settings, "hints": {} if enumerating else _hints(job, program)}
    with session(program, job.budget, details) as highs:
        return search.follow(highs)


def _hints(job: Job, program: Program) -> dict[int, int]:
    hints = {
        column: job.flat.hints[decision] if value is None else int(job.flat.hints[decision] == value)
        for column, (decision, value) in program.meanings.items()
        if decision in job.flat.hints
    }
    return {column: hint for column, hint in hints.items() if program.low[column] <= hint <= program.high[column]}


def _is_trusted(program: Program) -> bool:
    coefficients = (abs(coefficient) for row in program.rows for coefficient in row.terms.values())
    costs = [abs(cost) for column, cost in program.objective.items() if column != ONE]
    sums = [*(program.reach(row.terms) for row in program.rows), *map(abs, program.low + program.high), *costs]
    return max(coefficients, default=0) <= _TRUSTED_COEFFICIENT and max(sums, default=0) <= _TRUSTED_SUM


class _Search:
    def __init__(self, job: Job, program: Program) -> None:
        self.job, self.program = job, program
        self.enumerating = job.goal in ("all", "count")
        self.is_trusted = _is_trusted(program)
        self.offset = program.objective.get(ONE, 0)
        self.wanted = True
        self.best: float = math.inf
        self.found: list[int] | None = None
        """The columns of the latest solution. An enumeration takes one from each run."""

    def follow(self, highs: Session) -> Outcome:
        for kind, content in highs.events():
            if kind == "solution":
                self.take(content)
            elif kind == "bound":
                self._bound(content)
            else:
                status, objective, nodes = content
                self.job.budget.pulse.add(max(nodes, 0))
                if not (self.enumerating and self.found):
                    return self._verdict(status, objective)
                highs.add(self._excluding(self.found))
                self.found = None
            if not self.wanted:
                return self.outcome(False)
        if self.job.budget.exhausted():
            return self.outcome(False)
        return self.outcome(False, f"HiGHS ended without an answer {highs.worker.last_words()}".strip())

    def take(self, floats: Sequence[float]) -> None:
        values = list(map(round, floats))
        if (self.enumerating and self.found) or not self.program.holds(values):
            return
        self.found, flat = values, self.job.flat
        decisions = [value_of(terms, values) for terms in self.program.decisions]
        if self.job.goal == "optimum" and flat.objective is not None:
            objective = flat.completed(decisions)[flat.objective]
            if objective >= self.best:
                return
            self.best = objective
        self.wanted = self.job.report(np.array([decisions], dtype=np.int64)) and self.job.goal != "first"

    def outcome(self, complete: bool, note: str | None = None) -> Outcome:
        return Outcome(complete, stats={"columns": len(self.program.low), "rows": len(self.program.rows)}, note=note)

    def _bound(self, bound: float) -> None:
        if self.is_trusted and self.job.goal == "optimum":
            proved = self.offset + math.ceil(bound - _TOLERANCE * max(1, abs(bound)))
            self.wanted = proved >= self.best or self.job.report_bound(proved)

    def _verdict(self, status: str, objective: float) -> Outcome:
        if status not in ("optimal", "infeasible"):
            return self.outcome(False, f"HiGHS gave up, with {status}")
        if status == "infeasible":
            agrees = self.found is None
        else:  # rounding its optimum must have left that as good
            agrees = self.found is not None and (self.best == math.inf or round(objective) + self.offset == self.best)
        is_proved = agrees and self.is_trusted
        return self.outcome(is_proved, None if is_proved else _TOO_LARGE)

    def _excluding(self, values: list[int]) -> Row:
        """Some 0/1 column of a decision differs. A two-valued decision is its own column, whatever its values."""
        columns = {column for terms in self.program.decisions for column in terms} - {ONE}
        chosen = {at for at, (_, value) in self.program.meanings.items() if value is not None}
        low, high = self.program.low, self.program.high
        terms = {at: 1 if values[at] == high[at] else -1 for at in sorted(columns | chosen) if low[at] < high[at]}
        return Row(terms, value_of(terms, values) - 1)
