"""Breadth-first search. Nodes are numbered in the order of a queue, and tested as they are reached."""

from dataclasses import dataclass

from solvers.search.graph import CHILD, HERE, NONE, SearchGraph, graph_from, paths
from solvers.search.run import EXHAUSTED, FOUND, FULL, HALTED, Paths, SearchRun


@dataclass
class Queue:
    head: int = 0


def breadth_first(graph: SearchGraph, queue: Queue) -> int:
    while not graph.halted():
        if queue.head == graph.size:
            return EXHAUSTED
        graph.visit(queue.head)
        if graph.size == 1 and graph.is_new_goal(HERE, 0):
            return FOUND
        moves = graph.expand(graph.size - queue.head)
        if moves == NONE:
            return FULL
        for move in range(moves):
            child = graph.reach(move)
            if child != NONE and graph.is_new_goal(CHILD, child):
                return FOUND
        queue.head += 1
    return HALTED


def search(run: SearchRun) -> Paths:
    return paths(run, breadth_first, graph_from(run, [run.world.start]), Queue())
