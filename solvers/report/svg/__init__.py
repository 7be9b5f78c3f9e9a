"""Drawings as SVG."""

from __future__ import annotations

from modeling.views.drawings import Chart, Drawing, Graph, Grid, Lines, Table
from solvers.report.svg.boards import draw_board
from solvers.report.svg.canvas import Canvas
from solvers.report.svg.charts import draw_chart
from solvers.report.svg.graphs import draw_graph
from solvers.report.svg.tables import draw_lines, draw_table


def svg(drawing: Drawing, targets: bool = False, compact: bool = False) -> str:
    """One shape a line. The style variable `--least` is the width below which the drawing cannot be read.

    With `targets`, a transparent shape of the class `cell` covers each cell, bar or node, for a front end to make it
    clickable. Its `data-at` is `row,column`, or else the position in the drawing's list.
    A `compact` graph has shorter edges, for a narrow panel.
    """
    canvas = Canvas(targets)
    match drawing:
        case Grid():
            draw_board(canvas, drawing)
        case Table():
            draw_table(canvas, drawing)
        case Chart():
            draw_chart(canvas, drawing)
        case Graph():
            draw_graph(canvas, drawing, compact)
        case Lines():
            draw_lines(canvas, drawing)
    return canvas.svg()
