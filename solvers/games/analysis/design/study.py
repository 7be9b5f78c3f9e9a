"""Plans the games of an analysis, and plays them in the time that there is."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Any

from modeling.limits import GAME_LENGTH
from solvers.core.figures import counted
from solvers.games.agents.base import Agent
from solvers.games.analysis.design.census import Census
from solvers.games.analysis.design.competence import USUAL_SECONDS, Rival, Style, rivals_of, style_for
from solvers.games.analysis.design.findings import Analysis, add_challengers, add_games
from solvers.games.analysis.fairness import Outing
from solvers.games.analysis.played import Played
from solvers.games.analysis.referee import Fixture, series
from solvers.games.analysis.shape import Shape, shape_of
from solvers.games.base.job import GameJob

_ENOUGH_GAMES = 5000
"""In the usual time. They fix a seat's score to within a point and a half."""
_ENDLESS_GAMES = 10
_TRIAL_GAMES = 3
_OWN_GAMES = 4  # for each game of each rival
_LISTED_LABELS = 100_000  # the legal moves of the first games are labelled, until there have been about so many
_WARMING_EFFORT = 256  # enough to make an engine turn to machine code


@dataclass(frozen=True)
class Plan:
    games: int | None
    """Given a number, nothing that is chosen depends on the clock, so a seed repeats the analysis."""
    seconds: float
    """Compiling aside."""
    agent: Any
    """As the caller gave it, or None for one that suits the game."""
    openings: int | None
    workers: int


