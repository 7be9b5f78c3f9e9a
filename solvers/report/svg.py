"""Drawings as SVG."""

from __future__ import annotations

import html
import math
from collections.abc import Iterable
from itertools import accumulate

from modeling.errors import printable
from modeling.views.colours import nth_colour
from modeling.views.drawings import Chart, Colour, Drawing, Edge, Graph, Grid, Lines, Mark, Table
from solvers.core.figures import DARK_SQUARE, DISCS, LIGHT_SQUARE, figure, ticks
from solvers.report.layout import positions

_INK, _FAINT, _RULE, _PAPER, _ACCENT = "#1d2430", "#667085", "#d0d5dd", "#ffffff", "#2f5fb3"
_FONT = 14
_LETTER = 0.62  # a generous width, as a share of the font size
_ROW = 30
_EXTENT = 760
_SOLID = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "♚♛♜♝♞♟" * 2, strict=True))


def svg(drawing: Drawing) -> str:
    match drawing:
        case Grid():
            return _grid(drawing)
        case Table():
            return _table(drawing)
        case Chart():
            return _chart(drawing)
        case Graph():
            return _graph(drawing)
        case Lines():
            style = {"text_anchor": "start", "font_family": "monospace", "style": "white-space:pre"}
            texts = [_text(line, 4, (at + 0.5) * 24, **style) for at, line in enumerate(drawing.lines)]
            return _canvas(0, 0, _width(drawing.lines) + 8, 24 * len(drawing.lines), texts)


def _tag(name: str, inside: Iterable[str] = (), /, **attributes: object) -> str:
    values = {key: round(value, 2) if isinstance(value, float) else value for key, value in attributes.items()}
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in values.items())
    return f"<{name}{written}>{''.join(inside)}</{name}>"


def _canvas(left: float, top: float, width: float, height: float, shapes: Iterable[str]) -> str:
    return _tag(
        "svg",
        shapes,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"{left - 4:.0f} {top - 4:.0f} {width + 8:.0f} {height + 8:.0f}",
        width=round(width + 8),
        height=round(height + 8),
        font_family="system-ui, sans-serif",
        font_size=_FONT,
        text_anchor="middle",
        fill=_INK,
    )


def _escaped(text: str) -> str:
    """The one way that users' text enters a drawing."""
    return html.escape(printable(text))


def _text(text: str, x: float, y: float, /, **style: object) -> str:
    return _tag("text", [_escaped(text)], x=x, y=y, dy=".35em", **style)


def _label(mark: Mark, x: float, y: float, size: float = _FONT, ink: str = _INK) -> str:
    ink = _PAPER if mark.colour and mark.colour.is_dark else ink
    return _text(mark.text, x, y, font_size=size, fill=ink, font_weight=700 if mark.bold else 400)


def _tooltip(text: str) -> list[str]:
    return [_tag("title", [_escaped(text)])]


def _width(texts: Iterable[str]) -> float:
    return max(map(len, texts), default=0) * _FONT * _LETTER


def _grid(grid: Grid) -> str:
    longest = max((len(mark.text) for mark in grid.marks.values()), default=1)
    most = max(grid.height, grid.width, 1)
    side = min(max(52.0, longest * 9.0, min(96, 360 / most)), _EXTENT / most)
    width, height = side * grid.width, side * grid.height
    is_legible = side >= 8
    ground = grid.background or Colour("", LIGHT_SQUARE if grid.checkered else _PAPER)
    shapes = [_tag("rect", width=width, height=height, fill=ground.rgb)]
    if is_legible and grid.checkered:
        dark = [(row, column) for row in range(grid.height) for column in range(1 - row % 2, grid.width, 2)]
        outline = "".join(f"M{c * side:.2f} {r * side:.2f}h{side:.2f}v{side:.2f}h{-side:.2f}z" for r, c in dark)
        shapes.append(_tag("path", d=outline, fill=DARK_SQUARE))
    has_bold = any(mark.bold for mark in grid.marks.values())
    for (row, column), mark in grid.marks.items():
        x, y = (column + 0.5) * side, (row + 0.5) * side
        if not is_legible:
            shapes.append(
                _tag("circle", cx=x, cy=y, r=max(side / 2, 1.2), fill=mark.colour.rgb if mark.colour else _INK)
            )
        else:
            ink = _PAPER if ground.is_dark and not mark.colour else _ACCENT if has_bold and not mark.bold else _INK
            shapes += _piece(mark, x, y, side, min(0.55, 1.35 / longest) * side, ink)
    if is_legible and not grid.checkered:
        shapes.append(_rules(grid, side, (1, 1), stroke="#00000030"))
    shapes.append(_rules(grid, side, grid.boxes or (grid.height, grid.width), stroke=_INK, stroke_width=2))
    rows, columns = (grid.rows, grid.columns) if side >= 18 else ((), ())
    shapes += [_text(name, -8, (at + 0.5) * side, fill=_FAINT, text_anchor="end") for at, name in enumerate(rows)]
    shapes += [_text(name, (at + 0.5) * side, height + 14, fill=_FAINT) for at, name in enumerate(columns)]
    margin = _width(rows) + 10 * bool(rows)
    return _canvas(-margin, 0, width + margin, height + 24 * bool(columns), shapes)


