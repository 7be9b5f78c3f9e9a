"""Find one solution, or by branch and bound the best, restarting when a run fails too often.

The limit on failures grows without end, so some run finishes, and the search stays complete.
"""

from modeling.arrays import Ints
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
_LONGEST_OPENING = 2**27  # in work, which is under a second


class BranchAndBound:
    def __init__(self, search: Search, job: Job, strategy: Strategy, pacer: Pacer | None = None) -> None:
        self.restarts = 0
        self.is_complete = False
        self._pacer = pacer or Pacer(search, job.budget)
        self._bound = -BEYOND
        self._search, self._job, self._strategy = search, job, strategy
        self._target: list[Decision] = []
        """A bound on the objective that this run assumes, to get there in a leap."""
        self._leap = 0
        self._streak = 0
        self._has_solution = False
        self._is_opening = strategy.restarts and job.goal == "optimum"
        """Restarts slow a proof, so the first run for an optimum goes on while it looks like finishing."""
        self._left = 1.0
        """The share of the tree that the opening had left when it was last judged."""
        self._best: Ints | None = None
        self._limit_failures()

    @property
    def is_hopeful(self) -> bool:
        """Whether the first run is still on, and may well finish soon."""
        return self._is_opening and self._search.propagation.work < _LONGEST_OPENING

    def run(self) -> bool:
        """Whether nothing was left out: there is no solution, or no better one."""
        while self.advance() and not self._job.budget.exhausted():
            if not self._strategy.restarts:
                self._job.budget.fraction = 1 - self._search.path.share_left()
        return self.is_complete

    def advance(self) -> bool:
        """Search a little, and say whether there is more to do."""
        search, job = self._search, self._job
        status = self._pacer.slice(search)
        if search.found:
            if not job.report(search.take_solutions()) or job.goal == "first":
                return False
            self._follow_up()
        elif status == EXHAUSTED:
            if not self._target:
                self.is_complete = True
                return False
            search.nogoods.add_fact(self._target[0].negated())
            self._leap //= 4
            self._start_run()
        elif status == GAVE_UP and not self._opening_goes_on():
            self._restart()
        return job.goal != "optimum" or self._report_bound()

    def must_beat(self, values: Ints) -> None:
        """Take a solution that was found elsewhere, with the values of the helpers too."""
        search = self._search
        search.ceiling, self._has_solution = min(search.ceiling, int(values[search.objective]) - 1), True
        self._best = values
        search.branching.prefer(values)

    def _opening_goes_on(self) -> bool:
        """It is judged whenever its failures have doubled, by the share of the tree that they have covered.

        Shares are understated at first, when the ceiling is high and the domains are wide. So little is asked of a
        young run, and ever more as it ages.
        """
        if not self._is_opening:
            return False
        search = self._search
        before, self._left = self._left, search.path.share_left()
        search.failure_limit, self._streak = 2 * search.failures, 0
        return before - self._left > (search.propagation.work / _LONGEST_OPENING) ** 4

    def _report_bound(self) -> bool:
        """What propagation has shown at the root holds for every solution under the ceiling."""
        search = self._search
        bound = min(search.store.trail.at_root(2 * search.objective), search.ceiling + 1)
        if self._target or bound <= self._bound:
            return True
        self._bound = bound
        return self._job.report_bound(bound)

    def _follow_up(self) -> None:
        """Look near the solution for a better one. If they keep coming, ask for twice the gain each time."""
        search = self._search
        if self._strategy.value is None and self._strategy.restarts:
            self._best = search.store.lows()
            if not self._is_opening:
                search.branching.prefer(self._best)
        self._streak, self._has_solution = self._streak + 1, True
        if self._streak >= _CRAWL and (self._strategy.restarts or not search.store.narrow[search.objective]):
            self._leap = 2 * self._leap + 1 if self._target else max(self._leap, 1)
            self._leave_run()
            self._start_run(Decision(search.objective, AT_MOST, max(search.ceiling - self._leap, -BEYOND)))

    def _restart(self) -> None:
        branching = self._search.branching
        self.restarts += 1
        self._streak = self._leap = 0
        # Once there is a solution, it and the weights steer.
        branching.random_ties = not (self._has_solution or self._strategy.ties)
        if self._strategy.value is None and self._job.goal == "first":
            branching.value_order = RANDOM if self.restarts % 2 else MIN
        self._leave_run()
        self._start_run()

    def _leave_run(self) -> None:
        path = self._search.path
        self._search.nogoods.learn(self._target, path.steps[: path.depth])

    def _start_run(self, *target: Decision) -> None:
        if self._is_opening and self._best is not None:
            self._search.branching.prefer(self._best)
        self._target, self._is_opening = list(target), False
        self._search.begin(target)
        self._limit_failures()

    def _limit_failures(self) -> None:
        allowed = int(_FIRST_LIMIT * _GROWTH**self.restarts) if self._strategy.restarts else NO_LIMIT
        self._search.failure_limit = self._search.failures + allowed
