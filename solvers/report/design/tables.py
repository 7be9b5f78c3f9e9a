"""Analyses and tournaments as rows of plain values, for spreadsheets and DataFrames."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from solvers.games.analysis.design.findings import Analysis
from solvers.games.analysis.tournament import Tournament
from solvers.report.sheets import Record
from solvers.report.tabs import Tab

_PARTS = ("seats", "endings", "rules", "unplayed", "thinking")
_FIGURES = {"fairness", "favoured", "imbalance", "agent", "openings", "games", "distinct_games", "unfinished", "draws"}


def analysis_tabs(analyses: Iterable[Analysis]) -> list[Tab]:
    """In a sweep, each row starts with the params of its variant."""
    rows: dict[str, list[Record]] = {part: [] for part in (*_PARTS, "verdict")}
    for found in analyses:
        figures = {name: value for name, value in vars(found).items() if name in _FIGURES}
        means = {
            name: each["mean"] for name, each in (("length", found.length), ("branching", found.branching)) if each
        }
        parts = {part: getattr(found, part) for part in _PARTS}
        for part, records in (parts | {"verdict": [{**figures, **means, "verdict": found.verdict}]}).items():
            rows[part] += [_with_params(found.params, _flat(record)) for record in records]
    return [Tab.of(part.capitalize(), records) for part, records in rows.items()]


def tournament_tabs(result: Tournament) -> list[Tab]:
    return [
        Tab.of("Standings", list(map(_flat, result.standings))),
        Tab.of("Cross table", list(map(_flat, result.cross_table))),
    ]


def _with_params(params: Mapping[str, Any], record: Record) -> Record:
    plain = {name: str(value) if isinstance(value, list | dict) else value for name, value in params.items()}
    return {**{f"param {name}" if name in record else name: value for name, value in plain.items()}, **record}


def _flat(record: Mapping[str, Any]) -> Record:
    """An interval takes two columns."""
    flat = {}
    for name, value in record.items():
        if name.endswith("interval"):
            measure = name.removesuffix("interval") or "score_"
            flat[f"{measure}low"], flat[f"{measure}high"] = value or (None, None)
        else:
            flat[name] = value
    return flat
