"""Playing by a solved graph, and proving that doing so works when the graph has left counters out."""

from __future__ import annotations

import math

from solvers.core.budget import Pulse
from solvers.core.machine import Game, LoadableGame
from solvers.games.base.job import GameJob
from solvers.games.base.positions import ABSENT
from solvers.games.base.tree import PATIENCE
from solvers.games.engines.retrograde.graph import ENDED, PositionGraph
from solvers.native.twins import Twin

_REFUTED = -1


def merit(graph: PositionGraph, number: int, player: int) -> tuple[float, int]:
    """What a position is worth to a player, and then how good its distance is: short for a win, long for a loss."""
    if number == ABSENT:
        return -math.inf, 0
    value, distance = float(graph.values[number]) * (1 - 2 * player), int(graph.distances[number])
    return value, -distance if value > 0 else distance


def is_better(graph: PositionGraph, number: int, other: int, player: int) -> bool:
    value, pace = merit(graph, number, player)
    other_value, other_pace = merit(graph, other, player)
    return value > other_value + graph.tolerance or (value >= other_value - graph.tolerance and pace > other_pace)


def best_move(graph: PositionGraph, game: Game, moves: int) -> int:
    """Of the moves generated in slot 0."""
    best, best_child = 0, ABSENT
    for move in range(moves):
        game.play(0, move, 1)
        child = graph.find(game, 1)
        if is_better(graph, child, best_child, game.mover(0)):
            best, best_child = move, child
    return best


def holds_with_counters(graph: PositionGraph, game: LoadableGame, draws: int, job: GameJob) -> bool:
    """Whether each player, following the graph in the real game, gets its value against every defence."""
    twin, budget = Twin(follow, job.budget, PATIENCE), job.budget
    for player in (0, 1):
        promise, _ = merit(graph, draws, player)
        if promise <= (job.rules.lowest, -job.rules.highest)[player]:
            continue
        met = PositionGraph.empty(game, game.state_words, has_chance=False)
        met.add_all(game, [job.line.state], budget)
        while met.expanded < met.positions.count:
            call = twin.step if met.expanded < PATIENCE else twin.native
            wanted = call(graph, met, game, budget.pulse, player, promise, draws)
            if wanted == _REFUTED or budget.exhausted() or game.faulted():
                return False
            met.make_room(wanted, budget)
    return True


def follow(
    graph: PositionGraph, met: PositionGraph, game: Game, pulse: Pulse, player: int, promise: float, draws: int
) -> int:
    """Go on through the whole positions that a player's strategy meets. Gives _REFUTED, or the room that it lacks.

    On the way to a win every move must bring it nearer, so no key can repeat.
    """
    while met.expanded < met.positions.count and not pulse.tick():
        game.unpack(met.positions.rows[met.expanded], 0)
        number, moves = graph.find(game, 0), game.moves(0)
        if not met.has_room(moves):
            return moves
        if moves == 0 or 0 <= number < draws:
            if (game.value(0) if moves == 0 else 0.0) * (1 - 2 * player) < promise:
                return _REFUTED
        elif number == ABSENT or graph.kinds[number] == ENDED:
            return _REFUTED
        else:
            chosen = best_move(graph, game, moves) if game.mover(0) == player else ABSENT
            for move in range(moves):
                if chosen == ABSENT or move == chosen:
                    game.play(0, move, 1)
                    if promise > 0 and not is_better(graph, graph.find(game, 1), number, player):
                        return _REFUTED
                    met.add(game, 1)
        met.expanded += 1
    return 0
