"""A list of numbers for each index, in a form that kernels can read."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from modeling.constraints.flat import Ints


@dataclass(frozen=True)
class Lists:
    """List `i` is `items[starts[i] : starts[i + 1]]`."""

    starts: Ints
    items: Ints


def lists_of(lists: Sequence[Collection[int]]) -> Lists:
    starts = np.fromiter(accumulate(map(len, lists), initial=0), np.int64)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.int64))
