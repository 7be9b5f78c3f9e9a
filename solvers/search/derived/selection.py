"""Choosing patterns: units that get in each other's way share one, and the best ways to combine them are kept."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from random import Random
from typing import TypeAlias

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.meter import METER
from solvers.search.derived.abstraction import kept_by
from solvers.search.derived.analysis import Analysis, Unit
from solvers.search.derived.databases import Builder, Database
from solvers.search.derived.ranking import TooLarge
from solvers.search.derived.tables import DEAD_END
from solvers.search.derived.task import Condition, Operator

Pattern: TypeAlias = Sequence[Unit]
Groups: TypeAlias = Sequence[Sequence[Pattern]]
"""The patterns of each sum."""
Sum: TypeAlias = Sequence[Database]
"""Tables among which each move's cost is split, so that their distances may be added."""

_WALKS = [(8, 2), (32, 4), (128, 16)] * 6 + [(2048, 16)]
"""Each has so many steps, and gives a sample after every so many."""
_MOST_PAIRS = 250
_LARGEST_PAIR = 2**14
_NEAR_START = 0.02  # the weight of the samples, which say what matters from this start, in choosing patterns
_HUB_SHARE = 1 / 3
_LARGEST_HUBS = 2**10
_ROUNDING = 1e-6
_VARIANTS = 3
_ALREADY_JOINED = 0.3
_WORTHWHILE = 1.002  # how much a further sum must raise the mean estimate


def added(builder: Builder, patterns: Sequence[Pattern]) -> Sum:
    """Each fact is paid for by the first pattern that keeps it, and by the very first if none does."""
    unpaid, tables = dict(builder.analysis.reached), []
    for at in reversed(range(len(patterns))):
        earlier = kept_by(unit for pattern in patterns[:at] for unit in pattern)
        pays = {e: values & ~earlier.get(e, 0) for e, values in kept_by(patterns[at]).items()} if at else unpaid
        tables.append(builder.database(patterns[at], pays))
        unpaid = {element: values & ~pays.get(element, 0) for element, values in unpaid.items()}
    return tables[::-1]


def views(analysis: Analysis) -> Iterator[list[Unit]]:
    """The state cut into units: by element, and by value where values are conserved."""
    elements = [number for number, values in analysis.reached.items() if values.bit_count() > 1]
    holders = kept_by(analysis.values)
    if holders:
        yield [*analysis.values, *(analysis.wholes[number] for number in elements if number not in holders)]
    carried = (
        operator.needs[source].bit_count() > analysis.reached[source].bit_count() / 2
        for operator in analysis.operators
        for target, (source, _) in operator.copies.items()
        if target != source and target in holders
    )
    if not any(carried):  # or a forgotten element could hand any value to one that is kept
        yield [analysis.wholes[number] for number in elements]


class Samples:
    """States on random walks from the start, on which estimates are compared."""

    def __init__(self, analysis: Analysis) -> None:
        random, states = Random(0), [analysis.start]
        moves = [(_tests(operator, analysis.reached), operator) for operator in analysis.operators]
        for length, stride in _WALKS:
            state = analysis.start
            for step in range(1, length + 1):
                METER.poll()
                drawn = (moves[int(random.random() * len(moves))] for _ in range(4 * len(moves)))
                if not (operator := next((each for tests, each in drawn if _passes(state, tests)), None)):
                    break
                state = operator.applied(state)
                states += [state] * (step % stride == 0)
        self.states: Ints = np.array(states, np.int64)

    def estimates(self, sums: Sequence[Sum]) -> Floats:
        best = np.zeros(len(self.states))
        for tables in sums:
            best = np.maximum(best, np.sum([table.at(self.states) for table in tables], axis=0))
        return best

    def score(self, sums: Sequence[Sum]) -> float:
        return _mean(self.estimates(sums))


def _tests(operator: Operator, reached: Condition) -> list[tuple[int, int]]:
    """Those of its needs that can fail, the likeliest first."""
    METER.poll()
    tests = [(element, values) for element, values in operator.needs.items() if values != reached[element]]
    return sorted(tests, key=lambda test: test[1].bit_count() / reached[test[0]].bit_count())


def _passes(state: Sequence[int], tests: Sequence[tuple[int, int]]) -> bool:
    return all(values >> state[element] & 1 for element, values in tests)


def _mean(estimates: Floats) -> float:
    """A dead end counts as a little more than the greatest distance."""
    finite = estimates[np.isfinite(estimates)]
    return float(np.minimum(estimates, finite.max(initial=0) + 1).mean())


def _soft_least(table: Database, analysis: Analysis) -> float:
    """By Korf, Reid and Edelkamp's formula, a search's nodes go as the mean of b ** -h. So low entries matter most."""
    move = max(float(np.mean(analysis.costs or [1])), 1)
    alive = table.distances[table.distances != DEAD_END]
    return -move * math.log2(np.exp2(alive / -move).mean()) if len(alive) else 0


