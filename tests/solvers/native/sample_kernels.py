"""Kernels that use all of the subset, in a module that the compiler's process can import."""

import math
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from modeling.arrays import Ints
from solvers.core import primitives
from solvers.core.budget import Pulse
from solvers.core.primitives import Array, Random, call_float, call_int, copy_into, mix, prefetch

START = -1
STEPS = (3, 5, 7)
SQUARES = np.arange(8) ** 2


class Shape(Protocol):
    def area(self, scale: float = 1.0) -> float: ...


@dataclass(frozen=True)
class Square:
    side: int

    def area(self, scale: float = 1.0) -> float:
        return self.side * self.side * scale


@dataclass
class Disc:
    radius: float
    asked: int = 0

    def area(self, scale: float = 1.0) -> float:
        self.asked += 1
        return math.pi * self.radius * self.radius * scale


@dataclass
class Walk:
    pulse: Pulse
    random: Random
    shape: Shape
    visits: Array
    weights: Array
    label: str = "never seen natively"
    at: int = 0
    distance: float = 0
    returned: bool = False
    seen: Array = field(default_factory=lambda: np.zeros((2, 3, 4), dtype=np.bool_))

    @property
    def places(self) -> int:
        return len(self.visits)

    def row(self) -> Array:
        return self.weights[self.at]

    def move(self) -> None:
        self.at = self.random.below(self.places)
        prefetch(self.weights, self.at)
        self.visits[self.at] = min(int(self.visits[self.at]) * 3 + 1, 255, 200 + self.at)
        self.seen[self.at % 2, -self.at % 3, self.at // 2] = True
        self.returned = self.returned or self.at == 0
        for weight in self.row():
            self.distance += math.tanh(float(weight)) + math.exp(-self.random.uniform())
        self.distance += math.log(self.shape.area()) + math.sqrt(self.shape.area(scale=2))


def is_even(n: int) -> bool:
    return n == 0 or is_odd(n - 1)


def is_odd(n: int) -> bool:
    return n != 0 and is_even(n - 1)


def halves(n: int) -> tuple[int, float]:
    return n // 2, n / 2


def wander(walk: Walk, random: Random, moves: int) -> tuple[int, float, bool]:
    """`random` is also the walk's own."""
    total = START
    for move in range(moves, 0, -1):
        walk.move()
        whole, _ = halves(-move)
        total += whole + STEPS[move % 3] + int(SQUARES[move % 8]) + random.below(10) + abs(max(whole, -4))
        if move in STEPS:
            walk.visits[1:3] = 0
            copy_into(walk.weights[0], walk.weights[1])
            walk.weights[1, walk.weights.shape[1] - 1] += halves(move)[1]
        walk.pulse.tick()
    return total, walk.distance, is_even(moves)


def apply_primitives(words: Ints, results: Ints, whole: int, real: int) -> float:
    for i in range(len(words)):
        word, places, row = int(words[i]), i % 64, results[i]
        row[0] = primitives.popcount(word)
        row[1] = primitives.lowest_bit(word) if word else 0
        row[2] = primitives.highest_bit(word) if word else 0
        row[3] = primitives.without_lowest(word)
        row[4] = primitives.bit(places)
        row[5] = primitives.low_bits(i % 65)
        row[6] = primitives.shift_up(word, places)
        row[7] = primitives.shift_down(word, places)
        row[8] = primitives.wrapping_sum(word, word)
        row[9] = primitives.wrapping_product(word, word)
        row[10] = mix(word)
        row[11] = call_int(whole, words, i) ^ call_int(whole, primitives.address_of(words), 0)
    return call_float(real, 1.5, len(words))


def calculate(numbers: Ints) -> tuple[int, int, float]:
    weighted = 0
    for place, number in enumerate(numbers[1:], start=3):
        weighted += place * int(number)
    large = numbers[0]
    return weighted, round(large), len(numbers) ** -2


def leaves(pulse: Pulse, depth: int, calls: Ints) -> int:
    calls[0] += 1
    if pulse.tick() or depth == 0:
        return 1
    return leaves(pulse, depth - 1, calls) + leaves(pulse, depth - 1, calls)


def allocate(cells: Ints) -> int:
    return len(np.zeros(len(cells)))


def last(cells: Ints) -> int:
    return int(cells[-1])
