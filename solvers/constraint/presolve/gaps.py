"""Chains of rows `x - y <= c` bound each helper that is a difference, which the bounds of x and y alone cannot do."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel, Linear, Sum
from solvers.constraint.presolve.ties import differences

_MOST_VARIABLES = 200  # the closure takes cubic time


def with_bounded_gaps(flat: FlatModel) -> FlatModel:
    gaps = {
        helper: (*(definition.inputs[:: definition.coefficients[0]]), definition.constant)
        for helper, definition in flat.definitions.items()
        if isinstance(definition, Sum) and definition.coefficients in ((1, -1), (-1, 1))
    }
    edges = [_edges(c) for c in flat.constraints if isinstance(c, Linear) and c.relation == "<="] if gaps else []
    most = _closure(np.concatenate(edges)) if edges else {}
    rows = []
    for helper, (x, y, constant) in gaps.items():
        if (x, y) in most and most[x, y] + constant < flat.high[helper]:
            rows.append((helper, 1, most[x, y] + constant))
        if (y, x) in most and constant - most[y, x] > flat.low[helper]:
            rows.append((helper, -1, most[y, x] - constant))
    if not rows:
        return flat
    helpers, signs, bounds = np.array(rows, dtype=np.int64).T
    return replace(flat, constraints=[*flat.constraints, Linear(helpers[:, None], signs[:, None], "<=", bounds)])


def _edges(block: Linear) -> Ints:
    """Rows of x, y and the most that `x - y` can be."""
    rows, edges = differences(block)
    if len(rows):
        is_reversed = block.coefficients[rows, 0] < 0
        edges[is_reversed] = edges[is_reversed][:, [1, 0, 2]] * (1, 1, -1)
    return edges


def _closure(edges: Ints) -> dict[tuple[int, int], int]:
    """Floyd and Warshall's shortest paths. Nothing, if the graph is too large or has a negative cycle."""
    variables, ends = np.unique(edges[:, :2], return_inverse=True)
    if len(variables) > _MOST_VARIABLES:
        return {}
    most = np.full((len(variables), len(variables)), np.inf)
    np.minimum.at(most, tuple(ends.T), edges[:, 2])
    for via in range(len(variables)):
        most = np.minimum(most, most[:, via, None] + most[via])
        if (most.diagonal() < 0).any():
            return {}
    pairs = np.argwhere(np.isfinite(most))
    return dict(zip(map(tuple, variables[pairs].tolist()), most[tuple(pairs.T)].astype(np.int64).tolist(), strict=True))
