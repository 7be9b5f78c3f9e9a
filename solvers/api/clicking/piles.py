"""Pieces that are stacked, as on a backgammon point or a peg of Hanoi, where any cell of a pile stands for its top."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile

from modeling.views.drawings import Grid, Picture
from solvers.api.clicking.effects import Route, Spot, amount


def piles_of(routes: Sequence[Route], pictures: Sequence[Picture]) -> dict[Spot, tuple[Spot, ...]]:
    """The pile of each cell of the routes. There are none unless every route goes from one pile's top to another's."""
    piles: dict[Spot, tuple[Spot, ...]] = {}
    for route in routes:
        for spot in route:
            if len(route) != 2 or not (pile := piles.get(spot) or _pile(spot, pictures)):
                return {}
            piles[spot] = pile
        if piles[route[0]] == piles[route[1]]:
            return {}
    sources = {route[0] for route in routes}
    return piles if len({piles[source] for source in sources}) == len(sources) else {}  # a pile has one top


def _pile(spot: Spot, pictures: Sequence[Picture]) -> tuple[Spot, ...]:
    """Its column as far as any holes, if that is full on one side of it and empty on the other."""
    grid = pictures[spot.picture].drawing
    if not isinstance(grid, Grid) or grid.checkered or grid.hexagons:
        return ()
    row, column = spot.at
    up, down = (
        list(takewhile(lambda cell: cell not in grid.holes, ((at, column) for at in rows)))
        for rows in (range(row - 1, -1, -1), range(row + 1, grid.height))
    )
    sides = [{cell in grid.marks and amount(grid.marks[cell]) > 0 for cell in side} for side in (up, down)]
    if any(len(side) > 1 for side in sides) or sides[0] & sides[1]:
        return ()
    return tuple(Spot(spot.picture, cell) for cell in (*up[::-1], spot.at, *down))
