"""Games between agents: the referee of one game, and a match of many."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist, fmean
from typing import NamedTuple

from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.core.primitives import Random, mix
from solvers.core.result import NOT_IN_JSON, Result
from solvers.games.agents.base import Agent, RandomAgent
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.tree import draw_outcome
from solvers.scaling.executors import spread

_CONFIDENCE = 0.95
_OPENING_TRIES = 100


class Played(NamedTuple):
    side: int
    """Agent A's."""
    value: float | None
    """For the first player. None if the game reached the limit of length, which counts as a draw."""
    moves: list[int]
    """After those that the match began with."""

    @property
    def gain(self) -> float:
        return (self.value or 0) * (1 - 2 * self.side)


@dataclass(kw_only=True, repr=False)
class Match(Result):
    """From the side of agent A."""

    agents: list[str]
    wins: int
    draws: int
    losses: int
    unfinished: int
    """Among the draws."""
    score: float | None
    interval: list[float] | None
    """Of the score, with 95% confidence."""
    mean_value: float | None
    games: list[Played] = field(default_factory=list, metadata=NOT_IN_JSON)


def referee(job: GameJob, agents: Sequence[Agent]) -> Iterator[Agent | None]:
    """Play the job's line on to its end, pausing after each move to say who made it: an agent, or None for chance."""
    line, game, random = job.line, job.machines.new(2), Random(job.seed)
    while len(line.moves) < GAME_LENGTH and not line.is_repeated():
        with job.machines.explaining(game, list):
            game.load(line.state, 0)
            moves = game.moves(0)
        if moves == 0:
            return
        agent = None if game.is_chance(0) else agents[game.mover(0)]
        if agent:
            chosen = agent.choose(replace(job, seed=random.bits())).moves
        else:
            chosen = [draw_outcome(game, 0, moves, random)]
        if job.budget.exhausted():
            raise Stopped
        with job.machines.explaining(game, list):
            game.load(line.state, 0)  # a person may have taken moves back
            game.moves(0)
            game.play(0, chosen[0], 1)
        line.record(chosen[0], game.read(1))
        yield agent


def match(job: GameJob, pair: Callable[[], Sequence[Agent]], games: int, openings: int = 0, workers: int = 1) -> Match:
    """A plays the first player's side in even games. `pair` makes A and B, once for each worker."""
    names = [agent.name for agent in pair()]
    played: dict[int, Played] = {}

    def work(numbers: Iterator[int], budget: Budget) -> None:
        agents = pair()
        for number in numbers:
            line = _opening(replace(job, budget=budget, seed=mix(mix(job.seed) ^ ~(number // 2))), openings)
            game = replace(job, line=line, budget=budget, seed=mix(mix(job.seed) ^ number))
            for _ in referee(game, agents[::-1] if number % 2 else agents):
                pass
            played[number] = Played(number % 2, line.value(), line.moves[len(job.line.moves) :])
            job.budget.fraction, job.budget.note = len(played) / games, f"{len(played):,} games"

    spread(work, range(games), job.budget, workers)
    return _summary(names, [played[number] for number in sorted(played)], games)


def _opening(job: GameJob, moves: int) -> Line:
    """The line, and then so many random moves of the players that do not end the game."""
    for attempt in range(_OPENING_TRIES if moves else 0):
        line, left = job.line.copy(), moves
        for agent in referee(replace(job, line=line, seed=mix(job.seed ^ attempt)), [RandomAgent()] * 2):
            left -= agent is not None
            if left == 0:
                break
        if left == 0 and line.value() is None:
            return line
    if moves:
        raise SpecError(
            f"random games do not last beyond {moves:,} moves", None, f"choose a smaller {option('openings')}"
        )
    return job.line.copy()


def _summary(names: list[str], games: list[Played], wanted: int) -> Match:
    wins, losses = sum(game.gain > 0 for game in games), sum(game.gain < 0 for game in games)
    score = 0.5 + (wins - losses) / (2 * len(games)) if games else None
    return Match(
        status="solved" if games else "unknown",
        backend="match",
        complete=len(games) == wanted,
        agents=names,
        wins=wins,
        draws=len(games) - wins - losses,
        losses=losses,
        unfinished=sum(game.value is None for game in games),
        score=score,
        interval=None if score is None else wilson_interval(score, len(games)),
        mean_value=fmean(game.gain for game in games) if games else None,
        games=games,
    )


def wilson_interval(score: float, games: int) -> list[float]:
    """Draws make a score vary less than it assumes, so with them it errs on the wide side."""
    weight = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2) ** 2 / games
    centre, reach = score + weight / 2, math.sqrt(weight * (score * (1 - score) + weight / 4))
    return [max(0.0, (centre - reach) / (1 + weight)), min(1.0, (centre + reach) / (1 + weight))]
