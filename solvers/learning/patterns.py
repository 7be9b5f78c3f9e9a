"""An evaluation of the state itself: an n-tuple network for local patterns, plus a hidden layer for the whole."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from modeling.arrays import Floats, Ints, Singles
from solvers.core.machine import Game
from solvers.core.primitives import copy_into
from solvers.learning.accumulator import Accumulator
from solvers.learning.inputs import Inputs
from solvers.learning.tuples import Tuples

_STALE = -1


@dataclass
class Patterns:
    """Both parts hold one position, and follow the changes to the next, which in a search are few.

    A *head* estimates one player's result. It has an output for each player to move.
    """

    inputs: Inputs
    tuples: Tuples
    layer: Accumulator
    heads: int
    """One for each player, or one in all if two are opposed."""
    stakes: Floats
    """The largest result so far, to which the outputs are scaled."""
    numbers: Floats
    codes: Ints
    mover: int = _STALE
    """Those three describe the position that is held."""

    @staticmethod
    def of(inputs: Inputs, tuples: Tuples, layer: Accumulator, heads: int, stakes: Floats) -> Patterns:
        elements = len(inputs.numbers)
        return Patterns(inputs, tuples, layer, heads, stakes, np.zeros(elements), np.zeros(elements, np.int64))

    def frozen(self, inputs: Inputs) -> Patterns:
        """A copy to play with. Its weights are rounded so that sums are exact, whichever positions came before."""
        tuples = replace(self.tuples, weights=_rounded(self.tuples.weights, 20), entries=self.tuples.entries.copy())
        layer = Accumulator.of(_rounded(self.layer.weights, 14), self.layer.outputs.copy())
        return Patterns.of(inputs, tuples, layer, self.heads, self.stakes.copy())

    def estimate(self, game: Game, at: int) -> float:
        self.hold(game, at)
        return float(self.stakes[0]) * self.output(0)

    def estimates(self, game: Game, at: int, values: Floats) -> None:
        self.hold(game, at)
        for head in range(self.heads):
            values[head] = float(self.stakes[0]) * self.output(head)
        if self.heads == 1:
            values[1] = -float(values[0])

    def output(self, head: int) -> float:
        output = self.mover * self.heads + head
        return math.tanh(self.tuples.total(output) + self.layer.total(output))

    def hold(self, game: Game, at: int) -> None:
        inputs, layer, old, new, mover = self.inputs, self.layer, self.numbers, self.inputs.numbers, game.mover(at)
        inputs.read(at)
        if mover != self.mover:
            if self.mover == _STALE:
                self.hold_zeros(mover)
            else:
                layer.switch_off(inputs.movers + self.mover, inputs.movers + self.mover + 1)
            layer.switch_on(inputs.movers + mover, inputs.movers + mover + 1)
            self.mover = mover
        for element in range(len(old)):
            if old[element] != new[element]:
                old[element] = new[element]
                self.change(element, int(self.codes[element]), inputs.code(element))

    def hold_zeros(self, mover: int) -> None:
        """The state that sets no input."""
        inputs = self.inputs
        self.layer.sums[:] = 0.0
        copy_into(self.tuples.entries, self.tuples.tables)
        for element in range(len(self.codes)):
            self.numbers[element], self.codes[element] = inputs.origin[element], inputs.zero[element]
            if inputs.zero[element] != 0:
                self.tuples.change(element, int(inputs.zero[element]))
        self.tuples.add_up(mover * self.heads)

    def change(self, element: int, old: int, new: int) -> None:
        """Only the inputs that the two codes do not share are switched. The ranges of numbers share an end."""
        (start, stop), (new_start, new_stop) = self.inputs.span(element, old), self.inputs.span(element, new)
        self.layer.switch_off(start, min(stop, new_start))
        self.layer.switch_off(max(start, new_stop), stop)
        self.layer.switch_on(new_start, min(new_stop, start))
        self.layer.switch_on(max(new_start, stop), new_stop)
        self.tuples.change(element, new - old)
        self.codes[element] = new

    def teach(self, game: Game, at: int, targets: Floats, rate: float) -> None:
        """Take a step down the gradient of the cross-entropy, toward a result for each player."""
        inputs, layer, active = self.inputs, self.layer, 1
        self.hold(game, at)
        for element in range(len(self.codes)):
            start, stop = inputs.span(element, int(self.codes[element]))
            active += stop - start
        for target in targets:
            self.stakes[0] = max(float(self.stakes[0]), abs(float(target)))
        layer.steps[:] = 0.0
        for head in range(self.heads if self.stakes[0] > 0 else 0):
            error = float(targets[head]) / float(self.stakes[0]) - self.output(head)
            self.tuples.learn(self.mover * self.heads + head, rate * error)
            layer.learn(self.mover * self.heads + head, error, rate, active)
        layer.add_steps(inputs.movers + self.mover, inputs.movers + self.mover + 1)
        for element in range(len(self.codes)):
            start, stop = inputs.span(element, int(self.codes[element]))
            layer.add_steps(start, stop)
        self.forget()

    def forget(self) -> None:
        """Make the next position's sums afresh."""
        self.mover = _STALE


@dataclass(frozen=True)
class Teaching:
    """The learning element. Feedback has only the first player's target, so it looks up the critic's for all."""

    patterns: Patterns
    targets: Floats
    rate: float

    def learn(self, game: Game, at: int, target: float, pace: float) -> None:
        self.patterns.teach(game, at, self.targets[at], pace * self.rate)


def _rounded(weights: Singles, bits: int) -> Singles:
    return (np.round(weights * 2.0**bits) / 2.0**bits).astype(np.float32)
