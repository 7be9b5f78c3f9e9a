"""Densities, as a table and as a page."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import TYPE_CHECKING

from solvers.core.figures import duration, figure, in_seconds
from solvers.report.plots import Plot
from solvers.report.sheets import Sheet, column, param_columns

if TYPE_CHECKING:
    from solvers.api.density import Density
    from solvers.report.pages import Page

_LONGEST_IN_FULL = 10**21


def density_sheet(runs: Sequence[Density], time: Callable[[float], str] = duration) -> Sheet:
    columns = {
        **param_columns([run.params for run in runs]),
        "solutions": [_marked(run.count, run) for run in runs],
        "unique": [_marked(run.unique, run) for run in runs],
        "candidates": column((run.candidates for run in runs), _whole),
        "density": column((run.density for run in runs), "{:.7g}".format),
        "unique density": column((run.unique_density for run in runs), "{:.6g}".format),
        "time": column((run.stats.get("seconds") for run in runs), time),
        "note": ["; ".join(filter(None, (_accuracy(run), run.note))) for run in runs],
    }
    return Sheet.of(columns, ("note",))


def density_page(runs: Sequence[Density]) -> Page:
    from solvers.report.pages import page_of

    placed = [(next(iter(run.params.values())), run) for run in runs if len(run.params) == 1 and run.density]
    series = {
        "solutions": [(x, run.density) for x, run in placed if run.density],
        "unique solutions": [(x, run.unique_density) for x, run in placed if run.unique_density],
    }
    bands = [(x, r.low / r.candidates, r.high / r.candidates) for x, r in placed if r.low and r.high and r.candidates]
    drawn = {name: points for name, points in series.items() if points}
    plots = [Plot("Share of the candidates", name, drawn, True, bands) for name in runs[0].params if drawn]
    page = page_of(runs[0].model)
    fixed = [param for param in page.params if param.name not in runs[0].params]
    sheet = density_sheet(runs, in_seconds)
    return replace(page, headline="density of solutions", params=fixed, plots=plots, sheet=sheet)


def _whole(number: int) -> str:
    return figure(number) if number < _LONGEST_IN_FULL else f"{Decimal(number):.4e}"


def _marked(number: int | None, run: Density) -> str:
    """An estimate shows no more digits than mean something."""
    if number is None or run.status == "unknown":
        return ""
    if run.estimated:
        return f"~ {_whole(round(number, min(0, 4 - len(str(number)))))}"
    return _whole(number) if run.complete else f"at least {_whole(number)}"


def _accuracy(run: Density) -> str:
    if run.low and run.high and run.count:
        return f"estimate, ± {(run.high - run.low) / (2 * run.count):.1%} at 95%"
    return "" if run.complete else "cut short"
