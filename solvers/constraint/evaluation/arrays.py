"""Compact arrays. With millions of variables, their width decides the memory."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from modeling.arrays import Ints
from solvers.core.primitives import Array

Indices: TypeAlias = NDArray[np.int32]


def starts_of(lengths: ArrayLike) -> Indices:
    """Where rows of these lengths start when laid end to end, and where the last one ends."""
    starts = np.zeros(np.size(lengths) + 1, dtype=np.int32)
    np.cumsum(lengths, dtype=np.int32, out=starts[1:])
    return starts


def joined(rows: Sequence[ArrayLike]) -> Ints:
    return np.concatenate([np.zeros(0, np.int64), *(np.ravel(np.asarray(row, dtype=np.int64)) for row in rows)])


def are_distinct(values: Array) -> bool:
    return bool((values[1:] > values[:-1]).all()) or len(np.unique(values)) == len(values)


def last_at_most(ordered: Array, start: int, end: int, value: int) -> int:
    """The last index in `start..end - 1` whose item is at most the value, or `start` if there is none."""
    while end - start > 1:
        middle = (start + end) >> 1
        if ordered[middle] <= value:
            start = middle
        else:
            end = middle
    return start
