"""Clauses over predicates, the model's own and the learned, with unit propagation by two watched literals."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.implications import BY_CLAUSE, KEY, OLD, VALUE, key_of
from solvers.constraint.backtracking.clause_learning.recording import RecordingStore
from solvers.constraint.backtracking.clause_learning.slots import Slots
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, UNEQUAL, holds, impose
from solvers.core.primitives import inlined

# A clause's columns. GLUE is how many levels it spanned, USED the last failure that it had a part in, and SEARCHED the
# place where a literal to watch was last found.
START, SIZE, GLUE, USED, SEARCHED = range(5)
# Watches 2c and 2c + 1 are on the first two literals of clause c. The blocker is another of its literals: while that is
# true, the clause need not be read.
_NEXT, _VALUE, _BLOCKER, _BLOCKER_VALUE = range(4)
_END = -1
_FORGOTTEN = -1
_ALWAYS_KEPT = 2  # glue
_SELDOM_FORGOTTEN = 6


@inlined
def is_true(store: RecordingStore, key: int, value: int) -> bool:
    if key & 3 >= AT_MOST:  # the usual case, without a test of which bound it is
        return (store.trail.get((key >> 1) - (key & 1)) > value) == (key & 3 == ABOVE)
    return holds(store, key >> 2, key & 3, value)


def make_true(store: RecordingStore, literal: Ints) -> bool:
    return impose(store, int(literal[0]) >> 2, int(literal[0]) & 3, int(literal[1]))


@dataclass
class Database:
    literals: Ints
    """Rows of a key and a value."""
    clauses: Ints
    watches: Ints
    slots: Slots
    heads: Ints
    """For the slot of a predicate, the first watch on a literal that it makes false."""
    watchers: Ints
    """For each key, how many such watches there are."""
    count: int
    is_untidy: bool = True
    """The watches have to be made afresh, at the root."""
    heard: int = 1
    """The events before this one have been propagated."""
    work: int = 0

    def end(self) -> int:
        if self.count == 0:
            return 0
        return int(self.clauses[self.count - 1, START]) + int(self.clauses[self.count - 1, SIZE])

    def literals_of(self, clause: int) -> Ints:
        start = int(self.clauses[clause, START])
        return self.literals[start : start + int(self.clauses[clause, SIZE])]

    def append(self, size: int, glue: int, used: int) -> int:
        """Make a clause of the literals that have been written after the last."""
        start, row = self.end(), self.clauses[self.count]
        row[START], row[SIZE], row[GLUE], row[USED], row[SEARCHED] = start, size, glue, used, 2
        self.count += 1
        return self.count - 1

    def move_down(self, clause: int) -> int:
        """Make a clause the last, when `count` has been cut to before it."""
        start, literals = self.end(), self.literals_of(clause)
        for k in range(len(literals)):
            self.literals[start + k, 0], self.literals[start + k, 1] = literals[k, 0], literals[k, 1]
        return self.append(len(literals), int(self.clauses[clause, GLUE]), 0)

    def watch(self, clause: int) -> None:
        literals = self.literals_of(clause)
        self._link(2 * clause, literals[0], literals[1])
        self._link(2 * clause + 1, literals[1], literals[0])

    def propagate(self, store: RecordingStore) -> bool:
        """After a failure, the graph's cause is the clause that failed."""
        while self.heard < store.graph.count:
            event = store.graph.events[self.heard]
            self.heard += 1
            key, value, old = int(event[KEY]), int(event[VALUE]), int(event[OLD])
            unequal = key_of(key >> 2, UNEQUAL)
            if key & 3 == ABOVE:
                alive = self._wake(store, key, old, value) and self._wake(store, unequal, old, value)
            elif key & 3 == AT_MOST:
                alive = self._wake(store, key, value, old - 1) and self._wake(store, unequal, value + 1, old)
            else:
                alive = self._wake(store, key, value, value)
            if not alive:
                return False
        return True

    def _wake(self, store: RecordingStore, key: int, first: int, last: int) -> bool:
        """The predicates with this key and these values have become true."""
        if self.watchers[key] == 0:
            return True
        for slot in range(self.slots.of(key, first), self.slots.of(key, last) + 1):
            previous, at = _END, int(self.heads[slot])
            while at != _END:
                watch = self.watches[at]
                self.work += 1
                is_false = first <= watch[_VALUE] <= last
                if is_false and not is_true(store, int(watch[_BLOCKER]), int(watch[_BLOCKER_VALUE])):
                    literals = self.literals_of(at >> 1)
                    own, other = literals[at & 1], literals[1 - (at & 1)]
                    watch[_BLOCKER], watch[_BLOCKER_VALUE] = other[0], other[1]
                    if not is_true(store, int(other[0]), int(other[1])):
                        if self._swap_in_another(store, at >> 1, own):
                            self._unlink(key, slot, previous, at)
                            self._link(at, own, other)
                            at = int(self.heads[slot] if previous == _END else self.watches[previous, _NEXT])
                            continue
                        store.graph.cause = BY_CLAUSE - (at ^ 1)
                        if not make_true(store, other):
                            return False
                previous, at = at, int(watch[_NEXT])
        return True

    def _swap_in_another(self, store: RecordingStore, clause: int, falsified: Ints) -> bool:
        """Look for a literal that is not false, going round from where the last was found (Gent, 2013)."""
        literals, place = self.literals_of(clause), int(self.clauses[clause, SEARCHED])
        for step in range(len(literals) - 2):
            spare = literals[place]
            if not is_true(store, int(spare[0]) ^ 1, int(spare[1])):
                swap(spare, falsified)
                self.clauses[clause, SEARCHED] = place
                self.work += 2 + (step >> 1)
                return True
            place = place + 1 if place + 1 < len(literals) else 2
        self.work += len(literals) >> 1
        return False

    def _link(self, at: int, literal: Ints, blocker: Ints) -> None:
        key, watch = int(literal[0]) ^ 1, self.watches[at]
        slot = self.slots.of(key, int(literal[1]))
        watch[_NEXT], watch[_VALUE] = self.heads[slot], literal[1]
        watch[_BLOCKER], watch[_BLOCKER_VALUE] = blocker[0], blocker[1]
        self.heads[slot] = at
        self.watchers[key] += 1

    def _unlink(self, key: int, slot: int, previous: int, at: int) -> None:
        self.watchers[key] -= 1
        if previous == _END:
            self.heads[slot] = self.watches[at, _NEXT]
        else:
            self.watches[previous, _NEXT] = self.watches[at, _NEXT]

    def tidy(self, store: RecordingStore) -> bool:
        """At the root: drop what is forgotten or settled, close the gaps, and watch the rest."""
        self.heads[:] = _END
        self.watchers[:] = 0
        count, self.count, self.is_untidy = self.count, 0, False
        for clause in range(count):
            glue, start, size = int(self.clauses[clause, GLUE]), self.end(), 0
            literals = self.literals_of(clause)
            self.work += len(literals)
            for k in range(len(literals)):
                key, value = int(literals[k, 0]), int(literals[k, 1])
                if glue == _FORGOTTEN or is_true(store, key, value):
                    size = -1
                    break
                if not is_true(store, key ^ 1, value):
                    self.literals[start + size, 0], self.literals[start + size, 1] = key, value
                    size += 1
            if size > 1:
                self.watch(self.append(size, glue, int(self.clauses[clause, USED])))
            elif size == 1:
                make_true(store, self.literals[start])
            elif size == 0:
                return False
        return True

    def forget(self, patience: int) -> None:
        """Give up the half of the learned clauses that has been idle longest. Low glue earns them some patience."""
        clauses = self.clauses[: self.count]
        mortal = np.flatnonzero(clauses[:, GLUE] > _ALWAYS_KEPT)
        glue = clauses[mortal, GLUE]
        worth = clauses[mortal, USED] + patience * (glue <= _SELDOM_FORGOTTEN) + patience // glue
        clauses[mortal[np.argsort(worth, kind="stable")[: len(mortal) // 2]], GLUE] = _FORGOTTEN
        self.is_untidy = True

    def has_room(self, longest: int) -> bool:
        return self.count < len(self.clauses) and self.end() + longest <= len(self.literals)

    def make_room(self, longest: int) -> None:
        if self.count == len(self.clauses):
            self.clauses, self.watches = grown(self.clauses, 2 * self.count), grown(self.watches, 4 * self.count)
        if self.end() + longest > len(self.literals):
            self.literals = grown(self.literals, 2 * self.end() + longest)


def swap(one: Ints, other: Ints) -> None:
    one[0], other[0] = other[0], one[0]
    one[1], other[1] = other[1], one[1]


def grown(rows: Ints, count: int) -> Ints:
    larger = np.zeros((count, rows.shape[1]), np.int64)
    larger[: len(rows)] = rows
    return larger


def database_of(booleans: Sequence[Ints], pairs: Ints, slots: Slots) -> Database:
    """With blocks of clauses of a flat model's literals, and clauses of two predicates."""
    plain = np.concatenate([pairs[:0], *(block.ravel() for block in booleans)])
    keys = np.where(plain >= 0, 4 * plain + ABOVE, 4 * ~plain + AT_MOST)
    literals = np.concatenate([np.stack([keys, np.zeros_like(keys)], axis=1), pairs.reshape(-1, 2)])
    sizes = np.concatenate([*(np.full(*block.shape) for block in booleans), np.full(pairs.size // 4, 2)])
    clauses = np.zeros((len(sizes) + 1024, SEARCHED + 1), np.int64)
    clauses[: len(sizes), START], clauses[: len(sizes), SIZE] = np.cumsum(sizes) - sizes, sizes
    watches = np.zeros((2 * len(clauses), _BLOCKER_VALUE + 1), np.int64)
    heads, watchers = np.full(slots.count, _END), np.zeros(len(slots.keys), np.int64)
    return Database(literals, clauses, watches, slots, heads, watchers, len(sizes))
