"""Boards of squares or hexagons, and rows of cards."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from modeling.expressions.secrets import MARK
from modeling.views.drawings import Cell, Colour, Grid, Mark
from solvers.core.figures import DARK_SQUARE, DISCS, LIGHT_SQUARE
from solvers.report.svg.canvas import (
    ACCENT,
    CHANGED,
    EXTENT,
    FAINT,
    FONT,
    INK,
    LEAST_FONT,
    PAPER,
    RING,
    UNDER_RING,
    Canvas,
    ink_on,
    path_through,
    text_width,
    widest,
)
from solvers.report.svg.tilings import Hexagons, Squares

_SOLID = dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "♚♛♜♝♞♟" * 2, strict=True))
_SIDE, _LARGEST_SIDE, _LEAST_SIDE = 52.0, 96.0, 22.0
_DOT = 8  # a smaller cell shows only whether it holds something
_FILLED = 0.84  # of a cell's width, by its label
_EDGE = 7


def draw_board(canvas: Canvas, grid: Grid) -> None:
    if not (grid.height and grid.width):
        return
    tiling, font = _tiling(grid)
    if tiling.width < _DOT:
        _dots(canvas, tiling)
        return
    (_cards if grid.cards else _cells)(canvas, tiling, font)
    canvas.keep(tiling.width, _LEAST_SIDE)
    _headings(canvas, tiling)
    for cell in tiling.cells() if canvas.has_targets else ():
        canvas.target(cell, "path", d=_outlines(tiling, [cell]))


def _tiling(grid: Grid) -> tuple[Squares, float]:
    """The cells, which are wide enough for their labels and headings, and the size of those labels."""
    words = {(mark.text, mark.bold) for mark in grid.marks.values() if mark.text not in DISCS | _SOLID}
    ems = max((text_width(text, 1, bold) for text, bold in words), default=0) / _FILLED
    most = max(grid.height, grid.width)
    side = min(max(_SIDE, min(_LARGEST_SIDE, 360 / most)), EXTENT / most)
    if grid.cards:
        width = max(68, ems * FONT + 12, widest(grid.columns, 16) + 8)
        return Squares(grid, width, max(92, min(1.35 * width, 130))), min(26, (width - 12) / (ems or 1))
    if side < _DOT:
        return Squares(grid, side, side), 0
    least = FONT if side >= _SIDE else LEAST_FONT
    side = max(side, 1.6 * least if words else LEAST_FONT / _FILLED)
    width = max(side, ems * least, widest(grid.columns) + 8 if side >= _LEAST_SIDE else 0)
    font = max(least, min(0.5 * side, width / (ems or 1)))
    if grid.hexagons:
        return Hexagons(grid, width), font
    return Squares(grid, width, width if width < 1.5 * side else side), font


def _outlines(tiling: Squares, cells: Iterable[Cell], scale: float = 1) -> str:
    return "".join(path_through(tiling.corners(cell, scale)) + "z" for cell in cells)


def _ground(grid: Grid) -> Colour:
    return grid.background or Colour("", LIGHT_SQUARE if grid.checkered or grid.hexagons else PAPER)


def _dots(canvas: Canvas, tiling: Squares) -> None:
    grid, side = tiling.grid, tiling.width
    canvas.rect(0, 0, side * grid.width, side * grid.height, fill=_ground(grid).rgb, stroke=INK, stroke_width=2)
    for cell, mark in grid.marks.items():
        x, y = tiling.centre(cell)
        canvas.shape("circle", cx=x, cy=y, r=max(side / 2, 1.2), fill=mark.colour.rgb if mark.colour else INK)
    for x, y in map(tiling.centre, sorted(grid.changed)):
        canvas.shape("circle", cx=x, cy=y, r=side / 2 + 4, **RING)


def _cells(canvas: Canvas, tiling: Squares, font: float) -> None:
    grid, cells, ground = tiling.grid, tiling.cells(), _ground(tiling.grid)
    border = list(tiling.border())
    for side, colour in enumerate(grid.edges):  # the cells cover the inner half of the stroke
        if colour and (lines := "".join(path_through(ends) for on, *ends in border if on == side)):
            style = {"stroke_width": 2 * _EDGE, "stroke_linecap": "round", "class": "edge"}
            canvas.shape("path", colour.name, d=lines, stroke=colour.rgb, **style)
    every = _outlines(tiling, cells)
    canvas.shape("path", d=every, fill=ground.rgb)
    if grid.checkered:
        canvas.shape("path", d=_outlines(tiling, (cell for cell in cells if sum(cell) % 2)), fill=DARK_SQUARE)
    for cell, mark in grid.marks.items():
        if mark.colour and mark.text not in DISCS:
            canvas.shape("path", d=_outlines(tiling, [cell]), fill=mark.colour.rgb)
    if not grid.checkered:
        canvas.shape("path", d=every, fill="none", stroke="#00000038")
    _last_move(canvas, tiling)
    has_bold = any(mark.bold for mark in grid.marks.values())
    for cell, mark in grid.marks.items():
        ink = PAPER if ground.is_dark else ACCENT if has_bold and not mark.bold else INK
        _piece(canvas, mark, *tiling.centre(cell), min(tiling.width, tiling.height), font, ink)
    rules = "".join(path_through(ends) for _, *ends in border) + _box_rules(tiling)
    canvas.shape("path", d=rules, stroke=INK, stroke_width=1 if grid.edges else 2, stroke_linecap="round")
    reach = _EDGE if grid.edges else 0
    for _, (x, y), _ in border:
        canvas.cover(x - reach, y - reach, x + reach, y + reach)


def _last_move(canvas: Canvas, tiling: Squares) -> None:
    """A cell with a colour of its own is only framed, and one that the move merely affected is only tinted."""
    grid = tiling.grid
    for cell in sorted(grid.changed):
        mark = grid.marks.get(cell)
        is_filled = mark and mark.colour and mark.text not in DISCS
        outline = _outlines(tiling, [cell], 1 - (6 if is_filled else 3) / tiling.height)
        if is_filled:
            canvas.shape("path", d=outline, **UNDER_RING)
        style = RING if is_filled else CHANGED if cell in grid.affected else RING | CHANGED
        canvas.shape("path", d=outline, data_changed="{},{}".format(*cell), **style)


def _box_rules(tiling: Squares) -> str:
    grid = tiling.grid
    down, across = (step or most for step, most in zip(grid.boxes or (0, 0), (grid.height, grid.width), strict=True))
    lines = []
    for row, column in tiling.cells() if grid.boxes else ():
        top_left, top_right, _, bottom_left = tiling.corners((row, column))
        lines += [(top_left, top_right)] * (row % down == 0) + [(top_left, bottom_left)] * (column % across == 0)
    return "".join(map(path_through, lines))


def _piece(canvas: Canvas, mark: Mark, x: float, y: float, side: float, font: float, ink: str) -> None:
    if mark.text in DISCS:
        fill = mark.colour.rgb if mark.colour else INK if DISCS[mark.text] == mark.text else PAPER
        canvas.shape("circle", cx=x, cy=y, r=0.4 * side, fill=fill, stroke="#00000070")
        if DISCS[mark.text] == "◉":
            canvas.shape("circle", cx=x, cy=y, r=0.2 * side, fill="none", stroke="#e0b020", stroke_width=side / 12)
    elif mark.text in _SOLID:
        # The solid figure goes beneath a hollow one, or the square would show through. U+FE0E rules out an emoji.
        if _SOLID[mark.text] != mark.text:
            canvas.text(f"{_SOLID[mark.text]}\ufe0e", x, y, 0.84 * side, fill=PAPER)
        canvas.text(f"{mark.text}\ufe0e", x, y, 0.84 * side)
    else:
        canvas.label(mark, x, y, font, ink)


def _cards(canvas: Canvas, tiling: Squares, font: float) -> None:
    grid = tiling.grid
    canvas.cover(0, 0, tiling.width * grid.width, tiling.height * grid.height)
    if grid.background:
        canvas.rect(0, 0, tiling.width * grid.width, tiling.height * grid.height, rx=10, fill=grid.background.rgb)
    for cell in tiling.cells():
        (x, y), mark = tiling.centre(cell), grid.marks.get(cell)

        def card(inset: float, x: float = x, y: float = y, /, **style: Any) -> None:
            width, height = tiling.width - 2 * inset, tiling.height - 2 * inset
            canvas.rect(x - width / 2, y - height / 2, width, height, rx=11 - inset / 1.5, **style)

        if cell in grid.changed:
            card(3, data_changed="{},{}".format(*cell), **RING | CHANGED)
        if mark is None:
            card(6, fill="none", stroke="#98a2b3", stroke_dasharray="4 4")
            continue
        if mark.text == MARK:
            card(6, fill=PAPER, stroke=FAINT, **{"class": "card back"})
            card(10, fill=ACCENT)
            card(15, fill="none", stroke="#ffffff90", stroke_width=2)
            continue
        card(6, fill=mark.colour.rgb if mark.colour else PAPER, stroke=FAINT, **{"class": "card"})
        ink = "#c4362e" if {*"♥♦♡♢"} & {*mark.text} else INK
        canvas.text(mark.text.replace("\ufe0f", ""), x, y, font, bold=mark.bold, fill=ink_on(mark.colour, ink))


def _headings(canvas: Canvas, tiling: Squares) -> None:
    """Where the cells are too small for all of them, every second or third stands."""
    grid = tiling.grid
    gap = 8 + _EDGE * bool(grid.edges)
    size = 16 if grid.cards else max(FONT, min(21, 0.4 * tiling.height))
    for row in range(0, len(grid.rows), int(16 // tiling.height) + 1):
        x, y = tiling.centre((row, 0))
        canvas.text(grid.rows[row], x - tiling.width / 2 - gap, y, size, "end", fill=FAINT)
    size = max(FONT, min(size, (tiling.width - 8) / (widest(grid.columns, 1) or 1)))
    for column in range(0, len(grid.columns), int((widest(grid.columns) + 4) // tiling.width) + 1):
        cell = grid.height - 1, column
        bottom = max(y for _, y in tiling.corners(cell))
        canvas.text(grid.columns[column], tiling.centre(cell)[0], bottom + gap + size / 2, size, fill=FAINT)
