"""Policies and exploitability in words and tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from modeling.rules.traits import players_of
from solvers.core.figures import counted
from solvers.games.analysis.exploitability import Exploitability, PolicyTable
from solvers.report.summary import shares
from solvers.report.terminal import aligned

MOST_ROWS = 2_000
_MOST_COLUMNS = 8


def policy_records(result: PolicyTable) -> list[dict[str, Any]]:
    """A row for each move of each information set."""
    return [
        {"player": row["player"], "knows": row["knows"], "move": label, "probability": share}
        for row in result.table or ()
        for label, share in row["moves"].items()
    ]


def policy_lines(result: PolicyTable) -> Iterator[str]:
    """With few labels, each has a column. What the player knows comes last, since it may be long."""
    table = result.table or []
    labels = list(dict.fromkeys(label for row in table[:MOST_ROWS] for label in row["moves"]))
    is_wide = len(labels) <= _MOST_COLUMNS
    rows = [["player", *(labels if is_wide else ["plays"]), "knows"]]
    for row in table[:MOST_ROWS]:
        moves = row["moves"]
        cells = [f"{moves[label]:.1%}" if label in moves else "" for label in labels] if is_wide else [shares(moves)]
        rows.append([row["player"], *cells, row["knows"] or "nothing yet"])
    yield from aligned(rows, "<" + ">" * len(labels) * is_wide)
    if len(table) > MOST_ROWS:
        yield f"... {len(table) - MOST_ROWS:,} more, which --output or --json gives"


def exploitability_lines(result: Exploitability) -> Iterator[str]:
    if result.gains and result.estimates and result.exploitability is not None:
        rows = [["player", "agent", "gets", "its best response", "gain"]]
        for *names, value, gain in zip(
            players_of(result.model), result.agents, result.estimates, result.gains, strict=True
        ):
            rows.append([*names, *(f"{round(number, 4) + 0.0:.4f}" for number in (value, value + gain, gain))])
        yield from aligned(rows, "<<>>>")
        sets = counted(result.information_sets or 0, "information set")
        yield f"exploitability {result.exploitability:.4g}, over {sets}"
    if result.varied:
        yield (
            f"its moves vary, so they were counted in {result.samples:,} answers from each set. The figure errs high, "
            f"and {result.held_out:.4g} errs low; more --samples bring them together"
        )
    elif result.samples:
        yield f"its move never varied in {result.samples:,} answers from each set. If it cannot, the figure is exact"
    if result.note:
        yield result.note if result.complete else f"unknown: {result.note}"
