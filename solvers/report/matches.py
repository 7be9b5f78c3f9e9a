"""The pages of a game that was played, and of a match."""

from __future__ import annotations

from dataclasses import replace

from solvers.core.figures import figure
from solvers.games.analysis.match import Match
from solvers.games.analysis.played import Played
from solvers.report.outcomes import outcome_of
from solvers.report.pages import Page, page_of
from solvers.report.scenes import line_scenes
from solvers.report.sheets import Sheet
from solvers.report.summary import statistics

_LISTED_GAMES = 20


def game_page(game: Played) -> Page:
    """To step through. A user's own class has no view, so its moves are listed."""
    line, rules = game.line(), game.opening.rules
    seats = ", ".join(f"{player}: {agent}" for player, agent in zip(rules.players, game.agents, strict=True))
    page = replace(page_of(rules.game), headline=_outcome(game), scenes_title=seats)
    if rules.model:
        return replace(page, scenes=line_scenes(rules.model, line.actions(), page.headline))
    return replace(page, facts=[("players", seats), ("moves", ", ".join(map(str, game.moves)))])


def match_page(match: Match) -> Page:
    """The score, the first game, and how the games ended."""
    page = Page("Match")
    if first := next((game for game in match.games[:1] if game.opening), None):
        page = game_page(first)
        listed = "Games" if len(match.games) <= _LISTED_GAMES else f"The first {_LISTED_GAMES} games"
        page = replace(page, scenes_title=f"Game 1 · {page.scenes_title}", sheets_below=[(listed, _games_sheet(match))])
    return replace(page, headline=_headline(match), figures=statistics(match))


def _headline(match: Match) -> str:
    return f"{' against '.join(match.agents)}"


def _outcome(game: Played) -> str:
    return game.outcome() if game.forfeit else outcome_of(game.line())


def _games_sheet(match: Match) -> Sheet:
    games = match.games[:_LISTED_GAMES]
    seats = {
        f"{player} ": [game.agents[at] for game in games] for at, player in enumerate(games[0].opening.rules.players)
    }
    columns = {
        "game": [str(number) for number in range(1, len(games) + 1)],
        **seats,
        "result": list(map(_outcome, games)),
        "moves": [figure(len(game.opening.moves) + len(game.numbers)) for game in games],
    }
    return Sheet.of(columns, ("game", *seats, "result"))
