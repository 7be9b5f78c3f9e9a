"""Testing a puzzle's claims on a whole atlas. Kernels only point at counterexamples, for the interpreter to judge."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.rules.claims import ROUNDING
from solvers.checking.atlas import Atlas
from solvers.core.budget import Pulse
from solvers.search.graph import CHILD, HERE, NONE, Nodes
from solvers.search.heap import Heap, heap_of_roots
from solvers.search.run import EXHAUSTED, FOUND, HALTED, Faulted, Path, SearchRun
from solvers.search.space import Space, same_key

_GRANDCHILD = 2


@dataclass
class Tour:
    """A visit to each of an atlas's states in turn."""

    space: Space
    pulse: Pulse
    states: Ints
    is_expanded: NDArray[np.bool_]
    keys: Ints
    """Two rows in which to compare states."""
    node: int = 0


def _tour(run: SearchRun, atlas: Atlas, first: int = 0) -> Tour:
    keys = np.array([run.world.start] * 2)
    return Tour(run.world.space(3), run.budget.pulse, atlas.graph.states[: atlas.nodes], atlas.is_expanded, keys, first)


def _estimate_all(tour: Tour, h: Floats) -> int:
    while tour.node < len(h):
        tour.space.unpack(tour.states[tour.node], HERE)
        h[tour.node] = tour.space.heuristic(HERE)
        if tour.pulse.stopped() or tour.space.faulted():
            return HALTED
        tour.node += 1
    return EXHAUSTED


def estimates(run: SearchRun, atlas: Atlas) -> Floats:
    """The heuristic of the run's world, at each node."""
    tour, h = _tour(run, atlas), np.zeros(atlas.nodes)
    run.call(_estimate_all, tour, h, space=tour.space, where=lambda: atlas.graph.path(tour.node))
    return h


def _exceeding(a: Floats, b: Floats) -> Ints:
    return np.flatnonzero(a - b > ROUNDING * np.maximum(np.abs(a), 1))


def sudden_drop(atlas: Atlas, h: Floats) -> Path:
    """The way to and over the first move on which h falls by more than the cost. Empty if h is consistent."""
    source, target, cost = atlas.source[: atlas.moves], atlas.target[: atlas.moves], atlas.cost[: atlas.moves]
    for move in _exceeding(h[source], cost + h[target])[:1]:
        return [*atlas.graph.path(int(source[move])), atlas.graph.states[target[move]]]
    return []


@dataclass
class Homeward:
    """The moves into node `n` are those from `first[n]` up to `first[n + 1]`."""

    pulse: Pulse
    heap: Heap
    first: Ints
    source: Nodes
    cost: Floats
    distance: Floats
    onward: Nodes


def _dijkstra(ways: Homeward) -> int:
    while ways.heap.size > 0:
        if ways.pulse.stopped():
            return HALTED
        node, distance = ways.heap.top(), ways.heap.least()
        ways.heap.pop()
        if distance == ways.distance[node]:
            for move in range(int(ways.first[node]), int(ways.first[node + 1])):
                before, through = int(ways.source[move]), distance + float(ways.cost[move])
                if through < ways.distance[before]:
                    ways.distance[before], ways.onward[before] = through, node
                    ways.heap.push(through, 0.0, before)
    return EXHAUSTED


def overestimate(run: SearchRun, atlas: Atlas, h: Floats) -> Path:
    """A plan through the first node where h exceeds the cost that remains. Empty if h is admissible."""
    goals = np.flatnonzero(atlas.is_goal[: atlas.nodes])
    if not sudden_drop(atlas, h) and not (h[goals] > 0).any():
        return []  # a consistent heuristic that is 0 at the goals is admissible
    order = np.argsort(atlas.target[: atlas.moves], kind="stable")
    first = np.searchsorted(atlas.target[order], np.arange(atlas.nodes + 1))
    distance, onward = np.full(atlas.nodes, math.inf), np.full(atlas.nodes, NONE, np.int32)
    distance[goals] = 0
    heap = heap_of_roots(goals, len(goals) + atlas.moves)
    ways = Homeward(run.budget.pulse, heap, first, atlas.source[order], atlas.cost[order], distance, onward)
    run.call(_dijkstra, ways, space=run.world.space(1), where=list)
    for node in _exceeding(h, distance)[:1]:
        path = atlas.graph.path(int(node))
        while (node := onward[node]) != NONE:
            path.append(atlas.graph.states[node])
        return path
    return []


def _find_one_way(tour: Tour, both_ways: bool) -> int:
    while tour.node < len(tour.states):
        tour.space.unpack(tour.states[tour.node], HERE)
        tour.space.pack(HERE, tour.keys[0])
        if tour.is_expanded[tour.node] and (
            not _all_undone(tour, False) or (both_ways and not _all_undone(tour, True))
        ):
            return FOUND
        if tour.pulse.stopped() or tour.space.faulted():
            return HALTED
        tour.node += 1
    return EXHAUSTED


def _all_undone(tour: Tour, backward: bool) -> bool:
    space = tour.space
    for move in range(space.backward_moves(HERE) if backward else space.moves(HERE)):
        space.play(HERE, move, CHILD)
        replies = space.moves(CHILD) if backward else space.backward_moves(CHILD)
        if not _is_undone(tour, replies, space.cost(HERE, move)):
            return False
    return True


def _is_undone(tour: Tour, replies: int, cost: float) -> bool:
    for reply in range(replies):
        if tour.space.cost(CHILD, reply) - cost <= ROUNDING * max(cost, 1.0):
            tour.space.play(CHILD, reply, _GRANDCHILD)
            tour.space.pack(_GRANDCHILD, tour.keys[1])
            if same_key(tour.space, tour.keys[0], tour.keys[1]):
                return True
    return False


def one_way_suspects(run: SearchRun, atlas: Atlas, both_ways: bool) -> Iterator[int]:
    """The nodes with a move that nothing undoes, or that leads to where a rule fails."""
    first = 0
    while True:
        tour = _tour(run, atlas, first)  # a machine that has faulted is spent
        try:
            if run.call(_find_one_way, tour, both_ways, space=tour.space, where=list) == EXHAUSTED:
                return
        except Faulted:
            pass
        yield tour.node
        first = tour.node + 1
