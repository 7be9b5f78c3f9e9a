"""What perfect play makes of each of a game's starts, counted by side, result and length."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from modeling.arrays import Floats
from modeling.errors import SpecError
from modeling.spelling import option
from solvers.core.budget import Pulse
from solvers.core.figures import plain_number
from solvers.core.machine import Game, LoadableGame, unbounded
from solvers.core.refusals import check_takes
from solvers.core.result import NOT_IN_JSON
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob
from solvers.games.base.plain import OutOfMemory, PlainGame
from solvers.games.base.starts import Starts
from solvers.games.base.tree import PATIENCE
from solvers.games.engines.retrograde.engine import Tablebase, solved
from solvers.games.engines.retrograde.graph import PositionGraph
from solvers.native.twins import Twin, forced


@dataclass(kw_only=True, repr=False)
class Tabulation(GameReport):
    starts: int | None = None
    positions: int | None = None
    outcomes: list[dict[str, Any]] = field(default_factory=list)
    """Each has a `mover`, a `value`, the `distance` in moves to the end (0 for a draw), and a `count`."""
    tablebase: Tablebase | None = field(default=None, metadata=NOT_IN_JSON)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"tablebase": None}


def tabulate(job: GameJob) -> Tabulation:
    check_takes("tabulate", job.rules.game)
    """Count the declared starts or, where there are none, every position that can be reached."""
    if job.rules.has_chance:
        raise SpecError(
            "a game with chance has no fixed results to count", None, f"try {option('backend', 'retrograde')}"
        )
    game, starts = job.machines.new(2), Starts.of(job)
    graph = PositionGraph.empty(game, game.state_words, has_chance=False)
    try:
        _seed(graph, game, starts, job)
        seeds = graph.positions.count
        table = solved(job, game, graph)
    except OutOfMemory as error:
        return Tabulation(status="unknown", backend="retrograde", complete=False, note=str(error))
    if not table:
        return Tabulation(status="unknown", backend="retrograde", complete=False, note="stopped before all was solved")
    facts = np.zeros((seeds if starts else graph.positions.count, 3))
    Twin(describe, job.budget).sized(len(facts) > PATIENCE)(graph, game, facts)
    kinds, counts = np.unique(facts, axis=0, return_counts=True)
    players, is_exact = job.rules.players, not job.rules.repetition or game.state_words == game.key_words
    return Tabulation(
        status="optimal" if is_exact else "solved",
        backend="retrograde",
        complete=True,
        note=None if is_exact else "repetition was left out",
        starts=seeds if starts else None,
        positions=graph.positions.count,
        outcomes=[
            {
                "mover": players[int(mover)],
                "value": plain_number(unbounded(value)),
                "distance": int(distance),
                "count": count,
            }
            for (mover, value, distance), count in zip(kinds.tolist(), counts.tolist(), strict=True)
        ],
        tablebase=table,
    )


def _seed(graph: PositionGraph, game: LoadableGame, starts: Starts | None, job: GameJob) -> None:
    """Native machines of one spec pack positions alike, so a long list of starts need not pass through Python."""
    if not starts or (len(starts) < PATIENCE and not forced()) or PlainGame in (type(game), type(starts.machine)):
        graph.add_all(game, starts or [job.line.state], job.budget)
        return
    graph.make_room(len(starts), job.budget)
    with starts.explaining():
        Twin(add_children, job.budget).native(graph, starts.machine, job.budget.pulse, len(starts))


def add_children(graph: PositionGraph, game: Game, pulse: Pulse, moves: int) -> None:
    for move in range(moves):
        if pulse.stopped():
            return
        game.play(0, move, 1)
        graph.add(game, 1)


def describe(graph: PositionGraph, game: Game, facts: Floats) -> None:
    for number in range(len(facts)):
        game.unpack(graph.positions.rows[number], 0)
        row = facts[number]
        row[0], row[1], row[2] = game.mover(0), graph.values[number], graph.distances[number]
