"""How good an evaluation is: in play against a fixed opponent, and on examples that it has not learned from."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeAlias

from modeling.arrays import Floats, Ints
from solvers.core.machine import Formula, Game
from solvers.core.primitives import mix
from solvers.games.base.tree import Tree
from solvers.learning.critics import Choice
from solvers.learning.generators import Sparring
from solvers.learning.loop import NONE, PerformanceElement

Run: TypeAlias = Callable[..., Any]
"""Calls a kernel with its arguments."""


@dataclass(frozen=True)
class Stated:
    """Any of a spec's evaluations."""

    formula: Formula
    for_all: Formula
    """The same with a number for each player, if it is written so."""

    def estimate(self, game: Game, at: int) -> float:
        return self.formula.value(at)

    def estimates(self, game: Game, at: int, values: Floats) -> None:
        self.for_all.fill(at, values)
        if self.for_all.size == 1:
            values[1] = -float(values[0])


@dataclass(frozen=True)
class Arbitrary:
    """For a game without one. A search with it plays at random, short of a result that it can see."""

    seed: int

    def estimate(self, game: Game, at: int) -> float:
        return mix(game.hash(at) ^ self.seed) % 1024 / 2**20


def duel(sparring: Sparring, performer: PerformanceElement, games: int) -> float:
    """The performer's share of the first places."""
    points = 0.0
    for game in range(games):
        at = sparring.begin(game)
        while at != NONE:
            performer.play(at)
            at = sparring.follow(at)
        if sparring.games.tree.halted():
            break
        points += sparring.points
    return points / games


def error(tree: Tree, positions: Ints, scores: Floats) -> float:
    """The root of the mean squared difference from the scores."""
    total = 0.0
    for row in range(len(positions)):
        if tree.halted():
            break
        tree.game.unpack(positions[row], tree.root)
        miss = tree.evaluator.estimate(tree.game, tree.root) - float(scores[row])
        total += miss * miss
    return math.sqrt(total / len(positions))


def agreement(choice: Choice, positions: Ints, answers: Ints) -> tuple[float, float]:
    """How often the master's move ranks first, where there is a choice, with ties shared; and Samuel's coefficient.

    That is the share of the other moves that rank lower, less the share that rank higher.
    """
    tree, firsts, choices, others, lead = choice.tree, 0.0, 0, 0, 0
    for row in range(len(positions)):
        if tree.halted():
            break
        tree.game.unpack(positions[row], tree.root)
        count = choice.weigh(tree.root, answers[row])
        if count > 1:
            below = above = 0
            for merit in choice.merits[:count]:
                below += int(merit < choice.merits[choice.chosen])
                above += int(merit > choice.merits[choice.chosen])
            firsts += 0.0 if above > 0 else 1 / (count - below)
            choices, others, lead = choices + 1, others + count - 1, lead + below - above
    return firsts / max(choices, 1), lead / max(others, 1)
