"""Expectiminimax: minimax in which a position where chance moves is worth the weighted mean of its children."""

from __future__ import annotations

import math
from collections.abc import Iterator

from modeling.errors import SpecError
from modeling.limits import SEARCH_DEPTH
from modeling.spelling import option
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tracing import Visits
from solvers.games.base.tree import HIGHEST_ESTIMATE, PATIENCE, WIN, Tree
from solvers.games.base.turns import CAPACITY, Steps, Turns


def expectiminimax(tree: Tree, steps: Steps, at: int, depth: int) -> tuple[float, bool, float]:
    """The position's value, whether it rests on no estimate, and its haste.

    Haste is the mean of the results, each weighted by how soon it comes. It decides between moves of equal value, so
    that the winner hurries and the loser delays.
    """
    moves = steps.moves(at) if tree.visit(at, depth) else 0
    if moves == 0:
        value, is_exact = tree.worth(at)
        return value, is_exact, value * (SEARCH_DEPTH + 1 - (at - tree.root)) if is_exact else 0.0
    if tree.game.is_chance(at):
        return _mean(tree, steps, at, moves, depth)
    sign = 1 - 2 * tree.game.mover(at)
    best, best_rank, best_haste, is_exact = 0.0, -math.inf, -math.inf, True
    for tried in range(moves):
        move = tree.in_order(at, tried)
        value, is_sure, haste = _after(tree, steps, at, move, depth, False)
        if tree.pulse.stopped() or steps.faulted():
            return best, False, 0.0
        is_exact = is_exact and is_sure
        # A sure win that could not be greater outranks every estimate.
        rank = sign * value * (WIN / abs(value) if is_sure and tree.is_extreme(value) else 1.0)
        if rank > best_rank or (rank == best_rank and sign * haste > best_haste):
            best, best_rank, best_haste = value, rank, sign * haste
            tree.prefer(at, move)
    return best, is_exact or best_rank > HIGHEST_ESTIMATE, sign * best_haste


def _mean(tree: Tree, steps: Steps, at: int, moves: int, depth: int) -> tuple[float, bool, float]:
    total, total_haste, weights, least, most, is_exact = 0.0, 0.0, 0.0, math.inf, -math.inf, True
    for move in range(moves):
        value, is_sure, haste = _after(tree, steps, at, move, depth, True)
        if tree.pulse.stopped() or steps.faulted():
            return 0.0, False, 0.0
        weight = tree.game.weight(at, move)
        total, total_haste, weights = total + weight * value, total_haste + weight * haste, weights + weight
        least, most, is_exact = min(least, value), max(most, value), is_exact and is_sure
    return max(least, min(total / weights, most)), is_exact, total_haste / weights  # rounding must not break a tie


def _after(tree: Tree, steps: Steps, at: int, move: int, depth: int, by_chance: bool) -> tuple[float, bool, float]:
    steps.play(at, move, at + 1)
    value, is_sure, haste = expectiminimax(tree, steps, at + 1, depth - tree.cost(at, by_chance))
    tree.log.record(at + 1 - tree.root, move, value, -math.inf, math.inf)
    return value, is_sure, haste


def search(job: GameJob, options: object) -> Iterator[Answer]:
    """It deepens a move at a time only when no depth is given, or the clock may stop it."""
    with job.tree(evaluates=True) as tree:
        twin = tree.kept.twin(expectiminimax, job.budget, PATIENCE)
        # Merging the orders in which a turn can be played hides its middle, which repetition and a trace need.
        turns = Turns.kept_in(tree) if job.by_turn and not tree.repetition and not job.trace else None
        deepens = job.depth is None or job.budget.seconds is not None
        for depth in range(min(1, job.horizon) if deepens else job.horizon, job.horizon + 1):
            tree.log.clear()
            value, is_exact, _ = twin.attempt(tree, turns or tree.game, tree.root, depth, reset=tree.log.clear)
            if turns and turns.failed:
                break
            moves = tree.principal_variation()
            if turns and moves and not tree.game.faulted():
                moves = turns.route(tree.root, moves[0])
            if tree.halted():
                if not deepens and moves:
                    yield Answer(value, False, moves, note="stopped before every move was searched")
                return
            yield Answer(value, is_exact, moves, {"depth": depth}, visits=Visits.of(tree, value, with_windows=False))
            if is_exact:
                return
    if turns and turns.failed:
        raise SpecError(
            f"a turn has no end, or more than {CAPACITY:,} positions", None, f"search with {option('by', 'move')}"
        )
