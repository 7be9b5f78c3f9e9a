"""Uniformly random games, and how fast they are played."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from modeling.arrays import Ints
from modeling.limits import GAME_LENGTH
from solvers.core.budget import Budget
from solvers.core.machine import Game
from solvers.core.primitives import Random, mix
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob
from solvers.games.base.tree import Tree
from solvers.native.twins import Twin
from solvers.scaling.executors import spread

_GAMES, _MOVES, _UNFINISHED, _DRAWS, _WINS = range(5)  # from the last on, a cell for each player
_BATCHES = 16  # for each worker


@dataclass(kw_only=True, repr=False)
class Bench(GameReport):
    playouts: int
    playouts_per_second: float
    mean_length: float
    outcomes: dict[str, int]
    """How many each player won, and how many were drawn or left unfinished. All with the best payoff win."""


def _count_result(game: Game, at: int, tally: Ints) -> None:
    best = worst = game.payoff(at, 0)
    for player in range(1, game.players):
        best, worst = max(best, game.payoff(at, player)), min(worst, game.payoff(at, player))
    tally[_DRAWS] += best == worst
    for player in range(game.players):
        tally[_WINS + player] += worst < best and game.payoff(at, player) == best


def playouts(tree: Tree, random: Random, seed: int, first: int, last: int, tally: Ints) -> None:
    """Each game has a seed of its own, so the tally does not depend on who plays which."""
    for number in range(first, last):
        if tree.halted():
            return
        random.state = mix(seed ^ number)
        value, end = tree.playout(tree.root, random)
        if end - tree.root == GAME_LENGTH:
            tally[_UNFINISHED] += 1
        elif tree.is_opposed and value != 0:
            tally[_WINS if value > 0 else _WINS + 1] += 1
        elif not tree.is_opposed and tree.game.ended(end):
            _count_result(tree.game, end, tally)
        else:
            tally[_DRAWS] += 1
        tally[_GAMES] += 1
        tally[_MOVES] += end - tree.root
        tree.pulse.add(end - tree.root)


def bench(job: GameJob, games: int, workers: int = 1) -> Bench:
    tallies: list[Ints] = []
    cells = _WINS + len(job.rules.players)
    with job.tree() as tree:  # compile before the clock starts
        Twin(playouts, job.budget).native(tree, Random(0), 0, 0, 0, np.zeros(cells, np.int64))

    def work(batches: Iterator[range], budget: Budget) -> None:
        tallies.append(tally := np.zeros(cells, np.int64))
        with replace(job, budget=budget).tree() as tree:
            for batch in batches:
                Twin(playouts, budget).native(tree, Random(0), mix(job.seed), batch.start, batch.stop, tally)
                job.budget.fraction = batch.stop / games

    size = -(-games // (_BATCHES * workers))
    began = job.budget.search_seconds()
    spread(work, (range(first, min(first + size, games)) for first in range(0, games, size)), job.budget, workers)
    seconds = job.budget.search_seconds() - began
    played, moves, unfinished, draws, *wins = np.sum(tallies, axis=0).tolist()
    first, *others = ((f"{player} wins", count) for player, count in zip(job.rules.players, wins, strict=True))
    outcomes = [first, ("draws", draws), *others] if len(wins) == 2 else [first, *others, ("draws", draws)]
    return Bench(
        status="solved" if played else "unknown",
        backend="bench",
        complete=played == games,
        playouts=played,
        playouts_per_second=played / seconds,
        mean_length=moves / max(played, 1),
        outcomes=dict(outcomes, unfinished=unfinished),
    )
