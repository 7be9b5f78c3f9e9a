"""Find one solution, or by branch and bound the best, with a search that learns.

The search runs in laps of so many failures. Between laps it changes its way of branching, and forgets clauses.
"""

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.clause_learning.assembly import learning_search_of
from solvers.constraint.backtracking.clause_learning.posting import Posting
from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.search import EXHAUSTED, GAVE_UP
from solvers.constraint.backtracking.store import BEYOND
from solvers.constraint.job import Job

_RESTART_UNIT = 50  # failures
_LAP = 1000
_STYLES = ("usual", "assigning", "assigning", "drifting", "probing", "by weighted degree")
_KEPT, _KEPT_A_LAP = 2000, 30  # clauses that are learned between two forgettings
_CRAWL = 3  # so many solutions in one lap suggest that the optimum is far off
_TOO_MANY_FOR_PLAIN = 100_000  # literals
_BYTES_A_VARIABLE, _BYTES_AN_EVENT = 1500, 200


class Learner:
    def __init__(self, flat: FlatModel, job: Job, strategy: Strategy, is_free: bool = True) -> None:
        """Unless it `is_free`, it branches in the strategy's orders alone."""
        if len(flat.low) * _BYTES_A_VARIABLE > job.budget.memory_bytes:
            raise OutOfBudget
        posting = Posting(flat, strategy.inference, job.budget)
        self.search = search = learning_search_of(posting, strategy, job.seed)
        self.is_complete = False
        self._job, self._extras, self._is_free = job, posting.extras, is_free
        self._pacer = Pacer(search, job.budget, waits=len(search.database.literals) > _TOO_MANY_FOR_PLAIN)
        self._bound = -BEYOND
        self._best: Ints | None = None
        self._leap = self._streak = self._laps = 0
        self._style = _STYLES[0]
        self._forgets_at = 2 * _KEPT
        search.failure_limit, search.by_activity, search.saves_phases = _LAP, is_free, is_free
        if strategy.restarts:
            search.restart_unit = search.restart_at = _RESTART_UNIT

    @property
    def work(self) -> int:
        return self.search.propagation.work

    def stats(self) -> dict[str, int]:
        search = self.search
        plain = {"nodes": search.nodes, "failures": search.failures, "propagations": search.propagation.runs}
        learned = search.analysis.failures if search.keeps_clauses else 0
        return plain | {"restarts": search.restarts, "levels_skipped": search.levels_skipped, "learned": learned}

    def is_compiled(self) -> bool:
        return self._pacer.is_compiled(self.search)

    def advance(self) -> bool:
        """Search a little, and say whether there is more to do."""
        search, job = self.search, self._job
        self._mind_memory()
        ceiling, status = search.ceiling, self._pacer.slice(search)
        if search.found:
            search.found, values = 0, search.store.lows()
            if not job.report(values[np.newaxis, : job.flat.decisions]) or job.goal == "first":
                return False
            self._guide_by(values)
            self._aim(0 if ceiling == BEYOND else ceiling - search.ceiling)
        elif status == EXHAUSTED:
            self.is_complete = True
            return False
        elif status == GAVE_UP:
            self._next_lap()
        elif self._style == "probing" and self._best is not None and search.target < search.floor():
            self._probe()
        return job.goal != "optimum" or self._report_bound()

    def must_beat(self, values: Ints) -> None:
        """Take a solution that was found elsewhere, with the values of the plain network's helpers too."""
        search, known = self.search, values.tolist()
        search.ceiling = min(search.ceiling, known[search.objective] - 1)
        known += [0] * (len(search.store.narrow) - len(known))
        for target, definition in self._extras.items():
            known[target] = definition.value(known)
        self._guide_by(np.array(known, np.int64))

    def _guide_by(self, values: Ints) -> None:
        if self._is_free:
            self._best = self.search.branching.preferred[:] = values
            self.search.saves_phases = False

    def _aim(self, gain: int) -> None:
        """If better solutions keep coming, ask for twice the gain each time, as far as halfway to the bound."""
        search = self.search
        self._streak += 1
        if search.ceiling < search.target < BEYOND:
            self._leap = 2 * max(self._leap, gain)
        else:
            self._leap = max(self._leap // 4, int(self._streak >= _CRAWL))
        halfway = (search.floor() + search.ceiling) // 2
        search.target = max(search.ceiling - self._leap, halfway) if self._leap else BEYOND

    def _next_lap(self) -> None:
        search = self.search
        self._laps += 1
        self._streak, self._leap, search.target = 0, self._leap // 4, BEYOND
        search.failure_limit = search.failures + _LAP
        if self._is_free:
            self._style = style = _STYLES[self._laps % len(_STYLES)]
            search.by_activity, search.assigns = style != "by weighted degree", style == "assigning"
            if self._best is not None:
                self._guide_by(self._best)
                search.saves_phases = style in ("drifting", "probing")
                if style == "probing":
                    self._probe()
        if search.keeps_clauses and search.failures >= self._forgets_at:
            self._forgets_at = search.failures + _KEPT + _KEPT_A_LAP * self._laps
            search.database.forget(2 * _KEPT)

    def _probe(self) -> None:
        """Aim a quarter of the way from the bound to the best. That brings a far better solution, or a better bound."""
        floor = self.search.floor()
        self.search.target = floor + (self.search.ceiling - floor) // 4

    def _report_bound(self) -> bool:
        bound = min(self.search.floor(), self.search.ceiling + 1)
        if bound <= self._bound:
            return True
        self._bound = bound
        return self._job.report_bound(bound)

    def _mind_memory(self) -> None:
        """Either store may double at the next call."""
        size = len(self.search.store.graph.events) * _BYTES_AN_EVENT + self.search.database.literals.nbytes
        if 2 * size > self._job.budget.memory_bytes:
            raise OutOfBudget
