"""A derived heuristic that grows in stages, so that a search pays for no larger tables than it turns out to need."""

from __future__ import annotations

import math
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from modeling.errors import SpecError
from modeling.meter import METER
from modeling.rules.model import Position
from modeling.rules.patterns import Kept
from modeling.rules.search import SearchModel
from modeling.spelling import option
from solvers.core.budget import NO_LIMIT, Budget
from solvers.core.result import PatternUsed
from solvers.search.derived.analysis import Analysis
from solvers.search.derived.databases import CACHED_FROM, ENTRIES_READ_A_NODE, Builder, NotCached
from solvers.search.derived.deadlines import Deadline, Postponed, seconds_left
from solvers.search.derived.named import described, units_of
from solvers.search.derived.ranking import TooLarge
from solvers.search.derived.record import Record, Stage
from solvers.search.derived.selection import Groups, Samples, Strategy, Sum, added, strategies, worthwhile
from solvers.search.derived.tables import joined
from solvers.search.derived.task import NothingDerived, origin_of, values_in

SIZES = (2**12, 2**16, 2**20, 2**23, 2**26, 2**29)
"""The most entries of one table, at each stage."""
_TABLES_A_STAGE = 8  # of the full size; further variants are left out
_GROWTH, _PAID_AT_ONCE = 4, 1 / 4
"""The next stage comes once searches have taken so many times the work of the last one, or else this share of the
work that would fill the memory. That is less than it costs, since later starts get its tables for nothing."""
_LEAST_ALLOWANCE = 100_000
_BYTES_AN_ENTRY = 6  # as it is built, as it is joined to the others, and the frontier
_SMALLEST = 2**8
_READ_UNASKED = 2**23  # entries in all, which take less memory than a short search
_PROGRESS, _MOST_STALLS = 1.002, 2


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
        self._recorded: Stage | None = None
        """The record's entry for the tables in use, if it has none larger that would fit."""

    @property
    def allowance(self) -> int:
        """The nodes that searches may still generate with these tables before larger ones are the better buy."""
        return NO_LIMIT if self.is_final else max(self._allowance, _LEAST_ALLOWANCE)

    def spend(self, nodes: int) -> None:
        """Searches from other starts count too, since they would all gain."""
        self._allowance -= nodes
        self._searched += nodes
        if self._recorded and not self.is_final:
            self._record.allow(self._recorded, self.allowance)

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
        deadline, self.note = Deadline(budget, insists, self._searched), None
        try:
            with METER.stopping_when(budget.exhausted):
                self._grow(most_work, named, insists, deadline)
        except NothingDerived as reason:
            self.is_final = bool(named) or not isinstance(reason, Postponed)
            if not self.is_final:
                self._allowance = deadline.nodes_before_retry
            self.note = None if self.sums else f"the derived heuristic is 0, since {reason}"
        finally:
            budget.activity, budget.note = before, ""
            self.seconds += budget.search_seconds() - began

    def _grow(self, most_work: float, named: Sequence[Sequence[Kept]], insists: bool, deadline: Deadline) -> None:
        sums = self.sums
        with deadline.enforced():
            record = self._record  # the first time, this takes the rules apart
        if named and not sums:
            self._build_named(named)
        elif not self.is_final:
            self._recall(record.stages, most_work, insists)
        while self.sums is sums and not self.is_final:
            with nullcontext() if sums else deadline.enforced():
                self._advance(most_work)
        if not self.sums:
            raise NothingDerived("every pattern that fits puts the goal at no distance")

    @cached_property
    def _analysis(self) -> Analysis:
        return Analysis(self.model)

    @cached_property
    def _record(self) -> Record:
        return Record(self._analysis)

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

    def _recall(self, stages: Sequence[Stage], most_work: float, insists: bool) -> None:
        """Read larger tables from the cache. Unless it insists, large ones come a stage at a time, after small ones."""
        larger = [stage for stage in stages if len(self.tables.distances) < stage.entries <= self._room()]
        at_once = [stage for stage in larger if insists or stage.entries <= _READ_UNASKED]
        in_turn = larger[len(at_once) :]
        if not (stage := next(filter(self._reads, at_once[::-1] + (in_turn if self.sums else [])), None)):
            self.is_final = self._stage == len(SIZES)  # a run with little memory ends on small tables
            return
        self._stage, later = stage.next_size, [each for each in in_turn if each.entries > stage.entries]
        if later:  # as long as reading the largest would take, if that leaves work for the others
            self._recorded = None
            self._allowance = int(min(later[-1].entries // ENTRIES_READ_A_NODE, most_work / len(later) / 2))
        else:
            self._recorded, self._allowance, self.is_final = stage, stage.allowance, self._stage == len(SIZES)

    def _reads(self, stage: Stage) -> bool:
        """Adopt its tables, if the cache still has them."""
        try:
            with self._builder.only_reading():
                self._adopt(self._built(self._record.groups(stage)))
        except NotCached:
            self._record.drop(stage)
            return False
        return True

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
        if self.sums:
            self._recorded = self._record.add(self.sums, self._stage, self._allowance, self._recorded)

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

    def _obstacle(self, entries: float, most_work: float) -> str | None:
        work = self._builder.work_for(entries)
        if entries + len(self.tables.distances) > self._room():
            return f"its tables need more than {option('memory')} allows"
        if work > most_work or self._builder.seconds_for(work) > seconds_left(self._budget) / 2:
            return "its tables would take too long to build"
        return None
