"""Tasks do not overlap. Each pair has a 0/1 helper that tells which comes first, and search can branch on it."""

from itertools import combinations

from modeling.arrays import Ints
from modeling.constraints import flat
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import ARITHMETIC, Propagator, explains, posts, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import cumulative, edge_finding
from solvers.constraint.backtracking.store import Store

MOST_PAIRED = 200


@posts(flat.NoOverlap)
def post(network: Network, tasks: flat.NoOverlap) -> None:
    starts, durations = tasks.starts.tolist(), tasks.durations.tolist()
    if len(starts) > MOST_PAIRED:
        one = network.new_helper(1, 1)
        cumulative.post(network, starts, durations, [one] * len(starts), one)
        return
    for first, second in combinations(zip(starts, durations, strict=True), 2):
        post_pair(network, propagate, first, second)
    if network.strength == "global" and len(starts) > 2:
        edge_finding.post(network, starts, durations, [0] * len(starts))


def post_pair(network: Network, propagate: Propagator, first: tuple[int, ...], second: tuple[int, ...]) -> None:
    """A task is its start, and then its other variables."""
    swapped = network.new_helper(0, 1, (*first, *second))
    network.orderings[swapped] = first[0], second[0]
    network.add(propagate, (swapped, *first, *second))
    if first[0] in network.hints and second[0] in network.hints:
        network.hints[swapped] = int(network.hints[first[0]] > network.hints[second[0]])


@propagator(ARITHMETIC)
def propagate(store: Store, variables: Ints, numbers: Ints, constant: int) -> bool:
    return order(store, variables[0], variables[1:3], variables[3:])


def order(store: Store, swapped: int, first: Ints, second: Ints) -> bool:
    if not store.within(swapped, int(not fits(store, first, second)), int(fits(store, second, first))):
        return False
    if store.high(swapped) == 0:
        return precede(store, first, second)
    return store.low(swapped) == 0 or precede(store, second, first)


def fits(store: Store, task: Ints, later: Ints) -> bool:
    return store.low(task[0]) + store.low(task[1]) <= store.high(later[0])


def precede(store: Store, task: Ints, later: Ints) -> bool:
    start, duration, next_start = task[0], task[1], later[0]
    return (
        start != next_start
        and store.at_least(next_start, store.low(start) + store.low(duration))
        and store.at_most(start, store.high(next_start) - store.low(duration))
        and store.at_most(duration, store.high(next_start) - store.low(start))
    )


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, constant: int) -> bool:
    swapped, first, second = variables[0], variables[1:3], variables[3:]
    conflict.cite_domain(swapped)
    if conflict.low(swapped) == 1:
        return overruns(conflict, second, first)
    return conflict.high(swapped) == 0 and overruns(conflict, first, second)


def overruns(conflict: Conflict, task: Ints, later: Ints) -> bool:
    """Whether a task is sure to end after the other starts."""
    duration = conflict.low(task[1])
    conflict.cite_at_least(task[1], duration)
    return conflict.cite_overtaking(task[0], later[0], 1, duration)
