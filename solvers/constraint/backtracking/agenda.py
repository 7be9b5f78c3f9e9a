"""The propagators that are due to run, cheap ones first."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.trail import Trail
from solvers.core.primitives import inlined, out_of_line

# What can happen to a variable. Each event implies the later ones.
FIXED, BOUNDS, DOMAIN = range(3)
EVENTS = 3
PRIORITIES = 3
NOTHING = -1
_DUE = 2**62


@dataclass
class Agenda:
    """A queue for each priority, kept as a ring whose length is a power of two.

    A variable often changes many times in a row. So unless it is fixed, the news waits until only costly propagators
    are due, and its watchers hear of all the changes at once. The count of changes serves as a clock.
    """

    watchers: Ints
    """Propagators, sorted by the variable that they watch and then by the event."""
    first_watcher: Ints
    priority: Ints
    rings: Ints
    head: Ints
    tail: Ints
    knows_until: Ints
    """For each propagator, the last change that it has seen. One that is due will see them all."""
    changed_at: Ints
    news: Ints
    """For each variable, the gravest event that its watchers have yet to hear of, or else `EVENTS`."""
    changed: Ints
    """The first `waiting` are the variables with news."""
    trail: Trail
    listening: int
    """The first of the trail's cells, one for each propagator, that hold the slightest event that still wakes it."""
    waiting: int = 0
    running: int = 0
    changes: int = 0

    @inlined
    def announce(self, variable: int, event: int) -> None:
        self.changes += 1
        self.changed_at[variable] = self.changes
        if event == FIXED:
            self._wake(variable, FIXED)
        else:
            earlier = int(self.news[variable])
            self.news[variable], self.changed[self.waiting] = min(earlier, event), variable
            self.waiting += int(earlier == EVENTS)

    @inlined
    def listen_for(self, event: int) -> None:
        """In this branch, slighter events no longer wake the running propagator."""
        if self.trail.get(self.listening + self.running) != event:
            self.trail.set(self.listening + self.running, event)

    def retire(self) -> bool:
        """The running propagator's constraint holds whatever happens in this branch."""
        self.listen_for(NOTHING)
        return True

    def settle(self) -> bool:
        """The running propagator has nothing to add to its own changes."""
        if self.knows_until[self.running] != _DUE:
            self.knows_until[self.running] = self.changes
        return True

    def rest(self, changes: int) -> None:
        """The running propagator, which is redundant and not due, sleeps through so many changes."""
        self.knows_until[self.running] = self.changes + changes

    def push(self, propagator: int) -> None:
        if self.knows_until[propagator] != _DUE:
            self._enqueue(propagator)

    def pop(self) -> int:
        if self.waiting > 0 and self.head[0] == self.tail[0] and self.head[1] == self.tail[1]:
            self._spread_news()
        for queue in range(PRIORITIES):
            head = int(self.head[queue])
            if head < self.tail[queue]:
                self.head[queue] = head + 1
                propagator = int(self.rings[queue, head & (self.rings.shape[1] - 1)])
                self.knows_until[propagator] = self.changes
                return propagator
        return NOTHING

    def clear(self) -> None:
        for queue in range(PRIORITIES):
            for place in range(self.head[queue], self.tail[queue]):
                self.knows_until[self.rings[queue, place & (self.rings.shape[1] - 1)]] = self.changes
            self.head[queue] = self.tail[queue] = 0
        for variable in self.changed[: self.waiting]:
            self.news[variable] = EVENTS
        self.waiting = 0

    def fill(self) -> None:
        """Make every propagator due."""
        self.knows_until[:], self.head[:], self.news[:], self.waiting = _DUE, 0, EVENTS, 0
        for queue in range(PRIORITIES):
            due = (self.priority == queue).nonzero()[0]
            self.rings[queue, : len(due)], self.tail[queue] = due, len(due)

    @out_of_line
    def _spread_news(self) -> None:
        for variable in self.changed[: self.waiting]:
            if self.trail.get(2 * variable) != self.trail.get(2 * variable + 1):
                self._wake(variable, int(self.news[variable]))
            self.news[variable] = EVENTS
        self.waiting = 0

    @out_of_line
    def _wake(self, variable: int, event: int) -> None:
        at, when, listening = EVENTS * variable, self.changed_at[variable], self.trail.cells[self.listening :]
        for propagator in self.watchers[self.first_watcher[at + event] : self.first_watcher[at + EVENTS]]:
            if self.knows_until[propagator] < when and event <= listening[propagator]:
                self._enqueue(propagator)

    def _enqueue(self, propagator: int) -> None:
        queue = self.priority[propagator]
        self.rings[queue, self.tail[queue] & (self.rings.shape[1] - 1)] = propagator
        self.tail[queue] += 1
        self.knows_until[propagator] = _DUE


def agenda_of(keys: Ints, watchers: Ints, priority: Ints, variables: int, trail: Trail) -> Agenda:
    """A watch has the key `EVENTS * variable + event`. The last cells of the trail are the agenda's."""
    count = len(priority)
    first_watcher = np.bincount(keys + 1, minlength=EVENTS * variables + 1).cumsum()
    rings = np.empty((PRIORITIES, 1 << count.bit_length()), np.int64)
    head, tail = np.zeros((2, PRIORITIES), np.int64)
    changed_at, changed = np.zeros((2, variables + 1), np.int64)
    return Agenda(
        watchers[keys.argsort(kind="stable")],
        first_watcher,
        priority,
        rings,
        head,
        tail,
        np.zeros(count, np.int64),
        changed_at,
        np.full(variables, EVENTS),
        changed,
        trail,
        len(trail.cells) - count,
    )
