"""Ruin and recreate on routes, with annealing (after Christiaens and Vanden Berghe, 2020).

All routes are one ring, in which copies of the depot part them. A step takes strings of nodes that lie near one
another out of the ring, and puts each node back where it costs least.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from solvers.core.budget import Pulse
from solvers.core.primitives import Random, copy_into

ABSENT = -1
UNLINKED = -(2**60)
"""The transit of an arc that puts no condition on a dimension."""

_MOST_REMOVED = 20
_LONGEST_STRING = 10
_BLINKS = 0.01  # the share of places that an insertion overlooks


@dataclass(frozen=True)
class Graph:
    """A dimension is a quantity that grows along a route, such as a load or a time, and has a window at each node."""

    costs: Floats
    """By tail and head. From a node to itself, the cost of leaving it out."""
    transits: Ints
    """By dimension, tail and head: the least growth along the arc."""
    opens: Ints
    closes: Ints
    nearest: Ints
    """For each node, the movable ones by their distance from it."""
    is_movable: NDArray[np.bool_]


@dataclass
class Ring:
    successors: Ints
    predecessors: Ints
    earliest: Ints
    """By dimension and node: the least that it can be, given the nodes before."""
    latest: Ints
    cost: float = 0.0

    def remove(self, graph: Graph, node: int) -> None:
        before, after = int(self.predecessors[node]), int(self.successors[node])
        self.cost -= _detour(graph, before, node, after)
        self.successors[before], self.predecessors[after], self.successors[node] = after, before, ABSENT

    def insert(self, graph: Graph, node: int, before: int) -> None:
        after = int(self.successors[before])
        self.cost += _detour(graph, before, node, after)
        self.successors[before], self.successors[node] = node, after
        self.predecessors[after], self.predecessors[node] = node, before
        self.retime(graph, node)

    def retime(self, graph: Graph, node: int) -> None:
        """Bring the dimensions up to date from a node on, each way, as far as they change."""
        for dimension in range(len(graph.transits)):
            transits, earliest, latest = graph.transits[dimension], self.earliest[dimension], self.latest[dimension]
            at = node
            for step in range(len(self.successors)):
                before = int(self.predecessors[at])
                value = max(int(graph.opens[dimension, at]), int(earliest[before]) + int(transits[before, at]))
                if step > 1 and value == earliest[at]:
                    break
                earliest[at], at = value, int(self.successors[at])
            at = node
            for step in range(len(self.successors)):
                after = int(self.successors[at])
                value = min(int(graph.closes[dimension, at]), int(latest[after]) - int(transits[at, after]))
                if step > 1 and value == latest[at]:
                    break
                latest[at], at = value, int(self.predecessors[at])

    def fits(self, graph: Graph, before: int, node: int, after: int) -> bool:
        for dimension in range(len(graph.transits)):
            arrival = int(self.earliest[dimension, before]) + int(graph.transits[dimension, before, node])
            value = max(arrival, int(graph.opens[dimension, node]))
            last = int(self.latest[dimension, after]) - int(graph.transits[dimension, node, after])
            if value > min(last, int(graph.closes[dimension, node])):
                return False
        return True

    def is_on_time(self, graph: Graph) -> bool:
        """Taking a node out can make a route longer, where the transits break the triangle inequality."""
        for dimension in range(len(graph.transits)):
            for node in range(len(self.successors)):
                if self.successors[node] != ABSENT and self.earliest[dimension, node] > graph.closes[dimension, node]:
                    return False
        return True

    def copy(self, other: "Ring") -> None:
        copy_into(self.successors, other.successors)
        copy_into(self.predecessors, other.predecessors)
        for dimension in range(len(self.earliest)):
            copy_into(self.earliest[dimension], other.earliest[dimension])
            copy_into(self.latest[dimension], other.latest[dimension])
        self.cost = other.cost


def _detour(graph: Graph, before: int, node: int, after: int) -> float:
    """What it costs to visit a node between two others, in place of leaving it out."""
    costs = graph.costs
    direct = 0.0 if before == after else float(costs[before, after])
    return float(costs[before, node]) + float(costs[node, after]) - direct - float(costs[node, node])


@dataclass
class Annealer:
    graph: Graph
    trial: Ring
    current: Ring
    best: Ring
    waiting: Ints
    """Room for the nodes that are out of the ring."""
    random: Random
    temperature: float = 0.0
    cooling: float = 1.0

    def step(self) -> None:
        self.trial.copy(self.current)
        self._ruin()
        self._recreate()
        threshold = self.current.cost - self.temperature * math.log(1.0 - self.random.uniform())
        if self.trial.cost <= threshold and self.trial.is_on_time(self.graph):
            self.current.copy(self.trial)
            if self.trial.cost < self.best.cost - 0.5:
                self.best.copy(self.trial)
        self.temperature *= self.cooling

    def _ruin(self) -> None:
        graph, ring, random = self.graph, self.trial, self.random
        left = 1 + random.below(_MOST_REMOVED)
        for near in graph.nearest[graph.nearest[0, random.below(graph.nearest.shape[1])]]:
            if left <= 0:
                return
            if ring.successors[near] == ABSENT:
                continue
            length, node = 1 + random.below(min(left, _LONGEST_STRING)), int(near)
            for _ in range(random.below(length)):
                if graph.is_movable[ring.predecessors[node]]:
                    node = int(ring.predecessors[node])
            while length > 0 and graph.is_movable[node]:
                after = int(ring.successors[node])
                ring.remove(graph, node)
                node, length, left = after, length - 1, left - 1
            ring.retime(graph, node)

    def _recreate(self) -> None:
        graph, ring, random, count = self.graph, self.trial, self.random, 0
        for node in range(len(ring.successors)):
            if ring.successors[node] == ABSENT:
                place = random.below(count + 1)
                self.waiting[count], count = self.waiting[place], count + 1
                self.waiting[place] = node
        is_eager = random.below(4) == 0  # several optional nodes may pay only together
        for node in self.waiting[:count]:
            least, place = math.inf if is_eager else 0.0, ABSENT
            for before in range(len(ring.successors)):
                after = int(ring.successors[before])
                if after != ABSENT:
                    detour = _detour(graph, before, node, after)
                    if detour < least and ring.fits(graph, before, node, after) and random.uniform() >= _BLINKS:
                        least, place = detour, before
            if place != ABSENT:
                ring.insert(graph, int(node), place)


def anneal(annealer: Annealer, pulse: Pulse, steps: int) -> None:
    """The kernel."""
    for _ in range(steps):
        annealer.step()
        if pulse.tick():
            return
