"""What the search kernels see of a problem, and what the Python around them sees."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, Protocol

import numpy as np

from modeling.arrays import Ints


class Space(Protocol):
    """States in numbered slots. The methods that `machine.Machine` also has mean the same here."""

    @property
    def key_words(self) -> int: ...

    def moves(self, at: int) -> int: ...

    def backward_moves(self, at: int) -> int:
        """Like `moves`, but `play` and `cost` then lead to predecessors. The same moves, if they are reversible."""

    def play(self, at: int, move: int, to: int) -> None: ...

    def cost(self, at: int, move: int) -> float:
        """Of a generated move."""

    def is_goal(self, at: int) -> bool: ...

    def heuristic(self, at: int) -> float:
        """The chosen heuristic; 0 without one."""

    def pack(self, at: int, words: Ints) -> None: ...

    def unpack(self, words: Ints, to: int) -> None: ...

    def hash(self, at: int) -> int: ...

    def faulted(self) -> bool: ...


def estimate(space: Space, at: int) -> float:
    """The heuristic, raised to 0. A negative one would let a dear goal overtake a cheap one."""
    h = space.heuristic(at)
    return h if h > 0.0 else 0.0


def same_key(space: Space, one: Ints, other: Ints) -> bool:
    word = 0
    while word < space.key_words and one[word] == other[word]:
        word += 1
    return word == space.key_words


class World(ABC):
    """A problem in the form that a search takes. Its states go in and out as packed rows."""

    start: Ints
    state_bytes = 0
    """What a stored state takes besides its row."""
    reserved_bytes = 0
    """The memory that its tables take."""
    ceiling = math.inf
    """No plan is wanted past a node whose g + h is above this. Below infinity, it also drops dead ends."""
    least_cost = 0.0
    """No move costs less."""
    deepest: int | None = None
    """Every state can be reached in so many moves."""
    is_tree = False
    """No state can be reached in two ways."""

    @abstractmethod
    def space(self, slots: int) -> Space: ...

    @abstractmethod
    def state(self, row: Ints) -> Any: ...

    def goals(self) -> Sequence[Ints]:
        return ()

    def packed(self, space: Space, at: int) -> Ints:
        space.pack(at, row := np.empty_like(self.start))
        return row

    def line_to_fault(self, space: Space, path: Callable[[], list[Ints]]) -> list[Any]:
        """The states that led to a fault in this space, given a way to get their rows."""
        return list(map(self.state, path()))


class PlainWorld(World):
    """One that Python can search by itself."""

    patience = 500
    """The nodes that it generates in about the time that loading machine code takes."""

    @abstractmethod
    def label(self, before: Ints, after: Ints) -> str:
        """The move that has just made one row from the other."""

    def name(self, before: Ints | None, after: Ints) -> str:
        """What a trace calls the second row's state, and what ties are broken by."""
        return "start" if before is None else self.label(before, after)

    def drawn(self, before: Ints | None, after: Ints) -> Any:
        """What a trace draws for the second row. A root has no row before it."""
        return self.state(after)
