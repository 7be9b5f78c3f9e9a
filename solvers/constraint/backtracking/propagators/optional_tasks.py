"""Tasks that count only when a literal holds."""

from itertools import combinations

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import (
    cumulative,
    no_overlap,
    product,
    sums,
)
from solvers.constraint.backtracking.store import Store


@posts(flat.OptionalNoOverlap)
def post_no_overlap(network: Network, tasks: flat.OptionalNoOverlap) -> None:
    starts, durations, present = tasks.starts.tolist(), tasks.durations.tolist(), truths(network, tasks.present)
    if len(starts) > no_overlap.MOST_PAIRED:
        cumulative.post(network, starts, durations, present, network.new_helper(1, 1))
        return
    for first, second in combinations(zip(starts, durations, present, strict=True), 2):
        no_overlap.post_pair(network, propagate, first, second)


@posts(flat.OptionalCumulative)
def post_cumulative(network: Network, tasks: flat.OptionalCumulative) -> None:
    demands = []
    for demand, present in zip(tasks.demands.tolist(), truths(network, tasks.present), strict=True):
        demands.append(network.new_helper(0, network.high[demand], (demand, present)))
        product.post_product(network, flat.Product((demand, present)), demands[-1])
    cumulative.post(network, tasks.starts.tolist(), tasks.durations.tolist(), demands, tasks.capacity)


def truths(network: Network, literals: Ints) -> list[int]:
    """A 0/1 variable for each literal."""
    found = literals.tolist()
    for at, literal in enumerate(found):
        if literal < 0:
            found[at] = network.new_helper(0, 1, (~literal,))
            sums.post(network, (found[at], ~literal), (1, 1), "==", 1)
    return list(found)


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    """Two tasks, each a start, a duration and its presence. They are swapped only if both are present."""
    swapped, first, second = variables[0], variables[1:4], variables[4:]
    if store.high(first[2]) == 0 or store.high(second[2]) == 0:
        return store.fix(swapped, 0)
    if store.low(swapped) == 1 and not (store.fix(first[2], 1) and store.fix(second[2], 1)):
        return False
    if store.low(first[2]) == 1 and store.low(second[2]) == 1:
        return no_overlap.order(store, swapped, first, second)
    if no_overlap.fits(store, second, first):
        if store.high(swapped) == 1:
            return True
    elif not store.fix(swapped, 0):
        return False
    if no_overlap.fits(store, first, second):
        return True
    return store.at_most(first[2], 1 - store.low(second[2])) and store.at_most(second[2], 1 - store.low(first[2]))


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    swapped, first, second = variables[0], variables[1:4], variables[4:]
    conflict.cite_domain(swapped)
    if conflict.low(swapped) == 1:
        absent = first[2] if conflict.high(first[2]) == 0 else second[2]
        if conflict.high(absent) == 1:
            return no_overlap.overruns(conflict, second, first)
        conflict.cite_value(absent)
        return True
    conflict.cite_domain(first[2])
    conflict.cite_domain(second[2])
    are_in_order = conflict.high(swapped) == 0 and conflict.low(first[2]) == 1 and conflict.low(second[2]) == 1
    return are_in_order and no_overlap.overruns(conflict, first, second)
