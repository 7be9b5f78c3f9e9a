"""Filling a pattern database: Dijkstra's algorithm, backward from the abstract goals, one distance at a time."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from modeling.arrays import Ints
from solvers.core.primitives import lowest_bit, prefetch, without_lowest
from solvers.search.derived.abstraction import Backward
from solvers.search.derived.bits import members
from solvers.search.derived.ranking import DEAD, NODE, Ranking
from solvers.search.derived.tables import DEAD_END, Distances

_BATCH = 2**15  # predecessors; their entries are fetched while the batch fills
_FIRST_EFFECT, _LAST_EFFECT, _PIVOT, _COSTS = range(4)
_LAYER, _SOURCE, _TABLE = range(3)


@dataclass
class Regression:
    ranking: Ranking
    distances: Distances
    first_fact: Ints
    allowing: Ints
    """For each value of each layer, the operators that allow it, as bits."""
    operators: Ints
    effects: Ints
    tables: Ints
    state: Ints
    before: Ints
    nodes: Ints
    """For each prefix of the state: its node, the ranks from and before which it holds, and the operators it allows."""
    ranks: Ints
    ends: Ints
    matching: Ints
    frontier: Ints
    found: Ints
    """Predecessors: a distance in the upper half of each, and a rank in the lower."""
    size: int = 0
    undone: int = 0

    def visit(self, rank: int) -> None:
        """Unrank a state. It keeps the layers that it shares with the last one, whose rank was usually near."""
        first = len(self.state) - 1
        while not self.ranks[first] <= rank < self.ends[first]:
            first -= 1
        edges, node, total = self.ranking.edges, int(self.nodes[first]), int(self.ranks[first])
        for layer in range(first, len(self.state)):
            value = 0
            for later in range(1, int(self.first_fact[layer + 1]) - int(self.first_fact[layer])):
                value += int(total + (int(edges[node + later]) >> 32) <= rank)
            self.state[layer] = self.before[layer] = value
            for word in range(self.matching.shape[1]):
                allowing = int(self.allowing[self.first_fact[layer] + value, word])
                self.matching[layer + 1, word] = int(self.matching[layer, word]) & allowing
            self.ends[layer + 1] = total + (int(edges[node + value + 1]) >> 32)
            node, total = int(edges[node + value]) & NODE, total + (int(edges[node + value]) >> 32)
            self.nodes[layer + 1], self.ranks[layer + 1] = node, total

    def undo(self, operator: int, distance: int) -> None:
        first, last = int(self.operators[operator, _FIRST_EFFECT]), int(self.operators[operator, _LAST_EFFECT])
        for effect in range(first, last + 1):
            value = self.tables[self.effects[effect, _TABLE] + self.state[self.effects[effect, _SOURCE]]]
            self.before[self.effects[effect, _LAYER]] = value
        cost = int(self.tables[self.operators[operator, _COSTS] + self.before[self.operators[operator, _PIVOT]]])
        rank = self._rank_of_before(int(self.effects[first, _LAYER]), int(self.effects[last, _LAYER]))
        if rank >= 0:
            prefetch(self.distances, rank)
            self.found[self.size] = min(distance + cost, DEAD_END - 1) << 32 | rank
            self.size += 1

    def relax(self) -> None:
        """Keep the predecessors that are nearer than was known."""
        kept, self.undone = 0, self.undone + self.size
        for at in range(self.size):
            entry = int(self.found[at])
            known = int(self.distances[entry & NODE])
            self.distances[entry & NODE] = min(known, entry >> 32)
            self.found[kept] = entry
            kept += int(entry >> 32 < known)
        self.size = kept

    def _rank_of_before(self, first: int, last: int) -> int:
        """Only the stretch in which its way differs from the state's is walked. That also restores `before`."""
        layer, node, rank = first, int(self.nodes[first]), int(self.ranks[first])
        while layer <= last or (layer < len(self.state) and node != self.nodes[layer]):
            edge = int(self.ranking.edges[node + self.before[layer]])
            self.before[layer] = self.state[layer]
            layer, node, rank = layer + 1, edge & NODE, rank + (edge >> 32)
        return -1 if node == DEAD else rank + int(self.ranks[len(self.state)]) - int(self.ranks[layer])


