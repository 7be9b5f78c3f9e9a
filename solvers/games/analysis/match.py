"""Games between agents: the referee of one game, and a match of many."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist, fmean
from typing import Any

from modeling.errors import SpecError
from modeling.limits import GAME_LENGTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.core.primitives import Random, mix
from solvers.core.result import NOT_IN_JSON
from solvers.games.agents.base import FORFEITS, Agent, RandomAgent
from solvers.games.analysis.played import Played
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.tree import draw_outcome
from solvers.scaling.executors import spread

_CONFIDENCE = 0.95
_OPENING_TRIES = 100


@dataclass(kw_only=True, repr=False)
class Match(GameReport):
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
    forfeits: list[dict[str, Any]] = field(default_factory=list, metadata=NOT_IN_JSON)
    """Each has the number of its `game`, the `agent` that lost it, its `player` and the `reason`."""
    games: list[Played] = field(default_factory=list, metadata=NOT_IN_JSON)

    def to_json(self, games: bool = False) -> dict[str, Any]:
        """With `games`, it is a saved match, which `check` can replay."""
        fields = super().to_json() | ({"forfeits": self.forfeits} if self.forfeits else {})
        return fields | ({"games": [game.to_json() for game in self.games]} if games else {})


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
            seated, reason = agents[::-1] if number % 2 else agents, None
            try:
                for _ in referee(game, seated):
                    pass
            except FORFEITS as error:
                reason = error.message
            played[number] = Played.of(line, job.line, [agent.name for agent in seated], reason)
            job.budget.fraction, job.budget.note = len(played) / games, f"{len(played):,} games"

    spread(work, range(games), job.budget, workers)
    return _summary(names, dict(sorted(played.items())), games)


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


def _summary(names: list[str], played: dict[int, Played], wanted: int) -> Match:
    games = list(played.values())
    gains = [(game.value or 0) * (-1) ** number for number, game in played.items()]
    wins, losses = sum(gain > 0 for gain in gains), sum(gain < 0 for gain in gains)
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
        mean_value=fmean(gains) if games else None,
        forfeits=[
            {"game": number, "agent": names[gain > 0], **game.forfeit._asdict()}
            for number, (game, gain) in enumerate(zip(games, gains, strict=True), 1)
            if game.forfeit
        ],
        games=games,
    )


def wilson_interval(score: float, games: int) -> list[float]:
    """Draws make a score vary less than it assumes, so with them it errs on the wide side."""
    weight = NormalDist().inv_cdf((1 + _CONFIDENCE) / 2) ** 2 / games
    centre, reach = score + weight / 2, math.sqrt(weight * (score * (1 - score) + weight / 4))
    return [max(0.0, (centre - reach) / (1 + weight)), min(1.0, (centre + reach) / (1 + weight))]
