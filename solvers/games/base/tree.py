"""The game tree as a depth-first engine sees it: slot `at` holds the position `at - root` moves down the path."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.limits import SEARCH_DEPTH
from solvers.core.budget import Pulse
from solvers.core.machine import Game
from solvers.core.primitives import Random, copy_into
from solvers.games.base.kept import Kept
from solvers.games.base.log import Log

WIN = 2.0**50
"""The score of a player's best possible result, which outranks every estimate. Its earliness is added to it."""
HIGHEST_ESTIMATE = WIN / 2
_TICK = 2.0**-51
"""Any other result grows by this share for each move of earliness, which is just enough to break a tie."""
_LARGEST_TIMED = 2.0**36  # beyond it, the ticks could add up to the gap between two whole results
_ROUNDING = 1e-12  # of a mean over chance
PATIENCE = 2_000
"""Nodes that an engine runs as Python before it turns to its native twin."""


class Evaluator(Protocol):
    """What a search thinks of a position where it is cut off. A dataclass is compiled along with the search."""

    def estimate(self, game: Game, at: int) -> float: ...


@dataclass(frozen=True)
class Declared:
    """The game's own evaluation."""

    is_heeded: bool = True

    def estimate(self, game: Game, at: int) -> float:
        return game.evaluate(at) if self.is_heeded else 0.0

    def estimates(self, game: Game, at: int, values: Floats) -> None:
        if self.is_heeded:
            game.estimates(at, values)
        else:
            values[:] = 0.0


