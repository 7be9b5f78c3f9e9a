"""UCB1, by which `mcts` and `ismcts` choose at each node of their trees."""

from __future__ import annotations

import math
from typing import Protocol

from solvers.core.primitives import Random


class Arms(Protocol):
    """What has come of each move so far. Those of one node are consecutive."""

    def tries(self, arm: int) -> int: ...

    def worth(self, arm: int, mover: int) -> float:
        """The mean result of one that has been tried."""

    def is_exact(self, arm: int) -> bool:
        """More tries would not change its worth."""


def ucb1(arms: Arms, first: int, count: int, mover: int, visits: int, exploration: float, random: Random) -> int:
    """An untried arm, or else the one with the highest upper confidence bound. `visits` are those of the node."""
    reach, end = exploration * math.sqrt(math.log(visits)), first + count
    best = arm = first + random.below(count)
    highest = -math.inf
    for _ in range(count):
        arm = arm + 1 if arm + 1 < end else first
        tries = arms.tries(arm)
        if tries == 0:
            return arm
        worth = arms.worth(arm, mover)
        bound = worth if arms.is_exact(arm) else worth + reach / math.sqrt(tries)
        if bound > highest:
            best, highest = arm, bound
    return best
