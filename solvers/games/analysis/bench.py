"""Uniformly random games, and how fast they are played."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from modeling.arrays import Ints
from modeling.limits import GAME_LENGTH
from solvers.core.budget import Budget
from solvers.core.primitives import Random, mix
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob
from solvers.games.base.tree import Tree
from solvers.native.twins import Twin
from solvers.scaling.executors import spread

_WINS, _DRAWS, _LOSSES, _UNFINISHED, _MOVES = range(5)
_BATCHES = 16  # for each worker


@dataclass(kw_only=True, repr=False)
class Bench(GameReport):
    playouts: int
    playouts_per_second: float
    mean_length: float
    outcomes: dict[str, int]
    """How many each player won, and how many were drawn or left unfinished."""


def playouts(tree: Tree, random: Random, seed: int, first: int, last: int, tally: Ints) -> None:
    """Each game has a seed of its own, so the tally does not depend on who plays which."""
    for number in range(first, last):
        if tree.halted():
            return
        random.state = mix(seed ^ number)
        value, end = tree.playout(tree.root, random)
        outcome = _WINS if value > 0 else _LOSSES if value < 0 else _DRAWS
        tally[_UNFINISHED if end - tree.root == GAME_LENGTH else outcome] += 1
        tally[_MOVES] += end - tree.root
        tree.pulse.add(end - tree.root)


def bench(job: GameJob, games: int, workers: int = 1) -> Bench:
    tallies: list[Ints] = []
    with job.tree() as tree:  # compile before the clock starts
        Twin(playouts, job.budget).native(tree, Random(0), 0, 0, 0, np.zeros(5, np.int64))

    def work(batches: Iterator[range], budget: Budget) -> None:
        tallies.append(tally := np.zeros(5, np.int64))
        with replace(job, budget=budget).tree() as tree:
            for batch in batches:
                Twin(playouts, budget).native(tree, Random(0), mix(job.seed), batch.start, batch.stop, tally)
                job.budget.fraction = batch.stop / games

    size = -(-games // (_BATCHES * workers))
    began = job.budget.search_seconds()
    spread(work, (range(first, min(first + size, games)) for first in range(0, games, size)), job.budget, workers)
    seconds = job.budget.search_seconds() - began
    *counts, moves = np.sum(tallies, axis=0).tolist()
    first, second = job.rules.players
    return Bench(
        status="solved" if sum(counts) else "unknown",
        backend="bench",
        complete=sum(counts) == games,
        playouts=sum(counts),
        playouts_per_second=sum(counts) / seconds,
        mean_length=moves / max(sum(counts), 1),
        outcomes=dict(zip((f"{first} wins", "draws", f"{second} wins", "unfinished"), counts, strict=True)),
    )
