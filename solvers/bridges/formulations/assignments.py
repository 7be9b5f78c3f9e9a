"""What the formulations share: slots of packed assignments, and one network that evaluates any of them."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from modeling.errors import SpecError
from solvers.constraint.evaluation.arrays import Indices
from solvers.constraint.evaluation.network import Network
from solvers.core.primitives import copy_into, mix
from solvers.search.space import PlainWorld

_WORD_BITS = 63
_PLAIN_WORK = 10_000  # nodes generated, times the size of the model


@dataclass(frozen=True)
class Packing:
    """Where each of some numbers lies in a row of words, in as few bits as its range allows."""

    low: Ints
    word: Ints
    shift: Ints
    mask: Ints

    def get(self, row: Ints, field: int) -> int:
        return int(self.low[field]) + (int(row[self.word[field]]) >> int(self.shift[field]) & int(self.mask[field]))

    def put(self, row: Ints, field: int, value: int) -> None:
        word, shift = self.word[field], int(self.shift[field])
        row[word] = int(row[word]) & ~(int(self.mask[field]) << shift) | (value - int(self.low[field])) << shift

    def empty_row(self) -> Ints:
        return np.zeros(self.word.max(initial=0) + 1, np.int64)


def packing_of(low: Ints, high: Ints) -> Packing:
    places, word, used = [], 0, 0
    for span in (high - low).tolist():
        if used + span.bit_length() > _WORD_BITS:
            word, used = word + 1, 0
        places.append((word, used, (1 << span.bit_length()) - 1))
        used += span.bit_length()
    return Packing(low, *np.array(places, np.int64).reshape(-1, 3).T.copy())


@dataclass
class Target:
    """With an objective, a goal has to beat the best solution so far."""

    objective: int
    """The variable, or -1."""
    to_beat: int

    def is_met(self, network: Network) -> bool:
        return self.objective < 0 or int(network.values[self.objective]) < self.to_beat


@dataclass(frozen=True)
class Assignments:
    """A `Space`, less its moves and its goal. Field `i` of a row is the value of `variables[i]`."""

    rows: Ints
    key_words: int
    packing: Packing
    variables: Indices
    network: Network
    target: Target

    def backward_moves(self, at: int) -> int:
        return 0

    def cost(self, at: int, move: int) -> float:
        return 1.0

    def pack(self, at: int, words: Ints) -> None:
        copy_into(words, self.rows[at])

    def unpack(self, words: Ints, to: int) -> None:
        copy_into(self.rows[to], words)

    def hash(self, at: int) -> int:
        mixed = 0
        for word in self.rows[at]:
            mixed = mix(mixed ^ int(word))
        return mixed

    def faulted(self) -> bool:
        return False


class Formulation(PlainWorld):
    """Its states are the values of all the decisions."""

    least_cost = 1.0

    def __init__(
        self, model: FlatModel, network: Network, variables: Indices, describe: Callable[[int, int], str]
    ) -> None:
        self.network, self.variables, self._describe = network, variables, describe
        self.target = Target(-1 if model.objective is None else model.objective, limits.MAGNITUDE + 1)
        self.widest = max((network.domains.size(variable) for variable in variables.tolist()), default=0)
        if self.widest > limits.FORMULATION_SIZE:
            message = (
                f"a variable has {self.widest:,} values to branch on, past the limit of {limits.FORMULATION_SIZE:,}"
            )
            raise SpecError(message, None, "narrow its domain, or use cpsat")
        self.deepest = len(variables)
        self.patience = _PLAIN_WORK // (len(network.values) + len(network.nodes.inputs) + self.widest + 1)
        self.packing = self._packing(model.low[variables], model.high[variables])
        self.start = self.packing.empty_row()
        self._decisions = model.low[: model.decisions]

    @abstractmethod
    def _packing(self, low: Ints, high: Ints) -> Packing: ...

    def shared(self, slots: int) -> tuple[Ints, int, Packing, Indices, Network, Target]:
        """The fields of `Assignments`."""
        rows = np.zeros((slots, len(self.start)), np.int64)
        return rows, len(self.start), self.packing, self.variables, self.network, self.target

    def state(self, row: Ints) -> Ints:
        values, packing = self._decisions.copy(), self.packing
        values[self.variables] = (packing.low + (row[packing.word] >> packing.shift & packing.mask))[
            : len(self.variables)
        ]
        return values

    def label(self, before: Ints, after: Ints) -> str:
        return ", ".join(self._describe(*pair) for pair in self.drawn(before, after).items())

    def drawn(self, before: Ints | None, after: Ints) -> dict[int, int]:
        """The decisions that a row adds or changes."""
        known = {} if before is None else self._assigned(before)
        return {variable: value for variable, value in self._assigned(after).items() if known.get(variable) != value}

    def _assigned(self, row: Ints) -> dict[int, int]:
        return dict(enumerate(self.state(row).tolist()))
