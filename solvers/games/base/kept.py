"""What an engine keeps from one search to the next, since making its tables costs more than a short search does."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from operator import is_
from typing import Any, TypeVar, TypeVarTuple

from solvers.core.budget import Budget
from solvers.native.twins import Twin

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_MOST_BYTES = 2**26


class Kept:
    """It belongs to one machine, and so to one thread. An engine clears what it takes, so no answer depends on it."""

    def __init__(self) -> None:
        self._things: dict[Hashable, tuple[Any, tuple[object, ...], tuple[object, ...]]] = {}

    def __call__(self, name: Hashable, make: Callable[[], T], *settings: object, on: tuple[object, ...] = ()) -> T:
        """The thing of this name. It is made anew unless the settings are equal, and it is `on` the same objects."""
        known = self._things.get(name)
        if known is None or known[1] != settings or not all(map(is_, known[2], on)):
            known = self._things[name] = make(), settings, on
        thing: T = known[0]
        return thing

    def twin(self, kernel: Callable[[*Arguments], T], budget: Budget, patience: int) -> Twin[*Arguments, T]:
        """One that lays out its arguments only when they have changed. Their arrays must not be resized in place."""
        twin = self(kernel, lambda: Twin(kernel, budget, patience, keeps_frames=True))
        twin.budget = budget
        return twin

    def limit(self, used_bytes: int) -> None:
        """Let everything go after a search that used much memory. Beside such a search, making it again is cheap."""
        if used_bytes > _MOST_BYTES:
            self._things.clear()
