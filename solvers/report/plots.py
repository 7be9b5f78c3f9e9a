"""Line plots, as SVG."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np

from modeling.errors import printable
from modeling.views.colours import nth_colour
from solvers.report.terminal import safe, wrapped

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis
    from matplotlib.lines import Line2D

_MARKERS = "osD^vP"
_FONT = 11  # points, which are the units of the SVG: so its text has as many pixels at the least width
_WIDTH, _MARKER = 1.8, 5.5
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": _FONT,
    "font.sans-serif": ["DejaVu Sans"],
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.edgecolor": "#98a2b3",
    "grid.color": "#eaecf0",
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Plot:
    """`series` maps a name to (x, y) points. Where an x is not a number, the axis lists them all in order."""

    title: str
    x_name: str
    series: Mapping[str, Sequence[tuple[Any, float]]]
    is_logarithmic: bool = False
    bands: Sequence[tuple[Any, float, float]] = field(default=())
    """An (x, low, high) for each point that has a confidence interval."""
    is_stepped: bool = False
    """Each value lasts until the next point."""
    bounds: Mapping[str, Sequence[tuple[float, float]]] = field(default_factory=dict)
    """For some of the series, a dashed line of the same colour."""
    order: Sequence[str] = ()
    """The series of all the plots on a page, so that each keeps its colour and marker. By default, this plot's."""
    is_x_logarithmic: bool = False
    note: str = ""


def plot_svg(plot: Plot) -> str:
    import matplotlib.style
    from matplotlib.figure import Figure

    # A notebook's own settings must not change the plot. The reader's browser has the fonts that we may lack.
    with matplotlib.style.context(["default", _STYLE | {"svg.hashsalt": plot.title}]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure(figsize=(4.5, 2.9))
        _draw(figure.add_subplot(xlabel=_folded(plot.x_name, 40)), plot)
        drawn = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawn, format="svg", bbox_inches="tight", metadata=unsigned)
    return _embeddable(drawn.getvalue())


def _embeddable(document: str) -> str:
    """Without the style sheet and the plain ids, which would reach the rest of a page or a notebook."""
    svg = re.sub(r"<style.*?</style>", "", document[document.index("<svg") :], count=1, flags=re.DOTALL)
    svg = re.sub(r'<g id="[^"]*"', "<g", svg)
    least = round(float(svg.partition('width="')[2].partition("pt")[0]))
    return svg.replace("<svg", f'<svg style="--least:{least}px;stroke-linejoin:round"', 1)


def _folded(text: str, width: int) -> str:
    return "\n".join(wrapped(text, width))


