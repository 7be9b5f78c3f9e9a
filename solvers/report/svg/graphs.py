"""Graphs and tours."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import NDArray

from modeling.views.colours import nth_colour
from modeling.views.drawings import Colour, Edge, Graph
from solvers.report.layout import positions
from solvers.report.svg.canvas import (
    ACCENT,
    EXTENT,
    FAINT,
    HALO,
    INK,
    PAPER,
    RING,
    Canvas,
    path_through,
    text_width,
    widest,
)

_MOST_LABELLED_EDGES = 100
_TALLEST = 520
_ARROW = 6
_SIDES = (("middle", (0, -22)), ("middle", (0, 22)), ("start", (16, 0)), ("end", (-16, 0)))


def draw_graph(canvas: Canvas, graph: Graph, compact: bool) -> None:
    if not graph.nodes:
        return
    points = positions(graph) * (1, -1)
    points -= points.min(axis=0)
    width, height = points.max(axis=0)
    room = min(EXTENT, (95 if compact else 160) * math.sqrt(len(points)))
    points *= room / (max(width, height * min(room / _TALLEST, 1.4 if len(points) <= 40 else 1), height) or 1)
    radius = max(2.5, min(18.0, 80 / math.sqrt(len(points))))
    font = min(13.0, max(11.0, radius))
    is_named = radius >= 8
    needed = widest((node.text for node in graph.nodes), font, any(node.bold for node in graph.nodes)) / 2 + 2
    is_inside = is_named and needed <= radius + 4
    radius = max(radius, needed) if is_inside else min(radius, 9)
    labelled = [edge for edge in graph.edges if edge.text] if len(graph.edges) <= _MOST_LABELLED_EDGES else []
    points *= _stretch(points, labelled, radius)
    if graph.is_tour:
        for number, trip in enumerate(graph.trips()):
            _trip(canvas, points, trip, ACCENT if graph.depot is None else nth_colour(number), radius)
    else:
        lines = "".join(path_through(points[[edge.tail, edge.head]]) for edge in graph.edges)
        canvas.shape("path", d=lines, stroke="#66708570", stroke_width=max(radius / 10, 1.5 * is_named))
    for edge in labelled:
        x, y = (points[edge.tail] + points[edge.head]) / 2
        canvas.text(edge.text, x, y, 13, fill=FAINT, **HALO)
    for number, (node, (x, y)) in enumerate(zip(graph.nodes, points, strict=True)):
        colour = node.colour or Colour("", ACCENT if node.bold else PAPER)
        canvas.cover(x - radius - 5, y - radius - 5, x + radius + 5, y + radius + 5)
        if number in graph.changed:
            canvas.shape("circle", cx=x, cy=y, r=radius + 4, data_changed=number, **RING)
        outline = {"stroke": INK, "stroke_width": 2.5 if node.bold else 1}
        canvas.shape("circle", node.text, cx=x, cy=y, r=radius, fill=colour.rgb, **outline)
        canvas.target(number, "circle", node.text, cx=x, cy=y, r=radius + 4)
        if is_inside:
            canvas.label(node._replace(colour=colour), x, y, font)
    for number, node in enumerate(graph.nodes) if is_named and not is_inside else ():
        anchor, offset = _freest_side(graph, points, number)
        x, y = points[number] + offset
        canvas.text(node.text, x, y, anchor=anchor, bold=node.bold, **HALO)


def _stretch(points: NDArray[np.float64], labelled: list[Edge], radius: float) -> float:
    """What gives each edge's label room between its nodes, as far as the drawing may grow."""
    lengths = ((math.dist(points[edge.tail], points[edge.head]), edge.text) for edge in labelled)
    wanted = max(((2 * radius + text_width(text, 13) + 8) / length for length, text in lengths if length), default=1)
    width, height = points.max(axis=0) + 1
    return float(max(1, min(wanted, EXTENT / width, _TALLEST / height)))


def _freest_side(graph: Graph, points: NDArray[np.float64], node: int) -> tuple[str, tuple[int, int]]:
    """Where a node's name stands: on the side that its edges point to the least."""
    others = [edge.tail + edge.head - node for edge in graph.edges if node in edge[:2]]
    ways = points[others] - points[node]
    ways /= np.linalg.norm(ways, axis=1, keepdims=True) + 1e-9

    def crowding(side: tuple[str, tuple[int, int]]) -> float:
        nearest = np.max(ways @ np.sign(side[1]), initial=0)
        return float(nearest + 0.2 * (side[0] == "middle" and nearest > 0))  # above or below, it is wide

    return min(_SIDES, key=crowding)


def _trip(canvas: Canvas, points: NDArray[np.float64], trip: list[Edge], colour: str, radius: float) -> None:
    """An arrowhead stands on each edge that has room for one, and at least on the longest."""
    tails, heads = points[[edge.tail for edge in trip]], points[[edge.head for edge in trip]]
    canvas.shape("path", d=path_through([tails[0], *heads]), fill="none", stroke=colour, stroke_width=2.5)
    lengths = np.linalg.norm(heads - tails, axis=1)
    least, arrows = min(2 * (radius + _ARROW) + 4, lengths.max()), []
    share = 0.62 if len(trip) == 2 else 0.5  # there and back are one line, on which the two must not meet
    for tail, head, length in zip(tails, heads, lengths, strict=True):
        if length >= least and length > 0:
            along, centre = (head - tail) / length * _ARROW, tail + share * (head - tail)
            across = np.array([-along[1], along[0]])
            arrows.append(path_through([centre + 1.2 * along, centre - along + across, centre - along - across]) + "z")
    canvas.shape("path", d="".join(arrows), fill=colour, **{"class": "arrows"})
