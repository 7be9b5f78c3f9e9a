"""The formulations `complete` and `swap`: every state assigns all the variables, and h counts the conflicts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.bridges.formulations.assignments import Assignments, Formulation, Packing, packing_of
from solvers.constraint.evaluation.arrays import last_at_most
from solvers.constraint.evaluation.wiring import wire
from solvers.constraint.permutations import Permutation, relaxed
from solvers.core.primitives import Random, copy_into
from solvers.local.moves import Moves, moves_of
from solvers.local.starts import hinted
from solvers.search.space import Space


@dataclass(frozen=True)
class Changes(Assignments):
    """The moves are local search's, numbered one variable after another."""

    changes: Moves
    first_move: Ints
    skipped: Ints
    """A variable leaves out its swaps with earlier ones, which have those moves already."""

    def moves(self, at: int) -> int:
        return int(self.first_move[len(self.variables)])

    def play(self, at: int, move: int, to: int) -> None:
        changes, part = self.changes, last_at_most(self.first_move, 0, len(self.first_move), move)
        self._load(at)
        changes.make(part, move - int(self.first_move[part]) + int(self.skipped[part]))
        copy_into(self.rows[to], self.rows[at])
        for variable in changes.changed[: changes.changes]:
            self.packing.put(self.rows[to], int(changes.part_of[variable]), int(self.network.values[variable]))

    def heuristic(self, at: int) -> float:
        self._load(at)
        self.network.settle()
        return float(self.network.conflicts())

    def is_goal(self, at: int) -> bool:
        return self.heuristic(at) == 0.0 and self.target.is_met(self.network)

    def _load(self, at: int) -> None:
        for field in range(len(self.variables)):
            self.network.assign(int(self.variables[field]), self.packing.get(self.rows[at], field))


class Complete(Formulation):
    """It starts from the hints, and elsewhere at random. The variables of the kept permutations only swap."""

    def __init__(
        self, model: FlatModel, kept: list[Permutation], seed: int, describe: Callable[[int, int], str]
    ) -> None:
        model = relaxed(model, kept)
        network = wire(model)
        self._changes = changes = moves_of(model, kept, network, Random(seed))
        super().__init__(model, network, changes.variables, describe)
        network.values[: model.decisions] = hinted(model, kept, np.random.default_rng(seed))
        network.recount()
        self._skipped, self._first_move = (np.zeros(len(self.variables) + 1, np.int64) for _ in range(2))
        for part in range(len(self.variables)):
            self.packing.put(self.start, part, changes.value(part))
            if (group := changes.group(part)) >= 0 and not changes.is_tour[group]:
                self._skipped[part] = part - changes.first[group]
            self._first_move[part + 1] = self._first_move[part] + changes.count(part) - self._skipped[part]

    def _packing(self, low: Ints, high: Ints) -> Packing:
        return packing_of(low, high)

    def space(self, slots: int) -> Space:
        return Changes(*self.shared(slots), self._changes, self._first_move, self._skipped)
