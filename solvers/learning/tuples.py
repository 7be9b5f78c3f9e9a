"""An n-tuple network: a table for each small group of elements, with a weight for each pattern that it can show."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from modeling.arrays import Floats, Ints, Singles
from modeling.rules.encoding import Encoding, Plane

_PATTERNS = 1_500
"""The most in a table, unless a single element has more codes."""
_LONGEST = 6
_OVERLAP = 3  # so that any four in a line lie in one group
_GROUPS_AN_ELEMENT = 6  # at most: two patches and four lines begin there
_SHARED_STEP = 0.3


@dataclass
class Tuples:
    """Each group also reads a table that it shares with all groups of its form, which carries a lesson over the grid.

    It follows the position from change to change, and keeps the sum of one output up to date.
    """

    weights: Singles
    """A row for each output."""
    tables: Ints
    """For each group, where its own table begins."""
    to_shared: Ints
    """How far it is from there to the shared table."""
    shares: Floats
    """The part of a step that a group passes on to it."""
    first_use: Ints
    """For each element, where its rows of `uses` begin."""
    uses: Ints
    """A group that an element is in, and the worth of its code there."""
    entries: Ints
    """For each group, the place of its present pattern."""
    output: int = 0
    kept: float = 0.0
    """The sum of that output."""

    @staticmethod
    def blank(encoding: Encoding, outputs: int, most_weights: int) -> Tuples:
        """A large state gets smaller groups, to stay near `most_weights`."""
        elements = sum(plane.size for plane in encoding.planes)
        largest = min(_PATTERNS, most_weights // (_GROUPS_AN_ELEMENT * outputs * max(elements, 1)))
        tables, shared, uses, forms = list[int](), list[int](), list[tuple[int, int, int]](), dict[object, int]()
        size = first = 0
        for plane in encoding.planes:
            for group in _groups(plane, largest):
                patterns, form = plane.codes ** len(group), (first, *(element - group[0] for element in group))
                if form not in forms:
                    forms[form], size = size, size + patterns
                uses += [(first + element, len(tables), plane.codes**at) for at, element in enumerate(group)]
                tables.append(size)
                shared.append(forms[form])
                size += patterns
            first += plane.size
        rows, own = np.array(sorted(uses), np.int64).reshape(-1, 3), np.array(tables, np.int64)
        _, form_of, alike = np.unique(shared, return_inverse=True, return_counts=True)
        return Tuples(
            weights=np.zeros((outputs, size), np.float32),
            tables=own,
            to_shared=np.array(shared, np.int64) - own,
            shares=_SHARED_STEP / np.sqrt(alike[form_of]),
            first_use=np.searchsorted(rows[:, 0], np.arange(first + 1)),
            uses=rows[:, 1:].copy(),
            entries=own.copy(),
        )

    def change(self, element: int, by: int) -> None:
        """Follow a change in an element's code."""
        weights, total = self.weights[self.output], self.kept
        for use in range(int(self.first_use[element]), int(self.first_use[element + 1])):
            group = int(self.uses[use, 0])
            old, far = int(self.entries[group]), int(self.to_shared[group])
            self.entries[group] = new = old + by * int(self.uses[use, 1])
            total += float(weights[new]) + float(weights[new + far]) - float(weights[old]) - float(weights[old + far])
        self.kept = total

    def total(self, output: int) -> float:
        if output != self.output:
            self.add_up(output)
        return self.kept

    def add_up(self, output: int) -> None:
        weights, total = self.weights[output], 0.0
        for group in range(len(self.entries)):
            entry = int(self.entries[group])
            total += float(weights[entry]) + float(weights[entry + int(self.to_shared[group])])
        self.output, self.kept = output, total

    def learn(self, output: int, step: float) -> None:
        """The step is spread over the groups. It leaves the kept sum behind."""
        weights, own = self.weights[output], step / max(len(self.entries), 1)
        for group in range(len(self.entries)):
            entry = int(self.entries[group])
            shared = entry + int(self.to_shared[group])
            weights[entry] = float(weights[entry]) + own
            weights[shared] = float(weights[shared]) + own * float(self.shares[group])


def _groups(plane: Plane, largest: int) -> Iterator[tuple[int, ...]]:
    """Patches and lines of elements, as large as a table allows. The last two dimensions are taken as a grid."""
    most = max(n for n in range(1, _LONGEST + 1) if n == 1 or plane.codes**n <= largest)
    *_, rows, columns = 1, 1, *(length for length in plane.shape if length > 1)
    for grid in np.arange(plane.size).reshape(-1, rows, columns):
        found = [*_patches(grid, most), *_lines(grid, most)] if most > 1 and grid.size > 1 else grid.reshape(-1, 1)
        yield from dict.fromkeys(tuple(sorted(group.ravel().tolist())) for group in found)


def _patches(grid: Ints, most: int) -> Iterator[Ints]:
    rows, columns = grid.shape
    for height, width in [(2, most // 2), (most // 2, 2)] if most >= 4 else []:
        for top, left in np.ndindex(max(rows - height + 1, 0), max(columns - width + 1, 0)):
            yield grid[top : top + height, left : left + width]


def _lines(grid: Ints, most: int) -> Iterator[Ints]:
    rows, columns = grid.shape
    diagonals = [side.diagonal(at) for side in (grid, grid[::-1]) for at in range(1 - rows, columns)]
    for line in (line for line in [*grid, *grid.T, *diagonals] if len(line) > 1):
        spare = max(len(line) - most, 0)
        steps = math.ceil(spare / max(most - _OVERLAP, 1))
        yield from (line[spare * step // max(steps, 1) :][:most] for step in range(steps + 1))
