"""Depth-first search with propagation, which can be left at any point and resumed.

It is the textbook's recursion, with the call stack kept in a `Path` so that it can pause:

    def backtrack():
        if not propagate(): return                      # _propagate
        if all variables are assigned: record it        # _record_solution
        else:
            pick a variable x and a value v             # _branch
            assume x == v; backtrack(); undo
            assume x != v; backtrack(); undo            # _backtrack
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.branching import NO_VARIABLE, Branching, branching_of
from solvers.constraint.backtracking.decisions import EQUAL, UNEQUAL, Decision, impose
from solvers.constraint.backtracking.inference import inference_of
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.nogoods import Nogoods
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.path import MARK, RELATION, SIZE, VALUE, VARIABLE, Path
from solvers.constraint.backtracking.propagation import CONSISTENT, FAILED, UNFINISHED, Propagation, propagation_of
from solvers.constraint.backtracking.store import BEYOND, Store
from solvers.constraint.backtracking.weights import Weights, weights_of
from solvers.core.budget import NO_LIMIT, Pulse
from solvers.core.primitives import with_short_loops

# Why `advance` returned.
PAUSED, EXHAUSTED, GAVE_UP = range(3)


@dataclass
class Search:
    store: Store
    propagation: Propagation
    branching: Branching
    weights: Weights
    solutions: Ints
    """Room for the decisions' values in so many solutions. With none, solutions are only counted."""
    objective: int
    _root: Ints
    path: Path = field(default_factory=Path)
    nogoods: Nogoods = field(default_factory=Nogoods)
    ceiling: int = BEYOND
    """The most that the objective may be."""
    failure_limit: int = NO_LIMIT
    at_dead_end: bool = False
    found: int = 0
    nodes: int = 0
    failures: int = 0

    def begin(self, subproblem: Sequence[Decision] = ()) -> None:
        """Go back to the root, and assume these decisions. Weights, nogoods and the ceiling stay."""
        self.store.trail.reset(self._root)
        self.store.agenda.fill()
        self.path.depth = 0
        self.at_dead_end = not all(self._assume(*decision) for decision in subproblem)

    def give(self, variables: Ints, values: Ints) -> None:
        """Fix them for good, at values in their domains. Nothing has run yet, so every propagator is due."""
        self._root[2 * variables] = self._root[2 * variables + 1] = values
        self.store.trail.reset(self._root)

    def take_solutions(self) -> Ints:
        taken, self.found = self.solutions[: self.found].copy(), 0
        return taken

    def make_room(self) -> None:
        self.store.trail.make_room()
        self.path.make_room()

    def may_compile(self) -> bool:
        return True

    def explore(self, pulse: Pulse, work_limit: int) -> int:
        while True:
            if self.at_dead_end:
                if not self._backtrack():
                    return EXHAUSTED
                if self.failures >= self.failure_limit:
                    return GAVE_UP
            state = self._propagate(pulse, work_limit)
            if state == FAILED:
                self.failures += 1
                self._end_branch(is_solution=False)
            elif state == UNFINISHED or not (self.store.trail.has_room() and self.path.has_room()):
                return PAUSED
            elif not self._branch():
                self._record_solution()
                if self.found == len(self.solutions):
                    return PAUSED

    def _propagate(self, pulse: Pulse, work_limit: int) -> int:
        store = self.store
        if self.objective != NO_VARIABLE and not store.at_most(self.objective, self.ceiling):
            return FAILED
        while True:
            state = self.propagation.to_fixpoint(store, self.weights, pulse, work_limit)
            changes = store.agenda.changes
            if state != CONSISTENT:
                return state
            if not self.nogoods.enforce(store):
                return FAILED
            if store.agenda.changes == changes:
                return CONSISTENT

    def _branch(self) -> bool:
        """Go down one step, unless every variable is assigned."""
        variable = self._unfinished_variable()
        if variable == NO_VARIABLE:
            variable = self.branching.variable(self.store, self.weights)
        if variable == NO_VARIABLE:
            return False
        self.propagation.work += len(self.branching.candidates)
        relation, value = self.branching.decision(self.store, variable)
        self.path.push(variable, relation, value, self.store.size(variable), self.store.trail.mark())
        self._take_step()
        return True

    def _unfinished_variable(self) -> int:
        """The textbook tries all values of one variable before it turns to another."""
        if self.path.depth > 0:
            variable = int(self.path.steps[self.path.depth - 1, VARIABLE])
            inference = self.branching.inference
            if not inference.cascades and not inference.is_assigned(self.store, variable):
                return variable
        return NO_VARIABLE

    def _backtrack(self) -> bool:
        if not self.path.turn():
            return False
        self.store.agenda.clear()
        self.store.trail.undo(int(self.path.steps[self.path.depth - 1, MARK]))
        self._take_step()
        self.at_dead_end = False
        return True

    def _take_step(self) -> None:
        step = self.path.steps[self.path.depth - 1]
        self._assume(int(step[VARIABLE]), int(step[RELATION]), int(step[VALUE]))
        # A node is a value tried. Ruling one out is that only when it assigns the other of two.
        if step[RELATION] != UNEQUAL or (step[SIZE] == 2 and self.branching.inference.cascades):
            self.nodes += 1

    def _assume(self, variable: int, relation: int, value: int) -> bool:
        if relation == EQUAL:
            self.branching.inference.note_assignment(self.store, variable)
        return impose(self.store, variable, relation, value)

    def _record_solution(self) -> None:
        if len(self.solutions) > 0:
            for variable in range(self.solutions.shape[1]):
                self.solutions[self.found, variable] = self.store.low(variable)
        self.found += 1
        if self.objective != NO_VARIABLE:
            self.ceiling = self.store.low(self.objective) - 1
        self._end_branch(is_solution=True)

    def _end_branch(self, is_solution: bool) -> None:
        self.at_dead_end = True


class Resumable(Protocol):
    """This search, or the one that learns."""

    nodes: int

    @property
    def propagation(self) -> Propagation: ...

    def explore(self, pulse: Pulse, work_limit: int) -> int: ...

    def make_room(self) -> None: ...

    def may_compile(self) -> bool: ...


@with_short_loops
def advance(search: Resumable, pulse: Pulse, work: int) -> int:
    """The kernel. It pauses after so much work, when the room for solutions is full, and when it needs `make_room`."""
    nodes = search.nodes
    status = search.explore(pulse, search.propagation.work + work)
    pulse.add(search.nodes - nodes)
    return status


def search_of(network: Network, strategy: Strategy, seed: int, batch: int) -> Search:
    """A search at its root, with room for a `batch` of solutions."""
    flat = network.flat
    inference = inference_of(network)
    branching = branching_of(network, inference, strategy, seed)
    store = network.store()
    store.agenda.fill()
    return Search(
        store,
        propagation_of(network, inference),
        branching,
        weights_of(network, store.agenda),
        np.empty((batch, flat.decisions), np.int64),
        NO_VARIABLE if flat.objective is None else flat.objective,
        store.trail.cells.copy(),
    )
