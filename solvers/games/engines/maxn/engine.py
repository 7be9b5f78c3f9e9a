"""Max^n: a position has a value for each player, and the mover takes the child in which its own is highest."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Protocol, cast

import numpy as np

from modeling.arrays import Floats
from solvers.core.machine import Game
from solvers.core.primitives import copy_into
from solvers.games.base.job import Answer, GameJob, aside
from solvers.games.base.plain import PlainGame
from solvers.games.base.rounding import cancelled
from solvers.games.base.tree import Evaluator, Tree
from solvers.games.engines.maxn.memo import EXACT, UNKNOWN, Memo

_PATIENCE = 5_000
_TIE_NODES, _INTERPRETED_TIE_NODES = 500_000, 20_000
_TIE_EFFORT = 10  # times the nodes of the proof, where that is more
_DELAY = 0.999  # what is left of a result's haste one move earlier


class Estimator(Protocol):
    """An evaluator that has a number for each player."""

    def estimates(self, game: Game, at: int, values: Floats) -> None: ...


@dataclass(frozen=True)
class Shared:
    """One that has only the first player's. The others share its opposite, as they do a winner's gain."""

    evaluator: Evaluator

    def estimates(self, game: Game, at: int, values: Floats) -> None:
        values[0] = self.evaluator.estimate(game, at)
        values[1:] = (0.0 - float(values[0])) / (len(values) - 1)


@dataclass(frozen=True)
class MaxN:
    tree: Tree
    estimator: Estimator
    memo: Memo
    worths: Floats
    """For each ply, every player's value and then every player's haste: its results, weighted by how soon they come."""
    hurries: bool
    """Haste decides between moves that give everyone the same. Without it, a win could be put off for ever."""


def maxn(search: MaxN, at: int, depth: int) -> bool:
    """Write the position's worth in the row of its ply, and say whether it rests on no estimate."""
    tree = search.tree
    moves = tree.game.moves(at) if tree.visit(at, depth) else 0
    if moves == 0:
        return leaf(search, at)
    if tree.game.is_chance(at):
        return _mean(search, at, moves, depth)
    mover, best, child = tree.game.mover(at), search.worths[at - tree.root], search.worths[at - tree.root + 1]
    best_rank, is_exact = 0, True
    for tried in range(moves):
        move = tree.in_order(at, tried)
        is_sure = _after(search, at, move, depth, False)
        if tree.halted():
            return False
        is_exact, rank = is_exact and is_sure, rank_of(tree, float(child[mover]), mover) if is_sure else 0
        if tried == 0 or rank > best_rank or (rank == best_rank and _is_better(search, child, best, mover)):
            copy_into(best, child)
            best_rank = rank
            tree.prefer(at, move)
        if best_rank > 0 and not search.hurries:
            return is_exact  # no later move is better, but an earlier one that is still open may be as good
    return is_exact or best_rank > 0


def rank_of(tree: Tree, payoff: float, player: int) -> int:
    """A sure win that could not be greater outranks every estimate, and the worst of losses ranks below them all."""
    return 1 if tree.is_unbeatable(payoff, player) else -1 if tree.is_worst(payoff, player) else 0


def leaf(search: MaxN, at: int) -> bool:
    tree, players = search.tree, search.tree.game.players
    worth = search.worths[at - tree.root]
    if tree.game.ended(at) or tree.is_repeated(at):
        tree.results(at, worth)
        copy_into(worth[players:], worth[:players])
        return True
    search.estimator.estimates(tree.game, at, worth[:players])
    worth[players:] = 0.0
    return False


def _is_better(search: MaxN, worth: Floats, best: Floats, mover: int) -> bool:
    """Haste decides only where it changes nobody's value. Otherwise the first of equally good moves stays."""
    tree = search.tree
    if search.hurries and tree.same_payoffs(worth, best):
        return tree.exceeds(float(worth[tree.game.players + mover]), float(best[tree.game.players + mover]))
    return tree.exceeds(float(worth[mover]), float(best[mover]))


def _mean(search: MaxN, at: int, moves: int, depth: int) -> bool:
    tree = search.tree
    mean, child = search.worths[at - tree.root], search.worths[at - tree.root + 1]
    weights, least, is_exact = 0.0, 0.0, True
    mean[:] = 0.0
    for move in range(moves):
        is_exact = _after(search, at, move, depth, True) and is_exact
        if tree.halted():
            return False
        weight = tree.game.weight(at, move)
        weights += weight
        for i in range(len(mean)):  # in this form, the mean of equal numbers is exactly that number
            mean[i] += (float(child[i]) - float(mean[i])) * (weight / weights)
            least = min(least, float(child[i]))
    for i in range(len(mean)):
        mean[i] = cancelled(float(mean[i]), least)
    return is_exact


