"""Any result as a file: JSON, tables or a page."""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from solvers.api.auditing import Check
from solvers.api.comparison import Comparison
from solvers.api.density import Density
from solvers.api.playing import Play
from solvers.constraint.explain import Explanation
from solvers.core.figures import figure
from solvers.core.files import check_writable, replacing
from solvers.core.result import Result
from solvers.core.saved import RESULT_VERSION
from solvers.games.agents.policy_file import save_policy
from solvers.games.analysis.design.findings import Analysis, Variants
from solvers.games.analysis.exploitability import PolicyTable
from solvers.games.analysis.match import Match
from solvers.games.analysis.played import Played
from solvers.games.analysis.report import GameReport
from solvers.games.analysis.tournament import Tournament
from solvers.learning.training import Training
from solvers.report.densities import density_page
from solvers.report.design.analyses import analysis_page
from solvers.report.design.tables import analysis_tabs, tournament_tabs
from solvers.report.design.tournaments import tournament_page
from solvers.report.matches import game_page, match_page
from solvers.report.pages import Page, comparison_page, curve_page, page_of, result_page
from solvers.report.policies import policy_records
from solvers.report.records import constraint_records
from solvers.report.sheets import Record, Sheet, curves_of, result_record
from solvers.report.streams import EXTENSIONS, write_output
from solvers.report.summary import headline, statistics
from solvers.report.tabs import Tab, result_tabs, summary_tab


def save(result: Any, path: str | os.PathLike[str], *, long: bool = False) -> None:
    """Write a result as `.json`, `.csv`, `.xlsx` or `.html`. With `long`, a row for each element replaces the view."""
    path = Path(path).expanduser()
    if (extension := path.suffix.lower()) not in (*EXTENSIONS, ".html", ".htm"):
        raise SpecError(f"the extension says what to write, so {path} must end in .json, .csv, .xlsx or .html")
    result = _saveable(result)
    check_writable(path)
    if extension == ".json" and isinstance(result, PolicyTable) and result.strategy:
        save_policy(result.strategy, path)
    elif extension == ".json":
        write_output(path, {"version": RESULT_VERSION, **_fields(result)}, ())
    elif extension in EXTENSIONS:
        write_output(path, {}, tabs_of(result, long))
    else:
        with replacing(path) as file:
            file.write(page_for(result).html())


def _saveable(result: Any) -> Any:
    if isinstance(result, Play):
        return result.record()
    parts = result if isinstance(result, list) and result else [result]
    if not all(hasattr(part, "to_json") for part in parts):
        raise TypeError(f"expected a result, or a list of them, not {type(result).__name__}")
    return result


def _fields(result: Any) -> Record:
    match result:
        case list():
            return {"runs": [run.to_json() for run in result]}
        case Match() | Tournament():
            return result.to_json(games=True)
        case Played():
            return {"games": [result.to_json()]}
    return dict(result.to_json())


def tabs_of(result: Any, long: bool = False) -> list[Tab]:
    match result:
        case list():
            return [Tab.of("Runs", list(map(result_record, result)))]
        case Comparison():
            return [*tabs_of(result.runs), summary_tab(result)]
        case Match():
            return [_games_tab(result.games), summary_tab(result)]
        case Tournament():
            return [*tournament_tabs(result), _games_tab(result.games)._replace(is_aside=True), summary_tab(result)]
        case Analysis() | Variants():
            return analysis_tabs(result.variants if isinstance(result, Variants) else [result])
        case Played():
            return [_games_tab([result])]
        case PolicyTable():
            return [Tab.of("Policy", policy_records(result)), summary_tab(replace(result, table=None))]
        case Training():
            return [Tab.of("Curve", result.curve), summary_tab(result)]
        case Explanation(conflict=[_, *_] as conflict):
            removal = Tab.of("Removal", constraint_records(result.removal or ()))
            return [
                Tab.of("Conflict", constraint_records(conflict)),
                *[removal] * bool(removal.rows),
                summary_tab(result),
            ]
        case Check() if result.faults or result.warnings:
            findings = {"fault": result.faults, "warning": result.warnings}
            rows = [{"finding": sort, "text": text} for sort, texts in findings.items() for text in texts]
            return [Tab.of("Findings", rows), summary_tab(result)]
        case Result():
            return result_tabs(result, long)
    return [Tab.of("Result", [result_record(result)])]


def _games_tab(games: list[Played]) -> Tab:
    def record(game: Played) -> Record:
        seats = ["first", "second", *(f"player {number}" for number in range(3, len(game.agents) + 1))]
        forfeit = {"forfeit": game.outcome()} if game.forfeit else {}
        values = (
            {}
            if game.is_opposed
            else dict(zip((f"value for {seat}" for seat in seats), game.values or (), strict=False))
        )
        moves = ", ".join(map(str, game.moves))
        return {**dict(zip(seats, game.agents, strict=False)), "value": game.value, **values, "moves": moves, **forfeit}

    return Tab.of("Games", list(map(record, games)))


def page_for(result: Any) -> Page:
    match result:
        case Density():
            return density_page([result])
        case [Density(), *_]:
            return density_page(result)
        case Comparison():
            return comparison_page(result)
        case Match():
            return match_page(result)
        case Played() if result.opening:
            return game_page(result)
        case Tournament():
            return tournament_page(result)
        case Analysis() | Variants():
            return analysis_page(result)
        case Training():
            return curve_page(result.model, curves_of(result))
        case Result() if not isinstance(result, GameReport | Explanation):
            return result_page(result)
    return _plain_page(result)


def _plain_page(result: Any) -> Page:
    """For a result with nothing to draw: its tables, and its figures."""
    model = getattr(result, "model", None)
    tabs = [tab for tab in tabs_of(result) if tab.title not in ("Result", "Summary")]
    page = Page(type(result).__name__) if model is None else page_of(model)
    page = replace(page, sheets_below=[(tab.title, _sheet_of(tab)) for tab in tabs])
    facts = {} if isinstance(result, list) else dict(result_record(result))
    if isinstance(result, Result):
        words = headline(result) if result.status == "unsatisfiable" else ""
        figures = [("backend", result.backend), *statistics(result)]
        page = replace(page, status=result.status, headline=words, figures=figures)
        facts = {name: value for name, value in facts.items() if name not in ("status", "backend", *result.stats)}
    return replace(page, facts=[(name.replace("_", " "), _written(value)) for name, value in facts.items()])


def _sheet_of(tab: Tab) -> Sheet:
    return Sheet([*tab.headings], [list(map(_written, row)) for row in tab.rows], "<" * len(tab.headings))


def _written(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else figure(value) if isinstance(value, float) else str(value)
