"""All the positions that a start leads to, and the moves between them."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats
from modeling.rules.model import RulesModel
from modeling.spelling import option
from solvers.core.budget import NO_LIMIT, Budget
from solvers.search.graph import HERE, Nodes, SearchGraph, graph_from
from solvers.search.run import EXHAUSTED, FULL, HALTED, Effort, GaveUp, SearchRun, explaining_faults
from solvers.search.space import PlainWorld, World

SAMPLE_SECONDS = 2.0
"""For each part of a check that runs in the interpreter."""
_MOVE_BYTES = 16
# The rest of the memory is for the arithmetic that is done on the atlas.
_SHARE_FOR_NODES, _SHARE_FOR_MOVES = 0.3, 0.1


@dataclass
class Atlas:
    """Move `i` leads from the node `source[i]` to `target[i]`."""

    graph: SearchGraph
    is_goal: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(1, np.bool_))
    is_expanded: NDArray[np.bool_] = field(default_factory=lambda: np.zeros(1, np.bool_))
    source: Nodes = field(default_factory=lambda: np.zeros(1, np.int32))
    target: Nodes = field(default_factory=lambda: np.zeros(1, np.int32))
    cost: Floats = field(default_factory=lambda: np.zeros(1))
    nodes: int = 1
    moves: int = 0
    """These two leave out what an expansion that was cut short has added."""
    wanted: int = 0
    head: int = 0
    passes_goals: bool = False
    is_complete: bool = False

    def expanded(self) -> int:
        return int(self.is_expanded.sum())

    def expand(self, node: int) -> bool:
        """Record the moves of the node that is being visited. False if they might not fit."""
        graph = self.graph
        moves = graph.space.moves(HERE)
        self.wanted, graph.wanted = self.moves + moves, graph.size + moves
        if self.wanted > len(self.source) or graph.wanted > len(graph.parent):
            return False
        for move in range(moves):
            graph.reach(move)
            at = self.moves + move
            self.source[at], self.target[at], self.cost[at] = node, graph.reached, graph.space.cost(HERE, move)
        if not graph.halted():
            graph.effort.expanding(0)
            self.is_expanded[node], self.nodes, self.moves = True, graph.size, self.wanted
        return True


def sweep(atlas: Atlas) -> int:
    """Breadth-first search that does not end at a goal."""
    graph = atlas.graph
    while not graph.halted():
        node = atlas.head
        if node == graph.size:
            return EXHAUSTED
        if not atlas.is_expanded[node]:
            graph.visit(node)
            atlas.is_goal[node] = graph.space.is_goal(HERE)
            if (atlas.passes_goals or not atlas.is_goal[node]) and not atlas.expand(node):
                return FULL
        atlas.head = node + 1
    return HALTED


def empty_atlas(world: World, budget: Budget) -> Atlas:
    return Atlas(graph_from(SearchRun(world, budget, Effort(budget.pulse), None, native=True), [world.start]))


def time_share(budget: Budget, share: float) -> float | None:
    """Of the time that is left, if there is a limit."""
    return None if budget.seconds is None else share * (budget.seconds - budget.elapsed())


def fill(atlas: Atlas, model: RulesModel, world: World, budget: Budget, most_moves: int) -> str | None:
    """Map what lies before the goals, and then the rest. If it cannot finish, it says what would help.

    A time limit takes the place of `most_moves`, and half of it is left for the use of the atlas.
    A rule that fails raises its `SpecError`.
    """
    graph, is_plain = atlas.graph, isinstance(world, PlainWorld)
    with budget.portion(time_share(budget, 0.5) or (SAMPLE_SECONDS if is_plain else None)) as portion:
        graph.effort = Effort(portion.pulse, most_moves if budget.seconds is None else NO_LIMIT)
        run = SearchRun(world, portion, graph.effort, None, native=True)
        try:
            with explaining_faults(model):
                for passes_goals in (False, True):
                    atlas.head, atlas.passes_goals = 0, passes_goals
                    while run.call(sweep, atlas, space=graph.space, where=graph.path) == FULL:
                        _grow(run, atlas)
        except GaveUp:
            is_late = portion.exhausted() or graph.effort.generated > graph.effort.allowance
            more = f"a longer {option('time_limit')}" if is_late else f"more {option('memory')}"
            return f"there are more positions, which {more} explores"
    atlas.is_complete = True
    return None


def _grow(run: SearchRun, atlas: Atlas) -> None:
    atlas.graph.grow(run, [atlas.is_goal, atlas.is_expanded], _SHARE_FOR_NODES)
    most = int(_SHARE_FOR_MOVES * run.budget.memory_bytes) // _MOVE_BYTES
    if atlas.wanted > most:
        raise run.out_of_memory()
    if atlas.wanted > len(atlas.source):
        for array in (atlas.source, atlas.target, atlas.cost):
            array.resize(min(2 * atlas.wanted, most), refcheck=False)
