"""A neural network over the features, with one layer of sigmoid units."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints
from solvers.core.machine import Game
from solvers.core.primitives import Random, copy_into
from solvers.learning.inputs import Features
from solvers.learning.linear import squashed

_FIRST_WEIGHTS = 0.2
_SATURATED = 40.0  # far past this, exp would overflow


@dataclass
class Network:
    features: Features
    weights: Floats
    """A row for each input, with a column for each hidden unit."""
    biases: Floats
    output: Floats
    """A weight for each hidden unit, and then the output's bias."""
    rate: float
    stakes: float
    """The output is a sigmoid that reaches this far each way, or linear if it is 0."""
    inputs: Floats
    active: Ints
    """The inputs that are not 0, which are often few. There are `count` of them."""
    hidden: Floats
    count: int = 0

    @staticmethod
    def blank(features: Features, units: int, rate: float, stakes: float, random: Random) -> Network:
        def drawn(*shape: int) -> Floats:
            return np.reshape([_FIRST_WEIGHTS * (2 * random.uniform() - 1) for _ in range(math.prod(shape))], shape)

        size = features.size
        weights = drawn(size, units), np.zeros(units), drawn(units + 1)
        return Network(features, *weights, rate, stakes, np.zeros(size), np.zeros(size, np.int64), np.zeros(units))

    def estimate(self, game: Game, at: int) -> float:
        self.read(at)
        hidden, units = self.hidden, len(self.hidden)
        copy_into(hidden, self.biases)
        for i in self.active[: self.count]:
            add_scaled(hidden, self.weights[i], float(self.inputs[i]))
        value = float(self.output[units])
        for j in range(units):
            hidden[j] = 1 / (1 + math.exp(min(-float(hidden[j]), _SATURATED))) - 0.5  # centred, which learns faster
            value += float(self.output[j]) * float(hidden[j])
        return squashed(value, self.stakes)

    def learn(self, game: Game, at: int, target: float, pace: float) -> None:
        """Back-propagation, of cross-entropy or squared error. A unit's activity gives way to its share of the step."""
        error = (max(-self.stakes, min(target, self.stakes)) if self.stakes > 0 else target) - self.estimate(game, at)
        step, hidden, units = pace * self.rate * error, self.hidden, len(self.hidden)
        self.output[units] += step
        for j in range(units):
            activity = float(hidden[j])
            hidden[j] = step * float(self.output[j]) * (0.25 - activity * activity)
            self.output[j] += step * activity
        add_scaled(self.biases, hidden, 1.0)
        for i in self.active[: self.count]:
            add_scaled(self.weights[i], hidden, float(self.inputs[i]))

    def read(self, at: int) -> None:
        inputs, active, count = self.inputs, self.active, 0
        self.features.fill(at, inputs)
        for i in range(len(inputs)):
            active[count] = i
            count += int(inputs[i] != 0)
        self.count = count


def add_scaled(target: Floats, source: Floats, factor: float) -> None:
    for j in range(len(target)):
        target[j] += factor * float(source[j])
