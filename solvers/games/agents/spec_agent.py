"""Plays as an entry of a spec's `agents` says."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.lookaround import hindsight
from modeling.expressions.nodes import Node
from modeling.rules.agents import DeclaredAgent, Row
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove, tidy
from modeling.rules.model import Move, Position
from solvers.core.machine import LoadableGame
from solvers.games.agents.base import Agent, WrongSeat
from solvers.games.agents.veil import Guesses
from solvers.games.base.job import Answer, GameJob


@dataclass
class SpecAgent:
    name: str
    model: GameModel
    declared: DeclaredAgent
    searcher: Agent | None
    _machine: LoadableGame | None = None
    _guesses: Guesses = field(default_factory=Guesses)

    def choose(self, job: GameJob) -> Answer:
        """Raises `IllegalMove` where the table gives no legal move and there is nothing to fall back on."""
        declared = self.declared
        if declared.plays not in (None, mover := job.knowledge.player if job.knowledge else job.line.mover()):
            raise WrongSeat(f"{self.name} does not play {self.model.players[mover]}", declared.name.start)
        if declared.table or not self.searcher:
            answer = self._guesses.choose(job, self._without_search)
            if answer.moves or not self.searcher:
                return answer
        order = ranked(job, declared.prefer) if declared.prefer else ()
        return self.searcher.choose(job.but(extension=declared.extend, order=order))

    def _without_search(self, job: GameJob) -> Answer:
        """It has no move where that is left to the searcher."""
        declared, model, position = self.declared, self.model, job.line.state
        for number, row in enumerate(declared.table, 1):
            if row.when is None or model.holds(row.when, position):
                return Answer(None, False, [self._move_of(row, job)], {"row": number})
        if not (self.searcher or declared.prefer):
            where = f"in the position {model.describe(position)}"
            raise IllegalMove(f"no row of {self.name}'s table holds", declared.name.start, where)
        return Answer(None, False, [] if self.searcher else ranked(job, declared.prefer)[:1])

    def _move_of(self, row: Row, job: GameJob) -> int:
        """The interpreter plays only the move with this label, and the machine says which legal move that is."""
        label, position = tidy(self.model.value_of(row.play, job.line.state)), job.line.state
        if after := _result_of(self.model, label, position):
            self._machine = self._machine or job.machines.new(2)
            with job.machines.explaining(self._machine, list):
                moves = _moves_to(self._machine, position, after)
            if len(moves) == 1:
                return moves[0]
        try:
            return job.line.find(label)
        except IllegalMove as error:
            raise IllegalMove(f"{self.name}'s move {error.message}", row.play.place, *error.notes) from None


def _result_of(model: GameModel, label: str, position: Position) -> Position | None:
    for rule in model.rules:
        for bindings in model.bindings(rule, position):
            with suppress(SpecError):  # the label of a binding that `when` forbids need not make sense
                is_named = tidy(model.label(rule, bindings, position)) == label
                if is_named and isinstance(move := model.attempt(rule, bindings, position), Move):
                    return move.after
    return None


def _moves_to(game: LoadableGame, position: Position, after: Position) -> list[int]:
    wanted, words = np.zeros((2, game.state_words), np.int64)
    game.load(position, 0)
    game.load(after, 1)
    game.pack(1, wanted)

    def leads_there(move: int) -> bool:
        game.play(0, move, 1)
        game.pack(1, words)
        return words.tobytes() == wanted.tobytes()

    return list(filter(leads_there, range(game.moves(0))))


def ranked(job: GameJob, criteria: Sequence[Node]) -> list[int]:
    """The legal moves, highest first by the first criterion, then by the second, and last in the rules' order."""
    machines, recent = job.but(formulas=criteria).machines, job.line.states[-max(hindsight(*criteria), 1) :]
    at = len(recent) - 1

    def merits(move: int) -> list[float]:
        game.play(at, move, at + 1)
        return [formula.value(at + 1) for formula in formulas]

    with machines.borrowed(job.spares, recent, evaluates=False) as past:
        game, formulas = past.game, [past.game.formula(node) for node in criteria]
        past.load(recent)
        with machines.explaining(game, lambda: game.fault_line()[at + 1 :]):
            return sorted(range(game.moves(at)), key=merits, reverse=True)
