"""Quiescence search: past the horizon, go on with the moves that meet a condition until there are none."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Floats
from modeling.limits import SEARCH_DEPTH
from solvers.core.machine import Formula
from solvers.games.base.tree import Tree


@dataclass(frozen=True)
class NoExtension:
    size: int = 0

    def value(self, at: int) -> float:
        return 0.0

    def fill(self, at: int, numbers: Floats) -> None:
        pass


def quiesce(tree: Tree, extension: Formula, at: int, depth: int, alpha: float, beta: float) -> tuple[float, bool]:
    """Like `alphabeta`, but the mover may decline all these moves and take the estimate. `depth` goes below 0."""
    best, is_exact = tree.leaf(at, depth)
    if is_exact or extension.size == 0 or at - tree.root == SEARCH_DEPTH:
        return best, is_exact
    maximizing = tree.game.mover(at) == 0
    for move in range(tree.game.moves(at)):
        if maximizing:
            alpha = max(alpha, best)
        else:
            beta = min(beta, best)
        if alpha >= beta or tree.halted():
            break
        left = depth - tree.play(at, move)
        if extension.value(at + 1) != 0:
            tree.visit(at + 1, left)
            score, _ = quiesce(tree, extension, at + 1, left, alpha, beta)
            tree.log.record(at + 1 - tree.root, move, score, alpha, beta)
            if score > best if maximizing else score < best:
                best = score
                tree.prefer(at, move)
    return best, False
