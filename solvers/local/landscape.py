"""What the algorithms ask of the space that they walk, and the loop that runs any of them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from pydantic import Field

from modeling.arrays import Ints
from solvers.core.budget import NO_LIMIT, Budget, Pulse
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random
from solvers.native.twins import Twin

_PLAIN_BATCH, _NATIVE_BATCH, _PATIENCE = 200, 50_000, 2_000


class Space(Protocol):
    """It is at one state, and remembers the best one that it has been asked the cost of."""

    def cost(self) -> float:
        """Of the present state; less is better. This is what counts as a node."""

    def is_done(self) -> bool:
        """Nothing better is wanted, or the budget has run out."""

    def restart(self) -> None:
        """Begin a run: from the given start the first time, and then from random states. Costs may be rescaled."""

    def parts(self) -> int:
        """The things that a move can change, numbered from 0."""

    def wander(self) -> bool:
        """Make a random move, unless there is none."""


class Landscape(Space, Protocol):
    def choices(self, part: int) -> int:
        """How many of the part's moves to look at."""

    def move(self, part: int, choice: int) -> int:
        """One of those moves. Where they are too many to list, a random one."""

    def make(self, part: int, move: int) -> None: ...

    def undo(self) -> None:
        """Take back the last move."""


class Genomes(Space, Protocol):
    """A state is a row of genes, one for each part."""

    def scatter(self) -> None:
        """Go to a random state, within the same run."""

    def load(self, genome: Ints) -> None: ...

    def save(self, genome: Ints) -> None: ...

    def inherit(self, part: int, gene: int) -> None:
        """Set one gene. Others change as they must to keep a permutation valid."""


@dataclass
class BestMove:
    """The move to the cheapest neighbour seen, with ties broken at random."""

    random: Random
    part: int = 0
    move: int = 0
    cost: float = math.inf
    ties: int = 0
    seen: int = 0

    def forget(self) -> None:
        self.cost, self.ties, self.seen = math.inf, 0, 0

    def look(self, landscape: Landscape, part: int) -> None:
        for choice in range(landscape.choices(part)):
            if landscape.is_done():
                return
            move = landscape.move(part, choice)
            landscape.make(part, move)
            cost = landscape.cost()
            landscape.undo()
            self.seen += 1
            if cost <= self.cost:
                self.ties = self.ties + 1 if cost == self.cost else 1
                if self.ties == 1 or self.random.below(self.ties) == 0:
                    self.part, self.move, self.cost = part, move, cost


class Algorithm(Protocol):
    def step(self) -> bool:
        """Do a little work, and say whether it is worth going on. All that is needed to resume stays in the object."""


class LocalOptions(BackendOptions):
    nodes: int | None = Field(default=None, ge=1, le=NO_LIMIT)
    """Stop after weighing so many states. Unlike a time limit, this gives the same result on any machine."""


def batches(algorithm: Algorithm, options: LocalOptions, budget: Budget, is_large: bool = False) -> Iterator[None]:
    """Run the algorithm to its end, pausing now and then."""
    twin = Twin(advance, budget, _PATIENCE)
    call = twin.native if is_large else twin.step
    going_on = True
    with budget.node_limit(options.nodes or NO_LIMIT):
        while going_on and not budget.exhausted():
            going_on = call(algorithm, budget.pulse, _NATIVE_BATCH if twin.is_native else _PLAIN_BATCH)
            yield


def advance(algorithm: Algorithm, pulse: Pulse, nodes: int) -> bool:
    until = pulse.nodes() + nodes
    while pulse.nodes() < until:
        if pulse.stopped() or not algorithm.step():
            return False
    return True
