"""The pages of a game that was played, and of a match."""

from __future__ import annotations

from dataclasses import replace

from solvers.core.figures import figure
from solvers.games.analysis.match import Match
from solvers.games.analysis.played import Played
from solvers.report import standings
from solvers.report.outcomes import length_of, outcome_of
from solvers.report.pages import Page, page_of
from solvers.report.scenes import line_scenes
from solvers.report.sheets import Sheet
from solvers.report.summary import statistics

_LISTED_GAMES = 100


def game_page(game: Played) -> Page:
    """To step through, with all that was hidden from the players. A user's own class has only its moves listed."""
    rules = game.opening.rules
    seats = ", ".join(f"{player}: {agent}" for player, agent in zip(rules.players, game.agents, strict=True))
    page = replace(page_of(rules.game), headline=outcome_of(game), scenes_title=seats)
    if rules.model:
        return replace(page, scenes=line_scenes(rules.model, game.actions(), page.headline))
    return replace(page, facts=[("players", seats), ("moves", ", ".join(map(str, game.moves)))])


def match_page(match: Match) -> Page:
    """The score, the first game, and how the games ended. One that was pickled has lost its rules, and its games."""
    first = next((game for game in match.games[:1] if game.opening), None)
    shows_values = not (first and first.opening.rules.names_winners)
    tables = {"By agent": ("agent", match.by_agent), "By seat": ("player", match.by_seat)} if match.games else {}
    sheets = [(title, standings.standings_sheet(*table, shows_values)) for title, table in tables.items()]
    page = Page("Match")
    if first:
        page = game_page(first)
        page = replace(page, scenes_title=f"Game 1 · {page.scenes_title}")
        listed = "Games" if len(match.games) <= _LISTED_GAMES else f"The first {_LISTED_GAMES} games"
        sheets.append((listed, _games_sheet(match)))
    return replace(
        page,
        headline=standings.headline(match) + ("" if match.score is None else f", score {match.score:.1%}"),
        sheets_below=sheets,
        facts=[*page.facts, *(("note", remark) for remark in standings.remarks(match))],
        figures=statistics(match),
    )


def _games_sheet(match: Match) -> Sheet:
    games = match.games[:_LISTED_GAMES]
    seats = {f"{seat['player']} ": [game.agents[at] for game in games] for at, seat in enumerate(match.by_seat)}
    columns = {
        "game": [str(number) for number in range(1, len(games) + 1)],
        **seats,
        "result": list(map(outcome_of, games)),
        "moves": [figure(length_of(game)) for game in games],
    }
    return Sheet.of(columns, ("game", *seats, "result"))
