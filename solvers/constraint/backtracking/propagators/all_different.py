"""The values `variable + offset` differ: once one is fixed, the others lose it.

The numbers are the offsets; the positions, with those first whose values have yet to be taken from the others; the
place of a note that says how many those are; and whether all are narrow, since a wide one can keep a taken value.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import NOBODY
from solvers.constraint.backtracking.kinds import CHEAP, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import edge_finding, hall, pigeonhole, sums
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import lowest_bit, shift_up, without_lowest


@posts(flat.AllDifferent)
def post(network: Network, constraint: flat.AllDifferent) -> None:
    network.gather(_post_rows, len(constraint.variables), constraint)


def _post_rows(network: Network, constraints: list[flat.AllDifferent]) -> None:
    variables, offsets = np.array([c.variables for c in constraints]), np.array([c.offsets for c in constraints])
    (rows, count), (low, high) = variables.shape, network.bounds(variables)
    if not np.diff(np.sort(variables)).all() and any(len(set(_terms(c))) < count for c in constraints):
        sums.post_false(network)
    elif network.cascades:
        notes, are_narrow = network.new_notes([count] * rows), (high - low).max(axis=1) < network.widest_narrow
        numbers = np.empty((rows, 2 * count + 2), np.int64)
        numbers[:, :count], numbers[:, count:-2] = offsets, np.arange(count)
        numbers[:, -2], numbers[:, -1] = np.arange(notes, notes + rows), are_narrow
        network.add_for_each(propagate, variables, numbers, on=FIXED)
        if network.strength == "global" and count > 2:
            _post_counting(network, variables, offsets, (low + offsets).min(axis=1), (high + offsets).max(axis=1))
    else:
        for constraint in constraints:
            for (x, a), (y, b) in combinations(_terms(constraint), 2):
                if x != y:
                    sums.post(network, (x, y), (1, -1), "!=", b - a)


def _terms(constraint: flat.AllDifferent) -> Iterator[tuple[int, int]]:
    return zip(constraint.variables.tolist(), constraint.offsets.tolist(), strict=True)


def _post_counting(network: Network, variables: Ints, offsets: Ints, first: Ints, last: Ints) -> None:
    """Each row's values lie from `first` to `last`."""
    count, gaps = variables.shape[1], last - first
    if (are_narrow := gaps < network.widest_narrow).any():
        pigeonhole.post(network, variables[are_narrow], offsets[are_narrow], first[are_narrow], last[are_narrow])
    for row in np.flatnonzero((gaps >= count) | ~are_narrow):  # with no value to spare, Hall intervals add little
        own, shifts = variables[row].tolist(), offsets[row].tolist()
        if are_narrow[row]:
            hall.post(network, own, shifts, range(first[row], last[row] + 1))
        else:
            edge_finding.post(network, own, [network.new_helper(1, 1)] * count, shifts)


@propagator(CHEAP)
def propagate(store: Store, variables: Ints, numbers: Ints, position: int) -> bool:
    if not store.is_fixed(variables[position]):
        return True
    offsets, order, note = numbers, numbers[len(variables) :], int(numbers[2 * len(variables)])
    taken, count, own = store.low(variables[position]) + int(offsets[position]), store.recall(note), -1
    for first in range(0, count, 64):
        holders = 0  # gathered without a test, whose outcome a processor could not guess
        for place in range(first, min(count, first + 64)):
            k = order[place]
            holders |= shift_up(int(store.contains(variables[k], taken - int(offsets[k]))), place - first)
        while holders != 0:
            place = first + lowest_bit(holders)
            k, holders = order[place], without_lowest(holders)
            if k == position:
                own = place
            elif not store.remove(variables[k], taken - int(offsets[k])):
                return False
    if own >= 0 and numbers[2 * len(variables) + 1]:
        order[own], order[count - 1] = order[count - 1], position
        store.remember(note, count - 1)
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, offsets: Ints, position: int) -> bool:
    own, other = variables[position], conflict.focus
    if other == NOBODY or not (conflict.is_fixed(own) and conflict.is_fixed(other)):
        return False
    offset = conflict.low(own) + int(offsets[position]) - conflict.low(other)
    for k in range(len(variables)):
        if k != position and variables[k] == other and offsets[k] == offset:
            conflict.cite_value(own)
            conflict.cite_value(other)
            return True
    return False
