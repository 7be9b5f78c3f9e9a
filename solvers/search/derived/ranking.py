"""A perfect hash of abstract states: their rank among the words that a layered automaton accepts.

With no invariants this is a number in mixed radix. With conserved values it ranks the arrangements of a multiset.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from modeling.meter import METER

DEAD = 0
"""The node of words that are refused."""
NODE = 2**32 - 1
"""An edge holds its target in these bits. Above them is the number of accepted words that take an earlier edge."""
LARGEST = 2**31 - 1
_WIDEST_LAYER = 4096
_BATCH = 4096


class TooLarge(Exception):
    pass


@dataclass(frozen=True)
class Ranking:
    """A node is the place of its first edge. It has one for each value, and a last one that holds its total."""

    edges: Ints
    root: int
    size: int

    def ranks(self, words: Ints) -> Ints:
        """Of rows that are all accepted."""
        nodes, ranks = np.full(len(words), self.root), np.zeros(len(words), np.int64)
        for column in words.T:
            edges = self.edges[nodes + column]
            nodes, ranks = edges & NODE, ranks + (edges >> 32)
        return ranks

    def within(self, choices: Sequence[Sequence[int]]) -> Iterator[Ints]:
        """The ranks of all the accepted words that have one of these values at each layer, a batch at a time."""
        pending = [(0, np.array([self.root]), np.zeros(1, np.int64))]
        while pending:
            layer, nodes, ranks = pending.pop()
            if layer == len(choices):
                METER.poll()
                yield ranks
                continue
            edges = self.edges[nodes[:, None] + np.array(choices[layer])]
            alive = edges & NODE != DEAD
            nodes, ranks = (edges & NODE)[alive], (ranks[:, None] + (edges >> 32))[alive]
            for at in range(0, len(nodes), _BATCH):
                pending.append((layer + 1, nodes[at : at + _BATCH], ranks[at : at + _BATCH]))


def ranking(widths: Sequence[int], first: Hashable, step: Callable[[int, Hashable, int], Hashable | None]) -> Ranking:
    """`step(layer, memory, value)` gives what has to be remembered for the later layers, or None to refuse."""
    layers: list[list[list[int | None]]] = []
    memories = {first: 0}
    for layer, width in enumerate(widths):
        later: dict[Hashable, int] = {}
        layers.append([])
        for memory in memories:
            steps = (step(layer, memory, value) for value in range(width))
            layers[-1].append([None if after is None else later.setdefault(after, len(later)) for after in steps])
            if len(later) > _WIDEST_LAYER:
                raise TooLarge
        memories = later
        METER.poll()
    edges = [DEAD] * (max(widths, default=0) + 1)
    below = [(1, 1)] * len(memories)  # each node with its number of words; the last has no edges, so any but DEAD does
    for rows in reversed(layers):
        above = []
        for row in rows:
            place, total = len(edges), 0
            for target in row:
                node, words = (DEAD, 0) if target is None else below[target]
                edges.append(total << 32 | node)
                total += words
            if total > LARGEST:
                raise TooLarge
            edges.append(total << 32)
            if not total:
                del edges[place:]
            above.append((place if total else DEAD, total))
        below = above
    return Ranking(np.array(edges, np.int64), *below[0])
