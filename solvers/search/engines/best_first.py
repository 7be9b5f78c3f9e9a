"""Best-first search: always expand the node with the least f, which is g, h or their sum."""

from dataclasses import dataclass

import numpy as np

from solvers.search.by_name import NameHeap, key_of
from solvers.search.graph import CHILD, HERE, IF_CHEAPER, NEVER, NONE, SearchGraph, graph_from, paths
from solvers.search.heap import Heap, heap_of_roots
from solvers.search.policy import added, goes_by_name, ties_of
from solvers.search.run import EXHAUSTED, FOUND, FULL, HALTED, Paths, SearchRun
from solvers.search.space import estimate


@dataclass(frozen=True)
class Frontier:
    heap: Heap
    counts_g: bool
    counts_h: bool
    ceiling: float
    """A node whose f is above this is dropped."""
    horizon: float
    """One whose g is above this is tested for the goal, but not expanded, since any move would break the ceiling."""

    def in_order(self, graph: SearchGraph) -> list[int]:
        return self.heap.in_order()


def best_first(graph: SearchGraph, frontier: Frontier) -> int:
    while not graph.halted():
        if frontier.heap.size == 0:
            return EXHAUSTED
        node = frontier.heap.top()
        if graph.closed[node]:
            frontier.heap.pop()
            continue
        graph.visit(node)
        if graph.is_new_goal(HERE, node):
            return FOUND
        if graph.g[node] > frontier.horizon:
            frontier.heap.pop()
        elif not expand_best(graph, frontier):
            return FULL
    return HALTED


def expand_best(graph: SearchGraph, frontier: Frontier) -> bool:
    """Replace the top of the frontier, which has been visited, by its children. False if they might not fit."""
    moves = graph.expand(frontier.heap.size)
    if moves == NONE:
        return False
    frontier.heap.pop()
    for move in range(moves):
        child = graph.reach(move)
        if child != NONE:
            g = float(graph.g[child]) if frontier.counts_g else 0.0
            h = estimate(graph.space, CHILD) if frontier.counts_h else 0.0
            if added(g, h) <= frontier.ceiling:
                frontier.heap.push(added(g, h), graph.policy.tie(h, child), child)
    return True


def frontier_of(run: SearchRun, graph: SearchGraph, g: bool, h: bool) -> Frontier:
    bounds = run.world.ceiling, run.world.ceiling - run.world.least_cost
    if goes_by_name(run.options):
        by_path = ties_of(run.options) == "path"
        return Frontier(NameHeap(graph.size, lambda node: key_of(run.world, graph.path(node), by_path)), g, h, *bounds)
    return Frontier(heap_of_roots(np.arange(graph.size), len(graph.parent)), g, h, *bounds)


def search_by(run: SearchRun, *, g: bool, h: bool) -> Paths:
    """Where g counts, a state is reopened when a cheaper way to it turns up, so h need not be consistent."""
    graph = graph_from(run, [run.world.start], IF_CHEAPER if g else NEVER)
    frontier = frontier_of(run, graph, g, h)
    return paths(run, best_first, graph, frontier, frontier.heap.entries, counts_g=g)
