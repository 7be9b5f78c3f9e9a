"""The frontier of a best-first search."""

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints

_F, _TIE, _NODE = range(3)


@dataclass
class Heap:
    """A binary heap of nodes, by least f, then least tie-break, then age."""

    entries: Floats
    size: int

    def least(self) -> float:
        return float(self.entries[0, _F])

    def top(self) -> int:
        return int(self.entries[0, _NODE])

    def push(self, f: float, tie: float, node: int) -> None:
        self.size += 1
        self._rise(self.size - 1, f, tie, float(node))

    def pop(self) -> None:
        """The hole sinks to a leaf, and the last entry rises from there, which is seldom far."""
        self.size -= 1
        entries, last, hole = self.entries, self.size, 0
        while 2 * hole + 2 <= last:
            child = 2 * hole + 2
            if child == last or not self._precedes(
                entries[child, _F], entries[child, _TIE], entries[child, _NODE], child - 1
            ):
                child -= 1
            self._put(hole, entries[child, _F], entries[child, _TIE], entries[child, _NODE])
            hole = child
        self._rise(hole, entries[last, _F], entries[last, _TIE], entries[last, _NODE])

    def in_order(self) -> list[int]:
        """The nodes as they would be taken, for a trace."""
        return [int(entry[_NODE]) for entry in sorted(self.entries[: self.size].tolist())]

    def _rise(self, hole: int, f: float, tie: float, node: float) -> None:
        while hole > 0 and self._precedes(f, tie, node, (hole - 1) // 2):
            parent = (hole - 1) // 2
            self._put(hole, self.entries[parent, _F], self.entries[parent, _TIE], self.entries[parent, _NODE])
            hole = parent
        self._put(hole, f, tie, node)

    def _precedes(self, f: float, tie: float, node: float, at: int) -> bool:
        if f != self.entries[at, _F]:
            return bool(f < self.entries[at, _F])
        if tie != self.entries[at, _TIE]:
            return bool(tie < self.entries[at, _TIE])
        return bool(node < self.entries[at, _NODE])

    def _put(self, at: int, f: float, tie: float, node: float) -> None:
        self.entries[at, _F], self.entries[at, _TIE], self.entries[at, _NODE] = f, tie, node


def heap_of_roots(roots: Ints, capacity: int) -> Heap:
    entries = np.zeros((capacity, 3))
    entries[: len(roots), _NODE] = roots
    return Heap(entries, len(roots))
