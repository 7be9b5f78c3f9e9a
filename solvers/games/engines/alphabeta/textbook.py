"""Alpha-beta as the textbook has it: minimax that leaves out the moves which cannot change the result.

The first player is already sure of `alpha` elsewhere, and the second of `beta`. A position's score is exact if it
lies between them, and otherwise a bound.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

from solvers.core.machine import INFINITE
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import PATIENCE, Tree
from solvers.games.engines.minimax import answer_of
from solvers.games.engines.ties import MoveOrder, order_of


def max_value(walk: Walk, at: int, moves: int, depth: int, alpha: float, beta: float) -> float:
    best = -math.inf
    for tried in range(moves):
        move = walk.order.nth(at - walk.tree.root, tried, moves)
        score = walk.value_after(at, move, depth, alpha, beta)
        if score > best and walk.prefer(at, move):
            best = score
        if best >= beta:
            break
        alpha = max(alpha, best)
    return best


def min_value(walk: Walk, at: int, moves: int, depth: int, alpha: float, beta: float) -> float:
    best = math.inf
    for tried in range(moves):
        move = walk.order.nth(at - walk.tree.root, tried, moves)
        score = walk.value_after(at, move, depth, alpha, beta)
        if score < best and walk.prefer(at, move):
            best = score
        if best <= alpha:
            break
        beta = min(beta, best)
    return best


def value(walk: Walk, at: int, depth: int, alpha: float, beta: float) -> float:
    """The mover picks the function, since a player may move twice in a row."""
    moves = walk.tree.game.moves(at) if walk.tree.visit(at, depth) else 0
    if moves == 0:
        return walk.leaf(at, depth)
    if walk.tree.game.mover(at) == 0:
        return max_value(walk, at, moves, depth, alpha, beta)
    return min_value(walk, at, moves, depth, alpha, beta)


@dataclass
class Walk:
    """What the textbook leaves out: the trace, the best line, the budget, and whether the answer is proved."""

    tree: Tree
    order: MoveOrder
    has_guessed: bool = False

    def value_after(self, at: int, move: int, depth: int, alpha: float, beta: float) -> float:
        tree = self.tree
        if tree.halted():
            return 0.0
        score = value(self, at + 1, depth - tree.play(at, move), alpha, beta)
        tree.log.record(at + 1 - tree.root, move, score, alpha, beta)
        return score

    def leaf(self, at: int, depth: int) -> float:
        score, is_exact = self.tree.leaf(at, depth)
        self.has_guessed = self.has_guessed or not is_exact
        return score

    def prefer(self, at: int, move: int) -> bool:
        """Make it the best move, unless its search was cut short."""
        if self.tree.halted():
            return False
        self.tree.prefer(at, move)
        return True


def search(job: GameJob, ties: str | None = None) -> Iterator[Answer]:
    with job.tree(evaluates=True, prefers_quick_wins=False) as tree:
        order = order_of(job.line, ties)
        walk = tree.kept(Walk, lambda: Walk(tree, order), on=(tree, order))
        twin, walk.has_guessed = tree.kept.twin(value, job.budget, PATIENCE), False
        score = twin.attempt(walk, tree.root, job.horizon, -INFINITE, INFINITE, reset=tree.log.clear)
        answers = answer_of(job, tree, score, not walk.has_guessed, with_windows=True)
    yield from answers
