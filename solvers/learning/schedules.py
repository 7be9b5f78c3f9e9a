"""When training pauses to test and save: after each tenth of its games, or of its time."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from solvers.core.budget import Budget

GAMES = 1_000
SECONDS = 60.0
"""What a learner gets, if it reads features or the state respectively, and no end is given."""
MOST_GAMES = 2**53
BATCH_SECONDS = 0.2
_POINTS = 10
_TESTING_SHARE = 0.2


class Stop(NamedTuple):
    """Whichever comes first."""

    games: int
    seconds: float = math.inf
    """Of the budget's `search_seconds`."""
    is_last: bool = False
    tests: bool = True


@dataclass(frozen=True)
class ByGames:
    games: int

    def stops(self, done: int, testing: list[float]) -> Iterator[Stop]:
        for games in sorted({done, *(max(done, self.games * point // _POINTS) for point in range(1, _POINTS + 1))}):
            yield Stop(games, is_last=games == self.games)

    def fraction(self, done: int) -> float | None:
        return done / self.games


class ByTime:
    """It fills the time limit, or else takes `SECONDS`, and leaves time for the last test."""

    def __init__(self, budget: Budget) -> None:
        self._budget, self._began = budget, budget.search_seconds()

    def stops(self, done: int, testing: list[float]) -> Iterator[Stop]:
        """`testing` grows by the seconds of each test. Tests are left out while they take too much of the time."""
        yield Stop(done)
        self._began += sum(testing)  # a slow first test does not use up `SECONDS`
        most_reserved = self._left() / 3
        for left in range(_POINTS, 0, -1):
            now, spent = self._budget.search_seconds(), self._spent()
            reserve = min(1.5 * max(testing, default=0) + 3 * BATCH_SECONDS, most_reserved)
            tests = left == 1 or sum(testing) <= _TESTING_SHARE * spent
            yield Stop(MOST_GAMES, now + (self._left() - reserve) / left, left == 1, tests)

    def fraction(self, done: int) -> float | None:
        return None if self._budget.seconds else min(self._spent() / SECONDS, 1.0)

    def _spent(self) -> float:
        return self._budget.search_seconds() - self._began

    def _left(self) -> float:
        limit = self._budget.seconds
        return SECONDS - self._spent() if limit is None else limit - self._budget.elapsed()
