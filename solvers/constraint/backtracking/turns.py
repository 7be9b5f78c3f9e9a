"""The plain search and the one that learns, in turn. Each is given the other's solutions, and either may end the job.

Learning settles far more models, but a failure costs it several times as much, and some models teach it nothing.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.branch_and_bound import BranchAndBound
from solvers.constraint.backtracking.network import OutOfBudget
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.search import Search
from solvers.constraint.job import Job

if TYPE_CHECKING:
    from solvers.constraint.backtracking.clause_learning.learner import Learner

_HEAD_START = 30_000_000  # the work in which the plain search settles a small job, before anything else is built
_WAIT = 20_000_000  # of the plain search's work, before looking again whether the other has been compiled


class Turns:
    """Turns are measured in work and not by the clock, so that a seed repeats the search once both are compiled."""

    learning_share = 2
    """Times the work of the plain search."""

    def __init__(self, search: Search, pacer: Pacer, flat: FlatModel, job: Job, strategy: Strategy) -> None:
        self.values: Ints | None = None
        """Of all variables, in the best solution."""
        self.learner: Learner | None = None
        self._search, self._flat, self._job, self._strategy = search, flat, job, strategy
        self._pacer = pacer
        self.plain = BranchAndBound(search, replace(job, report=self._found_plainly), strategy, self._pacer)
        self._learner_due: float = _HEAD_START
        """The plain search's work at which the other's next turn comes."""

    @property
    def is_complete(self) -> bool:
        return self.plain.is_complete or bool(self.learner and self.learner.is_complete)

    @property
    def work(self) -> int:
        return self._search.propagation.work + (self.learner.work if self.learner else 0)

    def stats(self) -> dict[str, int]:
        search = self._search
        own = {"nodes": search.nodes, "failures": search.failures, "propagations": search.propagation.runs}
        total = Counter(own | {"restarts": self.plain.restarts})
        total.update(self.learner.stats() if self.learner else {})
        return dict(total)

    def advance(self) -> bool:
        """Search a little, and say whether there is more to do."""
        if self.plain.is_hopeful:
            self._learner_due = max(self._learner_due, self._search.propagation.work + 1)
        if self._search.propagation.work < self._learner_due:
            return self.plain.advance()
        try:
            return self._learn()
        except OutOfBudget:
            self.learner, self._learner_due = None, float("inf")
            return True

    def must_beat(self, values: Ints) -> None:
        """Take a solution that was found elsewhere, with the values of the helpers too."""
        if self.values is None or values[self._search.objective] < self.values[self._search.objective]:
            self.values = values = values[: len(self._search.store.narrow)]  # another search has a counter of its own
            self.plain.must_beat(values)
            if self.learner:
                self.learner.must_beat(values)

    def _learn(self) -> bool:
        if self.learner is None:
            from solvers.constraint.backtracking.clause_learning.learner import Learner  # small jobs never get here

            self.learner = Learner(self._flat, replace(self._job, report=self._found_by_learning), self._strategy)
            if self.values is not None:
                self.learner.must_beat(self.values)
        if self._pacer.is_native and not self.learner.is_compiled():
            self._learner_due += _WAIT
            return True
        work = self.learner.work
        is_unfinished = self.learner.advance()
        self._learner_due += (self.learner.work - work) / self.learning_share
        return is_unfinished

    def _found_plainly(self, rows: Ints) -> bool:
        self.values = self._search.store.lows()
        if self.learner and self._job.goal == "optimum":
            self.learner.must_beat(self.values)
        return self._job.report(rows)

    def _found_by_learning(self, rows: Ints) -> bool:
        assert self.learner
        self.values = self.learner.search.store.lows()[: len(self._search.store.narrow)]
        if self._job.goal == "optimum":
            self.plain.must_beat(self.values)
        return self._job.report(rows)
