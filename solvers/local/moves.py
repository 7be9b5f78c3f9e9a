"""How an assignment changes: one variable takes another value, two swap theirs, or a tour is reconnected."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.evaluation.arrays import Indices, last_at_most, starts_of
from solvers.constraint.evaluation.network import Network
from solvers.constraint.permutations import Permutation
from solvers.core.primitives import Random, highest_bit

_RECONNECTIONS = 4  # a reversal, or shifting a stretch of 1, 2 or 3 nodes
_FEW_VALUES = 16


@dataclass
class Moves:
    """The decisions that can change are the *parts*. Those of each permutation come together, and loose ones last.

    A part's moves are numbered, and keep their meaning as long as the assignment stays as it is.
    """

    network: Network
    random: Random
    variables: Indices
    """By part."""
    part_of: Indices
    """By decision, and -1 for one that is fixed."""
    first: Indices
    """The first part of each permutation, and then the first loose one."""
    is_tour: Indices
    changed: Indices
    previous: Ints
    changes: int = 0
    """How many entries of `changed` and `previous` the last move wrote."""

    def group(self, part: int) -> int:
        """The part's permutation, or -1."""
        group = last_at_most(self.first, 0, len(self.first), part)
        return group if group < len(self.is_tour) else -1

    def count(self, part: int) -> int:
        group = self.group(part)
        if group < 0:
            return self.network.domains.size(int(self.variables[part])) - 1
        others = int(self.first[group + 1]) - int(self.first[group]) - 1
        return others * _RECONNECTIONS if self.is_tour[group] else others

    def draw(self, part: int) -> int:
        """A random move. In a wide domain, half of them stay near the present value, on any scale."""
        count = self.count(part)
        if count < _FEW_VALUES or self.group(part) >= 0 or self.random.below(2):
            return self.random.below(count)
        rank = self.network.domains.rank(int(self.variables[part]), self.value(part))
        reach = 1 << self.random.below(highest_bit(count))
        least, end = max(rank - reach, 0), rank + min(reach, count - rank)
        return least + self.random.below(end - least)

    def make(self, part: int, move: int) -> None:
        self.changes = 0
        group = self.group(part)
        if group < 0:
            domains, variable = self.network.domains, int(self.variables[part])
            self.put(part, domains.value(variable, _skipping(domains.rank(variable, self.value(part)), move)))
        elif self.is_tour[group]:
            other = _skipping(part, int(self.first[group]) + move // _RECONNECTIONS)
            if move % _RECONNECTIONS:
                self.shift_stretch(part, move % _RECONNECTIONS, other, group)
            else:
                self.reverse(part, other, group)
        else:
            self.swap(part, _skipping(part, int(self.first[group]) + move))

    def adopt(self, part: int, value: int) -> None:
        """Make the move that gives the part this value."""
        self.changes = 0
        group = self.group(part)
        if group < 0:
            self.put(part, value)
        elif self.is_tour[group]:
            self.reverse(part, value - self.naming(group), group)
        elif self.value(part) != value:
            holder = int(self.first[group])
            while self.value(holder) != value:
                holder += 1
            self.swap(part, holder)

    def undo(self) -> None:
        while self.changes:
            self.changes -= 1
            self.network.assign(int(self.changed[self.changes]), int(self.previous[self.changes]))

    def value(self, part: int) -> int:
        return int(self.network.values[self.variables[part]])

    def put(self, part: int, value: int) -> None:
        self.changed[self.changes] = self.variables[part]
        self.previous[self.changes] = self.value(part)
        self.changes += 1
        self.network.assign(int(self.variables[part]), value)

    def swap(self, part: int, other: int) -> None:
        value = self.value(part)
        self.put(part, self.value(other))
        self.put(other, value)

    def naming(self, tour: int) -> int:
        """What to add to a part to get the value that names it in its tour."""
        first = int(self.first[tour])
        return int(self.network.domains.low[self.variables[first]]) - first

    def reverse(self, part: int, other: int, tour: int) -> None:
        """2-opt: go straight to the other node, and travel the stretch up to it backwards."""
        naming = self.naming(tour)
        node, onward = self.value(part) - naming, self.value(other)
        while node != other:
            following = self.value(node) - naming
            self.put(node, onward)
            node, onward = following, node + naming
        self.put(other, onward)
        self.put(part, other + naming)

    def shift_stretch(self, part: int, length: int, other: int, tour: int) -> None:
        """Or-opt: the nodes after the part go after the other node instead, unless it is one of them."""
        last = part
        for _ in range(length):
            last = self.value(last) - self.naming(tour)
            if last == other:
                return
        stretch = self.value(part)
        self.put(part, self.value(last))
        self.put(last, self.value(other))
        self.put(other, stretch)


def _skipping(left_out: int, index: int) -> int:
    return index + int(index >= left_out)


def moves_of(model: FlatModel, kept: list[Permutation], network: Network, random: Random) -> Moves:
    groups = [permutation for permutation in kept if len(permutation.variables) > 1]
    is_loose = model.low[: model.decisions] < model.high[: model.decisions]
    for group in groups:
        is_loose[group.variables] = False
        network.values[group.variables] = np.roll(group.values, -1)  # as a tour, this visits the nodes in order
    variables = np.concatenate([*(group.variables for group in groups), np.flatnonzero(is_loose)], dtype=np.int32)
    part_of = np.full(model.decisions, -1, dtype=np.int32)
    part_of[variables] = np.arange(len(variables), dtype=np.int32)
    longest_move = max((len(group.variables) for group in groups if group.is_tour), default=2)
    return Moves(
        network,
        random,
        variables,
        part_of,
        first=starts_of([len(group.variables) for group in groups]),
        is_tour=np.array([group.is_tour for group in groups], dtype=np.int32),
        changed=np.zeros(longest_move, dtype=np.int32),
        previous=np.zeros(longest_move, dtype=np.int64),
    )