def expand(search: Regression, states: int, distance: int) -> int:
    """Leave in `found` the states that some of the frontier improves. Says how much of the frontier that took."""
    search.size = done = 0
    while done < states and search.size + len(search.operators) <= len(search.found):
        if search.distances[search.frontier[done]] == distance:
            search.visit(int(search.frontier[done]))
            for word in range(search.matching.shape[1]):
                operators = int(search.matching[len(search.state), word])
                while operators != 0:
                    search.undo(64 * word + lowest_bit(operators), distance)
                    operators = without_lowest(operators)
        done += 1
    search.relax()
    return done


def fill(search: Regression, goals: Ints, call: Callable[[Regression, int, int], int]) -> None:
    """`call` is `expand`, or its machine code."""
    search.distances[:], search.distances[goals] = DEAD_END, 0
    waiting, pending = {0: [goals]}, [0] if len(search.operators) else []
    while pending:
        distance = heapq.heappop(pending)
        frontier = np.sort(np.concatenate(waiting.pop(distance)))  # in order, so that memory is read in order
        while len(frontier):
            states = min(len(frontier), len(search.frontier))
            search.frontier[:states] = frontier[:states]
            frontier = frontier[call(search, states, distance) :]
            found = np.sort(search.found[: search.size])
            while len(found):
                if (farther := int(found[0]) >> 32) not in waiting:
                    heapq.heappush(pending, farther)
                end = found.searchsorted(farther + 1 << 32)
                waiting.setdefault(farther, []).append(found[:end].astype(np.int32))
                found = found[end:]


def regression(ranking: Ranking, widths: Sequence[int], backward: Sequence[Backward]) -> Regression:
    places: dict[tuple[int, ...], int] = {}
    tables: list[int] = []

    def place(table: tuple[int, ...]) -> int:
        if table not in places:
            places[table] = len(tables)
            tables.extend(table)
        return places[table]

    operators, effects = [], list[tuple[int, int, int]]()
    for operator in backward:
        operators.append(
            (len(effects), len(effects) + len(operator.effects) - 1, operator.pivot, place(operator.costs))
        )
        effects += [(layer, source, place(table)) for layer, source, table in operator.effects]
    return Regression(
        ranking,
        np.empty(ranking.size, np.uint16),
        np.array(list(accumulate(widths, initial=0)), np.int64),
        _allowing(widths, backward),
        np.array(operators, np.int64).reshape(-1, 4),
        np.array(effects, np.int64).reshape(-1, 3),
        np.array(tables, np.int64),
        np.zeros(len(widths), np.int64),
        np.zeros(len(widths), np.int64),
        np.full(len(widths) + 1, ranking.root, np.int64),
        np.zeros(len(widths) + 1, np.int64),
        np.array([ranking.size, *[0] * len(widths)], np.int64),
        np.full((len(widths) + 1, -(-len(backward) // 64)), -1, np.int64),
        np.empty(_BATCH // 2, np.int64),
        np.empty(_BATCH + len(backward), np.int64),
    )


def _allowing(widths: Sequence[int], backward: Sequence[Backward]) -> Ints:
    words, rows = -(-len(backward) // 64), []
    for layer, width in enumerate(widths):
        by_needs: dict[int, int] = defaultdict(int)
        for number, operator in enumerate(backward):
            by_needs[operator.needs[layer]] |= 1 << number
        allowing = [0] * width
        for values, operators in by_needs.items():
            for value in members(values):
                allowing[value] |= operators
        rows += [operators.to_bytes(8 * words, "little") for operators in allowing]
    return np.frombuffer(b"".join(rows), "<i8").reshape(len(rows), words).astype(np.int64)
