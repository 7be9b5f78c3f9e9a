"""What a learner reads of a position: a spec's features, or the encoding of its state."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.limits import NETWORK_WEIGHTS
from modeling.rules.encoding import Encoding, level
from modeling.rules.game import GameModel
from solvers.core.machine import Formula, Game


class Features(Protocol):
    @property
    def size(self) -> int: ...

    def fill(self, at: int, numbers: Floats) -> None: ...


@lru_cache(maxsize=8)  # machines know a formula by its identity
def encoding_of(model: GameModel) -> Encoding:
    encoding = Encoding(model, joins=True)
    if encoding.size > NETWORK_WEIGHTS:
        message = f"this game's state makes {encoding.size:,} inputs, past the limit of {NETWORK_WEIGHTS:,} weights"
        raise SpecError(message, model.spec.place, "give it `features`, and choose a learner that reads them")
    return encoding


@dataclass(frozen=True)
class Inputs:
    """The encoding, read from a machine's slots. Each array has an item for each element of the state."""

    game: Game
    formula: Formula
    size: int
    movers: int
    """The first of the inputs that say who moves."""
    numbers: Floats
    """As the formula last gave them."""
    first: Ints
    """The input of code 0."""
    codes: Ints
    is_ordered: NDArray[np.bool_]
    origin: Ints
    zero: Ints

    @staticmethod
    def of(encoding: Encoding, game: Game) -> Inputs:
        def column(name: str, kind: type = np.int64) -> NDArray[Any]:
            facts: NDArray[Any] = np.array([getattr(plane, name) for plane in encoding.planes], kind)
            return np.repeat(facts, [plane.size for plane in encoding.planes])

        codes, movers = column("codes"), encoding.size - encoding.players
        columns = np.cumsum(codes) - codes, codes, column("is_ordered", bool), column("origin"), column("zero")
        return Inputs(game, game.formula(encoding.formula), encoding.size, movers, np.zeros(len(codes)), *columns)

    def read(self, at: int) -> None:
        self.formula.fill(at, self.numbers)

    def code(self, element: int) -> int:
        """In the position that was last read. A huge number has been rounded, maybe to outside its domain."""
        code = int(self.numbers[element])
        if self.is_ordered[element]:
            code = int(self.zero[element]) + level(code - int(self.origin[element]))
        return max(0, min(code, int(self.codes[element]) - 1))

    def span(self, element: int, code: int) -> tuple[int, int]:
        """The range of inputs that a code sets. That of zero, or of the first symbol, is left out, so most set none."""
        first, zero = int(self.first[element]), int(self.zero[element])
        if code < zero:
            return first + code, first + zero
        return first + (code if code > 0 and not self.is_ordered[element] else zero + 1), first + code + 1

    def fill(self, at: int, numbers: Floats) -> None:
        self.read(at)
        numbers[: self.size] = 0.0
        for element in range(len(self.numbers)):
            start, stop = self.span(element, self.code(element))
            numbers[start:stop] = 1.0
        numbers[self.movers + self.game.mover(at)] = 1.0
