"""Knuth's estimates of a search tree, with a whole batch of states in place of one (stochastic enumeration)."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random
from typing import NamedTuple

import numpy as np

from solvers.constraint.masks.lanes import Brood, Lanes
from solvers.constraint.masks.table import Masks, MaskTable
from solvers.constraint.masks.vector import vectorised
from solvers.core.budget import Budget

_BATCH_BYTES = 2**18


class Probe(NamedTuple):
    nodes: Fraction
    solutions: Fraction
    is_exact: bool


def probe(lanes: Lanes, expand: Callable[[Masks], Brood], batch: int, random: Random) -> Probe:
    """Go down level by level, keeping a random batch of the states, which stands for all of them."""
    states, stands_for, nodes = lanes.root, Fraction(1), Fraction(0)
    for _ in range(lanes.depth):
        if len(states) > batch:
            stands_for *= Fraction(len(states), batch)
            evenly_spaced = (np.arange(batch) * len(states) + random.randrange(len(states))) // batch
            states = states.take(evenly_spaced, axis=0)
        if len(states):
            brood = expand(states)
            states, nodes = brood.states, nodes + stands_for * brood.tried
    return Probe(nodes, stands_for * len(states), stands_for == 1)


def samples(table: MaskTable, seed: int, budget: Budget) -> Iterator[tuple[Fraction, bool]]:
    """Unbiased estimates of the count, each with whether it is exact."""
    if (live := table.narrowed()) is None:
        yield Fraction(0), True
        return
    lanes, random = Lanes(table, live, dual=True), Random(seed)
    expander = vectorised(lanes, budget)
    while True:
        yield probe(lanes, expander.expand, _BATCH_BYTES // max(lanes.root.nbytes, 64), random)[1:]
