"""The implication graph: every change to a domain since the root, in order, each with its cause.

A predicate, such as `x > 3`, is a key and a value. The key is `4 * variable + relation`, and `key ^ 1` negates it. So
no literal is made ahead of its use, and a wide domain costs no more than a narrow one.
"""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.decisions import ABOVE, AT_MOST, EQUAL, UNEQUAL

# An event's columns. It made a predicate true. OLD is the bound that it moved, and PREVIOUS the last event of its key.
KEY, VALUE, OLD, PREVIOUS, CAUSE, LEVEL = range(6)
ROOT = 0
"""The event that stands for all that holds before any decision."""

# A cause is a propagator's number, or one of these. BY_CLAUSE - w is the clause that has the watch w.
DECIDED, BY_HOLES, BY_BOUNDS, BY_VALUE, BY_CLAUSE = range(-1, -6, -1)
NOBODY = -1
_FIRST_EVENTS = 4096


def key_of(variable: int, relation: int) -> int:
    return 4 * variable + relation


def implies(key: int, value: int, other_key: int, other: int) -> bool:
    """Whether one predicate implies another on the same variable."""
    relation, wanted = key & 3, other_key & 3
    if relation == EQUAL:
        if wanted <= UNEQUAL:
            return (value == other) == (wanted == EQUAL)
        return (value <= other) == (wanted == AT_MOST)
    if relation == AT_MOST:
        return (wanted == AT_MOST and value <= other) or (wanted == UNEQUAL and value < other)
    if relation == ABOVE:
        return wanted != EQUAL and wanted != AT_MOST and value >= other
    return wanted == UNEQUAL and value == other


@dataclass
class Implications:
    events: Ints
    latest: Ints
    """For each key, its last event."""
    at_root: Ints
    """For each key of a bound that has an event, the bound before the first."""
    shortcuts: Ints
    """For each key, perhaps an event to search back from. Else analysis is quadratic where bounds have crept."""
    count: int = 1
    level: int = 0
    cause: int = DECIDED
    """Of the changes that are being made."""
    emptied: int = NOBODY
    """The variable that the last failure left with no value."""
    has_overflowed: bool = False
    """An event was lost for want of room, so nothing can be learned before a restart."""

    def record(self, key: int, value: int, old: int, cause: int) -> None:
        if self.count == len(self.events):
            self.has_overflowed = True
            return
        event, previous = self.events[self.count], self.latest[key]
        event[KEY], event[VALUE], event[OLD] = key, value, old
        event[PREVIOUS], event[CAUSE], event[LEVEL] = previous, cause, self.level
        if previous == ROOT:
            self.at_root[key] = old
        self.latest[key] = self.count
        self.count += 1

    def undo(self, count: int) -> None:
        for event in range(self.count - 1, count - 1, -1):
            self.latest[self.events[event, KEY]] = self.events[event, PREVIOUS]
        self.count = count

    def bound_before(self, time: int, key: int, bound: int) -> int:
        """What a bound was before that event, given what it is now."""
        event = int(self.latest[key])
        if time == ROOT + 1:
            return bound if event == ROOT else int(self.at_root[key])
        if event >= time and self._shortcut(key) >= time:
            event = self._shortcut(key)
        while event >= time:
            bound, event = int(self.events[event, OLD]), int(self.events[event, PREVIOUS])
        return bound

    def passing(self, key: int, value: int) -> int:
        """The event at which a bound, which now satisfies this predicate, first did."""
        event, is_lower = int(self.latest[key]), key & 3 == ABOVE
        nearer = self._shortcut(key)
        if nearer != ROOT and (self.events[nearer, OLD] > value) == is_lower:
            event = nearer
        while event != ROOT and (self.events[event, OLD] > value) == is_lower:
            event = int(self.events[event, PREVIOUS])
        return self._origin(event)

    def removing(self, variable: int, value: int) -> int:
        """The event that made this hole."""
        event = int(self.latest[key_of(variable, UNEQUAL)])
        while event != ROOT and self.events[event, VALUE] != value:
            event = int(self.events[event, PREVIOUS])
        return event

    def _shortcut(self, key: int) -> int:
        event = int(self.shortcuts[key])
        return event if event < self.count and self.events[event, KEY] == key else ROOT

    def _origin(self, event: int) -> int:
        """An assignment moves both bounds, and speaks for them."""
        if self.events[event, CAUSE] == BY_VALUE:
            return int(self.latest[key_of(int(self.events[event, KEY]) >> 2, EQUAL)])
        return event


def implications_of(variables: int) -> Implications:
    by_key = np.zeros((3, 4 * variables), np.int64)
    return Implications(np.zeros((_FIRST_EVENTS + 4 * variables, LEVEL + 1), np.int64), *by_key)


@dataclass
class Premises:
    """A set of events, each with the predicate that it is needed for. That may say less than the event does."""

    rows: Ints
    """An event, a key and a value."""
    place: Ints
    """For each event in the set, its row."""
    count: int = 0

    def has(self, event: int) -> bool:
        row = self.place[event]
        return bool(row < self.count and self.rows[row, 0] == event)

    def add(self, graph: Implications, event: int, key: int, value: int) -> None:
        if not self.has(event):
            self.place[event] = self.count
            row = self.rows[self.count]
            row[0], row[1], row[2] = event, key, value
            self.count += 1
            return
        row = self.rows[self.place[event]]
        if implies(int(row[1]), int(row[2]), key, value):
            return
        own = int(graph.events[event, KEY])
        if own & 3 == ABOVE:
            row[2] = max(int(row[2]), value)
        elif own & 3 == AT_MOST:
            row[2] = min(int(row[2]) - int(row[1] != own), value - int(key != own))
        else:
            row[2] = graph.events[event, VALUE]
        row[1] = own

    def discard(self, event: int) -> None:
        self.count -= 1
        row, last = self.rows[self.place[event]], self.rows[self.count]
        self.place[last[0]] = self.place[event]
        row[0], row[1], row[2] = last[0], last[1], last[2]

    def make_room(self, events: int) -> None:
        if len(self.place) < events:
            self.rows, self.place, self.count = np.zeros((events, 3), np.int64), np.zeros(events, np.int64), 0


def no_premises() -> Premises:
    return Premises(np.zeros((0, 3), np.int64), np.zeros(0, np.int64))
