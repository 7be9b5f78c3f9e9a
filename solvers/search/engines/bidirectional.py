"""Bidirectional search: uniform cost from the start and from the goals, until no cheaper meeting is possible."""

import math
from dataclasses import dataclass
from typing import Any

from modeling.rules.search import SearchModel
from solvers.core.question import Question
from solvers.search.engines.best_first import Frontier, expand_best, frontier_of
from solvers.search.graph import IF_CHEAPER, NONE, TAG, SearchGraph, graph_from
from solvers.search.policy import TieOptions
from solvers.search.run import EXHAUSTED, FULL, HALTED, GaveUp, Path, Paths, SearchRun

Options = TieOptions


@dataclass
class Side:
    graph: SearchGraph
    frontier: Frontier
    meeting: int = NONE
    """This side's node for the state where the cheapest plan so far crosses over."""


@dataclass
class Sides:
    forward: Side
    backward: Side
    least_cost: float
    cost: float = math.inf
    going_back: bool = False


def meet(sides: Sides) -> int:
    ahead, behind = sides.forward.frontier.heap, sides.backward.frontier.heap
    while not sides.forward.graph.halted():
        # A plan that has not been seen leaves one frontier, makes a move or more, and enters the other.
        if ahead.size == 0 or behind.size == 0 or ahead.least() + sides.least_cost + behind.least() >= sides.cost:
            return EXHAUSTED
        sides.going_back = behind.size < ahead.size
        near, far = (sides.backward, sides.forward) if sides.going_back else (sides.forward, sides.backward)
        node, eldest = near.frontier.heap.top(), near.graph.size
        if near.graph.closed[node]:
            near.frontier.heap.pop()
            continue
        near.graph.visit(node)
        if not expand_best(near.graph, near.frontier):
            return FULL
        for child in range(eldest, near.graph.size):
            _look_across(sides, near, far, child)
        near.graph.effort.peak_frontier = max(near.graph.effort.peak_frontier, ahead.size + behind.size)
    return HALTED


def _look_across(sides: Sides, near: Side, far: Side, node: int) -> None:
    twin = far.graph.find(near.graph.states[node], int(near.graph.links[node, TAG]))
    cost = math.inf if twin == NONE else float(near.graph.g[node]) + float(far.graph.g[twin])
    if cost < sides.cost:
        sides.cost, near.meeting, far.meeting = cost, node, twin


def search(run: SearchRun) -> Paths:
    ahead = graph_from(run, [run.world.start], IF_CHEAPER)
    behind = graph_from(run, run.world.goals(), IF_CHEAPER, backward=True, space=ahead.space)
    forward, backward = (Side(graph, frontier_of(run, graph, g=True, h=False)) for graph in (ahead, behind))
    if run.recorder:
        ahead = forward.graph = run.recorder.watching(ahead, forward.frontier.heap.in_order)
        behind = backward.graph = run.recorder.watching(behind, backward.frontier.heap.in_order)
    sides = Sides(forward, backward, run.world.least_cost)
    _look_across(sides, forward, backward, 0)

    def where() -> Path:
        return (behind if sides.going_back else ahead).path()

    def joined() -> Path:
        if forward.meeting == NONE:
            return []
        return ahead.path(forward.meeting) + behind.path(backward.meeting)[-2::-1]

    try:
        while run.call(meet, sides, space=ahead.space, where=where) == FULL:
            for side in (forward, backward):
                side.graph.grow(run, [side.frontier.heap.entries], share=0.5)
    except GaveUp as stop:
        stop.path = joined()
        raise
    if path := joined():
        if run.recorder:
            run.recorder.met(ahead, forward.meeting, behind, backward.meeting)
        yield path


def refusal(model: Any, question: Question) -> str | None:
    if getattr(model, "kind", None) == "constraints":
        return "it starts from the goal state too, and here that is the answer"
    if not isinstance(model, SearchModel):
        missing = [name for name in ("goals", "predecessors") if not hasattr(model, name)]
        return f"the problem has no `{'` or `'.join(missing)}`" if missing else None
    if not model.targets:
        return "it needs whole goal states, and this goal is a condition"
    if left_open := next(filter(None, map(model.left_open, model.targets)), None):
        return f"it needs whole goal states, and the goal does not give {', '.join(left_open)}"
    return None if model.backward else "it needs predecessors: add `reversible: true`, or `backward` rules"
