"""A match's result in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from modeling.spelling import option
from solvers.core.figures import counted
from solvers.games.analysis.match import Match
from solvers.report.sheets import Sheet

_REASONS = 10
_REPEATS = 3  # of every game, after which it is hardly luck


def headline(match: Match) -> str:
    first, *others = match.agents
    games = counted(len(match.games), "game") + ("" if match.complete else " before it was stopped")
    return f"{first} against {', '.join(others)}, {games}: won {match.wins}, drew {match.draws}, lost {match.losses}"


def scores(match: Match, shows_values: bool) -> Iterator[str]:
    """Those of the first agent."""
    if match.interval:
        low, high = match.interval
        yield f"score {match.score:.1%}, between {low:.1%} and {high:.1%} with 95% confidence"
    if match.interval and shows_values:
        between = ", between {:+.3f} and {:+.3f}".format(*match.value_interval) if match.value_interval else ""
        yield f"mean value {match.mean_value:+.3f}{between}"


def sheets(match: Match, shows_values: bool) -> list[Sheet]:
    """By agent, unless the second's figures only mirror the first's, and by seat."""
    tables = (
        {"agent": match.by_agent} if len(match.agents) > 2 or (match.games and not match.games[0].is_opposed) else {}
    )
    tables["player"] = match.by_seat
    return [standings_sheet(key, rows, shows_values) for key, rows in tables.items() if match.games]


def remarks(match: Match) -> Iterator[str]:
    if len(match.agents) > 2 and match.complete and len(match.games) % len(match.agents):
        yield f"the agents did not have each seat equally often, as they do in a multiple of {len(match.agents)} games"
    games = {(*game.agents, *game.numbers) for game in match.games}
    seatings = {tuple(game.agents) for game in match.games}
    if 0 < len(games) == len(seatings) <= len(match.games) / _REPEATS and not match.forfeits:
        vary = f"{option('openings')} varies them"
        yield f"the same {counted(len(games), 'game')} came again and again, so the intervals mean little; {vary}"
    if match.unfinished:
        yield f"{counted(match.unfinished, 'game')} reached the limit of length, and counted as drawn"
    reasons = Counter((forfeit["agent"], forfeit["reason"]) for forfeit in match.forfeits).most_common()
    for (agent, reason), count in reasons[:_REASONS]:
        yield f"{agent} forfeited {counted(count, 'game')}: {reason}"
    if others := sum(count for _, count in reasons[_REASONS:]):
        yield f"{counted(others, 'more game')} ended by forfeit; --output saves every reason"


def standings_sheet(key: str, rows: Sequence[Mapping[str, Any]], shows_values: bool) -> Sheet:
    def column(name: str, form: str = "{}") -> list[str]:
        return [form.format(row[name]) if row[name] is not None else "" for row in rows]

    name = "seat" if key == "player" else key
    columns = {name: column(key), "won": column("wins"), "drew": column("draws"), "lost": column("losses")}
    columns |= {"score": column("score", "{:.1%}"), "95% interval": column("interval", "{0[0]:.1%} to {0[1]:.1%}")}
    if shows_values:
        between = column("value_interval", "{0[0]:+.3f} to {0[1]:+.3f}")
        columns |= {"mean value": column("mean_value", "{:+.3f}"), "its interval": between}
    return Sheet.of(columns, (name,))
