"""Expectiminimax: minimax in which a position where chance moves is worth the weighted mean of its children."""

from __future__ import annotations

import math
from collections.abc import Iterator

from modeling.errors import SpecError
from solvers.games.job import Answer, Job
from solvers.games.tracing import Visits
from solvers.games.tree import PATIENCE, Tree
from solvers.games.turns import CAPACITY, Steps, Turns
from solvers.native.twins import Twin


def expectiminimax(tree: Tree, steps: Steps, at: int, depth: int) -> tuple[float, bool]:
    """The position's score, and whether it rests on no estimate."""
    moves = steps.moves(at) if tree.visit(at, depth) else 0
    if moves == 0:
        return tree.leaf(at, depth)
    is_chance, sign = tree.game.is_chance(at), 1 - 2 * tree.game.mover(at)
    best, total, weights, is_exact = -math.inf, 0.0, 0.0, True
    for move in range(moves):
        steps.play(at, move, at + 1)
        score, is_sure = expectiminimax(tree, steps, at + 1, depth - tree.cost(at, is_chance))
        if tree.pulse.stopped() or steps.faulted():
            return sign * best, False
        tree.log.record(at + 1 - tree.root, move, score, -math.inf, math.inf)
        is_exact = is_exact and is_sure
        if is_chance:
            total += tree.game.weight(at, move) * score
            weights += tree.game.weight(at, move)
        elif is_sure and not tree.is_decisive and sign * score >= tree.best_result:
            tree.prefer(at, move)
            return score, True
        elif sign * score > best:
            best = sign * score
            tree.prefer(at, move)
    return total / weights if is_chance else sign * best, is_exact


def search(job: Job, options: object) -> Iterator[Answer]:
    """It deepens a move at a time only when no depth is given, or the clock may stop it."""
    twin = Twin(expectiminimax, job.budget, PATIENCE)
    with job.tree(evaluates=True) as tree:
        # Merging the orders in which a turn can be played hides its middle, which repetition and a trace need.
        turns = Turns.of(tree.game) if job.by_turn and not tree.repetition and not job.trace else None
        deepens = job.depth is None or job.budget.seconds is not None
        for depth in range(min(1, job.horizon) if deepens else job.horizon, job.horizon + 1):
            tree.log.clear()
            score, is_exact = twin.attempt(tree, turns or tree.game, tree.root, depth, reset=tree.log.clear)
            if turns and turns.failed:
                break
            moves = tree.principal_variation()
            if turns and moves and not tree.game.faulted():
                moves = turns.route(tree.root, moves[0])
            if tree.halted():
                if not deepens and moves:
                    yield Answer(tree.value_of(score), False, moves, note="stopped before every move was searched")
                return
            is_proved, visits = is_exact or tree.is_won(score), Visits.of(tree, score, with_windows=False)
            yield Answer(tree.value_of(score), is_proved, moves, {"depth": depth}, visits=visits)
            if is_proved:
                return
    if turns and turns.failed:
        raise SpecError(f"a turn has no end, or more than {CAPACITY:,} positions", None, "search with `--by move`")
