"""A game in progress."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, Unpack

from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.rules.illegal import IllegalMove
from modeling.views.drawings import Lines, Picture
from solvers.api.agents import agent_of
from solvers.api.game_jobs import prepared
from solvers.api.pictures import pictures
from solvers.api.running import Resources
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.core.result import Result
from solvers.games.agents.base import FORFEITS, Agent
from solvers.games.agents.engine_agent import default_backend
from solvers.games.agents.guest_agent import declaration_of
from solvers.games.analysis.played import Forfeit, Played
from solvers.games.base.game import AnyGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame
from solvers.games.base.tree import draw_outcome
from solvers.games.driver import as_result
from solvers.learning.naming import agent_named

T = TypeVar("T")

SECONDS_A_MOVE = 1.0
HUMAN = "human"


class Step(NamedTuple):
    player: str
    """A player's name, or `chance`."""
    move: Any


def play(
    game: AnyGame,
    agent: Any = None,
    *,
    side: str | None = None,
    moves: str | Sequence[Any] = (),
    start: int | None = None,
    **resources: Unpack[Resources],
) -> Play:
    """Begin a game against an agent: by default the spec's first, or else an engine. With "human", there is none.

    `time_limit` is for each move of that engine or of your own agent, and for each hint.
    """
    given = resources.get("time_limit")
    job, question = prepared("play", game, {**resources, "time_limit": None}, start, moves=moves)
    seconds = replace(question, time_limit=given).time_limit
    job, opponent = replace(job, call_time=seconds or math.inf), None
    if agent is None or agent == "":
        first = next(iter(job.rules.agents), None)
        opponent = agent_named(first, job.rules) if first else _usual_engine(job, seconds)
    elif not is_human(agent):
        opponent = agent_of(agent, job.rules)
    declared = declaration_of(opponent)
    yours = 1 - declared.plays if declared and declared.plays is not None else job.line.mover()
    return Play(job, opponent, job.rules.player_named(side) if side else yours, seconds, question.budget)


def is_human(agent: object) -> bool:
    return isinstance(agent, str) and agent.strip().lower() == HUMAN


def _usual_engine(job: GameJob, seconds: float | None) -> Agent:
    return agent_named(f"{default_backend(job).name}:seconds={seconds or SECONDS_A_MOVE:g}", job.rules)


