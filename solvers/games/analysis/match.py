"""A match: many games between one agent for each seat, who take the seats in turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count, cycle, islice, permutations
from random import Random
from statistics import fmean
from typing import Any, TypedDict

from solvers.core.display import Displayable
from solvers.core.result import NOT_IN_JSON
from solvers.games.agents.base import Agent, FrontEnd
from solvers.games.analysis.intervals import mean_interval, wilson_interval
from solvers.games.analysis.played import DRAWN, LOST, WON, Played, verdict
from solvers.games.analysis.referee import Fixture, series
from solvers.games.analysis.report import GameReport
from solvers.games.base.job import GameJob


class Standing(TypedDict):
    """How an agent or a seat did. A game's score of 1 is shared by those with its highest value."""

    wins: int
    draws: int
    losses: int
    score: float | None
    """The mean share of the win."""
    interval: list[float] | None
    """Of the score, with 95% confidence."""
    mean_value: float | None
    value_interval: list[float] | None


@dataclass(kw_only=True, repr=False)
class Match(GameReport):
    """Its own `Standing` is that of the first agent."""

    agents: list[str]
    wins: int
    draws: int
    losses: int
    unfinished: int
    """Among the draws."""
    score: float | None
    interval: list[float] | None
    mean_value: float | None
    value_interval: list[float] | None = None
    by_agent: list[dict[str, Any]] = field(default_factory=list)
    """For each `agent`, its standing, and `by_seat` its standing as each `player`."""
    by_seat: list[dict[str, Any]] = field(default_factory=list)
    """For each `player`, its standing, whoever played it."""
    forfeits: list[dict[str, Any]] = field(default_factory=list, metadata=NOT_IN_JSON)
    """Each has the number of its `game`, the `agent` that lost it, its `player` and the `reason`."""
    games: list[Played] = field(default_factory=list, metadata=NOT_IN_JSON)

    def _repr_html_(self) -> str:
        return Displayable.renderer(self)

    def to_json(self, games: bool = False) -> dict[str, Any]:
        """With `games`, it is a saved match, which `check` can replay."""
        fields = super().to_json() | ({"forfeits": self.forfeits} if self.forfeits else {})
        return fields | ({"games": [game.to_json() for game in self.games]} if games else {})


def match(
    job: GameJob, agents: Callable[[], Sequence[Agent | FrontEnd]], games: int, openings: int = 0, workers: int = 1
) -> Match:
    """`agents` makes one for each seat, once for each worker."""
    made, finished = [agents()], count(1)
    names = [agent.name for agent in made[0]]

    def show(*_: object) -> None:
        done = next(finished)
        job.budget.fraction, job.budget.note = done / games, f"{done:,} games"

    def field_of_worker() -> Sequence[Agent | FrontEnd]:
        try:
            return made.pop()
        except IndexError:
            return agents()

    fixtures: Iterator[Fixture] = islice(rotations(len(names)), games)
    if job.rules.traits.hidden and any(hasattr(agent, "see_end") for agent in made[0]):
        # An opening includes the deal, which a person is shown when its first game is over.
        fixtures = (fixture._replace(opening=fixture.number) for fixture in fixtures)
    played = series(job, field_of_worker, fixtures, openings, workers, show)
    return _summary(names, job.rules.players, played, games)


def rotations(players: int) -> Iterator[Fixture]:
    """In each round, every agent has every seat once, after one opening. The rounds go through all the ways to sit
    round the table, so that no agent always follows the same other."""
    given, *others = permutations(range(1, players))
    Random(0).shuffle(others)  # in order, they would differ only in the last seats for hundreds of games
    for number, order in enumerate(cycle([given, *others])):
        table = (0, *order)
        for shift in range(players):
            yield Fixture(number * players + shift, table[-shift:] + table[:-shift], number)


def standing(seats: Sequence[tuple[Played, int]]) -> Standing:
    """Of these seats in these games."""
    shares = [game.shares()[seat] for game, seat in seats]
    values = [game.values[seat] if game.values else 0 for game, seat in seats]
    verdicts = [verdict(game.values, seat) for game, seat in seats]
    score = fmean(shares) if seats else None
    return Standing(
        wins=verdicts.count(WON),
        draws=verdicts.count(DRAWN),
        losses=verdicts.count(LOST),
        score=score,
        interval=None if score is None else wilson_interval(score, len(seats)),
        mean_value=fmean(values) if seats else None,
        value_interval=mean_interval(values) if len(seats) > 1 else None,
    )


def _summary(names: list[str], players: Sequence[str], played: dict[Fixture, Played], wanted: int) -> Match:
    games = list(played.values())
    seats_of = [[(game, fixture.seats.index(agent)) for fixture, game in played.items()] for agent in range(len(names))]
    standings = list(map(standing, seats_of))

    def by_seat(seats: Sequence[tuple[Played, int]]) -> list[dict[str, Any]]:
        return [
            {"player": player, **standing([(game, seat) for game, seat in seats if seat == number])}
            for number, player in enumerate(players)
        ]

    return Match(
        status="solved" if games else "unknown",
        backend="match",
        complete=len(games) == wanted,
        agents=names,
        unfinished=sum(game.values is None for game in games),
        **standings[0],
        by_agent=[
            {"agent": name, **own, "by_seat": by_seat(seats)}
            for name, own, seats in zip(names, standings, seats_of, strict=True)
        ],
        by_seat=by_seat([seat for seats in seats_of for seat in seats]),
        forfeits=[
            {"game": number, "agent": game.agents[players.index(game.forfeit.player)], **game.forfeit._asdict()}
            for number, game in enumerate(games, 1)
            if game.forfeit
        ],
        games=games,
    )
