"""Line plots, as SVG."""

from __future__ import annotations

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from modeling.errors import printable
from modeling.views.colours import nth_colour

_MARKERS = "osD^vP"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 11,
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


def plot_svg(plot: Plot) -> str:
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

    xs = [x for points in plot.series.values() for x, _ in points]
    is_numeric = all(isinstance(x, int | float) for x in xs)

    def placed(x: Any) -> Any:
        return x if is_numeric else printable(str(x))[:24]

    with matplotlib.rc_context(_STYLE | {"svg.hashsalt": plot.title}):
        figure = Figure(figsize=(6.4, 3.8))
        axes = figure.add_subplot(xlabel=printable(plot.x_name), yscale="log" if plot.is_logarithmic else "linear")
        names = []
        for number, (name, points) in enumerate(plot.series.items()):
            style: dict[str, Any] = {
                "color": nth_colour(number),
                "drawstyle": "steps-post" if plot.is_stepped else "default",
            }
            marker = _MARKERS[number % len(_MARKERS)] if len(points) <= 40 else ""
            axes.plot([placed(x) for x, _ in points], [y for _, y in points], marker=marker, **style)
            names.append(name)
            if bounds := plot.bounds.get(name):
                axes.plot(*zip(*bounds, strict=True), linestyle="--", **style)
                names.append(f"{name}: bound" if len(plot.series) > 1 else "bound")
        if len(names) > 1:
            axes.legend(axes.lines, map(printable, names), loc="upper left", bbox_to_anchor=(0, -0.17))
        for x, low, high in plot.bands:
            axes.vlines(placed(x), low, high, color=nth_colour(0), alpha=0.35, linewidth=4)
        if xs and all(isinstance(x, int) for x in xs):
            axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda y, _: f"{y:,.0f}" if 1000 <= y < 1e7 else f"{y:g}"))
        low, high = axes.get_ylim()
        is_narrow = plot.is_logarithmic and high < 10 * low
        axes.yaxis.set_minor_formatter(axes.yaxis.get_major_formatter() if is_narrow else NullFormatter())
        drawn = io.StringIO()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(drawn, format="svg", bbox_inches="tight", metadata=unsigned)
    return drawn.getvalue()[drawn.getvalue().index("<svg") :]
