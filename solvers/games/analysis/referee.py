"""Plays games between agents: one, or a series on several threads."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.core.machine import LoadableGame
from solvers.core.primitives import Random, mix, scaled
from solvers.games.agents.base import FORFEITS, Agent, FrontEnd, RandomAgent
from solvers.games.agents.engine_agent import EngineAgent
from solvers.games.agents.veil import Seat
from solvers.games.analysis.autopilot import Autopilot
from solvers.games.analysis.played import CHANCE, Played, Turn
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.tree import draw_outcome
from solvers.scaling.executors import spread

PATIENCE = 50
"""Refereed moves, in this series and earlier ones of the same job, after which the autopilot is worth having."""
_OPENING_TRIES = 100


class Fixture(NamedTuple):
    """One game of a series."""

    number: int
    """It seeds the game."""
    seats: tuple[int, ...]
    """For each player, the index of its agent. An agent may have several seats."""
    opening: int = 0
    """Games with the same number begin with the same random moves."""


def referee(job: GameJob, agents: Sequence[Agent | FrontEnd], game: LoadableGame | None = None) -> Iterator[Turn]:
    """Play the job's line on to its end, with a pause after each move. `game` is a machine of two slots to use."""
    line, machines, has_chance = job.line, job.machines, job.rules.has_chance
    game, dice = game or machines.new(2), Random(job.seed)
    seats = [Seat(line, job.seed, player) for player in range(len(agents))]
    at = 0
    game.load(line.state, at)
    while len(line.moves) < GAME_LENGTH and not line.is_repeated():
        with machines.explaining(game, list):
            moves, state = game.moves(at), line.state
        if moves == 0:
            return
        mover = CHANCE if has_chance and game.is_chance(at) else line.mover()
        if mover == CHANCE:
            move = draw_outcome(game, at, moves, dice)
        elif isinstance(agent := agents[mover], RandomAgent):
            move = scaled(mix(seats[mover].seed(line)), moves)  # as it would, but without a machine of its own
            if job.rules.traits.hidden:  # the moves' order and repeats may follow what is hidden, but not their labels
                by_key = sorted({game.move_key(at, move): move for move in reversed(range(moves))}.items())
                move = by_key[scaled(mix(seats[mover].seed(line)), len(by_key))][1]
        elif moves == 1 and isinstance(agent, EngineAgent):
            move = 0  # an engine has nothing to think about; any other agent may want to see every turn
        elif hasattr(agent, "move_in"):
            move = agent.move_in(job)
        else:
            move = seats[mover].move(agent, job) or 0
        if job.budget.exhausted():
            raise Stopped
        with machines.explaining(game, list):
            if line.state is not state:  # a person has taken moves back
                game.load(line.state, at)
                moves = game.moves(at)
            game.play(at, move, 1 - at)
        at = 1 - at
        line.record(move, game.read(at))
        yield Turn(len(line.moves), mover, moves)


def series(
    job: GameJob,
    agents: Callable[[], Sequence[Agent | FrontEnd]],
    fixtures: Iterable[Fixture],
    openings: int = 0,
    workers: int = 1,
    on_game: Callable[[Fixture, Played], object] | None = None,
    length: int = GAME_LENGTH,
) -> dict[Fixture, Played]:
    """The games that are played before the fixtures or the budget run out. Each is left unfinished at `length` moves.

    Each worker calls `agents` once, and `on_game` after each of its games.
    """
    played: dict[Fixture, Played] = {}
    shared = job.rules.shared

    def work(share: Iterator[Fixture], budget: Budget) -> None:
        own, field = job.but(budget=budget, spares={}), agents()
        game, pilot, is_asked = own.machines.new(2), None, False
        for fixture in share:
            if not is_asked and shared.get(referee, 0) >= PATIENCE:
                pilot, is_asked = Autopilot.of(own, field), True
            line, turns = _opening(own.but(seed=mix(mix(job.seed) ^ ~fixture.opening)), openings, game)
            seated, seed = [field[index] for index in fixture.seats], mix(mix(job.seed) ^ fixture.number)
            if not (record := pilot and pilot.play(job.line, line, turns, seated, seed, length)):
                record = _refereed(own.but(line=line, seed=seed), job.line, turns, seated, game, length)
                shared[referee] = shared.get(referee, 0) + len(record.numbers)
            played[fixture] = record
            if on_game:
                on_game(fixture, record)

    spread(work, fixtures, job.budget, workers)
    return dict(sorted(played.items()))


def _refereed(
    job: GameJob, opening: Line, turns: list[Turn], agents: Sequence[Agent | FrontEnd], game: LoadableGame, length: int
) -> Played:
    reason = None
    try:
        for turn in referee(job, agents, game):
            turns[turn.length - len(opening.moves) - 1 :] = [turn]  # a person may have taken moves back
            if len(turns) >= length:
                break
    except FORFEITS as error:
        reason = error.message
    record = Played.of(job.line, opening, [agent.name for agent in agents], reason, turns)
    if person := next((agent for agent in agents if hasattr(agent, "see_end")), None):  # people share one screen
        person.see_end(job, record.outcome())
    return record


def _opening(job: GameJob, moves: int, game: LoadableGame) -> tuple[Line, list[Turn]]:
    """The line, and then so many random moves of the players that do not end the game."""
    for attempt in range(_OPENING_TRIES if moves else 0):
        line, left, turns = job.line.copy(), moves, []
        players = [RandomAgent()] * len(job.rules.players)
        for turn in referee(job.but(line=line, seed=mix(job.seed ^ attempt)), players, game):
            turns.append(turn)
            left -= turn.mover != CHANCE
            if left == 0:
                break
        if left == 0 and line.value() is None:
            return line, turns
    if moves:
        raise SpecError(
            f"random games do not last beyond {moves:,} moves", None, f"choose a smaller {option('openings')}"
        )
    return job.line.copy(), []
