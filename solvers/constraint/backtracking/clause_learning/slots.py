"""A numbering of the predicates, for watch lists and activities. In a large domain, neighbours share a slot."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.recording import RecordingStore

_FIRST, _LOW, _SHIFT = range(3)
_MOST_BITS, _FEWEST_BITS = 7, 2  # of the number of slots for one key
_ROOM = 2**20


@dataclass(frozen=True)
class Slots:
    keys: Ints
    count: int

    def of(self, key: int, value: int) -> int:
        """The value lies in the variable's starting range. The slots of one key are in the order of their values."""
        row = self.keys[key]
        return int(row[_FIRST]) + ((value - int(row[_LOW])) >> int(row[_SHIFT]))


def slots_of(store: RecordingStore) -> Slots:
    variables = len(store.narrow)
    low, high = store.trail.cells[: 2 * variables].reshape(-1, 2).T
    bits = min(max((_ROOM // int(np.sum(high - low > 1) + 1)).bit_length() - 2, _FEWEST_BITS), _MOST_BITS)
    shift = np.maximum(np.frexp(high - low)[1].astype(np.int64) - bits, 0)
    sizes = np.outer(((high - low) >> shift) + 1, np.ones(4, np.int64))
    sizes[~store.by_value, :2] = 0
    ends = np.cumsum(sizes)
    return Slots(np.stack([ends - sizes.ravel(), low.repeat(4), shift.repeat(4)], axis=1), int(sizes.sum()))
