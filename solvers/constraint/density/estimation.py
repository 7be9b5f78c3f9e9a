"""Estimates of a count, from the mean of unbiased samples."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from modeling.constraints.flat import FlatModel
from modeling.constraints.symmetry import Symmetries
from solvers.constraint.backtracking import sampling as propagated
from solvers.constraint.masks import sampling as tabulated
from solvers.constraint.masks import table_of
from solvers.constraint.masks.symmetry import fixed_by, proved_group
from solvers.constraint.presolve import presolve
from solvers.core.budget import Budget

_PRECISION = Fraction(1, 100)
_DEVIATIONS = 2  # standard errors on either side, for 95% confidence
_LEAST_SAMPLES = 50  # that are not 0: with fewer, their spread says little about their error


class Estimate(NamedTuple):
    mean: Fraction
    margin: Fraction | None
    """Half the width of the confidence interval, if there were samples enough for one."""
    is_exact: bool
    samples: int


def estimates(
    flat: FlatModel, symmetries: Symmetries | None, seed: int, budget: Budget
) -> tuple[Estimate, Fraction | None]:
    """Of the solutions and, where the symmetries are proved, of their classes."""
    presolved = presolve(flat)
    if not (table := table_of(presolved)):
        return _mean(propagated.samples(presolved, seed, budget), budget), None
    if (group := proved_group(table, symmetries, flat.low)) is None:
        return _mean(tabulated.samples(table, seed, budget), budget), None
    # Burnside's lemma. The solutions that a symmetry leaves fixed are mostly so few that rough figures will do.
    fixed = (fixed_by(table, member) for member in group[1:] if not budget.exhausted())
    rough = [_mean(tabulated.samples(each, seed, budget), budget, most=_LEAST_SAMPLES) for each in fixed if each]
    total = _mean(tabulated.samples(table, seed, budget), budget)
    return total, (total.mean + sum(each.mean for each in rough)) / len(group)


def _mean(samples: Iterator[tuple[Fraction, bool]], budget: Budget, most: float = math.inf) -> Estimate:
    """Take samples until the interval is within the precision, or the budget runs out."""
    estimate, total, squares, hits = Estimate(Fraction(0), None, False, 0), Fraction(0), Fraction(0), 0
    for taken, (sample, is_exact) in enumerate(samples, start=1):
        if budget.exhausted():  # so this sample may be unfinished
            break
        if is_exact:
            return Estimate(sample, Fraction(0), True, taken)
        total, squares, hits = total + sample, squares + sample**2, hits + (sample > 0)
        estimate = Estimate(total / taken, None, False, taken)
        if hits >= _LEAST_SAMPLES:
            error = Fraction(_DEVIATIONS * math.sqrt((taken * squares / total**2 - 1) / (taken - 1)))
            estimate = estimate._replace(margin=error * estimate.mean)
            budget.note = f"within {float(error):.1%}"
            if error <= _PRECISION:
                break
        if taken >= most:
            break
    return estimate
