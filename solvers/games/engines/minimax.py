"""Minimax: the first player takes the child of highest value, and the second the lowest. Every node is visited."""

from __future__ import annotations

import math
from collections.abc import Iterator

from solvers.core.result import Stats
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tracing import Visits
from solvers.games.base.tree import PATIENCE, Tree
from solvers.games.engines.ties import MoveOrder, TieOptions, order_of

Options = TieOptions


def minimax(tree: Tree, order: MoveOrder, at: int, depth: int) -> tuple[float, bool]:
    """The position's score, and whether it rests on no estimate."""
    moves = tree.game.moves(at) if tree.visit(at, depth) else 0
    if moves == 0:
        return tree.leaf(at, depth)
    maximizing = tree.game.mover(at) == 0
    best, is_exact = -math.inf if maximizing else math.inf, True
    for tried in range(moves):
        move = order.nth(at - tree.root, tried, moves)
        score, is_sure = minimax(tree, order, at + 1, depth - tree.play(at, move))
        if tree.halted():
            return best, False
        tree.log.record(at + 1 - tree.root, move, score, -math.inf, math.inf)
        is_exact = is_exact and is_sure
        if score > best if maximizing else score < best:
            best = score
            tree.prefer(at, move)
    return best, is_exact


def search(job: GameJob, options: TieOptions) -> Iterator[Answer]:
    with job.tree(evaluates=True, prefers_quick_wins=not (options.ties or job.is_exercise)) as tree:
        twin = tree.kept.twin(minimax, job.budget, PATIENCE)
        score, is_exact = twin.attempt(
            tree, order_of(job.line, options.ties), tree.root, job.horizon, reset=tree.log.clear
        )
        yield from answer_of(job, tree, score, is_exact, with_windows=False)


def answer_of(job: GameJob, tree: Tree, score: float, is_exact: bool, with_windows: bool) -> list[Answer]:
    """That of a single search of the whole tree, or none if it was stopped within the first move."""
    if math.isinf(score):
        return []
    value, moves = tree.principal_value(), tree.principal_variation()
    stats: Stats = {} if job.depth is None else {"depth": job.depth}
    if tree.halted():
        return [Answer(value, False, moves, stats, "stopped before every move was searched")]
    visits = Visits.of(tree, score, with_windows, job.horizon)
    return [Answer(value, is_exact or tree.is_won(score), moves, stats, visits=visits)]
