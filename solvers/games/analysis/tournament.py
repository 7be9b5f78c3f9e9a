"""Every agent against every other: the schedule, the cross table and the ratings."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, cycle, islice
from random import Random
from typing import Any, TypeAlias, TypedDict

import numpy as np

from modeling.arrays import Floats
from solvers.core.figures import counted
from solvers.core.result import NOT_IN_JSON, Result
from solvers.games.agents.base import Agent
from solvers.games.analysis.fairness import Measure, Record, is_draw, record_of
from solvers.games.analysis.intervals import wilson_interval
from solvers.games.analysis.meetings import meetings_of, score_of
from solvers.games.analysis.played import Played
from solvers.games.analysis.ratings import core, is_stronger, ratings
from solvers.games.analysis.referee import Fixture, series
from solvers.games.analysis.shape import shape_of
from solvers.games.base.job import GameJob

Table: TypeAlias = tuple[int, ...]
"""The agents that meet, one for each seat."""
Sitting: TypeAlias = list[tuple[Table, Played]]
"""A table's games of one round, in which its agents move up a seat each time."""

_MOST_TABLES = 200  # of three or more seats


class Placing(Record):
    agent: str
    rating: float
    rating_interval: list[float | None]
    """An end is None where the games set no limit."""
    draws: int
    forfeits: int


class Pairing(TypedDict):
    """From the side of `agent`. With more than two players, a win is a finish ahead of the opponent."""

    agent: str
    opponent: str
    wins: int
    draws: int
    losses: int
    score: float
    interval: list[float]


@dataclass(kw_only=True, repr=False)
class Tournament(Result):
    agents: list[str]
    """In the order given. One that is entered again has a number after its name."""
    verdict: str = "No round was finished."
    standings: list[Placing] = field(default_factory=list)
    """With the highest rating first."""
    cross_table: list[Pairing] = field(default_factory=list)
    rated_by: str = "score"
    """It is `value` where games are played for stakes, and a win counts in proportion to its size."""
    reference: list[str] = field(default_factory=list)
    """The agents whose mean rating is 0."""
    unfinished: int = 0
    """They count as drawn."""
    games: list[Played] = field(default_factory=list, metadata=NOT_IN_JSON)
    names_winners: bool = field(default=True, metadata=NOT_IN_JSON)

    def to_json(self, games: bool = False) -> dict[str, Any]:
        """With `games`, it holds them as a saved match does."""
        listed = {"games": [game.to_json() for game in self.games]} if games else {}
        return super().to_json() | {"played": len(self.games)} | listed


