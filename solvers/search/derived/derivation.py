"""A derived heuristic that grows in stages, so that a search pays for no larger tables than it turns out to need."""

from __future__ import annotations

import json
import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cached_property
from typing import TypeAlias

import numpy as np

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.rules.model import Position
from modeling.rules.patterns import Kept
from modeling.rules.search import SearchModel
from modeling.spelling import option
from solvers.core.budget import NO_LIMIT, Budget
from solvers.core.result import PatternUsed
from solvers.native import cache
from solvers.search.derived.analysis import Analysis
from solvers.search.derived.databases import CACHED_FROM, NODE_SECONDS, Builder, NotCached
from solvers.search.derived.named import described, units_of
from solvers.search.derived.ranking import TooLarge
from solvers.search.derived.selection import Pattern, Samples, Strategy, Sum, added, strategies, worthwhile
from solvers.search.derived.tables import joined
from solvers.search.derived.task import NothingDerived, origin_of, values_in

SIZES = (2**12, 2**16, 2**20, 2**23, 2**26, 2**29)
"""The most entries of one table, at each stage."""
_TABLES_A_STAGE = 8  # of the full size; further variants are left out
_GROWTH = 4  # how much more work a stage is taken to be than the last, less what the cache gives back
_PAID_AT_ONCE = 1 / 4  # of the work that would fill the memory, since later starts get those tables for nothing
_LEAST_ALLOWANCE = 100_000
_BYTES_AN_ENTRY = 6  # as it is built, as it is joined to the others, and the frontier
_SMALLEST = 2**8
_PATIENCE, _LEAST_PATIENCE = 20.0, 6.0  # seconds for the first tables: when they are asked for, and when not
_FIRST_SHARE = 3 / 4  # of the time that is left; little can be hoped of a search without them
_PROGRESS, _MOST_STALLS = 1.002, 2

Groups: TypeAlias = Sequence[Sequence[Pattern]]
"""The patterns of each sum."""


class _Postponed(NothingDerived):
    """The first tables are taking longer than the search has. They are tried again if that turns out long too."""


