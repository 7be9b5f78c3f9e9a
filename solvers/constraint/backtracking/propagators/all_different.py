"""The values `variable + offset` differ: once one is fixed, the others lose it.

The numbers are the offsets; the positions, with those first whose values have yet to be taken from the others; the
place of a note that says how many those are; and whether all are narrow, since a wide one can keep a taken value.
"""

from collections.abc import Sequence
from itertools import combinations
from operator import add

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.agenda import FIXED
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.clause_learning.implications import NOBODY
from solvers.constraint.backtracking.kinds import CHEAP, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import edge_finding, hall, linear, pigeonhole
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import lowest_bit, shift_up, without_lowest


@posts(flat.AllDifferent)
def post_all_different(network: Network, constraint: flat.AllDifferent) -> None:
    post(network, constraint.variables.tolist(), constraint.offsets.tolist())


def post(network: Network, variables: Sequence[int], offsets: Sequence[int]) -> None:
    terms = list(zip(variables, offsets, strict=True))
    if len(set(terms)) < len(terms):
        linear.post_false(network)
    elif network.cascades:
        note, are_narrow = network.new_notes([len(terms)]), all(map(network.is_narrow, variables))
        network.add_for_each(propagate, variables, (*offsets, *range(len(terms)), note, are_narrow), on=FIXED)
        if network.strength == "global" and len(terms) > 2:
            _post_counting(network, variables, offsets)
    else:
        for (x, a), (y, b) in combinations(terms, 2):
            if x != y:
                linear.post(network, (x, y), (1, -1), "!=", b - a)


def _post_counting(network: Network, variables: Sequence[int], offsets: Sequence[int]) -> None:
    first = min(map(add, map(network.low.__getitem__, variables), offsets))
    last = max(map(add, map(network.high.__getitem__, variables), offsets))
    if last - first >= network.widest_narrow:
        edge_finding.post(network, variables, [network.new_helper(1, 1)] * len(variables), offsets)
        return
    pigeonhole.post(network, variables, offsets, range(first, last + 1))
    if last - first >= len(variables):  # with no value to spare, Hall intervals add little
        hall.post(network, variables, offsets, range(first, last + 1))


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
