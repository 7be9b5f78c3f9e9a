"""Find one solution, or by branch and bound the best, restarting when a run fails too often.

The limit on failures grows without end, so some run finishes, and the search stays complete.
"""

from solvers.constraint.backtracking.branching import MIN, RANDOM
from solvers.constraint.backtracking.decisions import AT_MOST, Decision
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.search import EXHAUSTED, GAVE_UP, Search
from solvers.constraint.backtracking.store import BEYOND
from solvers.constraint.job import Job
from solvers.core.budget import NO_LIMIT

_FIRST_LIMIT = 100
_GROWTH = 1.3
_CRAWL = 16  # so many solutions in one run suggest that the optimum is far off


class BranchAndBound:
    def __init__(self, search: Search, job: Job, strategy: Strategy) -> None:
        self.restarts = 0
        self._search, self._job, self._strategy = search, job, strategy
        self._target: list[Decision] = []
        """A bound on the objective that this run assumes, to get there in a leap."""
        self._leap = 0
        self._streak = 0
        self._has_solution = False

    def run(self) -> bool:
        """Whether nothing was left out: there is no solution, or no better one."""
        search, job = self._search, self._job
        pacer = Pacer(search, job.budget)
        self._limit_failures()
        while True:
            status = pacer.slice(search)
            if search.found:
                if not job.report(search.take_solutions()) or job.goal == "first":
                    return False
                self._follow_up()
            elif status == EXHAUSTED:
                if not self._target:
                    return True
                search.nogoods.add_fact(self._target[0].negated())
                self._leap //= 4
                self._start_run()
            elif status == GAVE_UP:
                self._restart()
            if job.budget.exhausted():
                return False
            if not self._strategy.restarts:
                job.budget.fraction = 1 - search.path.share_left()

    def _follow_up(self) -> None:
        """Look near the solution for a better one. If they keep coming, ask for twice the gain each time."""
        search = self._search
        if self._strategy.value is None and self._strategy.restarts:
            search.branching.prefer_current(search.store)
        self._streak, self._has_solution = self._streak + 1, True
        if self._streak >= _CRAWL and (self._strategy.restarts or not search.store.narrow[search.objective]):
            self._leap = 2 * self._leap + 1 if self._target else max(self._leap, 1)
            self._leave_run()
            self._start_run(Decision(search.objective, AT_MOST, max(search.ceiling - self._leap, -BEYOND)))

    def _restart(self) -> None:
        branching = self._search.branching
        self.restarts += 1
        self._streak = self._leap = 0
        branching.random_ties = not self._has_solution  # from then on, the best solution and the weights steer
        if self._strategy.value is None and self._job.goal == "first":
            branching.value_order = RANDOM if self.restarts % 2 else MIN
        self._leave_run()
        self._start_run()

    def _leave_run(self) -> None:
        path = self._search.path
        self._search.nogoods.learn(self._target, path.steps[: path.depth])

    def _start_run(self, *target: Decision) -> None:
        self._target = list(target)
        self._search.begin(target)
        self._limit_failures()

    def _limit_failures(self) -> None:
        allowed = int(_FIRST_LIMIT * _GROWTH**self.restarts) if self._strategy.restarts else NO_LIMIT
        self._search.failure_limit = self._search.failures + allowed
