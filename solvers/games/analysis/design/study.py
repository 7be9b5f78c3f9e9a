"""Plans the games of an analysis, and plays them in the time that there is."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

from modeling.limits import GAME_LENGTH
from modeling.meter import Stopped
from solvers.core.figures import counted
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import EngineAgent
from solvers.games.analysis.design.census import Census
from solvers.games.analysis.design.competence import (
    LEAST_EFFORT,
    USUAL_SECONDS,
    Equilibrium,
    Rival,
    Style,
    equilibrium,
    perfect_player,
    rivals_of,
    styles_for,
)
from solvers.games.analysis.design.findings import Analysis, add_challengers, add_games
from solvers.games.analysis.fairness import Outing
from solvers.games.analysis.played import Played
from solvers.games.analysis.referee import Fixture, series
from solvers.games.analysis.shape import Shape, shape_of
from solvers.games.base.job import GameJob

_ENOUGH_GAMES = 5000
"""In the usual time. They fix a seat's score to within a point and a half."""
_ENDLESS_GAMES = 10
_TRIALS, _TRIAL_GAMES = 2, 4
_AUDITION_GAMES = 16
_OWN_GAMES, _OWN_TIMED_GAMES = 4, 8  # for each game of each rival; the one that thinks more takes much of the time
_HEAD_START = 24  # games before the rivals' first, so that a slow game's few go to the main question
_LISTED_LABELS = 100_000  # the legal moves of the first games are labelled, until there have been about so many
_WARMING_EFFORT = 256  # enough to make an engine turn to machine code
_UNREAD = " This agent infers nothing from the others' moves, so players who do may fare otherwise."


@dataclass(frozen=True)
class Plan:
    games: int | None
    """Given a number, nothing that is chosen depends on the clock, so a seed repeats the analysis."""
    seconds: float
    """About how long the games will have, which says how hard the agents may think."""
    agent: Any
    """As the caller gave it, or None for one that suits the game."""
    openings: int | None
    workers: int
    efforts: dict[Style, int] = field(default_factory=dict)
    """Those chosen so far in a sweep. Variants that cost about the same get the same, so that they can be compared."""


class Cast(NamedTuple):
    """Who plays, and on what terms."""

    agent: Any
    rivals: list[Rival]
    openings: int
    length: int
    """A game is given up after so many moves."""
    games: int
    equilibrium: Equilibrium | None = None
    is_weak: bool = False
    value: float | None = None
    """The game's, where it was solved to make the agent."""


