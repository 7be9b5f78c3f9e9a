"""Builds pattern databases within a budget, and keeps the large ones in the cache."""

from __future__ import annotations

import hashlib
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.meter import METER
from solvers.core.budget import Budget
from solvers.native import cache
from solvers.native.twins import Twin
from solvers.search.derived.abstraction import Abstraction
from solvers.search.derived.analysis import Analysis, Unit
from solvers.search.derived.ranking import TooLarge
from solvers.search.derived.regression import Regression, expand, fill, regression
from solvers.search.derived.tables import DEAD_END, Distances
from solvers.search.derived.task import Condition

CACHED_FROM = 2**18
"""Entries. Smaller tables are built about as quickly as they are read."""
NODE_SECONDS = 5e-7
"""About what a search takes to generate a node."""
ENTRIES_READ_A_NODE = 100
"""About as many as are read from the cache, checked and joined in that time."""
_UNDOINGS_AN_ENTRY, _UNDOINGS_A_NODE = 5, 20
_PLAIN_ENTRIES = 3000  # about as long as loading machine code takes


class NotCached(Exception):
    pass


@dataclass(frozen=True)
class Database:
    units: Sequence[Unit]
    abstraction: Abstraction
    distances: Distances

    def at(self, states: Ints) -> Floats:
        distances = self.distances[self.abstraction.ranks(states)]
        return np.where(distances == DEAD_END, np.inf, distances)


class Builder:
    def __init__(self, analysis: Analysis, budget: Budget) -> None:
        self.analysis, self._budget = analysis, budget
        self._abstractions: dict[str, Abstraction | None] = {}
        self.work = 0
        """What the tables have taken, in the nodes that a search would generate in the same time."""
        self._entries = 0
        self._largest = 1, 1, 0.0
        """The entries, work and seconds of the largest table so far."""
        self._only_reads = False

    def abstraction(self, units: Sequence[Unit]) -> Abstraction:
        if (key := repr(sorted(map(repr, units)))) not in self._abstractions:
            try:
                self._abstractions[key] = Abstraction(self.analysis, units)
            except TooLarge:
                self._abstractions[key] = None
        if not (abstraction := self._abstractions[key]):
            raise TooLarge
        return abstraction

    def size(self, units: Sequence[Unit]) -> float:
        try:
            return self.abstraction(units).ranking.size
        except TooLarge:
            return math.inf

    def database(self, units: Sequence[Unit], pays: Condition) -> Database:
        abstraction = self.abstraction(units)
        search = regression(abstraction.ranking, list(map(len, abstraction.classes)), abstraction.backward(pays))
        goals = abstraction.goals()
        key = _key(search, goals) if abstraction.ranking.size >= CACHED_FROM else None
        if key and (stored := cache.read(key)):
            return Database(units, abstraction, np.frombuffer(stored, np.uint16))
        if key and self._only_reads:
            raise NotCached
        self._fill(search, goals)
        if key:
            cache.write(key, search.distances.data)
        return Database(units, abstraction, search.distances)

    def work_for(self, entries: float) -> float:
        return entries * self._largest[1] / self._largest[0]

    def seconds_for(self, work: float) -> float:
        """The time of a small table says nothing, since it is mostly Python's."""
        entries, known, seconds = self._largest
        return work * (seconds / known if entries >= CACHED_FROM else NODE_SECONDS)

    @contextmanager
    def only_reading(self) -> Iterator[None]:
        """Inside, a large table that is not in the cache raises `NotCached`."""
        self._only_reads = True
        try:
            yield
        finally:
            self._only_reads = False

    def _fill(self, search: Regression, goals: Ints) -> None:
        budget, size, expanded, began = self._budget, len(search.distances), 0, self._budget.search_seconds()
        self._entries += size
        budget.note = f"a table of {size:,} entries"
        run = Twin(expand, budget, keeps_frames=True).sized(self._entries > _PLAIN_ENTRIES)

        def call(search: Regression, states: int, distance: int) -> int:
            nonlocal expanded
            METER.poll()
            expanded += (done := run(search, states, distance))
            budget.fraction = min(expanded / size, 1)
            return done

        try:
            fill(search, goals, call)
        finally:
            budget.fraction = None
        self.work += (work := (_UNDOINGS_AN_ENTRY * size + search.undone) // _UNDOINGS_A_NODE + 1)
        self._largest = max(self._largest, (size, work, budget.search_seconds() - began))


def _key(search: Regression, goals: Ints) -> str:
    """It covers all that the table is made from, so no other rules or goal can be given this one."""
    digest = hashlib.sha256()
    for array in (search.ranking.edges, search.allowing, search.operators, search.effects, search.tables, goals):
        digest.update(repr(array.shape).encode() + array.tobytes())
    return f"pattern database 1 {search.first_fact.tolist()} {digest.hexdigest()}"
