"""Problem generators: games against oneself, games against a partner, and examples."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Floats, Ints
from modeling.limits import TRAINING_LENGTH
from solvers.core.primitives import Random, copy_into, mix
from solvers.games.base.tree import Tree, draw_outcome
from solvers.learning.loop import NONE, PerformanceElement

DRILL = 50
"""How many examples count as one game."""


@dataclass(frozen=True)
class Games:
    """Poses each position of a game in which a player is to move, and the last. It rolls the dice, and explores."""

    tree: Tree
    random: Random
    seed: int
    openings: int
    """So many moves at the start are random."""
    explore: float
    """The share of later moves that are."""
    varies: bool = False
    """Each game has any number of random moves up to `openings`, so that the first moves are learned too."""
    length: int = TRAINING_LENGTH
    """A game is cut off after so many moves."""

    def begin(self, episode: int) -> int:
        self.random.state = mix(mix(self.seed) ^ episode)
        at = self.past_chance(self.tree.root)
        for _ in range(self.random.below(self.openings + 1) if self.varies else self.openings):
            if not self.is_over(at) and self.tree.game.play_random(at, at + 1, self.random):
                at = self.past_chance(at + 1)
        return at

    def follow(self, at: int) -> int:
        if self.is_over(at):
            return NONE
        if self.random.uniform() < self.explore:
            self.tree.game.play_random(at, at + 1, self.random)
        return self.past_chance(at + 1)

    def past_chance(self, at: int) -> int:
        game = self.tree.game
        while not self.is_over(at):
            moves = game.moves(at)
            if moves == 0 or not game.is_chance(at):
                break
            game.play(at, draw_outcome(game, at, moves, self.random), at + 1)
            at += 1
        return at

    def is_over(self, at: int) -> bool:
        tree = self.tree
        return tree.is_repeated(at) or tree.game.ended(at) or at - tree.root >= self.length or tree.halted()


@dataclass
class Sparring:
    """Games in which a partner has every side but one. Each opening is played once for each side."""

    games: Games
    partner: PerformanceElement
    side: int = 0
    """The learner's."""
    points: float = 0.0
    """The learner's share of first place in the last game."""

    def begin(self, episode: int) -> int:
        players = self.games.tree.game.players
        self.side = episode % players
        return self.past_partner(self.games.begin(episode // players))

    def follow(self, at: int) -> int:
        after = self.games.follow(at)
        if after != NONE:
            return self.past_partner(after)
        self.points = self.share(at)
        return NONE

    def share(self, at: int) -> float:
        """A game that is left unfinished is a draw."""
        game, ahead, level = self.games.tree.game, 0, 0
        if not game.ended(at):
            return 1 / game.players
        for player in range(game.players):
            ahead += int(game.payoff(at, player) > game.payoff(at, self.side))
            level += int(game.payoff(at, player) == game.payoff(at, self.side))
        return 0.0 if ahead > 0 else 1 / level

    def past_partner(self, at: int) -> int:
        while not self.games.is_over(at) and self.games.tree.game.mover(at) != self.side:
            self.partner.play(at)
            at = self.games.past_chance(at + 1)
        return at


@dataclass(frozen=True)
class Rivalry:
    """Sparring with a frozen copy, which takes the learner's weights whenever it is beaten."""

    sparring: Sparring
    weights: Floats
    frozen: Floats

    def begin(self, episode: int) -> int:
        return self.sparring.begin(episode)

    def follow(self, at: int) -> int:
        after = self.sparring.follow(at)
        if after == NONE and self.sparring.points == 1:
            copy_into(self.frozen, self.weights)
        return after


@dataclass
class Drill:
    """Poses packed positions, drawn at random. Its critic holds the answers, and looks up the one for `row`."""

    tree: Tree
    random: Random
    seed: int
    positions: Ints
    row: int = 0
    left: int = 0

    def begin(self, episode: int) -> int:
        self.random.state, self.left = mix(mix(self.seed) ^ episode), DRILL
        return self.follow(self.tree.root)

    def follow(self, at: int) -> int:
        if self.left == 0:
            return NONE
        self.left -= 1
        self.row = self.random.below(len(self.positions))
        self.tree.game.unpack(self.positions[self.row], at)
        return at