class Study:
    """It can be given more time later, and goes on where it stopped."""

    def __init__(self, job: GameJob, plan: Plan, agent_of: Callable[[Any], Agent]) -> None:
        self.job, self._plan, self._agent_of = job, plan, agent_of
        self._games: dict[Fixture, Played] = {}
        self._due = math.inf

    def analysis(self, seconds: float) -> Analysis:
        """Play for so many more seconds, compiling aside, and sum up all the games so far."""
        job, rules = self.job, self.job.rules
        found = Analysis(status="unknown", backend="analyse", complete=False, names_winners=rules.names_winners)
        found.has_luck = rules.traits.chance or rules.traits.hidden
        self._due = job.budget.search_seconds() + seconds
        if not self._shape:
            return found
        with suppress(Stopped):
            self._play(seconds)
        if games := [game for fixture, game in sorted(self._games.items()) if not any(fixture.seats)]:
            cast, census = self._cast, self._census
            add_challengers(found, self._outings())
            found.status, found.agent, found.openings = "solved", games[0].agents[0], cast.openings
            found.complete = len(games) == cast.games or not (self._plan.games or job.budget.interrupted)
            if cast.equilibrium and not job.line.moves:
                _, found.equilibrium, found.exploitability = cast.equilibrium
            found.best_play = None if cast.value is None else [cast.value, 0 - cast.value]
            add_games(found, games, rules.players, None if cast.openings else found.equilibrium or found.best_play)
            found.verdict += " The game is slow, so the agent had too little time to play it well." * cast.is_weak
            found.verdict += _UNREAD * (found.agent.startswith("ismcts") and rules.traits.hidden)
            found.endings, found.rules, found.counted_games = census.endings(), census.rules(), census.counted_games
            found.unplayed, found.labelled_games = census.unplayed(), census.labelled_games
        return found

    def _left(self) -> float:
        return self._due - self.job.budget.search_seconds()

    @cached_property
    def _shape(self) -> Shape | None:
        self.job.budget.note = "choosing the agents"
        return shape_of(self.job, math.inf if self._plan.games else self._plan.seconds / 10)

    @cached_property
    def _census(self) -> Census:
        return Census(self.job.line, self._cast.openings, math.inf if self._plan.games else self._plan.seconds / 8)

    @cached_property
    def _cast(self) -> Cast:
        """Random first moves blur a seat's advantage, so only an agent that would repeat one game gets them."""
        plan, shape, rules = self._plan, self._shape, self.job.rules
        assert shape
        games = plan.games or round(_ENOUGH_GAMES * max(plan.seconds / USUAL_SECONDS, 1))
        may_repeat, is_weak = plan.openings is None and not rules.has_chance, False
        if agent := plan.agent:
            moves, seconds = shape.lead_in + 4 * shape.openings, None if plan.games else plan.seconds
            trial = self._trial([agent], 2 * _TRIAL_GAMES, moves, seconds) if may_repeat else []
            repeats = len({tuple(game.numbers) for game in trial}) == 1
        elif rules.traits.hidden and (solved := equilibrium(self.job, USUAL_SECONDS if plan.games else plan.seconds)):
            return Cast(solved.agent, rivals_of(solved.agent), plan.openings or 0, GAME_LENGTH, games, solved)
        elif styles := styles_for(rules, shape):
            if perfect := perfect_player(self.job, shape, None if plan.games else plan.seconds / 2):
                rivals = [*rivals_of(perfect[0]), Rival(styles[-1].agent(styles[-1].enough), "only a little")]
                return Cast(perfect[0], rivals, plan.openings or 0, shape.patience, games, value=perfect[1])
            style, effort = self._choice(styles, shape)
            agent, repeats = style.agent(effort), may_repeat and not style.is_random
            is_weak = 4 * effort <= style.enough
        else:
            return Cast("random", [], plan.openings or 0, GAME_LENGTH, plan.games or _ENDLESS_GAMES)
        openings = shape.openings if repeats else plan.openings or 0
        return Cast(agent, rivals_of(agent), openings, shape.patience, games, is_weak=is_weak)

    def _choice(self, styles: list[Style], shape: Shape) -> tuple[Style, int]:
        plan = self._plan
        for style in styles:
            self._trial([style.agent(_WARMING_EFFORT)], 1, shape.lead_in)
            if alike := next((other for other in plan.efforts if style.is_like(other)), None):
                return style, plan.efforts[alike]
        style = self._stronger(styles, shape) if len(styles) > 1 else styles[0]
        plan.efforts[style] = style.effort(USUAL_SECONDS) if plan.games else self._timed_effort(style, shape)
        return style, plan.efforts[style]

    def _stronger(self, styles: list[Style], shape: Shape) -> Style:
        """An evaluation may be far better than playouts or far worse, and a short match shows which."""
        agents = [style.agent(style.effort(USUAL_SECONDS)) for style in styles]
        seconds = None if self._plan.games else self._plan.seconds / 10
        games = self._trial(agents, _AUDITION_GAMES, shape.patience, seconds)
        lead = sum(game.shares()[game.agents.index(agents[0])] - 0.5 for game in games)
        return styles[lead < 0]

    def _timed_effort(self, style: Style, shape: Shape) -> int:
        """A game's cost is not quite in proportion to the effort, so each new choice is timed again."""
        budget, seconds = self.job.budget, self._plan.seconds

        def pace(effort: int) -> float:
            """The seconds that a game takes. If even one takes too long to time, it may be far more."""
            began = budget.search_seconds()
            games = len(self._trial([style.agent(effort)], 1, shape.patience, seconds / 10))
            if games and budget.search_seconds() - began < seconds / 200:
                games += len(self._trial([style.agent(effort)], _TRIAL_GAMES, shape.patience, seconds / 10))
            return (budget.search_seconds() - began) / (games or 0.5)

        overhead, due, tried = pace(LEAST_EFFORT), budget.search_seconds() + seconds / 10, set[int]()
        effort = max(style.effort(seconds), min(style.enough, 4 * style.effort(seconds)))
        while effort not in tried and len(tried) < _TRIALS and budget.search_seconds() < due:
            tried.add(effort)
            effort = style.timed(effort, pace(effort), overhead).effort(seconds)
        return effort

    def _trial(self, agents: list[Any], games: int, length: int, seconds: float | None = None) -> list[Played]:
        """Games that count for nothing, in which the agents take the seats in turn."""
        seats = range(len(self.job.rules.players))
        fixtures = [Fixture(~game, tuple((game + seat) % len(agents) for seat in seats)) for game in range(games)]
        with self.job.budget.portion(seconds) as budget:
            job = replace(self.job, budget=budget)
            return list(series(job, lambda: list(map(self._agent_of, agents)), fixtures, length=length).values())

    def _play(self, seconds: float) -> None:
        job, budget, cast, census, shape = self.job, self.job.budget, self._cast, self._census, self._shape
        assert shape
        self._due = max(self._due, budget.search_seconds() + seconds / 3)  # however long it took to choose the agent
        agents = [cast.agent, *(rival.agent for rival in cast.rivals)]
        workers = 1 if isinstance(cast.agent, EngineAgent) else self._plan.workers  # it is the only one with the table
        listed = _LISTED_LABELS / (shape.length * shape.width + 1)
        own = count(1 + sum(not any(fixture.seats) for fixture in self._games))

        def record(fixture: Fixture, game: Played) -> None:
            if any(fixture.seats):
                census.add_challenged(game)
            else:
                census.add(game, lists_labels=fixture.opening <= listed)
                budget.note = counted(played := next(own), "game")
                budget.fraction = max(played / cast.games, 1 - self._left() / seconds if seconds < math.inf else 0)
            self._games[fixture] = game

        def seated() -> list[Agent]:
            return [agent if isinstance(agent, EngineAgent) else self._agent_of(agent) for agent in agents]

        def unplayed() -> Iterator[Fixture]:
            spacing = (0, _OWN_GAMES) if self._plan.games else (_HEAD_START, _OWN_TIMED_GAMES)
            schedule = fixtures(len(job.rules.players), len(agents) - 1, cast.games, *spacing)
            return (fixture for fixture in schedule if fixture not in self._games)

        # A portion's clock cannot see that an agent is waiting for the compiler, so that time is made up afterwards.
        while self._left() > 0 and not budget.exhausted() and next(unplayed(), None):
            with budget.portion(self._left() if seconds < math.inf else None) as portion:
                timed = replace(job, budget=portion)
                series(timed, seated, unplayed(), cast.openings, workers, record, cast.length)

    def _outings(self) -> dict[Rival, list[Outing]]:
        """Each rival has as many games in each seat, so that no seat's advantage is taken for its own."""
        outings, seats = {}, range(len(self.job.rules.players))
        finished = [(f.seats, g.values) for f, g in sorted(self._games.items()) if g.values and not g.forfeit]
        for index, rival in enumerate(self._cast.rivals, 1):
            by_seat = [[(values, seat) for seated, values in finished if seated[seat] == index] for seat in seats]
            outings[rival] = [outing for turn in zip(*by_seat, strict=False) for outing in turn]
        return outings


def fixtures(players: int, rivals: int, games: int, head_start: int, own_games: int) -> Iterator[Fixture]:
    """Agent 0 has every seat in so many games. Its rivals' come in between, so an early stop has some of each."""
    numbers = count()
    for game in range(games):
        yield Fixture(next(numbers), (0,) * players, game)
        turn, rest = divmod(game + 1 - head_start, own_games)
        for rival in range(1, rivals + 1) if rest == 0 < turn else ():
            seats = tuple(rival if seat == turn % players else 0 for seat in range(players))
            yield Fixture(next(numbers), seats, games + (turn - 1) // players)
