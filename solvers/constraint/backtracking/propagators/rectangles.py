"""Rectangles share no area: of each two that are present, one ends before the other begins, along some axis."""

from itertools import combinations

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import no_overlap, optional_tasks
from solvers.constraint.backtracking.store import Store

_PRESENT, _FIELDS = 4, 5


@posts(flat.NoOverlap2D)
def post(network: Network, boxes: flat.NoOverlap2D) -> None:
    columns = (column.tolist() for column in (boxes.xs, boxes.widths, boxes.ys, boxes.heights))
    for first, second in combinations(zip(*columns, optional_tasks.truths(network, boxes.present), strict=True), 2):
        network.add(propagate, (*first, *second))


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    ways = earlier = later = 0
    for way in range(4):
        one = _FIELDS * (way & 1) + (way & 2)
        other = _FIELDS * (1 - (way & 1)) + (way & 2)
        if no_overlap.fits(store, variables[one:], variables[other:]):
            ways, earlier, later = ways + 1, one, other
    first, second = variables[_PRESENT], variables[_FIELDS + _PRESENT]
    if ways == 0:
        return store.at_most(first, 1 - store.low(second)) and store.at_most(second, 1 - store.low(first))
    if ways > 1 or store.low(first) == 0 or store.low(second) == 0:
        return True
    return no_overlap.precede(store, variables[earlier:], variables[later:])


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    """Both are present, and no way to lie apart is left."""
    for way in range(4):
        one = _FIELDS * (way & 1) + (way & 2)
        other = _FIELDS * (1 - (way & 1)) + (way & 2)
        present = variables[_FIELDS * (way & 1) + _PRESENT]
        if conflict.low(present) == 0 or not no_overlap.overruns(conflict, variables[one:], variables[other:]):
            return False
        conflict.cite_value(present)
    return True
