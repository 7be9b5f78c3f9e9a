"""Values and distances in a graph, worked backwards from the ends. A game that goes on for ever is worth 0."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.core.budget import Budget, Pulse
from solvers.games.base.tree import PATIENCE
from solvers.games.engines.retrograde.graph import CHANCE, PositionGraph
from solvers.native.twins import Twin

_NEVER = 2**31 - 1


@dataclass(frozen=True)
class Backwards:
    first_parent: Ints
    parents: NDArray[np.int32]
    waiting: NDArray[np.int32]
    """How many more children must be settled before the position is."""
    queue: NDArray[np.int32]

    @staticmethod
    def of(graph: PositionGraph) -> Backwards:
        count = graph.positions.count
        return Backwards(np.zeros(count + 2, np.int64), *(np.zeros(n, np.int32) for n in (graph.edges, count, count)))


def induct(graph: PositionGraph, budget: Budget) -> None:
    """Give every position of a game without chance its exact value and distance."""
    count = graph.positions.count
    ends = np.flatnonzero(graph.values[:count])
    ends = ends[np.argsort(-graph.values[ends], kind="stable")]
    kernel = Twin(settle_all, budget).sized(count > PATIENCE)
    firsts, seconds = ends[graph.values[ends] > 0], ends[graph.values[ends] < 0][::-1].copy()
    kernel(graph, Backwards.of(graph), budget.pulse, firsts, seconds)


def settle_all(graph: PositionGraph, back: Backwards, pulse: Pulse, firsts_wins: Ints, seconds_wins: Ints) -> None:
    if not pulse.stopped():
        reverse(graph, back)
        settle(graph, back, pulse, 0, firsts_wins)
        settle(graph, back, pulse, 1, seconds_wins)


def reverse(graph: PositionGraph, back: Backwards) -> None:
    """A counting sort of the edges by child."""
    for edge in range(graph.edges):
        back.first_parent[int(graph.children[edge]) + 2] += 1
    for number in range(2, len(back.first_parent)):
        back.first_parent[number] += back.first_parent[number - 1]
    for parent in range(graph.expanded):
        for child in graph.children[graph.first_edge[parent] : graph.first_edge[parent + 1]]:
            back.parents[back.first_parent[int(child) + 1]] = parent
            back.first_parent[int(child) + 1] += 1


def settle(graph: PositionGraph, back: Backwards, pulse: Pulse, winner: int, ends: Ints) -> None:
    """Find the positions that a player wins, given the ends that they win, best first.

    The winner needs one such child, and the loser must have no other. The queue is in order of value and then of
    distance, so the winner gets the best and quickest, and the loser the mildest and slowest.
    """
    for number in range(graph.expanded):
        moves = graph.first_edge[number + 1] - graph.first_edge[number]
        back.waiting[number] = 1 if graph.kinds[number] == winner else moves
    head = tail = 0
    for i in range(len(ends)):
        back.queue[tail] = ends[i]
        tail += 1
        if i + 1 < len(ends) and graph.values[ends[i + 1]] == graph.values[ends[i]]:
            continue
        while head < tail and not pulse.stopped():
            child = int(back.queue[head])
            head += 1
            for parent in back.parents[back.first_parent[child] : back.first_parent[child + 1]]:
                back.waiting[parent] -= 1
                if back.waiting[parent] == 0:
                    graph.values[parent], graph.distances[parent] = graph.values[child], graph.distances[child] + 1
                    back.queue[tail] = parent
                    tail += 1


def measure(graph: PositionGraph, budget: Budget) -> None:
    """Give distances to a game with chance, whose values are known. Moves that only keep a value may go in circles."""
    kernel = Twin(find_distances, budget).sized(graph.positions.count > 10 * PATIENCE)
    kernel(graph, Backwards.of(graph), budget.pulse)


def find_distances(graph: PositionGraph, back: Backwards, pulse: Pulse) -> None:
    """By moves that keep the value: the longest way for the player who is behind, and else the shortest."""
    if pulse.stopped():
        return
    reverse(graph, back)
    head = tail = 0
    for number in range(graph.expanded):
        for child in graph.children[graph.first_edge[number] : graph.first_edge[number + 1]]:
            back.waiting[number] += int(keeps_value(graph, number, int(child)))
        if graph.kinds[number] != int(graph.values[number] > 0):  # anyone but the player who is behind
            back.waiting[number] = 1
        if graph.first_edge[number] == graph.first_edge[number + 1]:
            back.queue[tail] = number
            tail += 1
        else:
            graph.distances[number] = _NEVER
    while head < tail and not pulse.stopped():
        settled = int(back.queue[head])
        head += 1
        for parent in back.parents[back.first_parent[settled] : back.first_parent[settled + 1]]:
            if keeps_value(graph, int(parent), settled):
                back.waiting[parent] -= 1
                if back.waiting[parent] == 0:
                    graph.distances[parent] = graph.distances[settled] + 1
                    back.queue[tail] = parent
                    tail += 1


def keeps_value(graph: PositionGraph, parent: int, child: int) -> bool:
    """An outcome of chance need only leave the same player ahead."""
    before, after = float(graph.values[parent]), float(graph.values[child])
    return before * after > 0 if graph.kinds[parent] == CHANCE else abs(before - after) <= graph.tolerance
