"""Depth-first search, which remembers every state so as not to go round in circles."""

from dataclasses import dataclass

import numpy as np

from solvers.search.engines import dls
from solvers.search.graph import HERE, IF_WAITING, NEVER, NONE, Nodes, SearchGraph, graph_from, paths
from solvers.search.policy import LateOptions, policy_of
from solvers.search.run import EXHAUSTED, FOUND, FULL, HALTED, Paths, SearchRun

Options = LateOptions


@dataclass
class Stack:
    nodes: Nodes
    size: int

    def in_order(self, graph: SearchGraph) -> list[int]:
        return [int(node) for node in self.nodes[: self.size][::-1]]


def depth_first(graph: SearchGraph, stack: Stack) -> int:
    while not graph.halted():
        if stack.size == 0:
            return EXHAUSTED
        if graph.closed[stack.nodes[stack.size - 1]]:
            stack.size -= 1
            continue
        graph.visit(int(stack.nodes[stack.size - 1]))
        if graph.is_new_goal(HERE, graph.current):
            return FOUND
        moves = graph.expand(stack.size)
        if moves == NONE:
            return FULL
        stack.size -= 1
        eldest = graph.size
        for tried in range(moves):
            graph.reach(graph.policy.nth(tried, moves))
        for child in range(graph.size - 1, eldest - 1, -1):
            stack.nodes[stack.size] = child
            stack.size += 1
    return HALTED


def search(run: SearchRun) -> Paths:
    if run.world.is_tree:  # there is nothing to remember
        return dls.down_to(run, run.world.deepest)
    stack = Stack(np.zeros(1, np.int32), 1)
    graph = graph_from(run, [run.world.start], IF_WAITING if policy_of(run.options).is_late else NEVER)
    return paths(run, depth_first, graph, stack, stack.nodes)
