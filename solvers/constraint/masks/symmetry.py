"""Declared symmetries, proved on the table. A group is an array with a permutation of the options in each row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.symmetry import Symmetries
from solvers.constraint.masks.table import Flags, MaskTable

_LARGEST_ORBIT = 10  # across variables: its subsets are enumerated


def proved_group(table: MaskTable, symmetries: Symmetries | None, low: Ints) -> Ints | None:
    """The group with its identity, if it permutes the options and keeps compatibility, and so keeps solutions."""
    if symmetries is None or not len(table.value):
        return None
    decision, option = np.nonzero(table.source[:, None] == table.variable)
    place = table.value[option] + table.offset[decision] - low[decision]
    image = symmetries.variable[:, decision, place]
    images = _options(table, table.source[image], symmetries.value[:, decision, place] - table.offset[image])
    group = np.empty((len(images), len(table.value)), dtype=np.int64)
    group[:, option] = images
    identity = np.arange(len(table.value))
    if (image < 0).any() or (group[:, option] != images).any() or (np.sort(group) != identity).any():
        return None
    if any((table.compatible[each][:, each] != table.compatible).any() for each in group[: symmetries.generators]):
        return None
    return np.vstack([identity, group])


def _options(table: MaskTable, variables: Ints, values: Ints) -> Ints:
    """The options that give the variables these values, or -1."""
    known, ranks = np.unique(table.value, return_inverse=True)
    by_rank = np.full((table.variables, len(known)), -1)
    by_rank[table.variable, ranks] = np.arange(len(ranks))
    rank = np.searchsorted(known, values).clip(max=len(known) - 1)
    return np.where(known[rank] == values, by_rank[variables, rank], -1)


def leaders(group: Ints, solutions: Ints) -> Ints:
    """The solutions, as rows of options, that no member of the group sends to an earlier one."""
    # Options are numbered by variable and then value, and the variables are in the order of their first decisions.
    solutions = np.sort(solutions)
    for member in group[1:]:
        gaps = np.sort(member[solutions]) - solutions
        solutions = solutions[gaps[np.arange(len(gaps)), (gaps != 0).argmax(axis=1)] >= 0]
    return solutions


def orbit_cases(table: MaskTable, live: Flags, group: Ints, option: int) -> Iterator[tuple[Flags, Ints, int]]:
    """Branch on which options of an orbit a solution takes. Cases that the group relates have equally many solutions.

    Gives one case of each kind: its live options, the subgroup that keeps it, and the number of cases like it.
    """
    if len(np.unique(group[:, option])) > _LARGEST_ORBIT:
        own = table.variable == table.variable[option]
        group = group[own[group[:, own]].all(axis=1)]
    orbit = np.unique(group[:, option])
    bit = np.zeros(len(live), dtype=np.uint64)
    bit[orbit] = np.uint64(1) << np.arange(len(orbit), dtype=np.uint64)
    cases: list[tuple[list[int], Flags]] = [([], live)]
    for each in orbit.tolist():
        cases += [([*taken, each], left & table.compatible[each]) for taken, left in cases if left[each]]
    for taken, left in cases:
        images = bit[group[:, taken]].sum(axis=1)
        if images[0] == images.min():
            keeping = group[images == images[0]]
            yield left & (bit & ~images[0] == 0), keeping, len(group) // len(keeping)


def fixed_by(table: MaskTable, member: Ints) -> MaskTable | None:
    """The table of the solutions that a symmetry leaves as they are, or None when it is plain that there are none."""
    possible = table.compatible[np.arange(len(member)), member]
    if not table.held(possible).any(axis=1).all():
        return None
    follows = (table.variable[member, None] != table.variable) | (member[:, None] == np.arange(len(member)))
    return replace(table, compatible=table.compatible & follows & follows.T)