@dataclass
class Study:
    job: GameJob
    plan: Plan
    agent_of: Callable[[Any], Agent]
    _length: int = GAME_LENGTH
    _due: float = math.inf
    _games: dict[Fixture, Played] = field(default_factory=dict)

    def analysis(self) -> Analysis:
        job, plan, rules = self.job, self.plan, self.job.rules
        found = Analysis(status="unknown", backend="analyse", complete=False, names_winners=rules.names_winners)
        found.has_luck = rules.traits.chance or rules.traits.hidden
        job.budget.note = "choosing the agents"
        job.machines.new(1)  # the rules are compiled before the clock starts
        self._due = job.budget.search_seconds() + plan.seconds
        if not (shape := shape_of(job, math.inf if plan.games else plan.seconds / 10)):
            return found
        agent, found.openings = self._cast(shape)
        rivals, wanted = rivals_of(agent), plan.games or self._most_games(shape, agent)
        census = Census(job.line, found.openings, math.inf if plan.games else plan.seconds / 8)
        self._play([agent, *(rival.agent for rival in rivals)], wanted, found.openings, shape, census)
        games = [game for fixture, game in sorted(self._games.items()) if not any(fixture.seats)]
        add_games(found, games, rules.players)
        add_challengers(found, self._outings(rivals))
        found.agent, found.status = self.agent_of(agent).name, "solved" if games else "unknown"
        found.complete = len(games) == wanted or bool(games and not plan.games and not job.budget.interrupted)
        if games:
            found.endings, found.rules = census.endings(), census.rules()
            found.unplayed, found.labelled_games = census.unplayed(), census.labelled_games
        return found

    def _left(self) -> float:
        return self._due - self.job.budget.search_seconds()

    def _spent(self) -> float:
        return 1 - self._left() / self.plan.seconds

    def _most_games(self, shape: Shape, agent: Any) -> int:
        if shape.longest is None and agent == "random":
            return _ENDLESS_GAMES
        return round(_ENOUGH_GAMES * max(self.plan.seconds / USUAL_SECONDS, 1))

    def _cast(self, shape: Shape) -> tuple[Any, int]:
        """The agent for every seat, and the random moves that it needs so as not to repeat one game."""
        agent, openings, may_repeat = self.plan.agent, self.plan.openings, not self.job.rules.has_chance
        style = None if agent else style_for(self.job.rules, shape)
        self._length = shape.patience if shape.longest or style else GAME_LENGTH
        if style:
            self._trial(style.agent(_WARMING_EFFORT), 1, shape.lead_in)
            agent = style.agent(style.effort(USUAL_SECONDS) if self.plan.games else self._timed_effort(style))
            may_repeat = may_repeat and not style.is_random
        elif agent and may_repeat and openings is None:
            trial = self._trial(agent, 2 * _TRIAL_GAMES, shape.lead_in + 4 * shape.openings)
            may_repeat = len({tuple(game.numbers) for game in trial}) == 1
        elif not agent:
            agent, may_repeat = "random", False
        return agent, shape.openings * may_repeat if openings is None else openings

    def _timed_effort(self, style: Style) -> int:
        """A game's cost is not quite in proportion to the effort, so each new choice is timed again."""
        budget, seconds = self.job.budget, self.plan.seconds
        effort, tried = style.effort(seconds), set()
        while effort not in tried and self._spent() < 0.2 and not budget.exhausted():
            tried.add(effort)
            began = budget.search_seconds()
            games = self._trial(style.agent(effort), _TRIAL_GAMES, self._length, seconds / 30)
            style = style.timed(effort, (budget.search_seconds() - began) / (len(games) or 0.25))
            effort = style.effort(seconds)
        return effort

    def _trial(self, agent: Any, games: int, length: int, seconds: float | None = None) -> list[Played]:
        """Games that count for nothing."""
        fixtures = [Fixture(-1 - number, (0,) * len(self.job.rules.players)) for number in range(games)]
        with self.job.budget.portion(seconds) as budget:
            played = series(replace(self.job, budget=budget), lambda: [self.agent_of(agent)], fixtures, length=length)
        return list(played.values())

    def _play(self, agents: Sequence[Any], wanted: int, openings: int, shape: Shape, census: Census) -> None:
        job, budget, own = self.job, self.job.budget, count(1)
        listed = _LISTED_LABELS / (shape.length * shape.width + 1)

        def record(fixture: Fixture, game: Played) -> None:
            if any(fixture.seats):
                census.add_challenged(game)
            else:
                census.add(game, lists_labels=fixture.opening <= listed)
                played = next(own)
                budget.note = counted(played, "game")
                budget.fraction = played / wanted if self.plan.games else max(played / wanted, self._spent())
            self._games[fixture] = game

        def seated() -> list[Agent]:
            return list(map(self.agent_of, agents))

        def unplayed() -> Iterator[Fixture]:
            schedule = fixtures(len(job.rules.players), len(agents) - 1, wanted)
            return (fixture for fixture in schedule if fixture not in self._games)

        # A portion's clock cannot see that an agent is waiting for the compiler, so that time is made up afterwards.
        while self._left() > 0 and not budget.exhausted() and next(unplayed(), None):
            with budget.portion(self._left() if self._due < math.inf else None) as portion:
                series(
                    replace(job, budget=portion), seated, unplayed(), openings, self.plan.workers, record, self._length
                )

    def _outings(self, rivals: Sequence[Rival]) -> dict[Rival, list[Outing]]:
        """Each rival has as many games in each seat, so that no seat's advantage is taken for its own."""
        outings, seats = {}, range(len(self.job.rules.players))
        finished = [(f.seats, g.values) for f, g in sorted(self._games.items()) if g.values and not g.forfeit]
        for index, rival in enumerate(rivals, 1):
            by_seat = [[(values, seat) for seated, values in finished if seated[seat] == index] for seat in seats]
            outings[rival] = [outing for turn in zip(*by_seat, strict=False) for outing in turn]
        return outings


def fixtures(players: int, rivals: int, games: int) -> Iterator[Fixture]:
    """Agent 0 has every seat in so many games. Its rivals' come in between, so an early stop has some of each."""
    numbers = count()
    for game in range(games):
        yield Fixture(next(numbers), (0,) * players, game)
        turn, rest = divmod(game + 1, _OWN_GAMES)
        for rival in range(1, rivals + 1) if rest == 0 else ():
            seats = tuple(rival if seat == turn % players else 0 for seat in range(players))
            yield Fixture(next(numbers), seats, games + (turn - 1) // players)
