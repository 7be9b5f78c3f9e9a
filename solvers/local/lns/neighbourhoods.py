"""Ways to choose the part of a solution that is searched again. Each frees about a given share of what it looks at."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations
from random import Random
from typing import NamedTuple, TypeAlias

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.branching import MIN, RANDOM
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import Subproblem


class Draw(NamedTuple):
    """What a neighbourhood is chosen from."""

    values: Ints
    """Of all variables, in the best solution."""
    share: float
    focus: int
    """A decision that costs something now, or any."""
    random: Random


Neighbourhood: TypeAlias = Callable[[Draw], Subproblem]
Selection: TypeAlias = Callable[[Draw], Ints]
"""Gives the decisions to free."""

_MOST_ARRAYS = 3
_SMALLEST_ARRAY = 6
_MOST_AXES = 3


def neighbourhoods(structure: Structure, arrays: Sequence[Ints]) -> Iterator[tuple[str, Neighbourhood]]:
    """`arrays` has the numbers of each of the spec's variables, in its shape."""
    everything = np.arange(structure.model.decisions)
    yield "related variables", partial(_freeing, partial(_related, structure), everything, everything[:0])
    yield "random variables", partial(_freeing, partial(_scattered, everything), everything, everything[:0])
    large = sorted((array for array in arrays if array.size >= _SMALLEST_ARRAY), key=lambda array: -array.size)
    for array in large[:_MOST_ARRAYS]:
        # Other variables often follow from the array's, so they stay free, and start from their values.
        parts = array.ravel(), np.setdiff1d(everything, array)
        axes = [axis for axis, length in enumerate(array.shape) if length > 1][:_MOST_AXES]
        for cut in (cut for count in (1, 2) for cut in combinations(axes, count)):
            yield "rows", partial(_freeing, partial(_rows, array, cut), *parts)
        if (structure.model.high - structure.model.low)[array].max() > 1:
            yield "values", partial(_freeing, partial(_sharing_values, array.ravel()), *parts)
        if array.size < len(everything):
            yield "related variables", partial(_freeing, partial(_related, structure), *parts)


def _freeing(select: Selection, among: Ints, others: Ints, draw: Draw) -> Subproblem:
    is_free = np.zeros(len(draw.values), np.bool_)
    is_free[select(draw)] = True
    return Subproblem(
        draw.values, among[~is_free[among]], others, value_order=draw.random.choice((MIN, RANDOM, RANDOM))
    )


def how_many(share: float, total: int, random: Random) -> int:
    """Rounded at random, so that a small change of the share has an effect."""
    return min(total, max(2, math.floor(share * total + random.random())))


def _scattered(decisions: Ints, draw: Draw) -> Ints:
    count = how_many(draw.share, len(decisions), draw.random)
    return np.append(decisions[draw.random.sample(range(len(decisions)), count)], draw.focus)


def _related(structure: Structure, draw: Draw) -> Ints:
    """Grow a set from the focus, each time by a constraint that touches it."""
    random, decisions = draw.random, structure.model.decisions
    count, chosen, listed = how_many(draw.share, decisions, random), {draw.focus}, [draw.focus]
    for _ in range(2 * count):
        scopes = structure.neighbours.get(random.choice(listed))
        scope = random.choice(scopes) if scopes else (random.randrange(decisions),)
        if len(scope) > 2 + count // 2:
            scope = tuple(random.sample(scope, 2 + count // 2))
        listed += [decision for decision in scope if decision not in chosen]
        chosen.update(scope)
        if len(listed) >= count:
            break
    return np.array(listed)


def _rows(array: Ints, axes: Sequence[int], draw: Draw) -> Ints:
    """Along each of the axes, some indices: scattered or in a run, and with the focus among them if it can be."""
    random, offset = draw.random, draw.focus - int(array.flat[0])
    centre = np.unravel_index(offset if 0 <= offset < array.size else random.randrange(array.size), array.shape)
    for axis in axes:
        length, middle = array.shape[axis], int(centre[axis])
        count = how_many(draw.share ** (1 / len(axes)), length, random)
        if random.random() < 0.5:
            first = min(max(middle - random.randrange(count), 0), length - count)
            array = array.take(range(first, first + count), axis)
        else:
            array = array.take([middle, *random.sample(range(length), count - 1)], axis)
    return array.ravel()


def _sharing_values(array: Ints, draw: Draw) -> Ints:
    """All elements that hold one of a few values, such as the items of some bins."""
    held = draw.values[array]
    used = np.unique(held).tolist()
    chosen = draw.random.sample(used, how_many(draw.share, len(used), draw.random))
    if array[0] <= draw.focus <= array[-1]:
        chosen[0] = draw.values[draw.focus]
    return array[np.isin(held, chosen)]
