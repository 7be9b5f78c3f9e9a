"""Hands a model's methods over to compiled rules, once a program has kept the interpreter busy for long enough.

This package knows no compiler. One is offered through the entry point `queenside.rules_compiler`.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

from modeling.meter import METER

if TYPE_CHECKING:
    from modeling.rules.model import Move, Position, RulesModel

# Both must be reached. Loading compiled rules takes a few tenths of a second, which a small job would not win back.
PATIENCE_POSITIONS = 50
PATIENCE_SECONDS = 0.15


class CompiledRules(Protocol):
    """A model's methods, with the interpreter's answers and errors. They take only positions that it has made."""

    def adopt(self, position: Position, /) -> Position | None:
        """An equal position of its own making, if there can be one."""

    def actions(self, position: Position, /) -> Sequence[Move]: ...

    def value(self, position: Position, /) -> float | None: ...

    def weights(self, position: Position, /) -> list[float] | None: ...

    def is_goal(self, position: Position, /) -> bool: ...

    def estimate(self, position: Position, /) -> float:
        """The first evaluation, or the first heuristic."""


class Tiers:
    """Says who answers for a position. Within `METER.interpreting()` that is always the interpreter."""

    def __init__(self) -> None:
        self.compiled: CompiledRules | None = None
        self._positions, self._seconds = 0, 0.0
        self._only_attempt = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return Tiers, ()

    def book(self, seconds: float) -> None:
        """The interpreter has listed the moves of one more position."""
        if not METER.interprets:
            self._positions, self._seconds = self._positions + 1, self._seconds + seconds

    def maker_of(self, position: Position) -> CompiledRules | None:
        """The compiled rules, if they made this position and may answer."""
        return self.compiled if position.maker is self.compiled and not METER.interprets else None

    def compiled_actions(self, model: RulesModel, position: Position) -> Sequence[Move] | None:
        """None leaves it to the interpreter. While one thread compiles, the others go on interpreting."""
        if METER.interprets:
            return None
        if not self.compiled and self._positions >= PATIENCE_POSITIONS and self._seconds >= PATIENCE_SECONDS:
            self.compile(model)
        if (compiled := self.compiled) is None:
            return None
        own = position if position.maker is compiled else compiled.adopt(position)
        return None if own is None else compiled.actions(own)

    def compile(self, model: RulesModel) -> None:
        """Compile now, if that has not been tried. It spares a program that is about to be timed the pause."""
        if self._only_attempt.acquire(blocking=False):
            try:
                with METER.stopping_when(None):
                    self.compiled = next(filter(None, (compiler(model) for compiler in compilers())), None)
            except BaseException:  # Ctrl-C or a time limit is no verdict on the rules
                self._only_attempt.release()
                raise


def compilers() -> list[Callable[[RulesModel], CompiledRules | None]]:
    from importlib.metadata import entry_points

    return [entry.load() for entry in entry_points(group="queenside.rules_compiler")]
