"""Pages that stand alone, and the same content for a notebook."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from modeling.errors import printable
from solvers.api.comparison import Comparison
from solvers.core.figures import counted, in_seconds
from solvers.core.inputs import is_spec
from solvers.core.result import Result
from solvers.report.contests import bar_charts, omissions, race_plots, sweep_plots
from solvers.report.design.panels import Panel
from solvers.report.each_move import moves_sheet
from solvers.report.params import Param, params_of
from solvers.report.plots import Plot, plot_svg
from solvers.report.progress import progress_plots
from solvers.report.reels import reel
from solvers.report.scenes import Scene, result_scenes
from solvers.report.sheets import Sheet, broken_sheet, comparison_sheet, curve_sheet
from solvers.report.summary import LISTED_BROKEN, details, headline, statistics, verdict
from solvers.report.svg import svg
from solvers.report.trees import tree_data

_SIDE_BY_SIDE = 24
_ASKED = ("formulation", "heuristic", "evaluation", "over")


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
    params: Sequence[Param] = ()
    scenes_title: str = ""
    sheets_above: Sequence[tuple[str, Sheet]] = ()
    sheets_below: Sequence[tuple[str, Sheet]] = ()
    """More tables, each with its title, before the scenes and after them."""
    panels: Sequence[Panel] = ()

    def html(self) -> str:
        return _templates().get_template("page.html").render(page=self, is_live=True)

    def fragment(self) -> str:
        """For a notebook. A few steps stand side by side, and need no script; more get a frame of their own."""
        if self.tree or len(self.scenes) > _SIDE_BY_SIDE:
            return _templates().get_template("frame.html").render(html=self.html())
        return _templates().get_template("content.html").render(page=self, is_live=False)


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(svg=svg, plot_svg=plot_svg, printable=printable, reel=reel)
    return templates


def page_of(model: Any) -> Page:
    """A page that has just the model's title and params."""
    if not is_spec(model):
        return Page(type(model).__name__)
    spec = model.spec
    return Page(spec.name or Path(spec.place.source.name).stem, spec.about or "", params=params_of(spec.params))


def result_page(result: Result) -> Page:
    scenes, first = result_scenes(result)
    asked = [(name, given) for name in _ASKED if isinstance(given := getattr(result.question, name), str)]
    return replace(
        page_of(result.model),
        status=result.status,
        headline=headline(result),
        facts=details(result),
        figures=[("backend", result.backend), *asked, *statistics(result)],
        scenes=scenes,
        first_scene=first,
        scenes_title=f"The first {counted(len(scenes), 'solution')}" * (0 < len(scenes) < (result.count or 0)),
        plots=list(progress_plots({"objective": result})),
        sheet=broken_sheet(result.broken) if result.broken and len(result.broken) > LISTED_BROKEN else None,
        sheets_above=[("Each move", moves_sheet(result))] if result.each_move else (),
        tree=tree_data(result) if result.trace and result.trace.nodes else None,
    )


def curve_page(model: Any, curves: Mapping[str, Sequence[tuple[float, float]]]) -> Page:
    """How measures, such as the score against some opponent, changed with the games that a learner had played."""
    plots = [Plot(measure, "training games", {measure: points}) for measure, points in curves.items()]
    return replace(page_of(model), headline="learning curve", plots=plots, sheet=curve_sheet(curves))


def comparison_page(comparison: Comparison) -> Page:
    runs = comparison.runs
    parts = [page_of(run.model) for run in runs if run.model is not None]
    shared = [param for param in (parts[0].params if parts else ()) if all(param in part.params for part in parts)]
    bars = bar_charts(runs)
    return Page(
        " · ".join(dict.fromkeys(part.title for part in parts)) or "Comparison",
        status={True: "agree", False: "disagree", None: "unknown"}[comparison.agree],
        headline=verdict(comparison),
        params=shared,
        facts=[("disagreement", text) for text in comparison.disagreements],
        plots=[*sweep_plots(runs), *race_plots(runs)],
        scenes=[Scene("", bars, note=omissions(runs))] if bars else [],
        sheet=comparison_sheet(comparison, in_seconds),
    )
