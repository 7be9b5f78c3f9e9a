"""Where the engines of a portfolio leave their solutions for one another."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import replace

from modeling.arrays import Ints
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import Budget
from solvers.core.result import Stats


class Board:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.latest: dict[str, Ints] = {}
        """Each engine's last solution."""
        self.found_at: float | None = None
        """When the last one came, on the job's clock."""
        self.heard_from: dict[str, float] = {}
        """When each engine first reported anything, which shows that it has got past its presolve."""
        self.bound: int | None = None
        self.stats: Stats = {}
        self.is_over = threading.Event()
        """The job is settled, or wants no more."""
        self.has_job_failed = False
        """Taking a solution or a bound raised an error, as the user's `on_solution` may."""
        self._is_complete = False
        self._lock = threading.Lock()

    def job_for(self, engine: str, budget: Budget) -> Job:
        def report(rows: Ints) -> bool:
            self.heard_from.setdefault(engine, self.job.budget.elapsed())
            with self._lock:
                if not self.is_over.is_set():
                    self.latest[engine], self.found_at = rows[-1].copy(), self.job.budget.elapsed()
                    if self.job.goal == "first":
                        self.stats["found_by"] = engine
                    self._go_on(lambda: self.job.report(rows) and self.job.goal != "first")
            return not self.is_over.is_set()

        def report_bound(bound: int) -> bool:
            self.heard_from.setdefault(engine, self.job.budget.elapsed())
            with self._lock:
                if not self.is_over.is_set() and (self.bound is None or bound > self.bound):
                    self.bound = bound
                    self._go_on(lambda: self.job.report_bound(bound))
            return not self.is_over.is_set()

        return replace(self.job, budget=budget, report=report, report_bound=report_bound)

    def proved(self, engine: str) -> None:
        """The engine has left nothing out."""
        with self._lock:
            if not self.is_over.is_set():
                self._is_complete, self.stats["proved_by"] = True, engine
                self.is_over.set()

    def close(self) -> Outcome:
        """From now on, nothing reaches the job."""
        with self._lock:
            self.is_over.set()
            return Outcome(self._is_complete, stats=dict(self.stats))

    def _go_on(self, is_wanted: Callable[[], bool]) -> None:
        try:
            if not is_wanted():
                self.is_over.set()
        except BaseException:
            self.has_job_failed = True
            self.is_over.set()
            raise
