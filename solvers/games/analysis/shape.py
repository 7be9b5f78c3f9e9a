"""A first look at a game, by playing it at random."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from modeling.limits import GAME_LENGTH
from solvers.games.agents.base import RandomAgent
from solvers.games.analysis.played import Played
from solvers.games.analysis.referee import Fixture, series
from solvers.games.base.job import GameJob

_GAMES = 32
_MOVES = 3 * GAME_LENGTH  # in all of them


@dataclass(frozen=True)
class Shape:
    """What random games have shown of a game."""

    length: float
    """Chance's moves included."""
    decisions: float
    """The moves that were not forced."""
    width: float
    """The mean number of moves in a decision."""
    longest: int | None
    """Of the games that came to an end, if any did."""
    lead_in: int
    """After so many moves a few decisions have been made."""
    openings: int
    """After so many random moves by the players, few games are alike."""

    @staticmethod
    def of(games: Sequence[Played], players: int) -> Shape:
        decisions = [[at for at, mover in enumerate(g.movers) if mover >= 0 and g.widths[at] > 1] for g in games]
        widths = [game.widths[at] for game, made in zip(games, decisions, strict=True) for at in made]
        turns = [[number for number, mover in zip(g.numbers, g.movers, strict=True) if mover >= 0] for g in games]
        most = int(median(map(len, turns))) // 3
        varied = (n for n in range(players, most, players) if len({tuple(t[:n]) for t in turns}) >= 0.9 * len(games))
        return Shape(
            length=fmean(len(game.numbers) for game in games),
            decisions=len(widths) / len(games),
            width=fmean(widths or [1]),
            longest=max((len(game.numbers) for game in games if game.values is not None), default=None),
            lead_in=1 + max(at for made in decisions for at in [0, *made[:players]]),
            openings=next(varied, most),
        )

    @property
    def patience(self) -> int:
        """A game is given up after so many moves. Good players may go on for longer than random ones, or for ever."""
        return min(max(500, 5 * (self.longest or 0)), GAME_LENGTH)


def shape_of(job: GameJob, seconds: float = math.inf) -> Shape | None:
    """No game is begun after `seconds`. None if the budget runs out during the first."""
    games: list[Played] = []
    players, due = len(job.rules.players), job.budget.search_seconds() + seconds

    def fixtures() -> Iterator[Fixture]:
        for number in range(_GAMES):
            yield Fixture(number, (0,) * players)
            if sum(len(game.numbers) for game in games) >= _MOVES or job.budget.search_seconds() > due:
                return

    series(job, lambda: [RandomAgent()], fixtures(), on_game=lambda _, game: games.append(game))
    return Shape.of(games, players) if games else None
