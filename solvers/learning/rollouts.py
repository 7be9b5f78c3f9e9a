"""Rollouts: the turns that an evaluation likes best are played on many times, and the best on average is chosen."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

from pydantic import Field

from modeling.limits import SEARCH_DEPTH, TRAINING_LENGTH
from solvers.core.options import BackendOptions
from solvers.core.primitives import Random, mix
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import PATIENCE, Tree
from solvers.games.base.turns import Turns
from solvers.games.engines.progress import checked
from solvers.learning.generators import Games
from solvers.learning.loop import NONE, PerformanceElement
from solvers.learning.performers import check_turns, condition, searching
from solvers.native.twins import Twin

_EXPLORE = 0.1
Means = tuple[float, float]


class Options(BackendOptions):
    rollouts: int = Field(36, ge=1, le=2**31)
    """How many times each candidate is played on."""
    candidates: int = Field(4, ge=1)
    """How many of the turns that look best are tried."""
    horizon: int = Field(TRAINING_LENGTH, ge=1, le=TRAINING_LENGTH)
    """A rollout is cut off after so many decisions, and the evaluation stands in for its result."""
    explore: float | None = Field(None, ge=0, le=1)
    """The share of a rollout's moves that are random: by default 0.1, or 0 in a game with chance."""


def roll_out(games: Games, performer: PerformanceElement, start: int, rollouts: int, horizon: int) -> Means:
    """The mean result from this slot, and the mean with each weighted by how soon it came, which breaks ties.

    Every candidate meets the same dice, so that luck cancels between them.
    """
    tree, total, haste = games.tree, 0.0, 0.0
    for rollout in range(rollouts):
        games.random.state = mix(mix(games.seed) ^ rollout)
        at, score, left = games.past_chance(start), 0.0, horizon
        while at != NONE and left > 0:
            score = performer.play(at)
            at, left = games.follow(at), left - 1
        if tree.halted():
            break
        result = max(tree.lowest, min(score, tree.highest))
        total, haste = total + result, haste + result * left
    return total / rollouts, haste / rollouts


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    explore = _EXPLORE * (not job.rules.has_chance) if options.explore is None else options.explore
    with replace(job, by_turn=True).tree(evaluates=True) as tree:
        first, later = Turns.of(tree.game), Turns.of(tree.game)
        depth = min(job.depth or 1, SEARCH_DEPTH - TRAINING_LENGTH)
        performer = searching(tree, depth, later if job.rules.has_chance else None, condition(tree.game, job.extension))
        games, twin = Games(tree, Random(0), job.seed, 0, explore), Twin(roll_out, job.budget, PATIENCE)
        answer = None
        for answer in _answers(
            tree, first, options, lambda at: twin.attempt(games, performer, at, options.rollouts, options.horizon)
        ):
            yield answer
    check_turns(first, later)
    if answer and answer.moves and not job.rules.has_chance and not job.budget.exhausted():
        yield checked(replace(job, depth=depth + 1, by_turn=True), answer)


def _answers(tree: Tree, turns: Turns, options: Options, mean_from: Callable[[int], Means]) -> Iterator[Answer]:
    root = tree.root
    ends, sign = turns.moves(root), 1 - 2 * tree.game.mover(root)
    if tree.game.is_chance(root):
        mean, _ = mean_from(root)
        yield from [] if tree.halted() else [Answer(mean, False, [])]
        return

    def glance(end: int) -> Means:
        turns.play(root, end, root + 1)
        value, is_exact = tree.worth(root + 1)
        return sign * value * (math.inf if is_exact and tree.is_extreme(value) else 1), sign * value * is_exact

    means: dict[int, Means] = {}
    for end in sorted(range(ends), key=glance, reverse=True)[: options.candidates]:
        turns.play(root, end, root + 1)
        if not means:
            yield Answer(tree.worth(root + 1)[0], False, turns.route(root, end))
            turns.play(root, end, root + 1)
        means[end] = mean_from(root + 1)
        if tree.halted():
            return
        best = max(means, key=lambda tried: [sign * mean for mean in means[tried]])
        yield Answer(means[best][0], False, turns.route(root, best), {"rollouts": len(means) * options.rollouts})
