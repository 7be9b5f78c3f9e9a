"""Beginning a game in progress, and seating a person in a match."""

from __future__ import annotations

import math
import secrets
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

from modeling.errors import SpecError
from modeling.spelling import option
from solvers.api.agents import agent_of, check_seats
from solvers.api.game_jobs import prepared
from solvers.api.in_progress import HUMAN, Play, usual_engine
from solvers.api.running import Resources
from solvers.games.agents.base import Agent, RandomAgent, WrongSeat
from solvers.games.agents.guest_agent import declaration_of
from solvers.games.base.game import AnyGame
from solvers.games.base.job import Answer, GameJob
from solvers.learning.naming import agent_named

__all__ = ["Person", "Play", "dealt", "is_human", "play", "seated"]


def play(
    game: AnyGame,
    agent: Any = None,
    *,
    side: str | None = None,
    agents: Sequence[Any] | None = None,
    moves: str | Sequence[Any] = (),
    start: int | None = None,
    **resources: Unpack[Resources],
) -> Play:
    """Begin a game in which `agent` has every seat but yours: by default the spec's first, or else an engine.

    A list has one for each of those seats. Or else `agents` says who has every seat.
    "human" is a person, and None the default.
    `time_limit` is for each move of that engine or of your own agent, and for each hint.
    """
    limit = resources.get("time_limit")
    job, question = prepared("play", game, {**resources, "time_limit": None}, start, moves=moves)
    seconds, rules = replace(question, time_limit=limit).time_limit, job.rules
    job, seats = replace(job, call_time=seconds or math.inf), range(len(rules.players))

    def made(given: Any, seat: int | None = None) -> Agent | None:
        if given is None or (isinstance(given, str) and not given):
            suited = (name for name, entry in rules.agents.items() if seat is None or entry.plays in (None, seat))
            first = next(suited, None)
            return agent_named(first, rules) if first else usual_engine(job, seconds)
        return None if is_human(given) else agent_of(given, rules)

    if agents is not None:
        if agent is not None or side is not None:
            raise SpecError(f"with an agent for each seat, there is no {option('side')} and no one opponent to give")
        check_seats(agents, rules)
        sitting = [made(given, seat) for seat, given in enumerate(agents)]
        yours = sitting.index(None) if None in sitting else None
    elif isinstance(agent, list | tuple):
        if len(agent) != len(seats) - 1:
            raise SpecError(f"give one opponent for all the other seats, or {len(seats) - 1}, and not {len(agent)}")
        yours = rules.player_named(side) if side else job.line.mover()
        sitting = [made(given, seat + (seat >= yours)) for seat, given in enumerate(agent)]
        sitting.insert(yours, None)
    else:
        opponent = made(agent)
        declared = declaration_of(opponent)
        usual = job.line.mover() if not declared or declared.plays is None else (declared.plays + 1) % len(seats)
        yours = rules.player_named(side) if side else usual
        # Each seat has an agent of its own, since one that remembered could tell itself what the other has seen.
        sitting = [opponent, *(made(agent, seat) for seat in [seat for seat in seats if seat != yours][1:])]
        sitting.insert(yours, None)
    for seat, declared in enumerate(map(declaration_of, sitting)):
        if rules.traits.hidden and declared and declared.plays not in (None, seat):
            raise WrongSeat(f"{declared.name} does not play {rules.players[seat]}", declared.name.start)
    return Play(dealt(job, resources) if None in sitting else job, sitting, yours, seconds, question.budget)


def dealt(job: GameJob, resources: Resources) -> GameJob:
    """For a person. Under the default seed, whoever played twice would know what is hidden the second time."""
    is_fresh = job.rules.traits.hidden and "seed" not in resources
    return replace(job, seed=secrets.randbits(62)) if is_fresh else job


def is_human(agent: object) -> bool:
    return isinstance(agent, str) and agent.strip().lower() == HUMAN


@dataclass(frozen=True)
class Person:
    """Takes part in a match through a front end, whose `ask` gives a move. It may take moves back first."""

    ask: Callable[[Play], Any]
    tell: Callable[[Play, str], object] = lambda game, outcome: None
    """It is given each game that is over, with nothing hidden."""
    name: str = HUMAN

    def see_end(self, job: GameJob, outcome: str) -> None:
        self.tell(Play(job, [RandomAgent()] * len(job.rules.players), None), outcome)

    def move_in(self, job: GameJob) -> int:
        """The job has the true line. The `Play` keeps from the person what is hidden."""
        mover, seats = job.line.mover(), range(len(job.rules.players))
        game = Play(job, [None if seat == mover else RandomAgent() for seat in seats], mover, budget=job.budget)
        label = game.legal[game.number_of(self.ask(game))]
        return job.line.find(str(label))


@dataclass(frozen=True)
class _InThread:
    """Thinks in a thread, while the calling one, which also asks the person, listens for Ctrl-C."""

    agent: Agent

    @property
    def name(self) -> str:
        return self.agent.name

    def choose(self, job: GameJob) -> Answer:
        return job.budget.supervise(lambda: self.agent.choose(job))


def seated(given: Any, job: GameJob) -> Agent | Person:
    """For a match in which a person takes part."""
    return given if isinstance(given, Person) else _InThread(agent_of(given, job.rules))
