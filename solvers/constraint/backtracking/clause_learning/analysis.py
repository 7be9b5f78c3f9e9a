"""Conflict analysis: from a failure to a nogood, a set of predicates that no solution has all of.

The nogood starts as the failure's reason. Its last event gives way to that event's reason, again and again, until only
one is left of the deepest level: the first unique implication point. Its negation is the learned clause.
"""

from dataclasses import dataclass, field

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.activity import Activity
from solvers.constraint.backtracking.clause_learning.database import GLUE, USED, swap
from solvers.constraint.backtracking.clause_learning.implications import (
    BY_CLAUSE,
    CAUSE,
    KEY,
    LEVEL,
    ROOT,
    Implications,
    Premises,
)
from solvers.constraint.backtracking.clause_learning.minimising import Minimiser
from solvers.constraint.backtracking.clause_learning.reasons import Reasons

NO_CLAUSE = -1


@dataclass
class Analysis:
    graph: Implications
    reasons: Reasons
    nogood: Premises
    minimiser: Minimiser
    activity: Activity
    counted: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """For each level, the last failure whose glue it counted in."""
    culprits: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    """The variables of the last clause."""
    failures: int = 0
    jump: int = 0
    """The level at which the last clause has one literal left that is not false."""

    def learn(self) -> int:
        """Add a clause whose first literal is the one to assert. There is none if the failure needs no decision."""
        self.failures += 1
        self.nogood.count = 0
        self.reasons.of_failure()
        self._take_reason(self.graph.cause, 0)
        last = self._resolve()
        if last == ROOT:
            return NO_CLAUSE
        self.minimiser.minimise(last)
        self.activity.age()
        return self._write_clause(last)

    def _resolve(self) -> int:
        """Give the first unique implication point."""
        events, nogood, event = self.graph.events, self.nogood, self.graph.count
        level = at_level = 0
        while nogood.count > 0:
            event -= 1
            self.graph.shortcuts[events[event, KEY]] = event
            if not nogood.has(event):
                continue
            if at_level == 0:  # a lazy propagator may find a failure, or a reason, that lies wholly in earlier levels
                level = int(events[event, LEVEL])
                for k in range(nogood.count):
                    at_level += int(events[nogood.rows[k, 0], LEVEL] == level)
            if at_level == 1:
                return event
            need = nogood.rows[nogood.place[event]]
            self.reasons.of_event(event, int(need[1]), int(need[2]))
            nogood.discard(event)
            at_level += self._take_reason(int(events[event, CAUSE]), level) - 1
        return ROOT

    def _take_reason(self, cause: int, level: int) -> int:
        """Add what has been cited to the nogood, and say how many events of this level are new to it."""
        if cause <= BY_CLAUSE:
            self.reasons.database.clauses[(BY_CLAUSE - cause) >> 1, USED] = self.failures
        cited, new = self.reasons.conflict.cited, 0
        for k in range(cited.count):
            event, key, value = int(cited.rows[k, 0]), int(cited.rows[k, 1]), int(cited.rows[k, 2])
            if not self.nogood.has(event):
                self.activity.bump(key, value)
                new += int(self.graph.events[event, LEVEL] == level)
            self.nogood.add(self.graph, event, key, value)
        return new

    def _write_clause(self, last: int) -> int:
        """The second literal is the next to have become false, so that the two can be watched."""
        database, nogood = self.reasons.database, self.nogood
        clause = database.append(nogood.count, 0, self.failures)
        literals, size = database.literals_of(clause), 1
        self.jump = 0
        for k in range(nogood.count):
            event = nogood.rows[k, 0]
            level, place = int(self.graph.events[event, LEVEL]), 0 if event == last else size
            literals[place, 0], literals[place, 1] = nogood.rows[k, 1] ^ 1, nogood.rows[k, 2]
            self.culprits[k] = nogood.rows[k, 1] >> 2
            if event != last:
                size += 1
                if level > self.jump:
                    self.jump = level
                    swap(literals[place], literals[1])
            if self.counted[level] != self.failures:
                self.counted[level] = self.failures
                database.clauses[clause, GLUE] += 1
        return clause

    def make_room(self) -> None:
        events = len(self.graph.events)
        if len(self.counted) < events:
            self.counted, self.culprits = np.zeros((2, events), np.int64)
            self.nogood.make_room(events)
            self.reasons.conflict.cited.make_room(events)
            self.minimiser.make_room(events)
