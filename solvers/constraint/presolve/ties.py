"""Variables that are tied to another by `y = x + c`."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Constraint, FlatModel, Linear, Sum

_MOST_ROWS = 100_000
_LARGEST_TIED = 2**31  # so that no chain of offsets comes near the limit of an integer


class Ties(NamedTuple):
    """In every solution `x[v] == x[root[v]] + offset[v]`. A root is the lowest-numbered variable of its class."""

    root: Ints
    offset: Ints

    def followers(self) -> Ints:
        return np.flatnonzero(self.root != np.arange(len(self.root)))


def differences(block: Linear) -> tuple[Ints, Ints]:
    """The rows of a block that compare `x - y` with a whole number, and for each of them `x, y` and that number."""
    if block.variables.shape[1] != 2:
        return np.empty(0, dtype=np.int64), np.empty((0, 3), dtype=np.int64)
    first, second = block.coefficients.T
    gaps, remainders = np.divmod(block.bounds, first)
    rows = np.flatnonzero((first == -second) & (remainders == 0) & (np.abs(gaps) < _LARGEST_TIED))
    return rows, np.column_stack([block.variables[rows], gaps[rows]])


def ties_of(flat: FlatModel) -> Ties:
    root, offset = np.arange(len(flat.low)), np.zeros_like(flat.low)

    def find(variable: int) -> tuple[int, int]:
        total = 0
        while (parent := root[variable]) != variable:
            offset[variable] += offset[parent]  # halves the path
            root[variable] = root[parent]
            total += int(offset[variable])
            variable = int(root[variable])
        return variable, total

    for target, definition in flat.definitions.items():
        if isinstance(definition, Sum) and definition.coefficients == (1,) and abs(definition.constant) < _LARGEST_TIED:
            root[target], offset[target] = definition.inputs[0], definition.constant
    equations = [differences(c)[1] for c in flat.constraints if isinstance(c, Linear) and c.relation == "=="]
    for x, y, gap in np.concatenate(equations)[:_MOST_ROWS].tolist() if equations else ():
        (x, x_offset), (y, y_offset) = find(x), find(y)
        if x != y and max(x, y) < flat.decisions:
            gap += y_offset - x_offset
            root[max(x, y)], offset[max(x, y)] = min(x, y), gap if x > y else -gap
    while (root[root] != root).any():
        root, offset = root[root], offset + offset[root]
    return Ties(root, offset)


def with_roots(flat: FlatModel, ties: Ties) -> FlatModel:
    """Linear rows and all-different constraints speak of roots. The rows that tie stay as they are."""
    if not len(ties.followers()):
        return flat
    magnitude = np.maximum(np.abs(flat.low), np.abs(flat.high)).astype(float)

    def rewritten(constraint: Constraint) -> Constraint:
        match constraint:
            case AllDifferent(variables, offsets):
                return AllDifferent(ties.root[variables], offsets + ties.offset[variables])
            case Linear(variables, coefficients, relation, bounds):
                roots, shifts = ties.root[variables], ties.offset[variables]
                reach = (np.abs(coefficients) * (magnitude[roots] + np.abs(shifts))).sum(axis=1) + np.abs(bounds)
                fits = (reach < limits.MAGNITUDE / 2) & (np.diff(np.sort(roots)) != 0).all(axis=1)
                bounds = bounds - (coefficients * shifts * fits[:, None]).sum(axis=1)
                return Linear(np.where(fits[:, None], roots, variables), coefficients, relation, bounds)
        return constraint

    return replace(flat, constraints=[rewritten(constraint) for constraint in flat.constraints])
