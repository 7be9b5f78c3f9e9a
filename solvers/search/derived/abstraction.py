"""A pattern's view of a task. It tells apart the facts that the pattern keeps, and merges each element's other values.

An element that is left with one value is forgotten. The others are the *layers* of an abstract state.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from modeling.arrays import Ints
from modeling.meter import METER
from solvers.search.derived.analysis import Analysis, Unit
from solvers.search.derived.bits import image, mask_of, members
from solvers.search.derived.ranking import Ranking, TooLarge, ranking
from solvers.search.derived.task import Condition, Operator

_MOST_OPERATORS = 2**15


class Backward(NamedTuple):
    """An abstract operator, turned round. It leads from a state to one that may come before it."""

    needs: tuple[int, ...]
    """The values that each layer may have afterwards."""
    effects: tuple[tuple[int, int, tuple[int, ...]], ...]
    """A layer, the layer that shows what it was, and a table from the second's value to the first's."""
    pivot: int
    costs: tuple[int, ...]
    """For each value that the pivot had."""


class _Option(NamedTuple):
    """One way to account for a layer's old value."""

    needs: Mapping[int, int]
    effect: tuple[int, int, tuple[int, ...]] | None


def kept_by(units: Iterable[Unit]) -> dict[int, int]:
    kept: dict[int, int] = defaultdict(int)
    for unit in units:
        for element, values in unit.facts.items():
            kept[element] |= values
    return dict(kept)


