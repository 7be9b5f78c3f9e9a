"""The one way in which an agent is asked for a move. With hidden state, it is handed only what its player knows."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from solvers.core.primitives import mix, skipped
from solvers.games.agents.base import Agent
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line

_MOST_GUESSES = 2_000


def veiled(job: GameJob, known: Knowledge | None = None) -> GameJob:
    """With hidden state, the mover's knowledge takes the place of the line, of which only the start is left."""
    if not job.rules.traits.hidden:
        return job
    return job.but(line=Line(job.rules, job.line.states[0]), knowledge=known or Knowledge.of(job.line))


def seed_for(key: int, length: int) -> int:
    """That of a seat's move after so many."""
    return mix(skipped(key, length))


class Seat:
    """One player's place in one game, from which agents are asked."""

    def __init__(self, line: Line, seed: int, player: int) -> None:
        """The game goes on from this line, and its chance draws from this seed."""
        if line.rules.has_chance or line.rules.traits.hidden:
            # `Random` can be run backwards, so only a one-way hash keeps an agent's seeds from telling others' draws.
            seed = int.from_bytes(hashlib.blake2b(f"{seed} {player}".encode(), digest_size=7).digest())
        self.key = skipped(seed, -len(line.moves))
        self._known: Knowledge | None = None
        self._moves: list[int] = []
        """Those that the knowledge has followed."""

    def seed(self, line: Line) -> int:
        return seed_for(self.key, len(line.moves))

    def answer(self, agent: Agent, job: GameJob) -> Answer:
        """The job has the true line. With hidden state, the answer numbers moves as the knowledge does."""
        line = job.line
        if line.rules.traits.hidden:
            has_gone_on = self._known and line.moves[: len(self._moves)] == self._moves
            self._known = self._known.following(line) if self._known and has_gone_on else Knowledge.of(line)
            self._moves, job = line.moves[:], veiled(job, self._known)
        return agent.choose(job.but(seed=self.seed(line), is_live=True))

    def move(self, agent: Agent, job: GameJob) -> int | None:
        """By its number in the true line. None if the budget ran out."""
        moves = self.answer(agent, job).moves
        if job.budget.exhausted():
            return None
        return self._known.move_in(job.line, moves[0]) if self._known else moves[0]


class Guesses:
    """For whatever needs a whole state to work on: one that the player cannot tell from the true one."""

    def __init__(self) -> None:
        self._guesses: dict[Knowledge, tuple[Line, dict[str, Any]]] = {}
        self._memories: dict[int, dict[str, Any]] = {}
        """For each player, what the drawing of its last guess left for the next."""

    def choose(self, job: GameJob, choose: Callable[[GameJob], Answer]) -> Answer:
        """Ask on a guess, which no seed changes. So a function of the state is one of the information set."""
        if not (known := job.knowledge):
            return choose(job)
        if known not in self._guesses:
            if len(self._guesses) >= _MOST_GUESSES:
                self._guesses.clear()
            self._guesses[known] = self.draw(job, known, 0)
        line, self._memories[known.player] = self._guesses[known]
        answer = choose(job.but(line=line, knowledge=None))
        return replace(answer, moves=[known.legal.index(str(line.legal()[move])) for move in answer.moves[:1]])

    def draw(self, job: GameJob, known: Knowledge, seed: int) -> tuple[Line, dict[str, Any]]:
        """By its probability, as if the others' moves said nothing of what they see."""
        from solvers.games.base.belief import sample_line

        memory = dict(self._memories.get(known.player, {}))
        return sample_line(known, job.machines, seed, memory), memory
