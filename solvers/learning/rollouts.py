"""Rollouts: the turns that an evaluation likes best are played on many times, and the best on average is chosen."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np
from pydantic import Field

from modeling.arrays import Floats
from modeling.limits import SEARCH_DEPTH, TRAINING_LENGTH
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random, mix
from solvers.core.result import Stats
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import PATIENCE
from solvers.games.base.turns import Turns
from solvers.games.engines.maxn import engine as maxn
from solvers.games.engines.progress import checked
from solvers.learning.generators import Games
from solvers.learning.loop import NONE, PerformanceElement
from solvers.learning.performers import Maximising, check_turns, condition, searching

_EXPLORE = 0.1
Means = tuple[list[float], list[float]]


class Options(BackendOptions):
    rollouts: int = Field(36, ge=1, le=2**31)
    """How many times each candidate is played on."""
    candidates: int = Field(4, ge=1)
    """How many of the turns that look best are tried."""
    horizon: int = Field(TRAINING_LENGTH, ge=1, le=TRAINING_LENGTH)
    """A rollout is cut off after so many decisions, and the evaluation stands in for its result."""
    explore: float | None = Field(None, ge=0, le=1)
    """The share of a rollout's moves that are random: by default 0.1, or 0 in a game with chance."""


def roll_out(
    games: Games, performer: PerformanceElement, start: int, rollouts: int, horizon: int, values: Floats, means: Floats
) -> None:
    """Write each player's mean result from this slot, and then the means weighted by earliness, which break ties.

    Every candidate meets the same dice, so that luck cancels between them. Unless two players are opposed, the
    performer leaves its opinion in `values`.
    """
    tree = games.tree
    means[0][:] = 0.0
    means[1][:] = 0.0
    for rollout in range(rollouts):
        games.random.state = mix(mix(games.seed) ^ rollout)
        at, score, left = games.past_chance(start), 0.0, horizon
        while at != NONE and left > 0:
            score = performer.play(at)
            at, left = games.follow(at), left - 1
        if tree.halted():
            break
        for player in range(len(values)):
            result = max(tree.lowest, min(score if tree.is_opposed else float(values[player]), tree.highest))
            result = 0.0 - result if tree.is_opposed and player == 1 else result
            means[0, player] += result
            means[1, player] += result * left


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    explore = _EXPLORE * (not job.rules.has_chance) if options.explore is None else options.explore
    depth, answer = min(job.depth or 1, SEARCH_DEPTH - TRAINING_LENGTH), None
    # Where a throw can earn another, a whole turn has no end, so each stretch between throws counts as one.
    by_turn = job.by_turn or (job.rules.traits.opposed and not job.rules.has_chance)
    with maxn.prepared(job.but(by_turn=by_turn)) as own:
        tree = own.tree
        first, later = Turns.kept_in(tree, "first"), Turns.kept_in(tree, "later")
        values, means = np.zeros(tree.game.players), np.zeros((2, tree.game.players))
        performer: PerformanceElement = (
            searching(tree, depth, later if job.rules.has_chance else None, condition(tree.game, job.extension))
            if tree.is_opposed
            else Maximising(own, depth, values)
        )
        games, twin = Games(tree, Random(0), job.seed, 0, explore), tree.kept.twin(roll_out, job.budget, PATIENCE)

        def means_from(at: int) -> Means:
            twin.attempt(games, performer, at, options.rollouts, options.horizon, values, means)
            results, hastes = (means / options.rollouts).tolist()
            return results, hastes

        for answer in _answers(own, first, options, means_from):
            yield answer
    check_turns(first, later)
    if answer and answer.moves and not job.rules.has_chance and not job.budget.exhausted():
        yield checked(job.but(depth=depth + 1, by_turn=True), answer)


def _answers(own: maxn.MaxN, turns: Turns, options: Options, means_from: Callable[[int], Means]) -> Iterator[Answer]:
    tree, root = own.tree, own.tree.root
    ends, mover = turns.moves(root), tree.game.mover(root)

    def answer(values: list[float], end: int | None, stats: Stats) -> Answer:
        moves = [] if end is None else turns.route(root, end)
        return Answer(values[0], False, moves, stats, values=None if tree.is_opposed else values)

    def glance(end: int) -> tuple[int, float, float, list[float]]:
        turns.play(root, end, root + 1)
        is_exact, values = maxn.leaf(own, root + 1), own.worths[1, : tree.game.players].tolist()
        return maxn.rank_of(tree, values[mover], mover) * is_exact, values[mover], values[mover] * is_exact, values

    if tree.game.is_chance(root):
        values, _ = means_from(root)
        yield from [] if tree.halted() else [answer(values, None, {})]
        return
    means: dict[int, Means] = {}
    for end in sorted(range(ends), key=lambda end: glance(end)[:-1], reverse=True)[: options.candidates]:
        if not means:
            yield answer(glance(end)[-1], end, {})
        turns.play(root, end, root + 1)
        means[end] = means_from(root + 1)
        if tree.halted():
            return
        best = max(means, key=lambda tried: [mean[mover] for mean in means[tried]])
        yield answer(means[best][0], best, {"rollouts": len(means) * options.rollouts})
