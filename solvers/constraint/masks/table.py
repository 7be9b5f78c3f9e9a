"""A model as a table of which assignments go together.

An *option* gives one variable one value. An *item* is a set of options of which every solution takes exactly one:
those of a variable or, dually, those that supply one value to a permutation. A solution is a set of pairwise
compatible options, one for each variable.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Ints
from solvers.constraint.subproblems import RELATIONS, Subproblem

Flags: TypeAlias = NDArray[np.bool_]
Masks: TypeAlias = NDArray[np.unsignedinteger[Any]]

MOST_VALUES = 64
MOST_LANES = 512


@dataclass(frozen=True, eq=False)
class MaskTable:
    variable: Ints
    """Of each option."""
    value: Ints
    compatible: Flags
    """Symmetric. An option is compatible with itself, and with no other of its variable."""
    items: Ints
    """A row of options for each item, padded with -1. The variables' items come first."""
    variables: int
    source: Ints
    """For each of the model's decisions, the variable that it follows, and at what `offset`."""
    offset: Ints

    def decisions(self, options: Ints) -> Ints:
        """The decisions' values, from rows that hold an option for each variable in any order."""
        return self.value[np.sort(options)[:, self.source]] + self.offset

    def meeting(self, subproblem: Subproblem) -> Flags:
        """The options that its conditions allow."""
        live = np.ones(len(self.value), dtype=bool)
        for decision, relation, value in subproblem:
            own = self.variable == self.source[decision]
            live[own] &= RELATIONS[relation](self.value[own] + self.offset[decision], value)
        return live

    def conditions_for(self, live: Flags) -> Subproblem:
        """The inverse of `meeting`, for narrowed options: those that are forced, and what else is ruled out."""
        forced = live & (np.bincount(self.variable[live])[self.variable] == 1)
        ruled_out = ~live & self.compatible.diagonal() & self.compatible[forced].all(axis=0)
        decision = np.unique(self.source, return_index=True)[1][self.variable]
        value = self.value + self.offset[decision]
        return [
            (int(decision[option]), relation, int(value[option]))
            for relation, options in (("==", forced), ("!=", ruled_out))
            for option in np.flatnonzero(options)
        ]

    def held(self, live: Flags) -> Flags:
        """Which places of `items` hold a live option."""
        return np.append(live, False)[self.items]

    def narrowed(self, live: Flags | bool = True) -> Flags | None:
        """The live options that have support in every item (arc consistency), or None if that empties an item."""
        live = self.compatible.diagonal() & live
        while (domains := packed(self.held(live))).all():
            options = np.flatnonzero(live)
            supported = (self._supports[options] & domains).all(axis=1)
            if supported.all():
                return live
            live[options[~supported]] = False
        return None

    def open_items(self, live: Flags, dual: bool) -> Ints:
        """The items with a choice left, the most constraining first. Without `dual`, only variables count."""
        held = self.held(live)[: None if dual else self.variables]
        items = np.flatnonzero(held.sum(axis=1) > 1)[:MOST_LANES]
        friends = np.count_nonzero(self.compatible & live, axis=1)
        return items[np.argsort(friends[self.items[items]].mean(axis=1, where=held[items]), kind="stable")]

    @cached_property
    def _supports(self) -> Masks:
        return packed(self.compatible.take(self.items, axis=1))


def packed(flags: Flags) -> Masks:
    """The last axis as the bits of an integer, of the least width that is quick in a vector."""
    bits = next(width for width in (16, 32, MOST_VALUES) if flags.shape[-1] <= width)
    padded = np.zeros((*flags.shape[:-1], bits), dtype=bool)
    padded[..., : flags.shape[-1]] = flags
    return np.packbits(padded.ravel(), bitorder="little").view(f"<u{bits // 8}").reshape(flags.shape[:-1])