class Derivation:
    """Work is counted in the nodes that a search could have generated instead, so it is the same on every machine."""

    def __init__(self, model: SearchModel, budget: Budget, stage: int = 0) -> None:
        self.model, self._budget, self._stage = model, budget, stage
        self.tables, self.sums = joined(), list[Sum]()
        self.is_final = False
        """Larger tables would not help, or do not fit."""
        self.note: str | None = None
        self.seconds = 0.0
        self.work = 0
        self._allowance, self._searched, self._score, self._stalls = 0, 0, 0.0, 0

    @property
    def allowance(self) -> int:
        """The nodes that searches may still generate with these tables before larger ones are the better buy."""
        return NO_LIMIT if self.is_final else max(self._allowance, _LEAST_ALLOWANCE)

    def spend(self, nodes: int) -> None:
        """Searches from other starts count too, since they would all gain."""
        self._allowance -= nodes
        self._searched += nodes
        self._remember()

    def estimate(self, position: Position) -> float:
        if not self.sums:
            return 0
        return self.tables.estimate(self._origins + values_in(position, self.model, self._analysis.elements))

    def patterns(self) -> list[PatternUsed]:
        return [
            PatternUsed(sum=number, kept=kept, forgotten=forgotten, entries=len(table.distances))
            for number, tables in enumerate(self.sums, 1)
            for table in tables
            for kept, forgotten in [described(self._analysis, table.units)]
        ]

    def grow(self, most_work: float = math.inf, named: Sequence[Sequence[Kept]] = (), insists: bool = True) -> None:
        """Go on to larger tables if there are any, or build those of the named patterns once and for all."""
        budget, began = self._budget, self._budget.search_seconds()
        before, budget.activity, budget.note = budget.activity, "deriving a heuristic", ""
        patience = max(_PATIENCE if insists else _LEAST_PATIENCE, self._searched * NODE_SECONDS)
        self.note = None
        try:
            with METER.stopping_when(budget.exhausted):
                self._grow(most_work, named, patience)
        except NothingDerived as reason:
            self.is_final = bool(named) or not isinstance(reason, _Postponed)
            if not self.is_final:
                self._allowance = int(_GROWTH * patience / NODE_SECONDS)
            self.note = None if self.sums else f"the derived heuristic is 0, since {reason}"
        finally:
            budget.activity, budget.note = before, ""
            self.seconds += budget.search_seconds() - began

    def _grow(self, most_work: float, named: Sequence[Sequence[Kept]], patience: float) -> None:
        sums, is_late = self.sums, self._deadline(patience)
        if not sums:
            with self._until(is_late):
                key = self._key  # this takes the rules apart
            if named:
                self._build_named(named)
            else:
                self._recall(key)
        while self.sums is sums and not self.is_final:
            with nullcontext() if sums else self._until(is_late):
                self._advance(most_work)
        if not self.sums:
            raise NothingDerived("every pattern that fits puts the goal at no distance")

    def _deadline(self, patience: float) -> Callable[[], bool]:
        """Patience is in seconds of CPU, so that it lasts as long on a busy machine. Compiling does not count."""
        budget = self._budget
        cpu_due = time.thread_time() - budget.compile_seconds + patience
        due = budget.search_seconds() + _FIRST_SHARE * self._seconds_left()
        return lambda: time.thread_time() - budget.compile_seconds > cpu_due or budget.search_seconds() > due

    @contextmanager
    def _until(self, is_late: Callable[[], bool]) -> Iterator[None]:
        try:
            with METER.stopping_when(lambda: self._budget.exhausted() or is_late()):
                yield
        except Stopped:
            if self._budget.exhausted():
                raise
            raise _Postponed("the rules took too long to take apart") from None

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis(self.model)

    @cached_property
    def _builder(self) -> Builder:
        return Builder(self._analysis, self._budget)

    @cached_property
    def _samples(self) -> Samples:
        return Samples(self._analysis)

    @cached_property
    def _strategies(self) -> list[Strategy]:
        return strategies(self._builder, self._samples)

    @cached_property
    def _origins(self) -> np.ndarray:
        return np.array([origin_of(element.declaration) for element in self._analysis.elements], np.int64)

    def _advance(self, most_work: float) -> None:
        """Build what each strategy chooses at the next size, and go on with the kinds that prove worthwhile."""
        if options := self._options(min(SIZES[self._stage], self._room()), most_work):
            score, work = self._score, self._builder.work
            chosen = self._adopt_best([self._built(groups) for groups in options.values()])
            if winners := {(each.view, each.adds) for at, each in enumerate(options) if at in chosen}:
                self._strategies = [each for each in self._strategies if (each.view, each.adds) in winners]
            self._stalls = self._stalls + 1 if 0 < self._score <= score * _PROGRESS else 0
            growth = min(_GROWTH, _PAID_AT_ONCE * self._room() / max(self._entries(*options.values()), 1))
            self.work, self._allowance = self._builder.work, int((self._builder.work - work) * growth)
        self._stage += 1
        self.is_final = self._stalls == _MOST_STALLS or self._stage == len(SIZES)
        self._remember()

    def _options(self, limit: int, most_work: float) -> dict[Strategy, Groups]:
        """The new choices of as many strategies as can be afforded. The first tables shrink until they can be."""
        options: dict[Strategy, Groups] = {}
        for strategy in self._strategies:
            if (groups := strategy.groups(limit)) not in options.values() and not self._has(groups):
                options[strategy] = groups
        while len(options) > 1 and self._entries(*options.values()) > _TABLES_A_STAGE * max(limit, CACHED_FROM):
            options.popitem()
        while options and (obstacle := self._obstacle(self._entries(*options.values()), most_work)):
            options.popitem()
            if not options:
                if self.work or self.sums or limit < _SMALLEST:
                    raise NothingDerived(obstacle)
                return self._options(limit // 4, most_work)
        return options

    def _build_named(self, named: Sequence[Sequence[Kept]]) -> None:
        patterns, self.is_final = [units_of(self._analysis, pattern) for pattern in named], True
        summed, apart = [patterns], [[pattern] for pattern in patterns]
        options = [summed, apart] if len(patterns) > 1 and self._entries(summed, apart) <= self._room() else [summed]
        if self._entries(summed) > self._room():
            largest = max(range(len(named)), key=lambda at: self._builder.size(patterns[at]))
            message = f"the tables of these patterns need more than {option('memory')} allows"
            raise SpecError(message, named[largest][0].place, "keep less in this one")
        if not (best := max(map(self._built, options), key=lambda sums: (bool(sums), self._samples.score(sums)))):
            raise NothingDerived("the moves have too many cases within these patterns")
        self._adopt(best)

    def _built(self, groups: Groups) -> list[Sum]:
        with suppress(TooLarge):
            return [added(self._builder, patterns) for patterns in groups if patterns]
        return []

    def _adopt_best(self, options: Sequence[Sequence[Sum]]) -> list[int]:
        """The sums in use compete too. Gives the numbers of the options that won."""
        options = [*options, *([each] for each in self.sums)]
        if chosen := worthwhile(options, self._samples):
            self._adopt([each for at in chosen for each in options[at]])
        return chosen

    def _adopt(self, sums: Sequence[Sum]) -> None:
        self._score = self._samples.score(sums)
        self.tables = joined(sums, self._origins.tolist(), float(self._analysis.unit_cost))
        ends = np.cumsum([len(table.distances) for each in sums for table in each])
        parts = iter(np.split(self.tables.distances, ends))  # so that each table is held once
        self.sums = [[replace(table, distances=next(parts)) for table in each] for each in sums]

    def _has(self, groups: Groups) -> bool:
        return all(patterns in [[table.units for table in each] for each in self.sums] for patterns in groups)

    def _entries(self, *options: Groups) -> float:
        return sum(self._builder.size(pattern) for groups in options for patterns in groups for pattern in patterns)

    def _room(self) -> int:
        """In entries. Half of the memory is left to the search."""
        return self._budget.memory_bytes // 2 // _BYTES_AN_ENTRY

    def _seconds_left(self) -> float:
        budget = self._budget
        spent = budget.elapsed() if budget.counts_compiling else budget.search_seconds()
        return math.inf if budget.seconds is None else budget.seconds - spent

    def _obstacle(self, entries: float, most_work: float) -> str | None:
        work = self._builder.work_for(entries)
        if entries + len(self.tables.distances) > self._room():
            return f"its tables need more than {option('memory')} allows"
        if work > most_work or self._builder.seconds_for(work) > self._seconds_left() / 2:
            return "its tables would take too long to build"
        return None

    def _remember(self) -> None:
        """The tables are in the cache. This says which they are, for another start under the same rules and goal."""
        if self._stage and len(self.tables.distances) >= CACHED_FROM:
            units = [*self._analysis.values, *self._analysis.wholes]
            groups = [[list(map(units.index, table.units)) for table in each] for each in self.sums]
            cache.write(self._key, json.dumps([self._stage, self._allowance, groups]).encode())

    def _recall(self, key: str) -> None:
        if stored := cache.read(key):
            units, (stage, allowance, numbers) = [*self._analysis.values, *self._analysis.wholes], json.loads(stored)
            groups = [[[units[at] for at in pattern] for pattern in patterns] for patterns in numbers]
            with suppress(NotCached), self._builder.only_reading():
                if self._entries(groups) <= self._room():
                    self._adopt(self._built(groups))
                    self._stage, self._allowance, self.is_final = stage, allowance, stage == len(SIZES)

    @property
    def _key(self) -> str:
        return f"patterns 1 {self._analysis.digest}"
