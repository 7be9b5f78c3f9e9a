"""Forward checking on whole batches of states.

A state is a vector with a lane for each open item, whose bits are the item's options that are still possible.
A lane is zero once one of its options has been taken.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.masks.table import Flags, Masks, MaskTable, packed

_VECTOR_BYTES = 32


class Brood(NamedTuple):
    """The children of a batch that survive, with where each came from."""

    states: Masks
    parents: Ints
    slots: Ints
    tried: int


class Lanes:
    """The part of a table that is still open, packed as tightly as its live options allow."""

    def __init__(self, table: MaskTable, live: Flags, dual: bool) -> None:
        """The live options are arc consistent. Without `dual`, only variables get lanes."""
        held, items = table.held(live), table.open_items(live, dual)
        is_open = held[: table.variables].sum(axis=1) > 1
        self.depth = int(is_open.sum())
        self.settled = np.flatnonzero(live & ~is_open[table.variable])
        """The options of the variables that have only one."""

        places = np.argsort(~held[items], axis=1, kind="stable")[:, : held[items].sum(axis=1).max(initial=0)]
        members, held = table.items[items[:, None], places], held[items[:, None], places]

        domains = packed(held)
        self.bits = 8 * domains.itemsize
        self.width = len(items) + -len(items) % (_VECTOR_BYTES // domains.itemsize)
        self.root = np.zeros((1, self.width), domains.dtype)
        self.root[0, : len(items)] = domains

        lane, bit = np.nonzero(held)
        slots, options = lane * self.bits + bit, members[lane, bit]
        self.options = np.zeros(self.width * self.bits, dtype=np.int64)
        """By slot, which is `lane * bits + bit`."""
        self.options[slots] = options
        masks = packed(table.compatible.take(members, axis=1)) & domains
        masks[options, lane] = 0
        self.rows = aligned(len(self.options), self.root)
        """By slot, what its option leaves of each lane. Only the lanes that hold the option are zero."""
        self.rows[slots, : len(items)] = masks[options]

    def expand(self, states: Masks) -> Brood:
        """Branch each state on its smallest lane. First children come first, then second children, and so on."""
        lanes = (np.bitwise_count(states) - np.uint8(1)).argmin(axis=1)  # an empty lane wraps to the largest
        choices = states[np.arange(len(states)), lanes]
        flags = np.unpackbits(choices.view(np.uint8), bitorder="little").reshape(len(states), self.bits)
        parents, bits = np.nonzero(flags)
        order = np.argsort(np.arange(len(parents)) - np.searchsorted(parents, parents), kind="stable")
        parents, slots = parents[order], (lanes[parents] * self.bits + bits)[order]
        before, rows = states[parents], self.rows[slots]
        children = before & rows
        alive = ((children != 0) | (np.minimum(before, rows) == 0)).all(axis=1)
        return Brood(children[alive], parents[alive], slots[alive], len(parents))


def aligned(count: int, like: Masks) -> Masks:
    """Zeroed room for so many states, none of which straddles more cache lines than it must."""
    room = np.zeros(count * like.nbytes + 64, dtype=np.uint8)
    start = -room.ctypes.data % 64
    return room[start : start + count * like.nbytes].view(like.dtype).reshape(count, like.size)
