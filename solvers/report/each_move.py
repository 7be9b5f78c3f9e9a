"""The value of each legal move, as a table."""

from __future__ import annotations

from modeling.rules.traits import players_of
from solvers.core.figures import figure
from solvers.core.inputs import is_spec
from solvers.core.result import MoveValue, Result
from solvers.report.sheets import Record, Sheet


def moves_sheet(result: Result) -> Sheet:
    rows = result.each_move or []
    worths = [_worths(result, row) for row in rows]
    players = dict.fromkeys(player for each in worths for player in each)
    columns = {
        "move": [str(row["move"]) for row in rows],
        "probability": [f"{row['probability']:.1%}" if "probability" in row else "" for row in rows],
        **{f"for {name}": [figure(round(each[name], 4) + 0) if each else "" for each in worths] for name in players},
        "status": [_status(result, row) for row in rows],
    }
    return Sheet.of(columns, ("move", "status"))


def move_records(result: Result) -> list[Record]:
    """For a spreadsheet."""
    return [
        {
            "move": str(row["move"]),
            "proved": row["proved"],
            **({"probability": row["probability"]} if "probability" in row else {}),
            **{f"for {player}": worth for player, worth in _worths(result, row).items()},
        }
        for row in result.each_move or ()
    ]


def _worths(result: Result, row: MoveValue) -> dict[str, float]:
    """To each player; or to the first, where that says it all; or to the mover, who cannot know the others'."""
    players = players_of(result.model)
    if each := row.get("values") or row.get("estimates"):
        return dict(zip(players, each, strict=True))
    if (first := row.get("value", row.get("estimate"))) is not None:
        return {players[0]: first}
    return {result.mover or "the mover": row["payoff"]} if "payoff" in row else {}


def _status(result: Result, row: MoveValue) -> str:
    if not row["proved"]:
        return "estimate" if "payoff" in row else "" if "probability" in row else "unknown"
    model = result.model
    if not (is_spec(model) and not model.chance and all(ending.winner for ending in model.endings)):
        return "proved"
    worths = row.get("values") or [row["value"], -row["value"]]
    return f"proved: {model.players[worths.index(max(worths))]} wins" if any(worths) else "proved: a draw"
