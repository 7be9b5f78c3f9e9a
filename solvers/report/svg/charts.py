"""Gantt charts and bar charts."""

from __future__ import annotations

from modeling.views.colours import is_colour
from modeling.views.drawings import Bar, Chart
from solvers.core.figures import figure, ticks
from solvers.report.svg.canvas import (
    EXTENT,
    FAINT,
    PAPER,
    RING,
    RULE,
    UNDER_RING,
    Canvas,
    path_through,
    text_width,
    widest,
)

_ROW, _STRIP, _FONT, _GAP = 30, 20, 13, 6
_PHONE, _WIDEST = 380, 6000
_MOST_IN_KEY = 100


def draw_chart(canvas: Canvas, chart: Chart) -> None:
    """A label stands in its bar, or else beside it, or else above it with a line to it."""
    (low, high), rows = chart.extent, chart.rows()
    crowd = max((sum(_needed(bar) for bar in bars) for _, bars in rows if len(bars) > 1), default=0)
    extent = _extent(chart, crowd)
    scale = extent / (high - low)
    narrow = [[bar for bar in bars if _needed(bar) > (bar.end - bar.start) * scale] for _, bars in rows]
    raised = [bars if len(row) > 1 else [] for bars, (_, row) in zip(narrow, rows, strict=True)]
    raised = [bars if sum(map(_needed, bars)) <= extent else [] for bars in raised]
    height = len(rows) * _ROW + _STRIP * sum(map(bool, raised))
    for tick in _ticks(chart, extent):
        x = (tick - low) * scale
        canvas.shape("path", d=path_through([(x, 0), (x, height + 4)]), stroke=RULE)
        canvas.text(figure(tick), x, height + 16, fill=FAINT)
    numbers, top = {id(bar): number for number, bar in enumerate(chart.bars)}, 0
    for (lane, bars), above in zip(rows, raised, strict=True):
        top += _STRIP * bool(above)
        middle = top + _ROW / 2
        canvas.text(lane, -10, middle, anchor="end")
        for bar in bars:
            left, width = (bar.start - low) * scale, (bar.end - bar.start) * scale
            _bar(canvas, bar, left, top, width, numbers[id(bar)], numbers[id(bar)] in chart.changed)
            x, reach = (0, extent) if len(bars) == 1 else (left, max(width, 12))  # a bar may have no length
            canvas.target(numbers[id(bar)], "rect", _tooltip(bar), x=x, y=top + 1, width=reach, height=_ROW - 2)
            if _needed(bar) <= width:
                canvas.label(bar.mark, left + width / 2, middle, _FONT)
            elif len(bars) == 1:
                canvas.text(bar.mark.text, left + width + _GAP, middle, _FONT, "start", bar.mark.bold)
        centres = [((bar.start + bar.end) / 2 - low) * scale for bar in above]
        for bar, centre, x in zip(above, centres, _spread(centres, list(map(_needed, above)), extent), strict=True):
            canvas.shape("path", d=path_through([(x, top - 4), (centre, top + 3)]), stroke=FAINT)
            canvas.text(bar.mark.text, x, top - 11, _FONT, bold=bar.mark.bold)
        top += _ROW
    if crowd:
        canvas.key(_key(chart, is_all_inside=not any(narrow)), min(extent, EXTENT))


def _extent(chart: Chart, crowd: float) -> float:
    """Wide enough for the labels of the fullest row. If that is hopeless, it is better to see the whole."""
    if not crowd:  # a plain bar chart misleads unless its whole axis is in sight
        return max(_PHONE - widest(chart.lanes), _PHONE / 2)
    return max(EXTENT, 1.25 * crowd) if crowd <= _WIDEST else EXTENT


def _ticks(chart: Chart, extent: float) -> list[float]:
    """As many as have room. They are whole numbers if the bars' ends are."""
    low, high = chart.extent
    unit = 1 if all(bar.start % 1 == bar.end % 1 == 0 for bar in chart.bars) else 100
    longest = widest(figure(tick / unit) for tick in ticks(unit * low, unit * high, 6))
    return [tick / unit for tick in ticks(unit * low, unit * high, max(2, int(extent // max(56, longest + 16))))]


def _needed(bar: Bar) -> float:
    return text_width(bar.mark.text, _FONT, bar.mark.bold) + _GAP if bar.mark.text else 0


def _tooltip(bar: Bar) -> str:
    return f"{bar.mark.text}: {figure(bar.start)} to {figure(bar.end)}"


def _bar(canvas: Canvas, bar: Bar, left: float, top: float, width: float, number: int, is_changed: bool) -> None:
    fill, width = bar.mark.colour.rgb if bar.mark.colour else RULE, max(width, 1.5)
    canvas.rect(left, top + 3, width, _ROW - 6, _tooltip(bar), rx=3, fill=fill, stroke=PAPER if width > 4 else "none")
    if is_changed:
        canvas.rect(left, top + 3, width, _ROW - 6, rx=3, **UNDER_RING | {"stroke_width": 5})
        canvas.rect(left, top + 3, width, _ROW - 6, rx=3, data_changed=number, **RING)


def _spread(centres: list[float], widths: list[float], extent: float) -> list[float]:
    """Centres near the given ones, for labels that must not overlap: pushed to the right, and then back within."""
    placed, reached = [], 0.0
    for centre, width in zip(centres, widths, strict=True):
        placed.append(max(centre, reached + width / 2))
        reached = placed[-1] + width / 2
    reached = extent
    for at in reversed(range(len(placed))):
        placed[at] = min(placed[at], reached - widths[at] / 2)
        reached = placed[at] - widths[at] / 2
    return placed


def _key(chart: Chart, is_all_inside: bool) -> list[tuple[str, str]]:
    """What each colour stands for: the one label of its bars, or else the value that gave it."""
    labels: dict[tuple[str, str], set[str]] = {}
    for bar in chart.bars:
        if bar.mark.colour:
            labels.setdefault(bar.mark.colour, set()).add(bar.mark.text)
    is_plain = all(len(texts) == 1 for texts in labels.values())
    if not 1 < len(labels) <= _MOST_IN_KEY or (is_plain and is_all_inside and len(labels) == len(chart.bars)):
        return []
    if is_plain and all(map(any, labels.values())):
        entries = [(min(texts), rgb) for (_, rgb), texts in labels.items()]
    else:
        entries = [(name, rgb) for name, rgb in labels if not is_colour(name)]
    return sorted(entries, key=lambda entry: (len(entry[0]), entry[0]))  # J2 before J10
