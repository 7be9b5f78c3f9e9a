"""Lists of numbers, in forms that kernels can use."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from modeling.arrays import Ints


@dataclass(frozen=True)
class Lists:
    """List `i` is `items[starts[i] : starts[i + 1]]`."""

    starts: Ints
    items: Ints


def lists_of(lists: Sequence[Collection[int]]) -> Lists:
    starts = np.fromiter(accumulate(map(len, lists), initial=0), np.int64)
    return Lists(starts, np.fromiter(chain.from_iterable(lists), np.int64))


def sort_by(order: Ints, keys: Ints) -> None:
    """Insertion sort, as the order changes little between runs."""
    for rank in range(1, len(order)):
        item, place = order[rank], rank
        while place > 0 and keys[order[place - 1]] > keys[item]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = item