def _after(search: MaxN, at: int, move: int, depth: int, by_chance: bool) -> bool:
    tree = search.tree
    tree.game.play(at, move, at + 1)
    left, worth = depth - tree.cost(at, by_chance), search.worths[at - tree.root + 1]
    known = search.memo.recall(tree.game, at + 1, left, worth)
    if known == UNKNOWN:
        is_exact = maxn(search, at + 1, left)
        search.memo.store(tree.game, at + 1, left, worth, is_exact)
    else:
        is_exact = known == EXACT
        tree.visit(at + 1, 0)
    for i in range(tree.game.players, len(worth)):
        worth[i] *= _DELAY
    return is_exact


@contextmanager
def prepared(job: GameJob, hurries: bool = True) -> Iterator[MaxN]:
    """The search below the job's line, with a memo that has no rows yet."""
    with job.tree(evaluates=True) as tree:
        estimator = cast(Estimator, tree.evaluator) if hasattr(tree.evaluator, "estimates") else Shared(tree.evaluator)
        memo = tree.kept(Memo, lambda: Memo.empty(tree.game), tree.game.state_words)
        shape, memo.size = (len(tree.variations), 2 * tree.game.players), 0
        yield tree.kept(MaxN, lambda: MaxN(tree, estimator, memo, np.zeros(shape), hurries), hurries, on=(tree, memo))
        tree.kept.limit(memo.keys.nbytes + memo.worths.nbytes)


def search(job: GameJob, options: object) -> Iterator[Answer]:
    """It deepens a move at a time, until the values are exact. Then it may look for the first move that gives them.

    That takes the exact worth of every earlier move, so a line that is found this way cannot go on for ever.
    """
    answer, began = None, job.budget.pulse.nodes()
    for answer in _deepened(job, range(min(1, job.horizon), job.horizon + 1), hurries=True):
        yield answer
    if job.wants_first and answer and answer.is_proved and answer.moves:
        least = _INTERPRETED_TIE_NODES if isinstance(job.machines.new(1), PlainGame) else _TIE_NODES
        nodes, depth = max(least, _TIE_EFFORT * (job.budget.pulse.nodes() - began)), int(answer.stats["depth"])
        depths = sorted({min(depth << doublings, job.horizon) for doublings in range(job.horizon.bit_length() + 1)})
        first, _ = aside(job, lambda own: _deepened(own, depths, hurries=False), nodes)
        if first and first.is_proved:
            yield replace(answer, moves=first.moves)


def _deepened(job: GameJob, depths: Iterable[int], hurries: bool) -> Iterator[Answer]:
    with prepared(job, hurries) as own:
        tree, memo, began = own.tree, own.memo, job.budget.pulse.nodes()
        twin = tree.kept.twin(maxn, job.budget, _PATIENCE)
        for depth in depths:
            if not tree.repetition:  # under which a position's worth depends on the way to it
                memo.grow(4 * (tree.pulse.nodes() - began), job.budget.memory_bytes // 2)
            is_exact = twin.attempt(own, tree.root, depth, restore=[memo.keys, memo.worths])
            if tree.halted():
                return
            values, moves = own.worths[0, : tree.game.players].tolist(), tree.principal_variation()
            # The memo keeps no moves, so the line is searched on from where it breaks off.
            while (is_exact or depth == job.horizon) and (end := _end_of(tree, moves, depth)):
                twin.attempt(own, *end, restore=[memo.keys, memo.worths])
                if tree.halted() or not (rest := tree.principal_variation(end[0] - tree.root)):
                    break
                moves += rest
            yield Answer(values[0], is_exact, moves, {"depth": depth}, values=None if tree.is_opposed else values)
            if is_exact:
                return


def _end_of(tree: Tree, moves: list[int], depth: int) -> tuple[int, int] | None:
    """The slot after these moves, and the depth that is left there, if a player has still to choose within it."""
    for at, move in enumerate(moves, tree.root):
        tree.game.moves(at)
        depth -= tree.play(at, move)
    end = tree.root + len(moves)
    has_choice = depth > 0 and not tree.repetition and tree.game.moves(end) and not tree.game.is_chance(end)
    return (end, depth) if has_choice else None
