"""Looking a state up: the greatest of several sums of pattern databases."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from solvers.search.derived.ranking import NODE

if TYPE_CHECKING:
    from solvers.search.derived.selection import Sum

Distances: TypeAlias = NDArray[np.uint16]

DEAD_END = 2**16 - 1
_FIRST_STEP, _STEPS_END, _REFUSED, _ROOT, _BASE, _ENDS_A_SUM = range(6)
_ELEMENT, _MAP = range(2)


@dataclass(frozen=True)
class Tables:
    """All the databases, end to end. With none, every estimate is 0."""

    tables: Ints
    steps: Ints
    """For each layer, the element that it reads, and where its map starts."""
    maps: Ints
    edges: Ints
    distances: Distances
    unit_cost: float

    def estimate(self, numbers: Floats) -> float:
        """Infinite at a dead end."""
        best = total = 0
        for table in range(len(self.tables)):
            distance = self._distance(table, numbers)
            if distance == DEAD_END:
                return math.inf
            total += distance
            if self.tables[table, _ENDS_A_SUM] != 0:
                best, total = max(best, total), 0
        return best * self.unit_cost

    def _distance(self, table: int, numbers: Floats) -> int:
        node, rank = int(self.tables[table, _ROOT]), int(self.tables[table, _BASE])
        for step in range(int(self.tables[table, _FIRST_STEP]), int(self.tables[table, _STEPS_END])):
            value = self.maps[self.steps[step, _MAP] + int(numbers[self.steps[step, _ELEMENT]])]
            edge = int(self.edges[node + value])
            node, rank = edge & NODE, rank + (edge >> 32)
        return 0 if node == self.tables[table, _REFUSED] else int(self.distances[rank])


def joined(sums: Sequence[Sum] = (), origins: Sequence[int] = (), unit_cost: float = 1.0) -> Tables:
    """`origins` has, for each element, the number that its first value is read as."""
    tables, steps, maps = [], list[tuple[int, int]](), list[int]()
    edges, distances = [np.zeros(0, np.int64)], [np.zeros(0, np.uint16)]
    for each in sums:
        for table in each:
            abstraction, nodes, base = table.abstraction, sum(map(len, edges)), sum(map(len, distances))
            stretch = len(steps), len(steps) + len(abstraction.elements)
            tables.append((*stretch, nodes, nodes + abstraction.ranking.root, base, table is each[-1]))
            for element, classes in zip(abstraction.elements, abstraction.maps, strict=True):
                steps.append((element, len(maps) - origins[element]))
                maps += classes
            edges.append(abstraction.ranking.edges + nodes)
            distances.append(table.distances)
    arrays = np.array(tables, np.int64).reshape(-1, 6), np.array(steps, np.int64).reshape(-1, 2)
    return Tables(*arrays, np.array(maps, np.int64), np.concatenate(edges), np.concatenate(distances), unit_cost)