class Play:
    """Nothing moves until it is asked to. A spec's moves are given as labels, and a class's as its own actions."""

    def __init__(
        self, job: GameJob, agent: Agent | None, side: int, seconds: float | None = None, budget: Budget | None = None
    ) -> None:
        self._job, self._line, self._rules = job, job.line, job.rules
        self._agent, self._adviser, self._budget = agent, _usual_engine(job, seconds), budget
        self._random = Random(job.seed)
        self._seed: int | None = None
        self._by_agent: set[int] = set()
        """The numbers of the moves that the agent made."""
        self._forfeit: str | None = None
        self.game = job.rules.game
        self.players = tuple(job.rules.players)
        self.side = self.players[side]
        """Yours."""
        self.agent = agent.name if agent else None
        declared = declaration_of(agent)
        self.most_illegal_moves = declared.illegal_moves if declared else None
        """At so many of yours, the agent's spec says that it stops playing."""

    @property
    def state(self) -> Any:
        return self._line.state

    @property
    def moves(self) -> list[Any]:
        """So far."""
        return list(map(self._rules.shown, self._line.actions()))

    @property
    def legal(self) -> list[Any]:
        return [] if self.is_over else list(map(self._rules.shown, self._line.legal()))

    @property
    def mover(self) -> str:
        """Whose turn it is, also while chance moves."""
        return self.players[self._line.mover()]

    @property
    def is_chance(self) -> bool:
        return not self.is_over and bool(self._rules.weights(self.state))

    @property
    def is_your_turn(self) -> bool:
        return not (self.is_over or self.is_chance) and (self._agent is None or self.mover == self.side)

    @property
    def is_over(self) -> bool:
        return self._forfeit is not None or self._line.value() is not None or len(self._line.moves) >= GAME_LENGTH

    @property
    def value(self) -> float | None:
        """For the first player, or None while the game goes on."""
        return self.record().value

    @property
    def outcome(self) -> str:
        return self.record().outcome() if self.forfeit else self._line.outcome()

    @property
    def forfeit(self) -> Forfeit | None:
        return self.record().forfeit

    def pictures(self) -> list[Picture]:
        """The position, as the spec's view draws it. They are plain data."""
        model = self._rules.model
        return pictures(model, model.values(self.state)) if model else [Picture("", Lines([repr(self.state)]))]

    def record(self) -> Played:
        agents = [HUMAN if player == self.side else self.agent or HUMAN for player in self.players]
        return Played.of(self._line, Line(self._rules, self._line.states[0]), agents, self._forfeit)

    def number_of(self, move: Any) -> int:
        """Its place among the `legal` moves. An illegal one raises a `SpecError` that says what forbids it."""
        if self.is_over and self._line.value() is None:
            raise IllegalMove(f"'{move}' is illegal: the game is over")
        legal = self.legal
        return legal.index(move) if move in legal else self._line.find(str(move))

    def play(self, move: Any) -> Step:
        """Play an action or a label, for whoever is to move: chance too."""
        number = self.number_of(move)
        if not self.is_chance:
            self._turn_seed()
        return self._played(number)

    def undo(self, player: str | None = None) -> bool:
        """Go back to the last choice that was not the agent's, or to this player's last. False if there is none."""
        line, rules = self._line, self._rules
        wanted = (0, 1) if player is None else (rules.player_named(player),)
        for length in reversed(range(len(line.moves))):
            state = line.states[length]
            if length not in self._by_agent and rules.mover(state) in wanted and not rules.weights(state):
                while len(line.moves) > length:
                    line.undo()
                self._by_agent, self._forfeit = {number for number in self._by_agent if number < length}, None
                return True
        return False

    def hint(self) -> Result:
        """An engine's `move`, with its `value` or `estimate`. Nothing is played."""
        self._check_choice()
        seed = self._turn_seed()
        return self._run(lambda job: as_result(self._adviser.name, job.line, self._adviser.choose(job)), seed)

    def agent_move(self) -> Step | None:
        """Let the agent play for whoever is to move. None if it forfeits, or is interrupted."""
        self._check_choice()
        agent, number = self._agent or self._adviser, len(self._line.moves)

        def choose(job: GameJob) -> list[int]:
            moves = agent.choose(job).moves
            return [] if job.budget.exhausted() else moves

        try:
            chosen = self._run(choose, self._turn_seed())
        except FORFEITS as error:
            self._forfeit, chosen = error.message, []
        if not chosen:
            return None
        self._by_agent.add(number)
        return self._played(chosen[0])

    def chance_move(self) -> Step:
        """Draw chance's move by its weights, under the seed."""
        if not self.is_chance:
            raise SpecError("chance does not move next")
        machine = PlainGame(self._rules, 1, lambda state: 0, 0)
        machine.load(self.state, 0)
        return self._played(draw_outcome(machine, 0, machine.moves(0), self._random))

    def step(self) -> Step | None:
        """One move of chance or of the agent, if it is their turn."""
        if self.is_over or self.is_your_turn:
            return None
        return self.chance_move() if self.is_chance else self.agent_move()

    def advance(self) -> list[Step]:
        """Let chance and the agent play, until it is your turn or the game is over."""
        return list(iter(self.step, None))

    def __repr__(self) -> str:
        status = self.outcome if self.is_over else f"{'chance' if self.is_chance else self.mover} to move"
        return f"Play(moves={self.moves!r}, {status})"

    def _check_choice(self) -> None:
        if self.is_over or self.is_chance:
            raise SpecError(
                f"there is nothing to choose: {'the game is over' if self.is_over else 'chance moves next'}"
            )

    def _turn_seed(self) -> int:
        """One for each choice, so that hints do not change the dice."""
        self._seed = self._random.bits() if self._seed is None else self._seed
        return self._seed

    def _played(self, number: int) -> Step:
        step = Step("chance" if self.is_chance else self.mover, self._rules.shown(self._line.legal()[number]))
        self._line.play(number)
        self._seed = None
        return step

    def _run(self, work: Callable[[GameJob], T], seed: int) -> T:
        """Each call has its own budget, so that the game goes on after Ctrl-C, unless a front end has brought one."""
        budget = self._budget or Budget(None, self._job.budget.memory_bytes >> 20)
        return budget.supervise(lambda: work(replace(self._job, budget=budget, seed=seed)))


@dataclass(frozen=True)
class Person:
    """Takes part in a match through a front end, whose `ask` gives a move. It may take moves back first."""

    ask: Callable[[Play], Any]
    name: str = HUMAN

    def choose(self, job: GameJob) -> Answer:
        game = Play(job, None, job.line.mover(), budget=job.budget)
        return Answer(None, False, [game.number_of(self.ask(game))])


@dataclass(frozen=True)
class _InThread:
    """Thinks in a thread, while the calling one, which also asks the person, listens for Ctrl-C."""

    agent: Agent

    @property
    def name(self) -> str:
        return self.agent.name

    def choose(self, job: GameJob) -> Answer:
        return job.budget.supervise(lambda: self.agent.choose(job))


def seated(given: Any, job: GameJob) -> Agent:
    """An agent for a match in which a person takes part."""
    return given if isinstance(given, Person) else _InThread(agent_of(given, job.rules))
