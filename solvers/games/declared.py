"""Plays as an entry of a spec's `agents` says."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from modeling.errors import SpecError
from modeling.expressions.moments import hindsight
from modeling.expressions.nodes import Node
from modeling.rules.agents import DeclaredAgent, Row
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove
from solvers.games.job import Answer, Job

if TYPE_CHECKING:
    from solvers.games.agents import Agent


@dataclass
class SpecAgent:
    name: str
    model: GameModel
    declared: DeclaredAgent
    searcher: Agent | None

    def choose(self, job: Job) -> Answer:
        """Raises `IllegalMove` where the table gives no legal move and there is nothing to fall back on."""
        declared, model, position = self.declared, self.model, job.line.state
        if declared.plays not in (None, position.mover):
            raise SpecError(f"{self.name} does not play {model.players[position.mover]}", declared.name.start)
        for number, row in enumerate(declared.table, 1):
            if row.when is None or model.value_of(row.when, position):
                return Answer(None, False, [self._move_of(row, job)], {"row": number})
        order = ranked(job, declared.prefer) if declared.prefer else ()
        if self.searcher:
            return self.searcher.choose(replace(job, extension=declared.extend, order=order))
        if not order:
            where = f"in the position {model.describe(position)}"
            raise IllegalMove(f"no row of {self.name}'s table holds", declared.name.start, where)
        return Answer(None, False, [order[0]])

    def _move_of(self, row: Row, job: Job) -> int:
        try:
            return job.line.find(self.model.value_of(row.play, job.line.state))
        except IllegalMove as error:
            raise IllegalMove(f"{self.name}'s move {error.message}", row.play.place, *error.notes) from None


def ranked(job: Job, criteria: Sequence[Node]) -> list[int]:
    """The legal moves, highest first by the first criterion, then by the second, and last in the rules' order."""
    job, recent = replace(job, formulas=criteria), job.line.states[-max(hindsight(*criteria), 1) :]
    game, at = job.machine(len(recent) + 1), len(recent) - 1
    formulas = [game.formula(node) for node in criteria]

    def merits(move: int) -> list[float]:
        game.play(at, move, at + 1)
        return [formula.value(at + 1) for formula in formulas]

    for slot, state in enumerate(recent):
        game.load(state, slot)
    with job.explaining(game, lambda: game.fault_line()[at + 1 :]):
        return sorted(range(game.moves(at)), key=merits, reverse=True)
