"""Shorten a nogood, by dropping the predicates that its others imply (Sörensson and Biere, 2009)."""

from dataclasses import dataclass, field

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.implications import (
    CAUSE,
    DECIDED,
    KEY,
    LEVEL,
    VALUE,
    Implications,
    Premises,
    implies,
    key_of,
)
from solvers.constraint.backtracking.clause_learning.reasons import Reasons
from solvers.constraint.backtracking.decisions import ABOVE, UNEQUAL

_DEEPEST = 24
_DEAREST = 64  # the cost of a propagator that is still asked for a reason
# Columns of `marks`, each of which holds the number of a nogood. The last is by level, and the others by event.
_IMPLIED, _NOT_IMPLIED, _DROPPED, _HAS_LEVEL = range(4)


@dataclass
class Minimiser:
    graph: Implications
    reasons: Reasons
    nogood: Premises
    strongest: Ints
    """For each key, the last event that the nogood needs it of. Left over from other nogoods, if it has none."""
    marks: Ints = field(default_factory=lambda: np.zeros((0, 0), np.int64))
    stack: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    number: int = 0

    def minimise(self, last: int) -> None:
        """First by their reasons, and then by their meaning, as `x > 5` implies `x > 3`. The last event stays."""
        rows = self.nogood.rows
        self.number += 1
        self._index()
        for k in range(self.nogood.count):
            event = int(rows[k, 0])
            if event != last and self._follows(event, int(rows[k, 1]), int(rows[k, 2]), 0, 0):
                self.marks[event, _DROPPED] = self.number
        for k in range(self.nogood.count - 1, -1, -1):
            if self.marks[rows[k, 0], _DROPPED] == self.number:
                self.nogood.discard(int(rows[k, 0]))
        self._index()
        for k in range(self.nogood.count - 1, -1, -1):
            if self._is_subsumed(int(rows[k, 1]), int(rows[k, 2]), int(rows[k, 0]), self.graph.count):
                self.nogood.discard(int(rows[k, 0]))

    def _index(self) -> None:
        for k in range(self.nogood.count):
            event, key = int(self.nogood.rows[k, 0]), int(self.nogood.rows[k, 1])
            self.marks[self.graph.events[event, LEVEL], _HAS_LEVEL] = self.number
            if not self._is_needed_for(int(self.strongest[key]), key) or self.strongest[key] < event:
                self.strongest[key] = event

    def _follows(self, event: int, key: int, value: int, depth: int, top: int) -> bool:
        """Whether earlier events of the nogood imply a predicate of this event. The stack is free from `top` on."""
        cause, cited = int(self.graph.events[event, CAUSE]), self.reasons.conflict.cited
        if cause == DECIDED or depth > _DEEPEST or self.reasons.cost(cause) > _DEAREST:
            return False
        self.reasons.of_event(event, key, value)
        end = top
        for k in range(cited.count):
            premise = int(cited.rows[k, 0])
            if self.marks[premise, _IMPLIED] == self.number or self._is_given(cited.rows[k], event):
                continue
            is_hopeless = self.marks[self.graph.events[premise, LEVEL], _HAS_LEVEL] != self.number
            if is_hopeless or self.marks[premise, _NOT_IMPLIED] == self.number or end == len(self.stack):
                return False
            self.stack[end] = premise
            end += 1
        for k in range(top, end):
            premise = int(self.stack[k])
            if self.marks[premise, _IMPLIED] != self.number:
                row = self.graph.events[premise]
                if not self._follows(premise, int(row[KEY]), int(row[VALUE]), depth + 1, end):
                    self.marks[premise, _NOT_IMPLIED] = self.number
                    return False
                self.marks[premise, _IMPLIED] = self.number
        return True

    def _is_given(self, premise: Ints, time: int) -> bool:
        event, key, value = int(premise[0]), int(premise[1]), int(premise[2])
        return (self.nogood.has(event) and self._gives(event, key, value)) or self._is_subsumed(key, value, event, time)

    def _is_subsumed(self, key: int, value: int, after: int, before: int) -> bool:
        """Whether an event of the nogood between these two says as much of the same variable."""
        for other in range(key_of(key >> 2, 0), key_of(key >> 2, ABOVE) + 1):
            event = int(self.strongest[other])
            is_between = other & 3 != UNEQUAL and after < event < before
            if is_between and self._is_needed_for(event, other) and self._gives(event, key, value):
                return True
        return False

    def _is_needed_for(self, event: int, key: int) -> bool:
        return self.nogood.has(event) and self.nogood.rows[self.nogood.place[event], 1] == key

    def _gives(self, event: int, key: int, value: int) -> bool:
        need = self.nogood.rows[self.nogood.place[event]]
        return implies(int(need[1]), int(need[2]), key, value)

    def make_room(self, events: int) -> None:
        self.marks, self.stack = np.zeros((events, _HAS_LEVEL + 1), np.int64), np.zeros(events, np.int64)
