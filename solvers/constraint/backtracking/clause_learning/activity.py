"""Branching on the predicates of recent failures (VSIDS: Moskewicz and others, 2001)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.database import is_true
from solvers.constraint.backtracking.clause_learning.recording import RecordingStore
from solvers.constraint.backtracking.clause_learning.slots import Slots

NO_SLOT = -1
_UNLISTED, _SET_ASIDE = -1, -2
_DECAY = 0.95
_LARGEST = 1e100


@dataclass
class Activity:
    """A predicate and its negation count as one, and a slot stands for the last of its predicates to be bumped."""

    slots: Slots
    scores: NDArray[np.float64]
    predicates: Ints
    heap: Ints
    place: Ints
    """Of each slot, in the heap."""
    aside: Ints
    """A stack of the slots that were found decided."""
    size: int = 0
    set_aside: int = 0
    increment: float = 1.0

    def bump(self, key: int, value: int) -> None:
        key &= ~1
        slot = self.slots.of(key, value)
        self.predicates[slot, 0], self.predicates[slot, 1] = key, value
        self.scores[slot] += self.increment
        if self.place[slot] == _UNLISTED:
            self._insert(slot)
        elif self.place[slot] != _SET_ASIDE:
            self._sift_up(slot, int(self.place[slot]))

    def age(self) -> None:
        """Making later bumps larger is the same as letting every score fade."""
        self.increment /= _DECAY
        if self.increment > _LARGEST:
            self.increment /= _LARGEST
            for slot in range(len(self.scores)):
                self.scores[slot] /= _LARGEST

    def most_active(self, store: RecordingStore) -> int:
        """The slot of an undecided predicate."""
        while self.size > 0:
            slot = int(self.heap[0])
            key, value = int(self.predicates[slot, 0]), int(self.predicates[slot, 1])
            if not (is_true(store, key, value) or is_true(store, key ^ 1, value)):
                return slot
            self.size -= 1
            self._sift_down(int(self.heap[self.size]))
            self.place[slot] = _UNLISTED if store.graph.level == 0 else _SET_ASIDE
            if store.graph.level > 0:
                self.aside[self.set_aside] = slot
                self.set_aside += 1
        return NO_SLOT

    def restore(self, set_aside: int) -> None:
        while self.set_aside > set_aside:
            self.set_aside -= 1
            self._insert(int(self.aside[self.set_aside]))

    def _insert(self, slot: int) -> None:
        self.size += 1
        self._sift_up(slot, self.size - 1)

    def _sift_up(self, slot: int, at: int) -> None:
        while at > 0 and self.scores[self.heap[(at - 1) >> 1]] < self.scores[slot]:
            self._put(int(self.heap[(at - 1) >> 1]), at)
            at = (at - 1) >> 1
        self._put(slot, at)

    def _sift_down(self, slot: int) -> None:
        at = 0
        while 2 * at + 1 < self.size:
            child = 2 * at + 1
            if child + 1 < self.size and self.scores[self.heap[child + 1]] > self.scores[self.heap[child]]:
                child += 1
            if self.scores[self.heap[child]] <= self.scores[slot]:
                break
            self._put(int(self.heap[child]), at)
            at = child
        self._put(slot, at)

    def _put(self, slot: int, at: int) -> None:
        self.heap[at], self.place[slot] = slot, at


def activity_of(slots: Slots) -> Activity:
    count = slots.count
    heap, aside = np.zeros((2, count), np.int64)
    return Activity(slots, np.zeros(count), np.zeros((count, 2), np.int64), heap, np.full(count, _UNLISTED), aside)
