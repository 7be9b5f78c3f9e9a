"""A tournament's ratings and cross table."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from solvers.core.figures import counted, duration, figure
from solvers.games.analysis.tournament import Placing, Tournament
from solvers.report.console import headed
from solvers.report.design.panels import Dot, Panel, Scale, amount, between, listed, percent
from solvers.report.sheets import Sheet
from solvers.report.terminal import Terminal, wrapped

if TYPE_CHECKING:
    from solvers.report.pages import Page

_REASONS = 5


def tournament_lines(result: Tournament, terminal: Terminal) -> Iterator[str]:
    for panel in reversed(_panels(result)):
        yield from [*panel.lines(terminal), ""]
    yield from headed([*_conventions(result), *_notes(result)], terminal)
    yield from (terminal.styled(line, "bold") for line in wrapped(result.verdict, terminal.width))


def tournament_page(result: Tournament) -> Page:
    from solvers.report.pages import Page, page_of

    page = Page("Tournament") if result.model is None else page_of(result.model)
    figures = [("games", figure(len(result.games))), ("time", duration(float(result.stats.get("seconds", 0))))]
    facts = [*_conventions(result), *_notes(result)]
    return replace(page, headline=result.verdict, panels=_panels(result), figures=figures, facts=facts)


def _panels(result: Tournament) -> list[Panel]:
    return [_ratings_panel(result), _cross_panel(result)] if result.standings else []


def _ratings_panel(result: Tournament) -> Panel:
    rows, has_values = result.standings, not result.names_winners
    columns = {
        "#": [str(rank) for rank in range(1, len(rows) + 1)],
        "agent": [row["agent"] for row in rows],
        "rating": [_elo(row["rating"]) for row in rows],
        "95% interval": list(map(_limits, rows)),
        "games": [figure(row["games"]) for row in rows],
        "wins": [figure(row["wins"]) for row in rows],
        "draws": [figure(row["draws"]) for row in rows],
        "score": [percent(row["score"]) for row in rows],
        "mean value": [amount(row["mean_value"]) for row in rows] * has_values,
        "95% interval ": [between(row["value_interval"], amount) for row in rows] * has_values,
        "forfeits": [figure(row["forfeits"]) if row["forfeits"] else "" for row in rows],
    }
    dots = [[Dot(row["rating"], row["rating_interval"][0], row["rating_interval"][1])] for row in rows]
    return Panel("Ratings", Sheet.of(columns, ["agent"]), Scale.around("Elo", dots, _elo, even=0))


def _elo(rating: float) -> str:
    return f"{rating:+,.0f}" if round(rating) else "0"


def _limits(row: Placing) -> str:
    low, high = row["rating_interval"]
    if low is None:
        return "any" if high is None else f"{_elo(high)} or less"
    if high is None:
        return f"{_elo(low)} or more"
    return "the reference" if low == high else f"{_elo(low)} to {_elo(high)}"


def _cross_panel(result: Tournament) -> Panel:
    names = [row["agent"] for row in result.standings]
    scores = {(pairing["agent"], pairing["opponent"]): pairing["score"] for pairing in result.cross_table}
    grid = [[scores.get((agent, opponent)) for opponent in names] for agent in names]
    ranks = [str(rank) for rank in range(1, len(names) + 1)]
    cells = [["-" if score is None else percent(score) for score in row] for row in grid]
    rows = [[rank, name, *row] for rank, name, row in zip(ranks, names, cells, strict=True)]
    tints = [[None, None, *(None if score is None else 2 * score - 1 for score in row)] for row in grid]
    return Panel("Cross table", Sheet(["#", "score against", *ranks], rows, "><" + ">" * len(names)), tints=tints)


def _conventions(result: Tournament) -> list[tuple[str, str]]:
    if not result.standings:
        return []
    whose = "all" if len(result.reference) == len(result.agents) else listed(result.reference)
    zero = f"0 is the mean of {whose}" if len(result.reference) > 1 else f"0 is {whose}"
    weighed = "; there and in the cross table, a win counts by its value" if result.rated_by == "value" else ""
    return [("ratings", f"on the Elo scale, from {counted(len(result.games), 'game')}; {zero}{weighed}")]


def _notes(result: Tournament) -> list[tuple[str, str]]:
    reasons = Counter(game.forfeit.reason for game in result.games if game.forfeit).most_common(_REASONS)
    notes = [("forfeit", f"{counted(count, 'game')}: {reason}") for reason, count in reasons]
    if result.unfinished:
        notes.append(("note", f"{counted(result.unfinished, 'game')} did not end, and counted as drawn"))
    return [*notes, *([("note", result.note)] if result.note else ())]
