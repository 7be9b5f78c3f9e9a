"""A position as `board.js` takes it: pictures whose cells have names, and the moves with the cells to click."""

from __future__ import annotations

from collections.abc import Sequence

import solvers
from modeling.errors import printable
from modeling.rules.model import Move
from modeling.views.drawings import Cell, Chart, Grid, Picture, Table
from solvers.api.clicking.effects import Route, Spot, marks_of
from solvers.web.messages import Message
from solvers.web.worker.drafts import figures


def board_of(moves: Sequence[Move], drawn: list[Picture], is_turned: bool) -> Message:
    """A checkered board can be turned round, for whoever sits at its top."""
    marks = marks_of(drawn)
    boards = {at: grid for at, (_, grid) in enumerate(drawn) if isinstance(grid, Grid) and grid.checkered}
    turned = boards if is_turned else {}

    def name(spot: Spot) -> str:
        at = _opposite(turned[spot.picture], spot.at) if spot.picture in turned else spot.at
        return f"{spot.picture}:{','.join(map(str, at))}"

    def covers(route: Route) -> bool:
        """Whether a dot on its last cell would hide something. Where a piece lands, a number only names the square."""
        drawing, mark = drawn[route[-1].picture].drawing, marks.get(route[-1])
        if isinstance(drawing, Table):
            return bool(mark and mark.text)
        return isinstance(drawing, Chart) or bool(mark and (len(route) == 1 or not mark.text.isdecimal()))

    offers = [
        {
            "label": printable(move.label),
            "routes": [list(map(name, route)) for route in routes],
            "covers": bool(routes) and covers(routes[0]),
            "piece": printable(piece.text) if piece and not piece.text.isascii() else "",
            "piles": [list(map(name, pile)) for pile in piles],
            "has_button": not routes or isinstance(drawn[routes[0][0].picture].drawing, Chart),
        }
        for move, (routes, piece, piles) in zip(moves, solvers.clicks(moves), strict=True)
    ]
    shown = [each._replace(drawing=_turned(turned[at])) if at in turned else each for at, each in enumerate(drawn)]
    return {"figures": figures(shown, targets=True), "moves": offers, "can_turn": bool(boards)}


def _opposite(grid: Grid, cell: Sequence[int]) -> Cell:
    return grid.height - 1 - cell[0], grid.width - 1 - cell[1]


def _turned(grid: Grid) -> Grid:
    def moved(cells: frozenset[Cell]) -> frozenset[Cell]:
        return frozenset(_opposite(grid, cell) for cell in cells)

    return grid._replace(
        marks={_opposite(grid, cell): mark for cell, mark in grid.marks.items()},
        holes=moved(grid.holes),
        changed=moved(grid.changed),
        affected=moved(grid.affected),
        rows=grid.rows[::-1],
        columns=grid.columns[::-1],
        edges=grid.edges[2:] + grid.edges[:2],
    )
