"""Random parts of the search tree, for an estimate of a count."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from operator import mul

from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.dives import count_below, dive, searches
from solvers.constraint.backtracking.options import Strategy
from solvers.core.budget import Budget

_PILOT_DIVES = 32
_NODES_IN_A_SAMPLE = 500


def samples(flat: FlatModel, seed: int, budget: Budget) -> Iterator[tuple[Fraction, bool]]:
    """Unbiased estimates of the count, each with whether it is exact.

    Knuth's random dive is cut off where a small subtree is likely to be left, and that subtree is counted.
    """
    counter, diver = searches(replace(flat, hints={}), Strategy("global", "smallest", "random", False), seed, budget)
    pilots = [accumulate((ways for _, ways in dive(diver, [], budget)), mul) for _ in range(_PILOT_DIVES)]
    enough = sum(map(sum, pilots)) // (_PILOT_DIVES * _NODES_IN_A_SAMPLE)
    while True:
        subproblem, weight = [], 1
        for decision, ways in dive(diver, [], budget):
            if weight <= enough:
                subproblem.append(decision)
                weight *= ways
        yield Fraction(weight * count_below(counter, subproblem, budget).count), weight == 1
