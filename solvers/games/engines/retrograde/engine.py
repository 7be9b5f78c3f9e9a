"""Retrograde analysis: list every position that can be reached, and solve them all, backwards from the ends."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from solvers.core.machine import LoadableGame
from solvers.core.result import Stats
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.positions import ABSENT
from solvers.games.engines.retrograde.backward_induction import induct, measure
from solvers.games.engines.retrograde.graph import PositionGraph
from solvers.games.engines.retrograde.strategy import best_move, holds_with_counters
from solvers.games.engines.retrograde.value_iteration import iterate_values

_LONGEST_LINE = 200


@dataclass
class Tablebase:
    game: LoadableGame
    graph: PositionGraph
    draws: int
    """So many of the first positions were taken as drawn, since one more visit would repeat them."""
    has_converged: bool

    def entry(self, state: Any) -> tuple[float, int] | None:
        """A position's value and, if that is not 0, the moves to the end. None if it was not reached."""
        self.game.load(state, 0)
        number = self.graph.find(self.game, 0)
        return None if number == ABSENT else (float(self.graph.values[number]), int(self.graph.distances[number]))

    def best_line(self, state: Any, most: int) -> list[int]:
        """Best play, until the game ends or chance moves."""
        moves: list[int] = []
        self.game.load(state, 0)
        while len(moves) < most and (count := self.game.moves(0)) and not self.game.is_chance(0):
            moves.append(best_move(self.graph, self.game, count))
            self.game.play(0, moves[-1], 1)
            self.game.copy(1, 0)
        return moves


def tabulate(job: GameJob, starts: Sequence[Any], draws: Sequence[Any] = (), exactly: bool = False) -> Tablebase | None:
    """Solve all that the starts lead to; None if the budget runs out.

    Positions with one key are solved as one, unless `exactly`. `graph.has_merged` tells whether that happened.
    """
    game, budget = job.machines.new(2), job.budget
    graph = PositionGraph.empty(game, game.state_words if exactly else game.key_words, job.rules.has_chance)
    graph.add_all(game, draws, budget)
    graph.end_all()
    graph.add_all(game, starts, budget)
    return solved(job, game, graph)


def solved(job: GameJob, game: LoadableGame, graph: PositionGraph) -> Tablebase | None:
    """Explore and solve a graph that holds only its first positions. Those that it has expanded are taken as drawn."""
    budget, drawn = job.budget, graph.expanded
    with job.machines.explaining(
        game, lambda: graph.path_to(job.machines.new(2) if game.faulted() else game, graph.expanded)
    ):
        is_whole = graph.explore(game, budget)
    if not is_whole:
        return None
    has_converged = True
    if job.rules.has_chance:
        has_converged = iterate_values(graph, budget)
        measure(graph, budget)
    else:
        induct(graph, budget)
    return None if budget.exhausted() else Tablebase(game, graph, drawn, has_converged)


def search(job: GameJob, options: object) -> Iterator[Answer]:
    """Repetition needs no more than the draws that are one visit away: the quickest win repeats no position."""
    line, rules = job.line, job.rules
    kept: Tablebase | None = job.memory.get("tablebase")
    if kept and kept.entry(line.state):
        is_exact = kept.has_converged and not (rules.repetition or kept.graph.has_merged)
        yield _answer(job, kept, None if is_exact else "it was solved from an earlier position")
        return
    draws = line.drawing_states()
    if not (table := tabulate(job, [line.state], draws, exactly=rules.has_chance and not draws)):
        return
    if not draws:
        job.memory["tablebase"] = table
    if rules.has_chance:
        doubt = "repetition was left out" if rules.repetition else None
        yield _answer(job, table, doubt if table.has_converged else "the players can keep the game going for ever")
        return
    if table.graph.has_merged:
        yield _answer(job, table, "positions that differ only in `in_key: false` state were solved as one")
        with job.machines.explaining(table.game, lambda: [table.game.read(0)]):
            holds = holds_with_counters(table.graph, table.game, table.draws, job)
        if not holds:
            del table
            if exact := tabulate(job, [line.state], exactly=True):
                answer = _answer(job, exact, None)
                yield _answer(job, exact, "repetition was left out") if rules.repetition and answer.value else answer
            return
    yield _answer(job, table, None)


def _answer(job: GameJob, table: Tablebase, doubt: str | None) -> Answer:
    value, distance = table.entry(job.line.state) or (0, 0)
    distance = 0 if job.rules.has_chance else distance
    stats: Stats = {"positions": table.graph.positions.count, **({"distance": distance} if distance else {})}
    moves = table.best_line(job.line.state, 1 if doubt else min(distance, _LONGEST_LINE) or 1)
    return Answer(round(value, 12) if job.rules.has_chance else value, not doubt, moves, stats, doubt)
