"""The plots and bar charts of a comparison. A contestant has one name and one colour in all of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from modeling.views.colours import nth_colour
from modeling.views.drawings import Bar, Chart, Colour, Mark, Picture
from solvers.api.comparison import Run
from solvers.core.figures import counted, figure, in_seconds
from solvers.core.result import Result
from solvers.report.plots import Plot
from solvers.report.progress import progress_plots

_MEASURES = {"seconds": "Search time, in seconds", "nodes": "Nodes"}
_MOST_RACES = 12


def sweep_plots(runs: Sequence[Run]) -> Iterator[Plot]:
    """Each measure against the first param that varies."""
    if not (swept := _swept(runs)):
        return
    names = _names(runs, swept[1:])
    for measure, title in _MEASURES.items():
        series: dict[str, list[tuple[Any, float]]] = {}
        for name, run in zip(names, runs, strict=True):
            if _is_answered(run) and measure in run.stats:
                series.setdefault(name, []).append((run.params[swept[0]], float(run.stats[measure])))
        if series:
            yield Plot(title, swept[0], series, is_logarithmic=True, order=_order(names), note=omissions(runs))


def race_plots(runs: Sequence[Run]) -> list[Plot]:
    """The runs' progress, with a plot for each point of a sweep. Of many points, the last are shown."""
    names = _names(runs, _swept(runs)[1:])
    races: dict[str, dict[str, Result]] = {}
    for name, run in zip(names, runs, strict=True):
        races.setdefault("".join(f", {param}={value}" for param, value in run.params.items()), {})[name] = run
    return [plot for point, race in races.items() for plot in progress_plots(race, point, _order(names))][-_MOST_RACES:]


def bar_charts(runs: Sequence[Run]) -> list[Picture]:
    """Each measure, where no param varies."""
    charts = []
    for measure, title in () if _swept(runs) else _MEASURES.items():
        write, bars = in_seconds if measure == "seconds" else figure, []
        for number, (name, run) in enumerate(zip(_names(runs, ()), runs, strict=True)):
            if _is_answered(run) and measure in run.stats:
                amount = float(run.stats[measure])
                bars.append(Bar(name, 0, amount, Mark(write(amount), Colour(name, nth_colour(number)))))
        if bars:
            charts.append(Picture(title, Chart(bars)))
    return charts


def omissions(runs: Sequence[Run]) -> str:
    """The time of a run that was cut short says only what the limit was."""
    left_out = sum(not _is_answered(run) for run in runs)
    return f"Not drawn: {counted(left_out, 'run')} without a full answer." if left_out else ""


def _is_answered(run: Run) -> bool:
    return run.status != "unknown" and run.complete is not False


def _swept(runs: Sequence[Run]) -> list[str]:
    first = runs[0].params if runs else {}
    return [param for param, value in first.items() if any(run.params[param] != value for run in runs)]


def _names(runs: Sequence[Run], params: Sequence[str]) -> list[str]:
    """What sets each run apart from the others at its point of the sweep, and the values of these params."""
    specs = {run.spec: Path(run.spec).stem for run in runs}
    if len(set(specs.values())) < len(specs):
        specs = {spec: spec for spec in specs}
    names, met = [], Counter[tuple[str, str]]()
    for run in runs:
        parts = [specs[run.spec] * (len(specs) > 1), run.backend, run.variant]
        name = ", ".join(filter(None, [*parts, *(f"{param}={run.params[param]}" for param in params)]))
        met[name, repr(run.params)] += 1
        names.append(name if (times := met[name, repr(run.params)]) == 1 else f"{name} ({times})")
    return names


def _order(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))
