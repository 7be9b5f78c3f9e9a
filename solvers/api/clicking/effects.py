"""What a move does to the pictures: the cells that it changes, and the pieces that it carries between them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import sub
from typing import NamedTuple, TypeAlias

from modeling.views.drawings import EMPTY_WORDS, Chart, Colour, Graph, Grid, Mark, Numeral, Picture, Table

_NOTHING = Mark("")
_BLANKS = EMPTY_WORDS | {"", ".", "·", "_", "0", "false", "False"}


class Spot(NamedTuple):
    """A cell as `(row, column)`, or a graph's node or a bar as `(number,)`, in the picture of that number."""

    picture: int
    at: tuple[int, ...]

    def distance(self, other: Spot) -> float:
        return math.dist(self.at, other.at) if self.picture == other.picture else math.inf


Route: TypeAlias = tuple[Spot, ...]
"""Clicks, in order."""


def marks_of(pictures: Sequence[Picture]) -> dict[Spot, Mark]:
    marks: dict[Spot, Mark] = {}
    for number, (_, drawing) in enumerate(pictures):
        match drawing:
            case Grid():
                marks |= {Spot(number, cell): mark for cell, mark in drawing.marks.items()}
            case Table():
                rows = enumerate(drawing.cells)
                marks |= {Spot(number, (r, c)): mark for r, row in rows for c, mark in enumerate(row)}
            case Graph():
                marks |= {Spot(number, (node,)): mark for node, mark in enumerate(drawing.nodes)}
    return marks


def amount(mark: Mark) -> float:
    """How many things a cell holds: none, a piece, or the number that it shows."""
    if isinstance(mark.text, Numeral) or mark.text.isdecimal():
        return float(mark.text)
    return mark.text not in _BLANKS


def is_counter(mark: Mark) -> bool:
    return mark.text.isdecimal() or mark.text in _BLANKS


def looks(mark: Mark) -> set[str | Colour | bool | None]:
    """What a piece can be known by, when it turns up elsewhere."""
    return {mark.text not in _BLANKS and mark.text, mark.colour, mark.bold} - {False, None}


class Effect:
    """The picture after the move is drawn only if it is asked about, since a position may have thousands of moves."""

    def __init__(self, before: dict[Spot, Mark], draw: Callable[[], Sequence[Picture]]) -> None:
        self._before, self._draw = before, draw

    @cached_property
    def _pictures(self) -> Sequence[Picture]:
        return self._draw()

    @cached_property
    def _after(self) -> dict[Spot, Mark]:
        return marks_of(self._pictures)

    def changed_bars(self, picture: int, before: Chart) -> set[int]:
        after = self._pictures[picture].drawing if picture < len(self._pictures) else None
        bars = after.bars if isinstance(after, Chart) else []
        return {at for at, bar in enumerate(before.bars) if bars[at : at + 1] != [bar]}

    def was(self, spot: Spot) -> Mark:
        return self._before.get(spot, _NOTHING)

    def becomes(self, spot: Spot) -> Mark:
        return self._after.get(spot, _NOTHING)

    @cached_property
    def changed(self) -> list[Spot]:
        spots = self._before.keys() | self._after.keys()
        return sorted(spot for spot in spots if self.was(spot) != self.becomes(spot))

    @cached_property
    def lowered(self) -> list[Spot]:
        return [spot for spot in self.changed if amount(self.becomes(spot)) < amount(self.was(spot))]

    @cached_property
    def filled(self) -> list[Spot]:
        return [spot for spot in self.changed if amount(self.becomes(spot)) and not amount(self.was(spot))]

    @cached_property
    def carried(self) -> list[Route]:
        """For each cell that gains what another loses: that other, and it. Of a row of like pieces, the farthest."""
        lost = {spot: looks(self.was(spot)) - looks(self.becomes(spot)) for spot in self.changed}
        found: list[Route] = []
        for spot in self.changed:
            gained = looks(self.becomes(spot)) - looks(self.was(spot))
            if sources := [(len(lost[s] & gained), spot.distance(s), s) for s in lost if lost[s] & gained]:
                found.append((max(sources)[-1], spot))
        return found

    @property
    def scatters(self) -> bool:
        """Whether pieces go many ways at once, as when a cube is turned, so that none of them stands for the move."""
        return len({tuple(map(sub, goal.at, source.at)) for source, goal in self.carried}) > 2

    def taken(self, picture: int | None = None) -> list[Spot]:
        """Where the pieces stood that are gone from a picture, or from all, however the others have moved up."""
        spots = [spot for spot in self.changed if picture in (None, spot.picture)]
        gone = Counter(self.was(spot).text for spot in spots) - Counter(self.becomes(spot).text for spot in spots)
        return [spot for spot in spots if self.was(spot).text in gone and amount(self.was(spot))]

    def keeps_text(self, source: Spot, goal: Spot) -> bool:
        return self.was(source).text == self.becomes(goal).text

    def twins(self, spot: Spot) -> list[Spot]:
        """The cells of its row that already showed what this one comes to show."""
        row = (other for other in self._before if (other.picture, other.at[0]) == (spot.picture, spot.at[0]))
        return [other for other in row if self.keeps_text(other, spot)]

    def rarity(self, spot: Spot) -> int:
        """How many pieces look like the one that stood here."""
        return sum(mark.text == self.was(spot).text for mark in self._before.values())