def _rules(grid: Grid, side: float, every: tuple[int, int], **style: object) -> str:
    rows, columns = ([*range(0, n, step or 1), n] for n, step in zip((grid.height, grid.width), every, strict=True))
    lines = [f"M0 {row * side:.2f}h{grid.width * side:.2f}" for row in rows]
    lines += [f"M{column * side:.2f} 0v{grid.height * side:.2f}" for column in columns]
    return _tag("path", d="".join(lines), stroke_linecap="square", **style)


def _piece(mark: Mark, x: float, y: float, side: float, font: float, ink: str) -> list[str]:
    if mark.text in DISCS:
        colour = mark.colour or (Colour("", _INK) if DISCS[mark.text] == mark.text else Colour("", _PAPER))
        disc = _tag("circle", cx=x, cy=y, r=0.4 * side, fill=colour.rgb, stroke="#00000070")
        ring = _tag("circle", cx=x, cy=y, r=0.2 * side, fill="none", stroke="#e0b020", stroke_width=side / 12)
        return [disc, ring] if DISCS[mark.text] == "◉" else [disc]
    square = {"x": x - side / 2, "y": y - side / 2, "width": side, "height": side}
    shapes = [_tag("rect", (), **square, fill=mark.colour.rgb)] if mark.colour else []
    if mark.text not in _SOLID:
        return [*shapes, _label(mark, x, y, font, ink)]
    # The solid figure goes beneath a hollow one, or the square would show through. U+FE0E rules out an emoji.
    layers = [(mark.text, _INK)]
    if _SOLID[mark.text] != mark.text:  # a hollow glyph is filled from behind
        layers.insert(0, (_SOLID[mark.text], _PAPER))
    return [*shapes, *(_text(f"{glyph}\ufe0e", x, y, font_size=0.84 * side, fill=fill) for glyph, fill in layers)]


def _table(table: Table) -> str:
    widths = [
        max(_width([name, *(row[at].text for row in table.cells)]) + 16, 40) for at, name in enumerate(table.columns)
    ]
    lefts = list(accumulate(widths, initial=0.0))
    shapes = [
        _label(Mark(name, bold=True), lefts[at] + widths[at] / 2, -_ROW / 2) for at, name in enumerate(table.columns)
    ]
    for row, (name, marks) in enumerate(zip(table.rows, table.cells, strict=True)):
        shapes.append(_text(name, -10, (row + 0.5) * _ROW, font_weight=700, text_anchor="end"))
        for mark, left, width in zip(marks, lefts, widths, strict=False):
            fill = mark.colour.rgb if mark.colour else _PAPER
            shapes.append(_tag("rect", x=left, y=row * _ROW, width=width, height=_ROW, fill=fill, stroke=_RULE))
            shapes.append(_label(mark, left + width / 2, (row + 0.5) * _ROW))
    margin = _width(table.rows) + 14
    return _canvas(-margin, -_ROW, margin + lefts[-1], (len(table.rows) + 1) * _ROW, shapes)