def _draw(axes: Axes, plot: Plot) -> None:
    from matplotlib.ticker import MaxNLocator

    xs = [x for points in plot.series.values() for x, _ in points]
    is_numeric = all(isinstance(x, int | float) for x in xs)
    places = {} if is_numeric else {name: at for at, name in enumerate(dict.fromkeys(map(str, xs)))}

    def placed(x: Any) -> float:
        return float(x if is_numeric else places[str(x)])

    order, lines = list(dict.fromkeys([*plot.order, *plot.series])), {}
    for name, points in plot.series.items():
        number = order.index(name)
        style: dict[str, Any] = {
            "color": nth_colour(number),
            "drawstyle": "steps-post" if plot.is_stepped else "default",
        }
        marks: dict[str, Any] = {"marker": _MARKERS[number % len(_MARKERS)], "markevery": len(points) // 25 + 1}
        ordered = sorted(((placed(x), y) for x, y in points), key=lambda point: point[0])
        [lines[name]] = axes.plot([x for x, _ in ordered], [y for _, y in ordered], **marks, **style)
        if bounds := plot.bounds.get(name):  # each has its dashes in the gaps of the others
            dashes = (number * 3, (4, 3))
            axes.plot(*zip(*bounds, strict=True), linestyle=dashes, zorder=1.9, **style)
    for x, low, high in plot.bands:
        axes.vlines(placed(x), low, high, color=nth_colour(0), alpha=0.35, linewidth=4)
    if plot.is_logarithmic:
        axes.set_yscale(**_log_scale([y for line in axes.lines for y in np.asarray(line.get_ydata())]))
    if plot.is_x_logarithmic:
        axes.set_xscale(**_log_scale([x for line in axes.lines for x in np.asarray(line.get_xdata())]))
    _write_plainly(axes.yaxis, has_room=True)
    _write_plainly(axes.xaxis, has_room=False)
    if places:
        names = [_folded(name if len(name) <= 60 else f"{name[:59]}…", 20) for name in places]
        is_crowded = len(places) * max(safe(name).width + 1 for name in places) > 36
        slant: dict[str, Any] = {"rotation": 40 if len(places) <= 6 else 90, "ha": "right"} if is_crowded else {}
        axes.set_xticks(range(len(places)), names, **slant)
    elif all(isinstance(x, int) for x in xs) and not plot.is_x_logarithmic:
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    if list(lines) != [plot.title]:
        _legend(axes, lines, any(plot.bounds.values()))
    _uncover(axes, list(lines.values()))


def _log_scale(amounts: list[float]) -> dict[str, Any]:
    """A logarithmic axis has no place for 0, so there it is linear up to the power of ten below the least amount."""
    if not (positive := [amount for amount in amounts if amount > 0]):
        return {"value": "linear"}
    if len(positive) == len(amounts):
        return {"value": "log"}
    return {"value": "symlog", "linthresh": 10 ** np.floor(np.log10(min(positive))), "linscale": 0.6}


def _write_plainly(axis: Axis, has_room: bool) -> None:
    from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

    plain = FuncFormatter(lambda tick, _: f"{tick:,.10g}" if 1000 <= abs(tick) < 1e10 else f"{tick:g}")
    axis.set_major_formatter(plain)
    axis.set_minor_formatter(NullFormatter())
    axis.axes.autoscale_view()
    low, high = axis.get_view_interval()
    if axis.get_scale() == "linear" or 0 < high < 8 * low:  # too few powers of ten to go by
        axis.set_major_locator(MaxNLocator(6 if has_room else 4, steps=[1, 2, 5, 10]))
    elif has_room and 0 < high < 200 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))


def _legend(axes: Axes, lines: Mapping[str, Line2D], has_bounds: bool) -> None:
    from matplotlib.lines import Line2D

    entries = [(line, _folded(printable(name), 36)) for name, line in lines.items()]
    if has_bounds:
        colour = entries[0][0].get_color() if len(entries) == 1 else "#667085"
        entries.append((Line2D([], [], color=colour, linestyle="--"), "bound"))
    if entries:
        columns = max(1, 44 // (max(safe(name).width for _, name in entries) + 7))
        drawn = axes.xaxis.get_tightbbox()
        below = axes.transAxes.inverted().transform((0, drawn.y0))[1] if drawn else 0
        legend = axes.legend(
            [line for line, _ in entries],
            list(map(str, range(len(entries)))),
            loc="upper left",
            bbox_to_anchor=(-0.08, below),
            ncols=columns,
            columnspacing=1,
        )
        for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
            text.set_text(name)  # given at once, a name that starts with _ might be left out


def _uncover(axes: Axes, lines: list[Line2D]) -> None:
    """A line that a later one runs along is drawn wider, so that both can be seen."""
    axes.autoscale_view()
    to_axes, across = axes.transData + axes.transAxes.inverted(), np.linspace(0, 1, 200)
    courses, depths = [], [0] * len(lines)
    for line in lines:
        points = to_axes.transform(np.asarray(line.get_path().vertices)).reshape(-1, 2)
        reach = (points[0, 0] - 0.01 <= across) & (across <= points[-1, 0] + 0.01) if len(points) else across < 0
        courses.append(np.where(reach, np.interp(across, *points.T) if len(points) else 0, np.nan))
    for under in reversed(range(len(lines))):
        for over in range(under + 1, len(lines)):
            if np.sum(abs(courses[under] - courses[over]) < 0.012) > np.isfinite(courses[under]).sum() / 3:
                depths[under] = max(depths[under], depths[over] + 1)
    step = min(2.6, 8 / max([1, *depths]))
    for line, depth in zip(lines, depths, strict=True):
        line.set(linewidth=_WIDTH + step * depth, markersize=_MARKER + 1.2 * step * depth)
