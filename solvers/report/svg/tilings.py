"""Where the cells of a board lie."""

from __future__ import annotations

import math
from collections.abc import Iterator

from modeling.views.drawings import Cell, Grid
from solvers.report.svg.canvas import Point

TOP, RIGHT, BOTTOM, LEFT = range(4)


class Squares:
    """Rectangles, where a label needs more width than height."""

    def __init__(self, grid: Grid, width: float, height: float) -> None:
        self.grid, self.width, self.height = grid, width, height

    def centre(self, cell: Cell) -> Point:
        return (cell[1] + 0.5) * self.width, (cell[0] + 0.5) * self.height

    def corners(self, cell: Cell, scale: float = 1) -> list[Point]:
        """Clockwise."""
        x, y = self.centre(cell)
        return [(x + scale * dx * self.width, y + scale * dy * self.height) for dx, dy in self._corners()]

    def cells(self) -> list[Cell]:
        every = ((row, column) for row in range(self.grid.height) for column in range(self.grid.width))
        return [cell for cell in every if cell not in self.grid.holes]

    def border(self) -> Iterator[tuple[int | None, Point, Point]]:
        """Each line with a cell on one hand only, clockwise, and the side of the board that it is on, if any."""
        cells = set(self.cells())
        for cell in sorted(cells):
            corners = self.corners(cell)
            for at, beyond in enumerate(self._neighbours(cell)):
                if beyond not in cells:
                    yield self._side(beyond), corners[at], corners[(at + 1) % len(corners)]

    def _side(self, cell: Cell) -> int | None:
        row, column = cell
        outside = {TOP: row < 0, BOTTOM: row >= self.grid.height, LEFT: column < 0, RIGHT: column >= self.grid.width}
        return next((side for side, is_outside in outside.items() if is_outside), None)

    def _corners(self) -> list[Point]:
        return [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]

    def _neighbours(self, cell: Cell) -> list[Cell]:
        """The one across the line from each corner to the next."""
        row, column = cell
        return [(row - 1, column), (row, column + 1), (row + 1, column), (row, column - 1)]


class Hexagons(Squares):
    """They stand on a corner, so that the rows are level."""

    def __init__(self, grid: Grid, width: float) -> None:
        super().__init__(grid, width, width * math.sqrt(3) / 2)
        self._shifts = dict(enumerate(grid.shifts()))

    def centre(self, cell: Cell) -> Point:
        x, y = super().centre(cell)
        return x + self._shifts[cell[0]] * self.width / 2, y + self.height / 6

    def _corners(self) -> list[Point]:
        return [(0, -2 / 3), (0.5, -1 / 3), (0.5, 1 / 3), (0, 2 / 3), (-0.5, 1 / 3), (-0.5, -1 / 3)]

    def _neighbours(self, cell: Cell) -> list[Cell]:
        row, column = cell
        shift = self._shifts[row]
        above, below = (column - (self._shifts.get(other, shift) > shift) for other in (row - 1, row + 1))
        left = [(row + 1, below), (row, column - 1), (row - 1, above)]
        return [(row - 1, above + 1), (row, column + 1), (row + 1, below + 1), *left]
