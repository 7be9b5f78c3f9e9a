"""A weighted sum of the features, on top of the game's own evaluation, which stays fixed."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats
from solvers.core.machine import Game
from solvers.learning.inputs import Features


@dataclass(frozen=True)
class Linear:
    features: Features
    inputs: Floats
    weights: Floats
    largest: Floats
    """The greatest square that each input has had, or 1. Steps are divided by it, so features may be of any size."""
    rate: float
    lead: float
    """Errors are measured in tanh(value / lead), so that a win is a finite target. With 0 they are plain."""

    @staticmethod
    def blank(features: Features, rate: float, lead: float) -> Linear:
        return Linear(features, np.zeros(features.size), np.zeros(features.size), np.ones(features.size), rate, lead)

    def estimate(self, game: Game, at: int) -> float:
        self.features.fill(at, self.inputs)
        total = game.evaluate(at)
        for i in range(len(self.weights)):
            total += float(self.weights[i]) * float(self.inputs[i])
        return total

    def learn(self, game: Game, at: int, target: float, pace: float) -> None:
        """Widrow and Hoff's least mean squares, with each input scaled to at most 1, and no step past the target."""
        error, length = squashed(target, self.lead) - squashed(self.estimate(game, at), self.lead), 0.0
        for i in range(len(self.weights)):
            square = float(self.inputs[i]) * float(self.inputs[i])
            self.largest[i] = max(float(self.largest[i]), square)
            length += square / float(self.largest[i])
        step = pace * self.rate * error / max(1.0, pace * self.rate * length)
        for i in range(len(self.weights)):
            self.weights[i] += step * float(self.inputs[i]) / float(self.largest[i])


def squashed(value: float, reach: float) -> float:
    return reach * math.tanh(value / reach) if reach > 0 else value
