"""Pages that stand alone, and the same content for a notebook."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from modeling.errors import printable
from modeling.views.colours import Palette
from modeling.views.drawings import Bar, Chart, Mark, Picture
from solvers.api.comparison import Comparison, Run
from solvers.core.figures import duration, figure
from solvers.core.inputs import is_spec
from solvers.core.result import Result
from solvers.report.plots import Plot, plot_svg
from solvers.report.progress import progress_plots
from solvers.report.scenes import Scene, line_scenes, result_scenes
from solvers.report.sheets import Sheet, broken_sheet, comparison_sheet, curve_sheet
from solvers.report.summary import LISTED_BROKEN, details, headline, statistics, verdict
from solvers.report.svg import svg
from solvers.report.trees import tree_data

if TYPE_CHECKING:
    from modeling.rules.model import Move, RulesModel

_MEASURES = {"seconds": "Search time, in seconds", "nodes": "Nodes"}
_PROGRESS = "Objective and bound over time"
_MOST_RACES = 12


@dataclass(frozen=True)
class Page:
    """Every part but the title may be left out. Several scenes become steps to go through."""

    title: str
    about: str = ""
    status: str = ""
    headline: str = ""
    facts: Sequence[tuple[str, str]] = ()
    figures: Sequence[tuple[str, str]] = ()
    scenes: Sequence[Scene] = ()
    first_scene: int = 0
    plots: Sequence[Plot] = ()
    sheet: Sheet | None = None
    tree: dict[str, Any] | None = None

    def html(self) -> str:
        return _templates().get_template("page.html").render(page=self, is_live=True)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(svg=svg, plot_svg=plot_svg, printable=printable)
    return templates


def fragment(subject: Result | Comparison) -> str:
    """For a notebook, which may not run scripts: the steps stand side by side."""
    page = comparison_page(subject) if isinstance(subject, Comparison) else result_page(subject)
    if not page.tree:
        return _templates().get_template("content.html").render(page=page, is_live=False)
    return _templates().get_template("frame.html").render(html=page.html())


def page_of(model: Any) -> Page:
    """A page that has just the model's title."""
    if not is_spec(model):
        return Page(type(model).__name__)
    return Page(model.spec.name or Path(model.spec.place.source.name).stem, model.spec.about or "")


def result_page(result: Result) -> Page:
    scenes, first = result_scenes(result)
    facts = details(result)
    if 0 < len(scenes) < (result.count or 0):
        facts.append(("shown", f"the first {len(scenes)}"))
    return replace(
        page_of(result.model),
        status=result.status,
        headline=headline(result),
        facts=facts,
        figures=[("backend", result.backend), *statistics(result)],
        scenes=scenes,
        first_scene=first,
        plots=list(progress_plots(_PROGRESS, {"objective": result})),
        sheet=broken_sheet(result.broken) if result.broken and len(result.broken) > LISTED_BROKEN else None,
        tree=tree_data(result) if result.trace and result.trace.nodes else None,
    )


def game_page(model: RulesModel, line: Sequence[Move], outcome: str) -> Page:
    """A game that was played, to step through."""
    return replace(page_of(model), headline=outcome, scenes=line_scenes(model, line))


def curve_page(model: Any, curves: Mapping[str, Sequence[tuple[float, float]]]) -> Page:
    """How measures, such as the score against some opponent, changed with the games that a learner had played."""
    plots = [Plot(measure, "training games", {measure: points}) for measure, points in curves.items()]
    return replace(page_of(model), headline="learning curve", plots=plots, sheet=curve_sheet(curves))


def comparison_page(comparison: Comparison) -> Page:
    runs = comparison.runs
    titles = dict.fromkeys(page_of(run.model).title for run in runs if run.model is not None)
    answered = [run for run in runs if run.status != "unknown" and run.complete is not False]
    is_swept = any(run.params != runs[0].params for run in runs)
    return Page(
        " · ".join(titles) or "Comparison",
        status={True: "agree", False: "disagree", None: "unknown"}[comparison.agree],
        headline=verdict(comparison),
        facts=[("disagreement", text) for text in comparison.disagreements],
        plots=[*(_sweep_plots(answered, runs) if is_swept else ()), *_race_plots(runs)],
        scenes=[] if is_swept or not answered else [Scene("", list(_bar_charts(answered, runs)))],
        sheet=comparison_sheet(comparison),
    )


def _series_name(run: Run, runs: Sequence[Run]) -> str:
    """What sets the run apart from the others, less the first param of the sweep."""
    spec = Path(run.spec).stem if any(other.spec != run.spec for other in runs) else ""
    others = [f"{name}={value}" for name, value in run.params.items()][1:]
    return ", ".join(filter(None, [spec, run.backend, run.variant, *others]))


def _sweep_plots(answered: Sequence[Run], runs: Sequence[Run]) -> Iterable[Plot]:
    """A run that was cut short has no point, since its time says only what the limit was."""
    param = next(iter(runs[0].params))
    for measure, title in _MEASURES.items():
        series: dict[str, list[tuple[Any, float]]] = {_series_name(run, runs): [] for run in answered}
        for run in answered:
            if amount := float(run.stats.get(measure, 0)):
                series[_series_name(run, runs)].append((run.params[param], amount))
        if any(series.values()):
            yield Plot(title, param, series, is_logarithmic=True)


def _race_plots(runs: Sequence[Run]) -> Iterable[Plot]:
    """The runs' progress, with a plot for each point of a sweep. Of many points, the last are shown."""
    races: dict[str, dict[str, Result]] = {}
    for run in runs:
        point = "".join(f", {name}={value}" for name, value in run.params.items())
        races.setdefault(point, {})[_series_name(run, runs)] = run
    return [plot for point, race in races.items() for plot in progress_plots(_PROGRESS + point, race)][-_MOST_RACES:]


def _bar_charts(answered: Sequence[Run], runs: Sequence[Run]) -> Iterable[Picture]:
    palette = Palette()
    for measure, title in _MEASURES.items():
        write = duration if measure == "seconds" else figure
        amounts = [(_series_name(run, runs), float(run.stats[measure])) for run in answered if measure in run.stats]
        if bars := [Bar(name, 0, amount, Mark(write(amount), palette.colour(name))) for name, amount in amounts]:
            yield Picture(title, Chart(bars))
