"""The best solution and the best bounds that a search has reported so far."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from fractions import Fraction

from modeling.constraints.grounding.terms import Exact
from modeling.expressions.values import to_json
from solvers.core.budget import Budget
from solvers.core.figures import figure, figures
from solvers.core.result import Progress

_MOST_RECORDS = 200


def gap_between(objective: Exact, bound: Exact) -> Fraction:
    found, proved = Fraction(objective), Fraction(bound)
    return abs(found - proved) / (max(abs(found), abs(proved)) or 1)


class Incumbent:
    """Any thread may report to it, and in any order. Its solution is not checked, since a better one may follow.

    Its costs are minimised in order of priority, and a cost's place in that order is its rank.
    """

    def __init__(
        self,
        floors: Sequence[Exact],
        first: int,
        sign: int,
        budget: Budget,
        on_better: Callable[[Sequence[int]], object],
    ) -> None:
        self.codes: tuple[int, ...] | None = None
        self.values: list[Exact] = []
        self.bounds = list(floors)
        """Each holds among the solutions that are no worse than the best in the costs before it."""
        self.first = first
        """The rank of the spec's first objective. Only the number of changes can come before it."""
        self.progress: list[Progress] = []
        self.lock = threading.RLock()
        self._floors, self._sign, self._budget, self._on_better = floors, sign, budget, on_better

    def gap(self, rank: int) -> Fraction:
        return gap_between(self.values[rank], self.bounds[rank])

    def is_proved(self, rank: int) -> bool:
        return self.codes is not None and self.bounds[rank] == self.values[rank]

    @property
    def open_rank(self) -> int:
        """Of the spec's first objective that is not proved, or else of its last."""
        ranks = range(self.first, len(self.bounds))
        return next((rank for rank in ranks if not self.is_proved(rank)), len(self.bounds) - 1)

    def offer(self, codes: tuple[int, ...], values: list[Exact]) -> None:
        with self.lock:
            if self.codes is not None and values >= self.values:
                return
            same = next((rank for rank, old in enumerate(self.values) if old != values[rank]), 0)
            self.bounds[same + 1 :] = self._floors[same + 1 :]
            self.codes, self.values, self.bounds = codes, values, list(map(min, self.bounds, values))
            self._record()
            self._on_better(codes)

    def raise_bound(self, rank: int, bound: Exact) -> None:
        with self.lock:
            bound = bound if self.codes is None else min(bound, self.values[rank])
            if bound > self.bounds[rank]:
                self.bounds[rank] = bound
                self._record()

    def shown(self, amount: Exact) -> float:
        """In the spec's own sign."""
        number: float = to_json(self._sign * amount)
        return number

    def _record(self) -> None:
        facts = [f"{self.values[0]} changed"] if self.first and self.values else []
        if self.first < len(self.bounds):
            objectives, rank = list(map(self.shown, self.values[self.first :])), self.open_rank
            objective, bound = next(iter(objectives), None), self.shown(self.bounds[self.first])
            self.progress.append({"seconds": self._budget.elapsed(), "objective": objective, "bound": bound})
            if len(self.progress) > _MOST_RECORDS:
                del self.progress[1:-1:2]
            bounded = f"bound {figure(self.shown(self.bounds[rank]))}"
            best = f"best {figures(objectives)}"
            facts += [best, bounded, f"gap {float(self.gap(rank)):.1%}"] if objectives else [bounded]
        self._budget.note = ", ".join(facts)