def tables_for(agents: int, players: int, random: Random) -> list[Table]:
    """Every choice of agents, or a sample in which all play equally often. Too few agents take several seats each."""
    if agents < players:
        filled = (tuple(islice(cycle(range(agents)), first, first + players)) for first in range(agents))
        return list({tuple(sorted(table)): table for table in filled}.values())
    if players == 2 or math.comb(agents, players) <= _MOST_TABLES:
        return list(combinations(range(agents), players))
    orders = (random.sample(range(agents), agents) for _ in range(_MOST_TABLES // agents))
    return [tuple((2 * order)[first : first + players]) for order in orders for first in range(agents)]


class _Rounds:
    """Plays rounds. A round that is cut short leaves only whole sittings, so no agent has had better seats."""

    def __init__(self, job: GameJob, make: Callable[[], Sequence[Agent]], rounds: int, workers: int) -> None:
        self.job, self.make, self.rounds, self.workers = job, make, rounds, workers
        self.fields = [make()]
        self.tables = tables_for(len(self.fields[0]), len(job.rules.players), Random(job.seed))
        self.sittings: list[list[Sitting]] = [[] for _ in self.tables]

    def play(self, tables: Iterable[int], openings: int) -> None:
        """One more sitting at each of these tables, unless it has had all its own."""
        tables = [table for table in tables if len(self.sittings[table]) < self.rounds]
        wanted, idle = {table: self._fixtures(table) for table in tables}, self.fields[:]

        def agents() -> Sequence[Agent]:
            """They are kept from round to round, with all that they have worked out."""
            try:
                return idle.pop()
            except IndexError:
                self.fields.append(made := self.make())
                return made

        fixtures = [fixture for each in wanted.values() for fixture in each]
        played = series(self.job, agents, fixtures, openings, self.workers) if fixtures else {}
        for table, each in wanted.items():
            if all(fixture in played for fixture in each):
                self.sittings[table].append([(fixture.seats, played[fixture]) for fixture in each])
        done, budget = sum(map(len, self.sittings)), self.job.budget
        budget.fraction = done / self.rounds / len(self.tables)
        budget.note = counted(done * len(self.job.rules.players), "game")

    def _fixtures(self, table: int) -> list[Fixture]:
        """Who follows whom matters too, so from the third round on the order is drawn afresh."""
        seats, round_ = list(self.tables[table]), len(self.sittings[table])
        first = (round_ * len(self.tables) + table) * len(seats)
        if round_ > 1:
            Random(f"{self.job.seed} {first}").shuffle(seats)
        return [Fixture(first + turn, (*seats[turn:], *seats[:turn]), round_) for turn in range(len(seats))]

    def repeating(self) -> list[int]:
        """The tables at which the same seating has always given the same game."""

        def repeats(sittings: list[Sitting]) -> bool:
            games = {(seats, *game.numbers) for sitting in sittings for seats, game in sitting}
            return len(sittings) > 1 and len(games) == len({seats for seats, *_ in games})

        return [table for table, sittings in enumerate(self.sittings) if repeats(sittings)]


def _one_of_each(sittings: list[Sitting]) -> list[Sitting]:
    """Of those with the same seatings."""
    return list({frozenset(seats for seats, _ in sitting): sitting for sitting in sittings}.values())


def tournament(
    job: GameJob, make: Callable[[], Sequence[Agent]], games: int, openings: int | None, workers: int
) -> Tournament:
    """`games` is for each table. Without `openings`, only tables that would repeat their games begin at random."""
    rounds = _Rounds(job, make, -(-games // len(job.rules.players)), workers)
    tables, may_repeat, notes = range(len(rounds.tables)), not job.rules.has_chance, []
    for _ in range(2):
        rounds.play(tables, openings or 0)
    stuck = rounds.repeating() if may_repeat and openings is None else []
    shape = shape_of(job) if stuck else None
    if not (shape and shape.openings):
        stuck = []
    first_sittings = {table: rounds.sittings[table][:1] for table in stuck}
    for table in stuck:
        rounds.sittings[table] = []
    while not job.budget.exhausted() and any(len(each) < rounds.rounds for each in rounds.sittings):
        rounds.play(sorted(set(tables) - set(stuck)), openings or 0)
        rounds.play(stuck, shape.openings if shape else 0)
    is_whole = all(len(each) == rounds.rounds for each in rounds.sittings)
    if shape and (varied := [table for table in stuck if rounds.sittings[table]]):
        moves = counted(shape.openings, "random move")
        notes.append(f"{counted(len(varied), 'table')} would have repeated the same games, so those began with {moves}")
    if repeated := rounds.repeating() if may_repeat else []:
        notes.append(f"{counted(len(repeated), 'table')} repeated the same games, which count only once")
    kept = [
        (_one_of_each(each) if at in repeated else each) or first_sittings.get(at, [])
        for at, each in enumerate(rounds.sittings)
    ]
    result = _summary(job, _distinct(rounds.fields[0]), [game for each in kept for one in each for game in one])
    result.complete, result.note = is_whole, "; ".join(notes) or None
    return result


def _distinct(agents: Sequence[Agent]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for agent in agents:
        seen[agent.name] += 1
        names.append(agent.name if seen[agent.name] == 1 else f"{agent.name} ({seen[agent.name]})")
    return names


def _summary(job: GameJob, names: list[str], games: Sitting) -> Tournament:
    result = Tournament(status="solved" if games else "unknown", backend="tournament", agents=names)
    if not games:
        return result
    results = [(seats, game.values or (0,) * len(seats)) for seats, game in games]
    traits, measure = job.rules.traits, Measure.of([payoffs for _, payoffs in results])
    by_value = measure.by_value and (traits.chance or traits.hidden)
    meetings, points = meetings_of(results), np.zeros((len(names), len(names)))
    for (agent, opponent), each in meetings.items():
        score, weight = score_of(each, by_value)
        points[agent, opponent] = score * weight
        signs = Counter(np.sign(sum(np.sign(meeting.leads))) for meeting in each)
        result.cross_table.append(
            Pairing(
                agent=names[agent],
                opponent=names[opponent],
                wins=signs[1],
                draws=signs[0],
                losses=signs[-1],
                score=score,
                interval=wilson_interval(score, weight) if weight else [0, 1],
            )
        )
    forfeits = Counter(seats[job.rules.players.index(game.forfeit.player)] for seats, game in games if game.forfeit)
    for agent, rating in enumerate(ratings(points)):
        if outings := [(payoffs, at) for seats, payoffs in results for at, each in enumerate(seats) if each == agent]:
            ends = [None if end is None else round(end, 1) + 0 for end in (rating.low, rating.high)]
            result.standings.append(
                {
                    "agent": names[agent],
                    "rating": round(rating.elo, 1) + 0,
                    "rating_interval": ends,
                    **record_of(outings),
                    "draws": sum(is_draw(payoffs) for payoffs, _ in outings),
                    "forfeits": forfeits[agent],
                }
            )
    result.standings.sort(key=lambda standing: -standing["rating"])
    result.verdict = _verdict([names.index(row["agent"]) for row in result.standings], names, points)
    result.reference = [name for name, is_in in zip(names, core(points), strict=True) if is_in]
    result.games, result.unfinished = [game for _, game in games], sum(game.values is None for _, game in games)
    result.rated_by, result.names_winners = "value" if by_value else "score", job.rules.names_winners
    return result


def _verdict(ranking: Sequence[int], names: Sequence[str], points: Floats) -> str:
    """Two ratings' intervals may overlap though their difference is clear, so the differences are tested."""
    best, *others = ranking
    rivals = [names[other] for other in others if not is_stronger(points, best, other, claims=len(ranking))]
    if not rivals:
        return f"{names[best]} is the strongest, with 95% confidence."
    return f"{names[best]} has the highest rating, but these games do not show it stronger than {' or '.join(rivals)}."