class View:
    """Units, with how much more it costs to get each two of them to the goal together than apart."""

    def __init__(self, builder: Builder, units: Sequence[Unit], samples: Samples) -> None:
        self._builder, self._units, self._samples = builder, units, samples
        analysis = builder.analysis
        self._wanted = [
            at for at, unit in enumerate(units) if analysis.is_in_goal(unit) and analysis.costs_to_move(unit)
        ]
        self._hubs: list[int] = []
        """What very many moves change, such as a gap or a keeper. Every pattern keeps these if it can."""
        for at, unit in enumerate(units):
            is_hub = at not in self._wanted and analysis.share_that_moves(unit) >= _HUB_SHARE
            if is_hub and self._size(self._hubs) < self._size([*self._hubs, at]) <= _LARGEST_HUBS:
                self._hubs.append(at)
        self._others = [at for at in range(len(units)) if at not in self._hubs]

    def partition(self, limit: int, variant: int) -> list[Pattern]:
        """Patterns of up to so many entries, which cover the goal. A variant parts what those before it join."""
        if math.prod(self._size([at]) for at in range(len(self._units))) <= limit:
            return [self._units]
        affinity = self._affinities.copy()
        for _ in range(variant):
            for chosen in self._clusters(limit, affinity):
                affinity[np.ix_(chosen, chosen)] *= _ALREADY_JOINED
        return [[self._units[at] for at in chosen] for chosen in self._clusters(limit, affinity)]

    def _clusters(self, limit: int, affinity: Floats) -> list[list[int]]:
        """Each grows by the unit that suits it best."""
        clusters = []
        left = [at for at in self._wanted if self._size([at]) <= limit]
        context = [at for at in self._others if at not in self._wanted and affinity[at].any()]
        while left:
            chosen = [max(left, key=lambda at: affinity[at, left].sum())]
            chosen += self._hubs * (self._size([*chosen, *self._hubs]) <= limit)
            candidates = [at for at in (*left, *context) if at not in chosen]
            while candidates:
                best = candidates.pop(int(affinity[candidates][:, chosen].sum(axis=1).argmax()))
                if self._size([*chosen, best]) <= limit:
                    chosen.append(best)
                else:
                    candidates = [at for at in candidates if self._size([at]) < self._size([best])]
            left = [at for at in left if at not in chosen]
            clusters.append(chosen)
        while self._exchange(clusters, limit, affinity - np.diag(affinity.diagonal())):
            METER.poll()
        return list(map(sorted, clusters))

    def _exchange(self, clusters: Sequence[list[int]], limit: int, affinity: Floats) -> bool:
        """Swap two units that each suit the other's cluster better, if there are such."""
        for one, other in combinations(clusters, 2):
            pull = affinity[:, other].sum(axis=1) - affinity[:, one].sum(axis=1)
            for a, b in product(*([at for at in cluster if at in self._wanted] for cluster in (one, other))):
                if pull[a] - pull[b] - 2 * affinity[a, b] > _ROUNDING:
                    swapped = [[{a: b, b: a}.get(at, at) for at in cluster] for cluster in (one, other)]
                    if max(map(self._size, swapped)) <= limit:
                        one[:], other[:] = swapped
                        return True
        return False

    @cached_property
    def _affinities(self) -> Floats:
        """The diagonal has what each unit is worth alone."""
        found, nothing = np.zeros((len(self._units),) * 2), self._worth()
        for at in self._others:
            found[at, at] = self._worth(at) - nothing
        pairs = [pair for pair in combinations(self._others, 2) if not set(pair).isdisjoint(self._wanted)]
        for one, other in sorted(pairs, key=self._remoteness)[:_MOST_PAIRS]:
            gain = self._worth(one, other) - nothing - found[one, one] - found[other, other]
            found[one, other] = found[other, one] = gain
        return np.maximum(found.round(9), 0)

    def _remoteness(self, pair: tuple[int, int]) -> int:
        """Pairs with a unit that the goal leaves free come first, since many others may depend on it."""
        return (pair[1] - pair[0]) * all(at in self._wanted for at in pair)

    def _worth(self, *chosen: int) -> float:
        units = [self._units[at] for at in sorted([*chosen, *self._hubs])]
        with suppress(TooLarge):
            if self._builder.size(units) <= _LARGEST_PAIR:
                table = self._builder.database(units, kept_by(units))
                return _soft_least(table, self._builder.analysis) + _NEAR_START * _mean(table.at(self._samples.states))
        return 0

    def _size(self, chosen: Sequence[int]) -> float:
        return self._builder.size([self._units[at] for at in chosen])


@dataclass(frozen=True)
class Strategy:
    """A way to choose patterns, at any size."""

    view: View
    variant: int
    adds: bool

    def groups(self, limit: int) -> list[list[Pattern]]:
        patterns = self.view.partition(limit, self.variant)
        return [patterns] if self.adds else [[pattern] for pattern in patterns]


def strategies(builder: Builder, samples: Samples) -> list[Strategy]:
    cuts = [View(builder, units, samples) for units in views(builder.analysis)]
    return [Strategy(view, variant, adds) for view in cuts for variant in range(_VARIANTS) for adds in (True, False)]


def worthwhile(options: Sequence[Sequence[Sum]], samples: Samples) -> list[int]:
    """The option with the best estimates, and any that adds enough to those before it."""
    chosen: list[int] = []
    score = 0.0
    while len(chosen) < len(options):
        scores = [samples.score([each for at in (*chosen, new) for each in options[at]]) for new in range(len(options))]
        if max(scores) <= score * _WORTHWHILE:
            break
        chosen.append(scores.index(score := max(scores)))
    return chosen
