"""The formulation `incremental`: give the next variable a value that breaks nothing so far. h is the number left."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Circuit, FlatModel
from solvers.bridges.formulations.assignments import Assignments, Formulation, Packing, packing_of
from solvers.constraint.evaluation.arrays import Indices, starts_of
from solvers.constraint.evaluation.counters import Counters, counters_of, suits_counters
from solvers.constraint.evaluation.network import Network
from solvers.constraint.evaluation.wiring import wire
from solvers.core.primitives import copy_into
from solvers.search.space import Space


@dataclass(frozen=True)
class Due:
    """Things, grouped by the depth at which the last variable that they depend on is assigned."""

    first: Indices
    items: Indices

    def at(self, depth: int) -> Indices:
        return self.items[self.first[depth] : self.first[depth + 1]]


@dataclass
class Prefix:
    """The first `depth` variables, as they stand in the network. Only what they settle counts as a conflict."""

    network: Network
    variables: Indices
    counters: Counters
    """Those of the all-different constraints, which hold only the settled variables."""
    settled: Due
    checked: Due
    depth: int = 0

    def extend(self, value: int) -> None:
        self.network.assign(int(self.variables[self.depth]), value)
        self.network.settle()
        self.depth += 1
        self.enter()

    def enter(self) -> None:
        for variable in self.settled.at(self.depth):
            self.counters.enter(int(variable), self.network.step(int(variable)))

    def retract(self) -> None:
        for variable in self.settled.at(self.depth):
            self.counters.leave(int(variable), self.network.step(int(variable)))
        self.depth -= 1

    def is_consistent(self) -> bool:
        broken = self.counters.clashes
        for node in self.checked.at(self.depth):
            broken += int(self.network.violations.degrees[node])
        return broken == 0


@dataclass(frozen=True)
class Extensions(Assignments):
    """The last field of a row is the number of variables assigned."""

    prefix: Prefix
    first_rank: Ints
    """Values are tried from a variable's hint on."""
    ranks: Indices
    """For each slot, the consistent values of its next variable."""

    def moves(self, at: int) -> int:
        depth, moves = self._load(at), 0
        if depth == len(self.variables) or not self.prefix.is_consistent():
            return 0
        variable, domains = int(self.variables[depth]), self.network.domains
        for step in range(domains.size(variable)):
            rank = (int(self.first_rank[depth]) + step) % domains.size(variable)
            self.prefix.extend(domains.value(variable, rank))
            if self.prefix.is_consistent():
                self.ranks[at, moves] = rank
                moves += 1
            self.prefix.retract()
        return moves

    def play(self, at: int, move: int, to: int) -> None:
        depth, row = self._depth(at), self.rows[to]
        copy_into(row, self.rows[at])
        self.packing.put(row, depth, self.network.domains.value(int(self.variables[depth]), int(self.ranks[at, move])))
        self.packing.put(row, len(self.variables), depth + 1)

    def heuristic(self, at: int) -> float:
        return float(len(self.variables) - self._depth(at))

    def is_goal(self, at: int) -> bool:
        if self._depth(at) < len(self.variables):
            return False
        self._load(at)
        return self.prefix.is_consistent() and self.target.is_met(self.network)

    def _depth(self, at: int) -> int:
        return self.packing.get(self.rows[at], len(self.variables))

    def _load(self, at: int) -> int:
        """Make the prefix this slot's, keeping what the two have in common."""
        depth, row, common = self._depth(at), self.rows[at], 0
        most = min(depth, self.prefix.depth)
        while common < most and self.network.values[self.variables[common]] == self.packing.get(row, common):
            common += 1
        while self.prefix.depth > common:
            self.prefix.retract()
        for field in range(common, depth):
            self.prefix.extend(self.packing.get(row, field))
        return depth


class Incremental(Formulation):
    """A variable that has one value counts as given from the start."""

    is_tree = True

    def __init__(self, model: FlatModel, describe: Callable[[int, int], str]) -> None:
        tours = [c.successors for c in model.constraints if isinstance(c, Circuit)]  # these too can clash early
        constraints = [*model.constraints, *(AllDifferent(tour, np.zeros_like(tour)) for tour in tours)]
        counted = dict.fromkeys(c for c in constraints if isinstance(c, AllDifferent) and suits_counters(c, model))
        network = wire(replace(model, constraints=[c for c in constraints if c not in counted]))
        network.recount()
        variables = np.flatnonzero((model.low < model.high)[: model.decisions]).astype(np.int32)
        super().__init__(model, network, variables, describe)
        self._prefix = Prefix(network, variables, counters_of(list(counted), model), *_due(model, network, variables))
        self._prefix.enter()
        hints = [network.domains.rank(v, model.hints[v]) if v in model.hints else 0 for v in variables.tolist()]
        self._first_rank = np.array(hints, np.int64)

    def _packing(self, low: Ints, high: Ints) -> Packing:
        return packing_of(np.append(low, 0), np.append(high, len(high)))

    def space(self, slots: int) -> Space:
        return Extensions(*self.shared(slots), self._prefix, self._first_rank, np.zeros((slots, self.widest), np.int32))

    def _assigned(self, row: Ints) -> dict[int, int]:
        left = set(self.variables[self.packing.get(row, len(self.variables)) :].tolist())
        return {variable: value for variable, value in super()._assigned(row).items() if variable not in left}


def _due(model: FlatModel, network: Network, variables: Indices) -> tuple[Due, Due]:
    """When each variable, helpers included, is settled, and when each of the network's constraints can be checked."""
    depths = np.zeros(len(model.low), np.int64)
    depths[variables] = np.arange(1, len(variables) + 1)
    for helper, definition in model.definitions.items():
        depths[helper] = depths[list(definition.inputs)].max(initial=0)
    nodes = network.nodes
    node_depths = np.zeros(len(nodes.kinds), np.int64)
    np.maximum.at(node_depths, np.arange(len(nodes.kinds)).repeat(np.diff(nodes.first_input)), depths[nodes.inputs])

    def grouped(by: Ints) -> Due:
        return Due(starts_of(np.bincount(by, minlength=len(variables) + 1)), by.argsort(kind="stable").astype(np.int32))

    return grouped(depths), grouped(node_depths)