@dataclass(frozen=True)
class Tree:
    game: Game
    evaluator: Evaluator
    pulse: Pulse
    root: int
    """The slots before it hold the game so far, where repetition counts."""
    repetition: int
    lowest: float
    highest: float
    has_wins: bool
    """Those two are known and there is no chance, so they are scored as `WIN`."""
    is_decisive: bool
    is_opposed: bool
    """There are two players, and one loses what the other wins. All that speaks of a score is for such games."""
    names_winners: bool
    has_chance: bool
    prefers_quick_wins: bool
    by_turn: bool
    throws_end_turns: bool
    times_by_depth: bool
    """Measure earliness by the depth that is left. Else it is by moves, since a turn may go round in a circle."""
    hashes: Ints
    keys: Ints
    variations: NDArray[np.int32]
    """For each ply, the length of the best line from there and then its moves."""
    outcomes: Floats
    """For each ply, the result or estimate at the end of that line, in the game's own units."""
    favourite: Ints
    """One cell: the move that is tried first at the root, and so wins a tie; or a negative number."""
    log: Log
    kept: Kept

    def halted(self) -> bool:
        return self.pulse.stopped() or self.game.faulted()

    def visit(self, at: int, depth: int) -> bool:
        """Count a node, and say whether the search may go on from it."""
        self.pulse.add(1)
        self.variations[at - self.root, 0] = 0
        return depth > 0 and at - self.root < SEARCH_DEPTH and not self.is_repeated(at)

    def in_order(self, at: int, tried: int) -> int:
        """The move to try after so many others."""
        favourite = int(self.favourite[0]) if at == self.root else -1
        return tried if tried > favourite else favourite if tried == 0 else tried - 1

    def play(self, at: int, move: int) -> int:
        """Play into the next slot, and give the depth used up, with chance counted like a player."""
        self.game.play(at, move, at + 1)
        return self.cost(at, False)

    def cost(self, at: int, by_chance: bool) -> int:
        """The depth that the move into the next slot has used up."""
        if not self.by_turn:
            return int(not by_chance)
        if self.game.mover(at + 1) != self.game.mover(at) or self.game.ended(at + 1) or self.circles(at + 1):
            return 1
        return int(by_chance and self.throws_end_turns and self.chooses_again(at))

    def chooses_again(self, at: int) -> bool:
        """Whether chance's move from this slot has come between two choices of the same player."""
        game, before = self.game, at
        while before > self.root and game.is_chance(before) and game.mover(before - 1) == game.mover(at):
            before -= 1
        return not game.is_chance(before) and game.moves(at + 1) > 0 and not game.is_chance(at + 1)

    def circles(self, at: int) -> bool:
        """Whether the turn has been here before. It then counts as another, or it would have no end."""
        before = at - 1
        while before >= self.root and self.game.mover(before) == self.game.mover(at):
            if self.is_same(before, at):
                return True
            before -= 1
        return False

    def worth(self, at: int) -> tuple[float, bool]:
        """The result or the estimate of a position that is not searched, and whether it is exact."""
        if self.game.ended(at):
            return self.game.value(at), True
        if self.is_repeated(at):
            return 0.0, True
        return max(-HIGHEST_ESTIMATE, min(self.evaluator.estimate(self.game, at), HIGHEST_ESTIMATE)), False

    def leaf(self, at: int, depth: int) -> tuple[float, bool]:
        """Its worth as a score, in which a result counts for more the sooner it comes.

        So the winner hurries and the loser delays. Otherwise a winner could put the win off for ever.
        """
        value, is_exact = self.worth(at)
        self.outcomes[at - self.root] = value
        if not is_exact or value == 0:
            return value, is_exact
        if self.has_wins and self.is_extreme(value):
            return (WIN + self.earliness(at, depth)) * (1 if value > 0 else -1), True
        if not self.prefers_quick_wins or abs(value) > _LARGEST_TIMED:
            return value, True
        return value * (1 + _TICK * (SEARCH_DEPTH + 1 + self.earliness(at, depth))), True

    def earliness(self, at: int, depth: int) -> int:
        if not self.prefers_quick_wins:
            return 0
        return depth if self.times_by_depth else SEARCH_DEPTH - (at - self.root)

    def leeway(self, score: float) -> float:
        """How much of a score that is not a `WIN` may be owed to earliness."""
        return 0.0 if self.is_decisive or not self.prefers_quick_wins else abs(score) * _TICK * 3 * SEARCH_DEPTH

    def is_unbeatable(self, payoff: float, player: int) -> bool:
        """Whether the player can get no more, and no other move that gives as much could change another's payoff."""
        most = -self.lowest if self.is_opposed and player == 1 else self.highest
        return payoff >= most and (self.is_opposed or self.names_winners)

    def is_worst(self, payoff: float, player: int) -> bool:
        """Whether it is a loss that could not be greater."""
        return payoff < 0 and payoff <= (-self.highest if self.is_opposed and player == 1 else self.lowest)

    def exceeds(self, payoff: float, other: float) -> bool:
        """By more than rounding, which must not break a tie that matters to the other players."""
        return payoff - other > (_ROUNDING * abs(other) if self.has_chance else 0.0)

    def same_payoffs(self, one: Floats, other: Floats) -> bool:
        for player in range(self.game.players):
            first, second = float(one[player]), float(other[player])
            if self.exceeds(first, second) or self.exceeds(second, first):
                return False
        return True

    def is_extreme(self, value: float) -> bool:
        """Whether a result is a win that could not be greater."""
        return value != 0 and (value >= self.highest or value <= self.lowest)

    def soonest_win(self, at: int, depth: int) -> float:
        """The score of winning with the next move, where no score is higher."""
        return WIN + self.earliness(at + 1, depth - 1) if self.has_wins and self.prefers_quick_wins else math.inf

    def is_won(self, score: float) -> bool:
        """Whether the score says that one side can force its best result."""
        return self.has_wins and abs(score) > HIGHEST_ESTIMATE

    def value_of(self, score: float) -> float:
        """A score in the game's own units, to eleven digits. `principal_value` is exact."""
        if self.is_won(score):
            return self.highest if score > 0 else self.lowest
        return float(f"{score:.11g}") if self.leeway(score) else score

    def prefer(self, at: int, move: int) -> None:
        """Make the move just searched, and the best line after it, the best line from here."""
        line, rest = self.variations[at - self.root], self.variations[at - self.root + 1]
        length = int(rest[0])
        line[0], line[1] = length + 1, move
        copy_into(line[2:], rest[1 : length + 1])
        self.outcomes[at - self.root] = self.outcomes[at - self.root + 1]

    def principal_value(self) -> float:
        return float(self.outcomes[0])

    def principal_variation(self, ply: int = 0) -> list[int]:
        line = self.variations[ply]
        return [int(move) for move in line[1 : line[0] + 1]]

    def is_repeated(self, at: int) -> bool:
        """Whether repetition draws here. It must have been asked of every slot before this one."""
        if self.repetition == 0:
            return False
        self.hashes[at] = latest = self.game.hash(at)
        occurrences, alike = 1, 1
        for before in range(at):  # it has no branch, so several are compared at once
            alike += int(self.hashes[before] == latest)
        for before in range(at if alike >= self.repetition else 0):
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

    def results(self, at: int, payoffs: Floats) -> None:
        """Write each player's payoff where play has stopped. Unless the game has ended, that is a draw."""
        has_ended = self.game.ended(at)
        for player in range(self.game.players):
            payoffs[player] = self.game.payoff(at, player) if has_ended else 0.0

    def random_results(self, at: int, random: Random, payoffs: Floats) -> None:
        """Write those of a playout."""
        value, end = self.playout(at, random)
        if self.is_opposed:
            payoffs[0], payoffs[1] = value, 0.0 - value
        else:
            self.results(end, payoffs)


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


def same_words(one: Ints, other: Ints, length: int) -> bool:
    i = 0
    while i < length and one[i] == other[i]:
        i += 1
    return i == length