def _chart(chart: Chart) -> str:
    (low, high), rows = chart.extent, chart.rows()
    scale, height = _EXTENT / (high - low), len(rows) * _ROW
    shapes = []
    for tick in ticks(low, high, 12):
        x = (tick - low) * scale
        shapes += [
            _tag("path", d=f"M{x:.1f} 0v{height + 4}", stroke=_RULE),
            _text(figure(tick), x, height + 16, fill=_FAINT),
        ]
    for row, (lane, bars) in enumerate(rows):
        shapes.append(_text(lane, -10, (row + 0.5) * _ROW, text_anchor="end"))
        for bar in bars:
            left, width = (bar.start - low) * scale, (bar.end - bar.start) * scale
            tooltip = _tooltip(f"{bar.mark.text}: {figure(bar.start)} to {figure(bar.end)}")
            fill = bar.mark.colour.rgb if bar.mark.colour else _RULE
            box = {"x": left, "y": row * _ROW + 3, "width": width, "height": _ROW - 6}
            shapes.append(_tag("rect", tooltip, **box, rx=3, fill=fill, stroke=_PAPER))
            if (needed := _width([bar.mark.text]) * 12 / _FONT) < width:
                shapes.append(_label(bar.mark, left + width / 2, (row + 0.5) * _ROW, 12))
            elif len(bars) == 1 and left + width + needed < _EXTENT:
                shapes.append(_label(Mark(bar.mark.text), left + width + 4 + needed / 2, (row + 0.5) * _ROW, 12))
    margin = _width(chart.lanes) + 14
    return _canvas(-margin, 0, margin + _EXTENT + _width([figure(high)]) / 2, height + 26, shapes)


def _graph(graph: Graph) -> str:
    if not graph.nodes:
        return _canvas(0, 0, 0, 0, ())
    points = positions(graph) * (1, -1)
    points -= points.min(axis=0)
    points *= min(_EXTENT, 160 * math.sqrt(len(points))) / (points.max() or 1)
    longest = max(len(node.text) for node in graph.nodes)
    radius = max(2.5, min(18.0, 80 / math.sqrt(len(points))))
    is_inside = longest <= 3 and radius >= 8

    def path(edges: list[Edge], stroke: str, width: float) -> str:
        lines = ("M{:.1f} {:.1f}L{:.1f} {:.1f}".format(*points[edge.tail], *points[edge.head]) for edge in edges)
        return _tag("path", (), d="".join(lines), stroke=stroke, stroke_width=width)

    if graph.depot is not None:
        shapes = [path(trip, nth_colour(number), 2.5) for number, trip in enumerate(graph.trips())]
    else:
        shapes = [path(graph.edges, _ACCENT, 2.5) if graph.is_tour else path(graph.edges, "#66708570", radius / 10)]
    ends = [(points[edge.tail], points[edge.head]) for edge in graph.edges]
    halo = {"stroke": _PAPER, "stroke_width": 4, "paint_order": "stroke", "stroke_linejoin": "round"}
    for edge, (a, b) in zip(graph.edges, ends, strict=True):
        if edge.text and len(ends) <= 100:
            shapes.append(_text(edge.text, (a[0] + b[0]) / 2, (a[1] + b[1]) / 2, fill=_FAINT, font_size=12, **halo))
    for node, (x, y) in zip(graph.nodes, points, strict=True):
        colour = node.colour or Colour("", _ACCENT if node.bold else _PAPER)
        size = radius if is_inside else min(radius, 9)
        outline = {"stroke": _INK, "stroke_width": 2.5 if node.bold else 1}
        shapes.append(_tag("circle", _tooltip(node.text), cx=x, cy=y, r=size, fill=colour.rgb, **outline))
        if is_inside:
            shapes.append(_label(Mark(node.text, colour, node.bold), x, y, min(13, radius)))
        elif radius >= 8:
            shapes.append(_text(node.text, x, y - 20, font_weight=700 if node.bold else 400, **halo))
    side = radius if is_inside else max(radius, longest * _FONT * _LETTER / 2)
    width, height = points.max(axis=0)
    return _canvas(-side, -30, width + 2 * side, height + 50, shapes)
