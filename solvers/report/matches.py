"""The pages of a game that was played, and of a match."""

from __future__ import annotations

from dataclasses import replace

from solvers.core.figures import counted, figure
from solvers.games.analysis.match import Match
from solvers.games.analysis.played import Played
from solvers.report.outcomes import length_of, outcome_of
from solvers.report.pages import Page, page_of
from solvers.report.scenes import line_scenes
from solvers.report.sheets import Sheet, column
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
    page, sheets = Page("Match"), [("Score", _standings_sheet(match))] * bool(match.games)
    if match.games and match.games[0].opening:
        page = game_page(match.games[0])
        page = replace(page, scenes_title=f"Game 1 · {page.scenes_title}")
        listed = "Games" if len(match.games) <= _LISTED_GAMES else f"The first {_LISTED_GAMES} games"
        sheets.append((listed, _games_sheet(match)))
    return replace(page, headline=_headline(match), sheets_below=sheets, figures=statistics(match))


def _headline(match: Match) -> str:
    games = counted(len(match.games), "game") + ("" if match.complete else " before it was stopped")
    if not match.games:
        return f"{' against '.join(match.agents)}, {games}"
    if len(match.agents) > 2:
        return f"{games}: " + ", ".join(f"{row['agent']} {row['score']:.0%}" for row in match.by_agent)
    tally = f"won {match.wins:,}, drew {match.draws:,}, lost {match.losses:,}, score {match.score:.1%}"
    return f"{' against '.join(match.agents)}, {games}: {tally}"


def _standings_sheet(match: Match) -> Sheet:
    rows, share = match.by_agent, "{:.1%}".format
    opening = match.games[0].opening
    has_stakes = not (opening and opening.rules.names_winners)
    columns = {
        "agent": [row["agent"] for row in rows],
        "won": column(row["wins"] for row in rows),
        "drew": column(row["draws"] for row in rows),
        "lost": column(row["losses"] for row in rows),
        "score": column((row["score"] for row in rows), share),
        "95% interval": column((row["interval"] for row in rows), lambda ends: " to ".join(map(share, ends))),
        "mean value": column((row["mean_value"] if has_stakes else None for row in rows), "{:+.3f}".format),
    }
    for at, seat in enumerate(match.by_seat):
        columns[f"as {seat['player']}"] = column((row["by_seat"][at]["score"] for row in rows), share)
    return Sheet.of(columns, ("agent",))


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
