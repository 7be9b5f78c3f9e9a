"""What CP-SAT spends a few cores on. With many, it runs all of these searches at once by itself."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from solvers.constraint.cpsat.relaxation import MANY_WORKERS, has_sum_of_costs, is_linear_but_for_tours, is_makespan
from solvers.constraint.job import Job

_FIRST_PATIENCE, _GROWTH = 1.0, 2.5  # seconds, and their growth each time that the modes come round
_STREAK = 15  # so many improvements by our neighbourhoods show that neighbourhood search suits the model
_RECENT = 0.3  # seconds
_STEADFAST = 10  # how many times the patience a search on a linear model lasts, since its cuts take long to find
_PROVING = 7  # how many times the patience an attempt at a proof lasts


class Mode(Enum):
    MIXED = "one complete search, and neighbourhood search"
    IMPROVING = "neighbourhood search alone"
    PROVING = "complete searches alone, with and without a linear relaxation"


@dataclass(frozen=True)
class Course:
    """How the present run of CP-SAT has gone."""

    seconds: float
    """Since its presolve ended."""
    quiet: float | None
    """The seconds since any engine last found a solution, if one has."""
    streak: int
    """The improvements that our neighbourhoods have made meanwhile."""
    is_behind: bool
    """Our engines have a better solution than it has."""


class Modes:
    """A change makes CP-SAT forget what it has learned, so changes come ever more rarely."""

    def __init__(self, job: Job) -> None:
        self.mode, self._job, self._patience = Mode.MIXED, job, _FIRST_PATIENCE

    def settings(self) -> dict[str, object]:
        if self.mode is Mode.IMPROVING:
            return {"use_lns_only": True}
        if self.mode is Mode.MIXED:
            return {}
        searches = ["default_lp", "no_lp", *["core"] * has_sum_of_costs(self._job.flat)]
        workers = max(self._job.workers, len(searches))
        only = {"subsolvers": searches, "extra_subsolvers": [], "num_full_subsolvers": len(searches)}
        return {**only, "num_workers": workers, "linearization_level": 1}

    def changes(self, course: Course) -> bool:
        """Whether CP-SAT should begin again from the best solution. If so, `mode` is that of the next run."""
        if self._job.goal != "optimum" or course.seconds < self._patience or (mode := self._next(course)) is None:
            return False
        self._patience *= _GROWTH if mode is Mode.MIXED else 1
        self.mode = mode
        return True

    def _next(self, course: Course) -> Mode | None:
        has_stalled = course.quiet is not None and course.quiet > max(self._patience, course.seconds / 2)
        is_improving = course.streak >= _STREAK and course.quiet is not None and course.quiet < _RECENT
        is_empty_handed = course.quiet is None and course.seconds > 1.5 * self._patience
        is_overdue = course.is_behind and course.seconds > (_STEADFAST if self._is_linear else 2) * self._patience
        if self.mode is Mode.IMPROVING:
            return Mode.PROVING if has_stalled else None
        if self._job.workers < MANY_WORKERS:
            if is_improving and not self._has_own_search:
                return Mode.IMPROVING
            if self.mode is Mode.PROVING:
                return Mode.MIXED if course.seconds > _PROVING * self._patience + 1 else None
            if is_empty_handed or (has_stalled and not self._has_own_search):
                return Mode.PROVING
        return Mode.MIXED if is_overdue else None

    @property
    def _has_own_search(self) -> bool:
        """A linear model is best left to its relaxation, and a makespan to search without one."""
        return self._is_linear or is_makespan(self._job.flat)

    @cached_property
    def _is_linear(self) -> bool:
        return is_linear_but_for_tours(self._job.flat)
