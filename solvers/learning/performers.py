"""Performance elements: the game engines, made to play on from any slot."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import cast

import numpy as np

from modeling.arrays import Floats
from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from solvers.core.machine import Formula, Game
from solvers.core.primitives import copy_into
from solvers.games.base.tree import Tree
from solvers.games.base.turns import CAPACITY, Turns
from solvers.games.engines.alphabeta.ordering import Ordering
from solvers.games.engines.alphabeta.quiescence import NoExtension
from solvers.games.engines.alphabeta.refined import AlphaBeta, alphabeta
from solvers.games.engines.alphabeta.transpositions import Transpositions
from solvers.games.engines.expectiminimax import expectiminimax
from solvers.games.engines.maxn.engine import Estimator, MaxN, Shared, maxn
from solvers.learning.loop import PerformanceElement


@dataclass(frozen=True)
class Pruning:
    """Alpha-beta that remembers nothing, so that no game depends on the ones before it."""

    search: AlphaBeta
    depth: int

    def play(self, at: int) -> float:
        tree = self.search.tree
        score, _ = alphabeta(self.search, at, self.depth, -math.inf, math.inf)
        line = tree.variations[at - tree.root]
        if line[0] > 0:
            tree.game.play(at, int(line[1]), at + 1)
        return score if tree.is_decisive else float(tree.outcomes[at - tree.root])


@dataclass(frozen=True)
class Averaging:
    """Expectiminimax, which plays a whole turn at once."""

    tree: Tree
    turns: Turns
    depth: int

    def play(self, at: int) -> float:
        self.turns.first_end[at] = 0
        score, _, _ = expectiminimax(self.tree, self.turns, at, self.depth)
        line = self.tree.variations[at - self.tree.root]
        if line[0] > 0:
            self.turns.play(at, int(line[1]), at + 1)
        else:
            self.tree.game.copy(at, at + 1)
        return score


@dataclass(frozen=True)
class Maximising:
    """Max^n, for games in which two players are not simply opposed."""

    search: MaxN
    depth: int
    values: Floats
    """Every player's, at the last move."""

    def play(self, at: int) -> float:
        tree = self.search.tree
        maxn(self.search, at, self.depth)
        line = tree.variations[at - tree.root]
        if line[0] > 0:
            tree.game.play(at, int(line[1]), at + 1)
        copy_into(self.values, self.search.worths[at - tree.root][: len(self.values)])
        return float(self.values[0])


@dataclass(frozen=True)
class Greedy:
    """Takes the single move that looks best for its mover, even where the turn goes on.

    It keeps no line of play, so a game may be longer than a search may be deep.
    """

    tree: Tree
    estimator: Estimator
    scores: Floats
    """For each slot that it has played in, every player's score."""

    @staticmethod
    def of(tree: Tree) -> Greedy:
        estimator = cast(Estimator, tree.evaluator) if hasattr(tree.evaluator, "estimates") else Shared(tree.evaluator)
        return Greedy(tree, estimator, np.zeros((tree.game.slots, tree.game.players)))

    def play(self, at: int) -> float:
        game, best, child = self.tree.game, self.scores[at], self.scores[at + 1]
        moves = 0 if self.tree.is_repeated(at) else game.moves(at)
        if moves == 0 or game.is_chance(at):
            self.appraise(at)
            return float(best[0])
        mover, best_move = game.mover(at), 0
        for move in range(moves):
            game.play(at, move, at + 1)
            self.appraise(at + 1)
            if move == 0 or child[mover] > best[mover]:
                copy_into(best, child)
                best_move = move
            if self.tree.pulse.tick():
                break
        game.play(at, best_move, at + 1)
        return float(best[0])

    def appraise(self, at: int) -> None:
        tree = self.tree
        if tree.game.ended(at) or tree.is_repeated(at):
            tree.results(at, self.scores[at])
        else:
            self.estimator.estimates(tree.game, at, self.scores[at])


@dataclass(frozen=True)
class Glancing:
    """Gives the evaluation's own opinion, and makes no move."""

    tree: Tree

    def play(self, at: int) -> float:
        self.tree.pulse.add(1)
        return self.tree.evaluator.estimate(self.tree.game, at)


def searching(tree: Tree, depth: int, turns: Turns | None, extension: Formula) -> PerformanceElement:
    """`turns` is for a game with chance."""
    if turns:
        return Averaging(tree, turns, depth)
    table, ordering = Transpositions.empty(tree, False, False), Ordering.empty(tree, False, False, False)
    return Pruning(AlphaBeta(tree, table, ordering, extension, np.zeros(0, np.int64)), depth)


def condition(game: Game, extension: Node | None) -> Formula:
    return game.formula(extension) if extension else NoExtension()


def check_turns(*used: Turns) -> None:
    if any(turns.failed for turns in used):
        raise SpecError(f"whole turns are searched here, but one has no end, or more than {CAPACITY:,} positions")
