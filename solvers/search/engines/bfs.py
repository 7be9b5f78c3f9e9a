"""Breadth-first search. Nodes are numbered in the order of a queue, and tested as they are reached."""

from dataclasses import dataclass

from solvers.search.graph import CHILD, HERE, NONE, SearchGraph, graph_from, paths
from solvers.search.policy import LateOptions
from solvers.search.run import EXHAUSTED, FOUND, FULL, HALTED, Paths, SearchRun

Options = LateOptions


@dataclass
class Queue:
    head: int = 0

    def in_order(self, graph: SearchGraph) -> range:
        return range(self.head, graph.size)


def breadth_first(graph: SearchGraph, queue: Queue) -> int:
    while not graph.halted():
        if queue.head == graph.size:
            return EXHAUSTED
        graph.visit(queue.head)
        if (graph.size == 1 or graph.policy.is_late) and graph.is_new_goal(HERE, queue.head):
            return FOUND
        moves = graph.expand(graph.size - queue.head)
        if moves == NONE:
            return FULL
        for tried in range(moves):
            child = graph.reach(graph.policy.nth(tried, moves))
            if child != NONE and not graph.policy.is_late and graph.is_new_goal(CHILD, child):
                return FOUND
        queue.head += 1
    return HALTED


def search(run: SearchRun) -> Paths:
    return paths(run, breadth_first, graph_from(run, [run.world.start]), Queue())
