"""A game in progress. With hidden state, all that it gives out is what one person knows, until the game is over."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

from modeling.errors import SpecError
from modeling.expressions.evaluator import State
from modeling.limits import GAME_LENGTH
from modeling.rules.illegal import IllegalMove
from modeling.views.drawings import Lines, Picture
from solvers.api.pictures import pictures
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.core.result import Result
from solvers.games.agents.base import FORFEITS, Agent
from solvers.games.agents.engine_agent import playing_backend
from solvers.games.agents.guest_agent import declaration_of
from solvers.games.agents.veil import Seat
from solvers.games.analysis.played import Forfeit, Played
from solvers.games.analysis.sight import Sight, Step, discreetly
from solvers.games.base.job import GameJob
from solvers.games.base.knowledge import in_order
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame
from solvers.games.base.tree import draw_outcome
from solvers.games.driver import as_result
from solvers.learning.naming import agent_named

T = TypeVar("T")

SECONDS_A_MOVE = 1.0
HUMAN = "human"


def usual_engine(job: GameJob, seconds: float | None) -> Agent:
    return agent_named(f"{playing_backend(job).name}:seconds={seconds or SECONDS_A_MOVE:g}", job.rules)


class Play:
    """Nothing moves until it is asked to. A spec's moves are given as labels, and a class's as its own actions."""

    def __init__(
        self,
        job: GameJob,
        agents: Sequence[Agent | None],
        side: int | None,
        seconds: float | None = None,
        budget: Budget | None = None,
    ) -> None:
        """In `agents`, None is a person."""
        self._job, self._rules, self._agents, self._seconds = job, job.rules, agents, seconds
        self._seats = [Seat(job.line, job.seed, player) for player in range(len(agents))]
        self._dice = Random(job.seed)
        self._by_agent: set[int] = set()
        """The numbers of the moves that agents made."""
        self._forfeit: str | None = None
        self.true_line = job.line
        """All that has happened, hidden or not. It is for a front end that does its own masking."""
        self.budget = budget
        """A front end's, for the next thinking. Without one, each call has its own, and play goes on after Ctrl-C."""
        self.game = job.rules.game
        self.players = tuple(job.rules.players)
        self.agents = [agent.name if agent else HUMAN for agent in agents]
        self.people = tuple(player for player, agent in zip(self.players, agents, strict=True) if not agent)
        self._has_secrets = job.rules.traits.hidden and bool(self.people)
        self.side = None if side is None else self.players[side]
        """Yours."""
        self._opponent = next(filter(None, agents), None)
        self.agent = self._opponent.name if self._opponent else None
        declared = declaration_of(self._opponent)
        self.most_illegal_moves = declared.illegal_moves if declared else None
        """At so many of yours, the agent's spec says that it stops playing."""

    @property
    def viewer(self) -> str | None:
        """Whose knowledge is shown: the person to move, or else the last one who was. None if all is shown."""
        if not self._has_secrets or self.is_over:
            return None
        movers = (self.players[self._rules.mover(state)] for state in reversed(self.true_line.states))
        return next((mover for mover in movers if mover in self.people), self.people[0])

    @property
    def state(self) -> Any:
        with self._discreetly():
            return self._sight().state(len(self.true_line.moves))

    @property
    def seen(self) -> State:
        """A spec's variables by name."""
        with self._discreetly():
            return self._sight().values(len(self.true_line.moves))

    @property
    def moves(self) -> list[Any]:
        """So far. A hidden one is None."""
        return [step.move for step in self.log()]

    @property
    def legal(self) -> list[Any]:
        if self.is_over or self._is_closed():
            return []
        with self._discreetly():
            actions = list(map(self._rules.shown, self.true_line.legal()))
        if not self._rules.traits.hidden:
            return actions
        by_label = {str(action): action for action in reversed(actions)}
        return [by_label[label] for label in in_order(by_label)]  # the rules' own order may follow what is hidden

    @property
    def mover(self) -> str:
        """Whose turn it is, also while chance moves."""
        return self.players[self.true_line.mover()]

    @property
    def is_chance(self) -> bool:
        """In another player's turn, a viewer cannot tell chance's move from that player's, so it is False."""
        return self.viewer in (None, self.mover) and self._is_drawn()

    @property
    def is_your_turn(self) -> bool:
        """Whether a person is to move."""
        return not (self.is_over or self.is_chance) and self.mover in self.people

    @property
    def allows_undo(self) -> bool:
        """Not where something is hidden from a person, even once it is over: they would play again knowing more."""
        return not self._has_secrets

    @property
    def is_over(self) -> bool:
        with self._discreetly():
            has_ended = self.true_line.value() is not None
        return has_ended or self._forfeit is not None or len(self.true_line.moves) >= GAME_LENGTH

    @property
    def payoffs(self) -> tuple[float, ...] | None:
        """For each player, or None while the game goes on."""
        return self._whole_record().values if self.is_over else None

    @property
    def value(self) -> float | None:
        """The first player's."""
        return payoffs[0] if (payoffs := self.payoffs) else None

    @property
    def outcome(self) -> str:
        if not self.is_over:
            return "unfinished"
        return self._whole_record().outcome() if self.forfeit else self.true_line.outcome()

    @property
    def forfeit(self) -> Forfeit | None:
        return None if self._forfeit is None else Forfeit(self.mover, self._forfeit)

    def pictures(self, viewer: str | None = None) -> list[Picture]:
        """The position, as the spec's view draws it. They are plain data."""
        sight, model, now = self._sight(viewer), self._rules.model, len(self.true_line.moves)
        with self._discreetly():
            return pictures(model, sight.values(now)) if model else [Picture("", Lines([repr(sight.state(now))]))]

    def log(self, viewer: str | None = None) -> list[Step]:
        """The moves so far, with who made each."""
        sight = self._sight(viewer)
        with self._discreetly():
            return list(map(sight.step, range(len(self.true_line.moves))))

    def news(self, viewer: str | None = None) -> list[tuple[Step, list[str]]]:
        """The moves from the viewer's last one on, each with the changes that could be seen, such as `pot = 4`."""
        sight = self._sight(viewer)
        news: list[tuple[Step, list[str]]] = []
        with self._discreetly():
            for at in reversed(range(len(self.true_line.moves))):
                news.insert(0, (step := sight.step(at), list(sight.changes(at))))
                if step.player == (viewer or self.viewer or self.side):
                    break
        return news

    def record(self) -> Played:
        """While something is hidden, it has `?` for the moves that are, and cannot be replayed."""
        whole = self._whole_record()
        return whole.with_only(["?" if move is None else move for move in self.moves]) if self.viewer else whole

    def number_of(self, move: Any) -> int:
        """Its place among the `legal` moves. An illegal one raises a `SpecError` that says what forbids it."""
        line, legal = self.true_line, self.legal
        if self.is_over and line.value() is None:
            raise IllegalMove(f"'{move}' is illegal: the game is over")
        if self._is_closed():
            raise IllegalMove(f"'{move}' is illegal: it is not the turn of {self.viewer}")
        if move in legal:
            return legal.index(move)
        number = self._find(move, line.mover() if self.viewer else None)
        return list(map(str, legal)).index(str(line.legal()[number])) if self._rules.traits.hidden else number

    def play(self, move: Any) -> Step:
        """Play an action or a label, for whoever is to move: chance too, unless that is hidden from someone."""
        if self._is_closed() and not self._opponent:  # people who have every seat may agree on the deal
            try:
                return self._played(self._find(move))
            except IllegalMove:  # the usual error lists what chance has left
                raise IllegalMove(f"'{move}' is illegal: chance moves next, and has no such move") from None
        number = self.number_of(move)
        return self._played(self._find(self.legal[number]) if self._rules.traits.hidden else number)

    def undo(self, player: str | None = None) -> bool:
        """Go back to the last choice that was not an agent's, or to this player's last. False if it cannot."""
        line, rules = self.true_line, self._rules
        wanted = self.players if player is None else [self.players[rules.player_named(player)]]
        if not self.allows_undo:
            return False
        for length in reversed(range(len(line.moves))):
            state = line.states[length]
            if length not in self._by_agent and self.players[rules.mover(state)] in wanted and not rules.weights(state):
                while len(line.moves) > length:
                    line.undo()
                self._by_agent, self._forfeit = {number for number in self._by_agent if number < length}, None
                return True
        return False

    def hint(self) -> Result:
        """An engine's `move`, with its `value` or `estimate`, from what the mover knows. Nothing is played."""
        self._check_choice()
        if self.viewer not in (None, self.mover):
            raise SpecError(f"a hint would tell {self.viewer} what {self.mover} knows")
        seat, adviser = self._seats[self.true_line.mover()], self._adviser
        return self._run(lambda job: as_result(adviser.name, job.line, seat.answer(adviser, job)))

    def agent_move(self) -> Step | None:
        """Let an agent play for whoever is to move. None if it forfeits, or is interrupted."""
        self._check_choice()
        if self._is_drawn():  # in the agent's turn, so the viewer must not be told
            return self._drawn()
        mover, number = self.true_line.mover(), len(self.true_line.moves)
        # An opponent that stood in for a person would learn what they know.
        agent = self._agents[mover] or (None if self.viewer else self._opponent) or self._adviser
        try:
            move = self._run(lambda job: self._seats[mover].move(agent, job))
        except FORFEITS as error:
            self._forfeit, move = error.message, None
        if move is None:
            return None
        self._by_agent.add(number)
        return self._played(move)

    def chance_move(self) -> Step:
        """Draw chance's move by its weights, under the seed."""
        if not self.is_chance:
            is_known = self.viewer in (None, self.mover)
            raise SpecError("chance does not move next" if is_known else f"it is {self.mover}'s turn: use `step`")
        return self._drawn()

    def step(self) -> Step | None:
        """One move of chance or of an agent, if it is their turn."""
        if self.is_over or self.is_your_turn:
            return None
        return self.chance_move() if self.is_chance else self.agent_move()

    def advance(self) -> list[Step]:
        """Let chance and the agents play, until it is a person's turn or the game is over."""
        return list(iter(self.step, None))

    def __repr__(self) -> str:
        mover = "chance" if self.is_chance else self.mover
        return f"Play(moves={self.moves!r}, {self.outcome if self.is_over else f'{mover} to move'})"

    @cached_property
    def _adviser(self) -> Agent:
        return usual_engine(self._job, self._seconds)

    def _sight(self, viewer: str | None = None) -> Sight:
        player = None if viewer is None else self._rules.player_named(viewer)
        if (usual := self.viewer) and viewer and viewer not in self.people:
            raise SpecError(f"{viewer} is an agent, and what it sees is shown only when the game is over")
        if self.is_over or not self._rules.traits.hidden:
            return Sight(self.true_line, None)
        return Sight(self.true_line, self.players.index(usual) if usual and viewer is None else player)

    def _is_drawn(self) -> bool:
        """Whether chance moves next, whoever can tell."""
        with self._discreetly():
            return not self.is_over and bool(self._rules.weights(self.true_line.state))

    def _drawn(self) -> Step:
        machine = PlainGame(self._rules, 1, lambda state: 0, 0)
        with self._discreetly():
            machine.load(self.true_line.state, 0)
            return self._played(draw_outcome(machine, 0, machine.moves(0), self._dice))

    def _find(self, move: Any, player: int | None = None) -> int:
        with self._discreetly():
            return self.true_line.find(str(move), player)

    def _is_closed(self) -> bool:
        """The moves of chance and of an agent would give away what is hidden."""
        return bool(self.viewer) and not self.is_your_turn

    def _whole_record(self) -> Played:
        line = self.true_line
        with self._discreetly():
            return Played.of(line, Line(self._rules, line.states[0]), self.agents, self._forfeit)

    def _check_choice(self) -> None:
        if self.is_over or self.is_chance:
            raise SpecError(
                f"there is nothing to choose: {'the game is over' if self.is_over else 'chance moves next'}"
            )

    def _played(self, number: int) -> Step:
        sight = self._sight()
        with self._discreetly():
            self.true_line.play(number)
            return sight.step(len(self.true_line.moves) - 1)

    def _discreetly(self) -> AbstractContextManager[None]:
        return discreetly(self._rules) if self._has_secrets else nullcontext()

    def _run(self, work: Callable[[GameJob], T]) -> T:
        given = self.budget
        budget = given or Budget(None, self._job.budget.memory_bytes >> 20)
        if given and self.viewer not in (None, self.mover):
            budget = _unwatched(given)
        with self._discreetly():
            return budget.supervise(lambda: work(replace(self._job, budget=budget)))


def _unwatched(budget: Budget) -> Budget:
    """One that ends with this budget, but keeps its figures to itself: a search's size tells what its player sees."""
    own = Budget(None, budget.memory_bytes >> 20)

    def relay(_: Budget) -> None:
        if budget.exhausted():
            own.stop()
        if budget.on_progress:
            budget.on_progress(budget)

    own.on_progress, own.remarks = relay, budget.remarks
    return own