class Abstraction:
    """Raises `TooLarge` if its states are too many to rank."""

    def __init__(self, analysis: Analysis, units: Sequence[Unit]) -> None:
        self._analysis, self._units = analysis, units
        classes = {
            element: [*(1 << value for value in members(kept)), *filter(None, [analysis.reached[element] & ~kept])]
            for element, kept in sorted(kept_by(units).items())
        }
        self.elements = [element for element in classes if len(classes[element]) > 1]
        self.classes = [classes[element] for element in self.elements]
        """For each layer, the values that each abstract value stands for."""
        self.maps = [self._map(*layer) for layer in zip(self.elements, self.classes, strict=True)]
        """The inverse of that."""
        self._layers = {element: layer for layer, element in enumerate(self.elements)}
        self.ranking = self._ranked()

    def ranks(self, states: Ints) -> Ints:
        words = [np.array(table)[states[:, element]] for element, table in zip(self.elements, self.maps, strict=True)]
        return self.ranking.ranks(np.array(words, np.int64).reshape(len(words), len(states)).T)

    def goals(self) -> Ints:
        is_goal = np.zeros(self.ranking.size, bool)
        for cube in {tuple(self._seen(goal)) for goal in self._analysis.goals}:
            for ranks in self.ranking.within(list(map(members, cube))):
                is_goal[ranks] = True
        return np.flatnonzero(is_goal).astype(np.int32)

    def backward(self, pays: Condition) -> list[Backward]:
        """A move costs nothing here unless the pattern pays for its pivot's old value."""
        found: dict[Backward, None] = {}
        analysis = self._analysis
        for operator, pivot, cost in zip(analysis.operators, analysis.pivots, analysis.costs, strict=True):
            if any(element in self._layers for element in operator.changed):
                METER.poll()
                unpaid, layer = operator.needs[pivot] & ~pays.get(pivot, 0), self._layers.get(pivot)
                classes = [-1] * len(self.classes[0]) if layer is None else self.classes[layer]
                costs = tuple(0 if values & unpaid else cost for values in classes)
                found |= {Backward(*way, layer or 0, costs): None for way in self._ways_back(operator)}
                if len(found) > _MOST_OPERATORS:
                    raise TooLarge
        return list(found)

    def _ways_back(self, operator: Operator) -> Iterator[tuple[Any, Any]]:
        before, layers = self._seen(operator.needs), self._layers
        changed = {layers[element] for element in operator.changed if element in layers}
        after = [
            image(self.maps[layer], operator.after(self.elements[layer])) if layer in changed else values
            for layer, values in enumerate(before)
        ]
        heirs: dict[int, dict[int, dict[int, int]]] = {layer: {} for layer in sorted(changed)}
        for target, (source, table) in operator.copies.items():
            if target in layers and (layer := layers.get(source)) is not None:
                olds = {old: self.classes[layer][old] & operator.needs[source] for old in members(before[layer])}
                made = {old: image(self.maps[layers[target]], image(table, values)) for old, values in olds.items()}
                heirs.setdefault(layer, {layer: {old: 1 << old for old in olds}})[layers[target]] = made
        choices = [self._options(layer, before[layer], after[layer], heirs[layer]) for layer in heirs]
        if prod(map(len, choices)) > _MOST_OPERATORS:
            raise TooLarge
        for options in product(*choices):
            needs = list(after)
            for option in options:
                for layer, values in option.needs.items():
                    needs[layer] &= values
            if all(needs) and (effects := tuple(sorted(option.effect for option in options if option.effect))):
                yield tuple(needs), effects

    def _options(self, layer: int, before: int, after: int, heirs: Mapping[int, Mapping[int, int]]) -> list[_Option]:
        """`heirs` has, for each layer that is made from this one, the values that each old value may give it."""
        if len(heirs) == 1:
            [(heir, made)] = heirs.items()
            origins = {new: old for old, news in made.items() for new in members(news)}
            if len(origins) == sum(news.bit_count() for news in made.values()):
                table = tuple(origins.get(new, 0) for new in range(len(self.classes[heir])))
                is_idle = heir == layer and all(old == new for new, old in origins.items())
                return [_Option({}, None if is_idle else (layer, heir, table))]
        return [
            _Option(
                {heir: made[old] for heir, made in heirs.items()},
                None if after == 1 << old else (layer, layer, (old,) * len(self.classes[layer])),
            )
            for old in members(before)
        ]

    def _seen(self, condition: Condition) -> list[int]:
        return [image(table, condition[element]) for element, table in zip(self.elements, self.maps, strict=True)]

    def _map(self, element: int, classes: Sequence[int]) -> tuple[int, ...]:
        places = {value: at for at, values in enumerate(classes) for value in members(values)}
        return tuple(places.get(value, 0) for value in range(len(self._analysis.elements[element].values)))

    def _ranked(self) -> Ranking:
        if self._analysis.mutexes.is_paired:
            with suppress(TooLarge):
                return self._ranked_by(self._compatible())
        return self._ranked_by([[-1] * len(classes) for classes in self.classes])

    def _compatible(self) -> list[list[int]]:
        """For each layer's each value, the values of the later layers that may go with it, end to end."""
        mutexes = self._analysis.mutexes
        facts = [
            [mutexes.facts(e, values) for values in each] for e, each in zip(self.elements, self.classes, strict=True)
        ]
        rows = []
        for layer, (element, classes) in enumerate(zip(self.elements, self.classes, strict=True)):
            METER.poll()
            later = [fact for row in facts[layer + 1 :] for fact in row]
            companions = [mutexes.beside(element, values) for values in classes]
            rows.append([mask_of(at for at, fact in enumerate(later) if fact & each) for each in companions])
        return rows

    def _ranked_by(self, compatible: Sequence[Sequence[int]]) -> Ranking:
        """The automaton remembers which values are still allowed, and how many of each token are still to come."""
        tokens = [unit for unit in self._units if unit.tokens is not None]
        widths, last = list(map(len, self.classes)), len(self.classes) - 1
        taken = [
            [
                next((at for at, unit in enumerate(tokens) if unit.facts.get(element, 0) & values), None)
                for values in row
            ]
            for element, row in zip(self.elements, self.classes, strict=True)
        ]
        # An element with a single value is no layer, but its token counts.
        counts = tuple((unit.tokens or 0) - len(unit.facts.keys() - self._layers.keys()) for unit in tokens)

        def step(layer: int, memory: Any, value: int) -> Hashable | None:
            (allowed, left), token = memory, taken[layer][value]
            if not allowed >> value & 1 or (token is not None and not left[token]):
                return None
            if token is not None:
                left = (*left[:token], left[token] - 1, *left[token + 1 :])
            return None if sum(left) > last - layer else (allowed >> widths[layer] & compatible[layer][value], left)

        return ranking(widths, (-1, counts), step)
