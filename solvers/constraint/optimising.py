"""Minimises exact costs in order of priority, with an engine that minimises one whole number."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import chain, repeat

from modeling.arrays import Ints
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.costs import Grounding
from modeling.constraints.grounding.rounding import Estimate
from modeling.constraints.grounding.terms import Affine, Condition, Exact
from modeling.expressions.values import TooLarge
from modeling.meter import METER, Stopped
from solvers.constraint.incumbent import Incumbent
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import Budget

TOLERANCE = Fraction(1, 10**9)
"""Where an objective had to be rounded, it is optimal when no solution is better by this share."""
_SHARE, _SECOND_SHARE = 0.6, 0.9
"""Of the time that is left, for a cost that others follow: at first, and when they have left some over."""


@dataclass
class _Pass:
    estimate: Estimate
    conditions: Sequence[Condition]
    is_strict: bool = False
    """The conditions leave only solutions that are better than the best."""
    reached: list[int] = field(default_factory=list)
    bound: int = 0
    """Like `reached`, it is of the estimate's variable."""


@dataclass
class Optimiser:
    """Each run of the engine is a pass. It minimises an estimate of one cost, with those before it held.

    An estimate that is rounded may hide a better solution, so more passes ask for one until there is none.
    """

    grounding: Grounding
    costs: Sequence[Affine]
    incumbent: Incumbent
    job: Job
    run: Callable[[Job], Outcome]
    hints: Mapping[int, int]
    gap: float = 0
    tolerance: Fraction = TOLERANCE
    """For the last cost. The others are met exactly, since a later one could gain much from a slight loss."""
    is_unsatisfiable: bool = False
    _visited: set[int] = field(default_factory=set)

    def optimise(self) -> None:
        """Time that later costs leave over goes back to the earlier ones."""
        ranks, budget = range(len(self.costs)), self.job.budget
        given_up: set[tuple[Exact, ...]] = set()
        is_first = True
        try:
            while is_first or not (budget.exhausted() or self.incumbent.codes is None):
                waiting = [r for r in ranks if not self._is_settled(r) and self._held(r) not in given_up]
                if not waiting:
                    return
                for rank in ranks[waiting[0] :]:
                    if not is_first and (budget.exhausted() or self.incumbent.codes is None):
                        return
                    held, is_first = self._held(rank), False
                    if not self._is_settled(rank) and held not in given_up and not self._minimise(rank):
                        given_up.add(held)
        except Stopped:
            return
        except TooLarge:
            if self.incumbent.codes is None:
                raise
            budget.remark("the objective's numbers are too large to ask for a better solution")

    def _held(self, rank: int) -> tuple[Exact, ...]:
        return (rank, *self.incumbent.values[:rank])

    def _is_settled(self, rank: int) -> bool:
        with self.incumbent.lock:
            allowed = self.gap if rank >= self.incumbent.first else 0
            return self.incumbent.codes is not None and self.incumbent.gap(rank) <= allowed

    def _minimise(self, rank: int) -> bool:
        """Whether more time could be of use."""
        held = self._held(rank)
        with self._time_for(rank) as (budget, on_solution):
            for search in self._passes(rank):
                if not self._complete(rank, search, budget, on_solution):
                    break
                if self.incumbent.codes is None or self._is_settled(rank) or self._held(rank) != held:
                    return True
                if budget.exhausted():
                    break
            return budget is not self.job.budget and budget.exhausted()

    def _slack(self, rank: int) -> Exact:
        return self.tolerance * abs(Fraction(self.incumbent.values[rank])) if rank == len(self.costs) - 1 else 0

    def _passes(self, rank: int) -> Iterator[_Pass]:
        """A coarse estimate; a closer one among the solutions that come near its least; then any better solution."""
        grounding, incumbent, cost = self.grounding, self.incumbent, self.costs[rank]
        METER.restart()
        held, coarse = list(map(grounding.at_most, self.costs, incumbent.values[:rank])), grounding.estimate(cost)
        if grounding.is_long_fraction(cost):
            yield from self._dinkelbach(rank, held)
        first = _Pass(coarse, [*held, *(grounding.within(coarse, value) for value in incumbent.values[rank:][:1])])
        yield first
        if coarse.rest is not None and first.reached:
            least, value = min(first.reached), incumbent.values[rank]
            closer = grounding.refined(coarse, least, max(least, coarse.most(value)))
            yield _Pass(closer, [*held, grounding.within(coarse, value)])
        for estimate in chain([coarse], map(grounding.estimate, repeat(cost), repeat(True))):
            METER.restart()
            limit = incumbent.values[rank] - self._slack(rank)
            better = [grounding.below(cost, limit), grounding.within(coarse, limit)]
            yield _Pass(estimate, [*held, *better], is_strict=True)

    def _dinkelbach(self, rank: int, held: Sequence[Condition]) -> Iterator[_Pass]:
        grounding, incumbent, cost = self.grounding, self.incumbent, self.costs[rank]
        if incumbent.codes is None:
            floor = grounding.least(cost)
            yield _Pass(Estimate(grounding.excess(cost, 0).variable, 0, floor, floor + 1), held)
        while True:
            METER.restart()
            limit = incumbent.values[rank] - self._slack(rank)
            yield _Pass(grounding.excess(cost, limit), [*held, grounding.below(cost, limit)], is_strict=True)

    @contextmanager
    def _time_for(self, rank: int) -> Iterator[tuple[Budget, Callable[[], None]]]:
        """A cost has all the time until there is a solution, and then only its share."""
        whole = self.job.budget
        if whole.seconds is None or rank == len(self.costs) - 1:
            yield whole, lambda: None
            return
        left = whole.seconds - (whole.elapsed() if whole.counts_compiling else whole.search_seconds())
        share = _SECOND_SHARE if rank in self._visited else _SHARE
        self._visited.add(rank)
        with whole.portion(left, whole.counts_compiling) as portion:

            def shorten() -> None:
                portion.seconds = share * left

            if self.incumbent.codes is not None:
                shorten()
            yield portion, shorten

    def _complete(self, rank: int, search: _Pass, budget: Budget, on_solution: Callable[[], None]) -> bool:
        """Makes the pass, and says whether the engine has left nothing out."""
        grounding, incumbent, estimate, held = self.grounding, self.incumbent, search.estimate, self._held(rank)
        hints = self.hints if incumbent.codes is None else dict(enumerate(incumbent.codes))
        flat = grounding.narrowed([each for each in search.conditions if each is not True], estimate.variable, hints)
        values_of, before = grounding.evaluator([*self.costs, linear.unit(estimate.variable)]), incumbent.codes

        def report(rows: Ints) -> bool:
            for codes in map(tuple, rows.tolist()):
                *values, estimated = values_of(codes)
                search.reached.append(int(estimated))
                incumbent.offer(codes, values)
                on_solution()
            with incumbent.lock:
                return report_bound(search.bound)

        def report_bound(bound: int) -> bool:
            with incumbent.lock:
                search.bound = max(search.bound, bound)
                least = estimate.least(search.bound)
                if not estimate.is_exact and incumbent.values and incumbent.values[rank] - least <= self._slack(rank):
                    least = incumbent.values[rank]
                if self._held(rank) == held:
                    incumbent.raise_bound(rank, least)
                return not self._is_settled(rank)

        search.bound = grounding.encoder.builder.bounds(estimate.variable)[0]
        report_bound(search.bound)
        if not self.run(replace(self.job, flat=flat, budget=budget, report=report, report_bound=report_bound)).complete:
            return False
        if incumbent.codes is None:
            self.is_unsatisfiable = True
        elif search.is_strict and incumbent.codes is before:
            incumbent.raise_bound(rank, incumbent.values[rank])
        elif search.reached:
            report_bound(min(search.reached))
        return True
