"""Value iteration, for a graph with chance: one strongly connected component at a time, from the ends backwards."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from solvers.core.budget import Budget, Pulse
from solvers.games.base.tree import PATIENCE
from solvers.games.engines.retrograde.graph import CHANCE, ENDED, PositionGraph
from solvers.native.twins import Twin

_STILL = 1e-14  # of the largest result: a sweep that changes no value by more is the last
_AGREED = 1e-9
_TIED = 1e-11
_PLACED = 2**31 - 1


@dataclass
class Components:
    order: NDArray[np.int32]
    """The positions, with each component after all those that it leads to."""
    is_last: NDArray[np.bool_]
    """Whether a place in the order ends a component."""
    placed: int = 0


@dataclass(frozen=True)
class Walk:
    """The workings of Tarjan's algorithm, with a stack in place of recursion."""

    rank: NDArray[np.int32]
    """When a position was met, from 1."""
    lowest: NDArray[np.int32]
    """The earliest rank that it is known to lead back to; _PLACED once it is in the order."""
    followed: NDArray[np.int32]
    path: NDArray[np.int32]
    unplaced: NDArray[np.int32]
    """In the order in which they were left, so that a sweep meets most children before their parents."""


def iterate_values(graph: PositionGraph, budget: Budget) -> bool:
    """Iterate from above and from below, and say whether the two met, which makes the values exact.

    They stay apart where the players can go round in circles for ever. The estimates then come from a start at 0.
    """
    count = graph.positions.count
    values = graph.values[:count]
    scale = float(np.abs(values).max())
    components = Components(np.zeros(count, np.int32), np.zeros(count, np.bool_))
    kernel = Twin(find_components, budget).sized(count > 10 * PATIENCE)
    kernel(graph, components, Walk(*np.zeros((5, count), np.int32)), budget.pulse)

    def start_from(start: float) -> None:
        Twin(converge, budget, 100 * PATIENCE).attempt(graph, components, budget.pulse, start, _STILL * scale)

    start_from(scale)
    from_above = values.copy()
    start_from(-scale)
    is_exact = bool(np.abs(from_above - values).max() <= _AGREED * scale)
    if is_exact:
        values[:] = (from_above + values) / 2
    else:
        start_from(0.0)
    graph.tolerance = _TIED * scale
    return is_exact


def find_components(graph: PositionGraph, components: Components, walk: Walk, pulse: Pulse) -> None:
    met = waiting = 0
    for start in range(graph.expanded):
        walk.path[0], depth = start, 0 if walk.rank[start] == 0 else -1
        while depth >= 0 and not pulse.stopped():
            number = int(walk.path[depth])
            if walk.rank[number] == 0:
                met += 1
                walk.rank[number] = walk.lowest[number] = met
            edge = int(graph.first_edge[number]) + int(walk.followed[number])
            if edge == graph.first_edge[number + 1]:
                walk.unplaced[waiting] = number
                depth, waiting = depth - 1, waiting + 1
                if walk.lowest[number] == walk.rank[number]:
                    waiting = place(components, walk, number, waiting)
            elif walk.rank[graph.children[edge]] == 0:
                depth += 1
                walk.path[depth] = graph.children[edge]
            else:
                walk.lowest[number] = min(int(walk.lowest[number]), int(walk.lowest[graph.children[edge]]))
                walk.followed[number] += 1


def place(components: Components, walk: Walk, root: int, waiting: int) -> int:
    """Move the unplaced positions that were met from the root on into the order. Gives how many are left."""
    first = waiting
    while first > 0 and walk.rank[walk.unplaced[first - 1]] >= walk.rank[root]:
        first -= 1
    for number in walk.unplaced[first:waiting]:
        walk.lowest[number] = _PLACED
        components.order[components.placed], components.is_last[components.placed] = number, number == root
        components.placed += 1
    return first


def converge(graph: PositionGraph, components: Components, pulse: Pulse, start: float, tolerance: float) -> None:
    first = 0
    for last in range(components.placed):
        if pulse.stopped():
            return
        if components.is_last[last] and graph.kinds[components.order[last]] != ENDED:
            members = components.order[first : last + 1]
            for number in members:
                graph.values[number] = start
            while sweep(graph, members) > tolerance and not pulse.stopped():
                pulse.add(len(members))
        if components.is_last[last]:
            first = last + 1


def sweep(graph: PositionGraph, members: NDArray[np.int32]) -> float:
    """Back up each of these positions once, and give the largest change."""
    change = 0.0
    for number in members:
        kind = int(graph.kinds[number])
        value = 0.0 if kind == CHANCE else -math.inf if kind == 0 else math.inf
        for edge in range(graph.first_edge[number], graph.first_edge[number + 1]):
            child = float(graph.values[graph.children[edge]])
            if kind == CHANCE:
                value += float(graph.chances[edge]) * child
            else:
                value = max(value, child) if kind == 0 else min(value, child)
        change = max(change, abs(value - float(graph.values[number])))
        graph.values[number] = value
    return change
