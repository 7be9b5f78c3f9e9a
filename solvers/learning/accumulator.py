"""A layer of rectified units over inputs that are 0 or 1. Its sums are kept up to date as the inputs change."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Singles

LANES = 4
"""The number of units is a multiple of this."""
_FIRST_WEIGHTS = 0.03
_INPUT_STEP, _OUTPUT_STEP = 0.05, 0.02


@dataclass(frozen=True)
class Accumulator:
    weights: Singles
    """A row for each input, with a column for each unit."""
    outputs: Singles
    """A row for each output."""
    sums: Singles
    steps: Singles
    """What `add_steps` adds to an input's row."""
    terms: Singles
    nothing: Singles
    """A single 0. Python's own would make compiled arithmetic twice as wide."""

    @staticmethod
    def blank(inputs: int, units: int, heads: int, players: int, seed: int) -> Accumulator:
        """A head has an output for each player to move, and these start out alike."""
        random = np.random.RandomState([seed % 2**32, seed >> 32])  # the same numbers in every release of NumPy
        weights = random.uniform(-_FIRST_WEIGHTS, _FIRST_WEIGHTS, (inputs, units))
        outputs = np.tile(random.uniform(-2, 2, (heads, units)) / math.sqrt(units), (players, 1))
        return Accumulator.of(weights.astype(np.float32), outputs.astype(np.float32))

    @staticmethod
    def of(weights: Singles, outputs: Singles) -> Accumulator:
        units = weights.shape[1]
        return Accumulator(weights, outputs, *(np.zeros(n, np.float32) for n in (units, units, units // LANES, 1)))

    def switch_on(self, start: int, stop: int) -> None:
        for row in range(start, stop):
            _add(self.sums, self.weights[row])

    def switch_off(self, start: int, stop: int) -> None:
        sums = self.sums
        for row in range(start, stop):
            weights = self.weights[row]
            for j in range(len(sums)):
                sums[j] -= weights[j]

    def total(self, output: int) -> float:
        """The products are first added in fours, since a running sum does not vectorise."""
        sums, weights, terms, floor, n = self.sums, self.outputs[output], self.terms, self.nothing[0], len(self.terms)
        for j in range(n):
            terms[j] = (
                max(sums[j], floor) * weights[j]
                + max(sums[j + n], floor) * weights[j + n]
                + max(sums[j + 2 * n], floor) * weights[j + 2 * n]
                + max(sums[j + 3 * n], floor) * weights[j + 3 * n]
            )
        total = 0.0
        for term in terms:
            total += float(term)
        return total

    def learn(self, output: int, error: float, rate: float, active: int) -> None:
        """Back-propagate to an output's weights and to `steps`, with no step past the target."""
        sums, weights, slope = self.sums, self.outputs[output], 0.0
        for j in range(len(sums)):
            activity, weight = max(float(sums[j]), 0.0), float(weights[j]) * (sums[j] > 0)
            slope += _INPUT_STEP * active * weight * weight + _OUTPUT_STEP * activity * activity
        step = error * rate / max(1.0, rate * slope)
        for j in range(len(sums)):
            activity, weight = max(float(sums[j]), 0.0), float(weights[j])
            self.steps[j] = float(self.steps[j]) + _INPUT_STEP * step * weight * (activity > 0)
            weights[j] = weight + _OUTPUT_STEP * step * activity

    def add_steps(self, start: int, stop: int) -> None:
        for row in range(start, stop):
            _add(self.weights[row], self.steps)


def _add(target: Singles, source: Singles) -> None:
    for j in range(len(target)):
        target[j] += source[j]
