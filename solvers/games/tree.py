"""The game tree as a depth-first engine sees it: slot `at` holds the position `at - root` moves down the path."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from modeling.limits import SEARCH_DEPTH
from solvers.budget import Pulse
from solvers.games.log import Log
from solvers.machine import Game, Words
from solvers.native.primitives import Random, copy_into

WIN = 2.0**50
"""The score of a win, in a game where a win outranks every estimate. The depth that was left is added to it."""
HIGHEST_ESTIMATE = WIN / 2
PATIENCE = 2_000
"""Nodes that an engine runs as Python before it turns to its native twin."""


class Evaluator(Protocol):
    """What a search thinks of a position where it is cut off. A dataclass is compiled along with the search."""

    def estimate(self, game: Game, at: int) -> float: ...


@dataclass(frozen=True)
class Declared:
    """The game's own evaluation."""

    def estimate(self, game: Game, at: int) -> float:
        return game.evaluate(at)


@dataclass(frozen=True)
class Tree:
    game: Game
    evaluator: Evaluator
    pulse: Pulse
    root: int
    """The slots before it hold the game so far, where repetition counts."""
    repetition: int
    best_result: float
    is_decisive: bool
    prefers_quick_wins: bool
    by_turn: bool
    hashes: Words
    keys: Words
    variations: NDArray[np.int32]
    """For each ply, the length of the best line from there and then its moves."""
    log: Log

    def halted(self) -> bool:
        return self.pulse.stopped() or self.game.faulted()

    def visit(self, at: int, depth: int) -> bool:
        """Count a node, and say whether the search may go on from it."""
        self.pulse.add(1)
        self.variations[at - self.root, 0] = 0
        return depth > 0 and at - self.root < SEARCH_DEPTH and not self.is_repeated(at)

    def play(self, at: int, move: int) -> int:
        """Play into the next slot, and give the depth used up, with chance counted like a player."""
        self.game.play(at, move, at + 1)
        return self.cost(at, False)

    def cost(self, at: int, by_chance: bool) -> int:
        """The depth that the move into the next slot has used up."""
        if self.by_turn:
            return int(self.game.mover(at + 1) != self.game.mover(at) or self.game.ended(at + 1))
        return int(not by_chance)

    def leaf(self, at: int, depth: int) -> tuple[float, bool]:
        """The score of a position that is not searched, and whether it is exact."""
        if self.game.ended(at):
            worth = WIN + depth if self.prefers_quick_wins else WIN
            return self.game.value(at) * (worth if self.is_decisive else 1.0), True
        if self.is_repeated(at):
            return 0.0, True
        return max(-HIGHEST_ESTIMATE, min(self.evaluator.estimate(self.game, at), HIGHEST_ESTIMATE)), False

    def soonest_win(self, depth: int) -> float:
        """The score of winning with the next move, where no score is higher."""
        return WIN + depth - 1 if self.is_decisive and self.prefers_quick_wins else math.inf

    def is_won(self, score: float) -> bool:
        """Whether the score says that one side has a forced win."""
        return self.is_decisive and abs(score) > HIGHEST_ESTIMATE

    def value_of(self, score: float) -> float:
        return math.copysign(1, score) if self.is_won(score) else score

    def prefer(self, at: int, move: int) -> None:
        """Make the move just searched, and the best line after it, the best line from here."""
        line, rest = self.variations[at - self.root], self.variations[at - self.root + 1]
        length = int(rest[0])
        line[0], line[1] = length + 1, move
        copy_into(line[2:], rest[1 : length + 1])

    def principal_variation(self) -> list[int]:
        line = self.variations[0]
        return [int(move) for move in line[1 : line[0] + 1]]

    def is_repeated(self, at: int) -> bool:
        """Whether repetition draws here. It must have been asked of every slot before this one."""
        if self.repetition == 0:
            return False
        self.hashes[at] = latest = self.game.hash(at)
        occurrences = 1
        for before in range(at):
            if self.hashes[before] == latest and self.is_same(before, at):
                occurrences += 1
        return occurrences >= self.repetition

    def is_same(self, one: int, other: int) -> bool:
        self.game.pack(one, self.keys[0])
        self.game.pack(other, self.keys[1])
        return same_words(self.keys[0], self.keys[1], self.game.key_words)

    def playout(self, at: int, random: Random) -> tuple[float, int]:
        """Play at random to the end. Gives the result and the last slot: if the slots run out, a draw in the last."""
        while at < self.game.slots - 1:
            if self.is_repeated(at):
                return self.game.value(at) if self.game.ended(at) else 0.0, at
            if not self.game.play_random(at, at + 1, random):
                return self.game.value(at), at
            at += 1
        return 0.0, at


def draw_outcome(game: Game, at: int, moves: int, random: Random) -> int:
    """One of the moves that chance has generated, by weight."""
    total = 0.0
    for move in range(moves):
        total += game.weight(at, move)
    left = random.uniform() * total
    for move in range(moves - 1):
        left -= game.weight(at, move)
        if left < 0:
            return move
    return moves - 1


def same_words(one: Words, other: Words, length: int) -> bool:
    i = 0
    while i < length and one[i] == other[i]:
        i += 1
    return i == length
