"""The propagators that are due to run, cheap ones first."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints

# What can happen to a variable. Each event implies the later ones.
FIXED, BOUNDS, DOMAIN = range(3)
EVENTS = 3
PRIORITIES = 3
NOTHING = -1
_IDLE = -2


@dataclass
class Agenda:
    """A queue for each priority, kept as a linked list."""

    watchers: Ints
    """Propagators, sorted by the variable that they watch and then by the event."""
    first_watcher: Ints
    priority: Ints
    successor: Ints
    head: Ints
    tail: Ints
    changes: int = 0

    def announce(self, variable: int, event: int) -> None:
        self.changes += 1
        at = EVENTS * variable
        for propagator in self.watchers[self.first_watcher[at + event] : self.first_watcher[at + EVENTS]]:
            self.push(propagator)

    def push(self, propagator: int) -> None:
        if self.successor[propagator] == _IDLE:
            self.successor[propagator] = NOTHING
            queue = self.priority[propagator]
            if self.head[queue] == NOTHING:
                self.head[queue] = propagator
            else:
                self.successor[self.tail[queue]] = propagator
            self.tail[queue] = propagator

    def pop(self) -> int:
        for queue in range(PRIORITIES):
            propagator = int(self.head[queue])
            if propagator != NOTHING:
                self.head[queue] = self.successor[propagator]
                self.successor[propagator] = _IDLE
                return propagator
        return NOTHING

    def clear(self) -> None:
        while self.pop() != NOTHING:
            pass

    def fill(self) -> None:
        """Make every propagator due."""
        for queue in range(PRIORITIES):
            chain = np.append(np.flatnonzero(self.priority == queue), NOTHING)
            self.successor[chain[:-1]] = chain[1:]
            self.head[queue], self.tail[queue] = chain[0], chain[max(len(chain) - 2, 0)]


def agenda_of(watches: Ints, priority: Ints, variables: int) -> Agenda:
    """Each watch is a row of `EVENTS * variable + event` and a propagator."""
    keys, propagators = watches[np.argsort(watches[:, 0], kind="stable")].T
    first_watcher = np.searchsorted(keys, np.arange(EVENTS * variables + 1))
    head, tail = np.full(PRIORITIES, NOTHING), np.full(PRIORITIES, NOTHING)
    return Agenda(propagators.copy(), first_watcher, priority, np.full(len(priority), _IDLE), head, tail)
