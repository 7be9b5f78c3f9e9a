"""A weighted sum is at most a bound, or equal to it. Bounds consistent, and arc consistent on the last two unknowns."""

from modeling.arrays import Ints
from modeling.constraints.flat import Linear
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, FIXED, NOTHING
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.decisions import EQUAL
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import disequality
from solvers.constraint.backtracking.propagators.mirror import least, lower_to, most, raise_to, window
from solvers.constraint.backtracking.store import Store

_SHORT = 4  # a longer equation is not woken by holes


def post(network: Network, block: Linear) -> None:
    rows = block.variables, block.coefficients, block.bounds
    if block.relation == "<=":
        is_settled_at_root = block.variables.shape[1] == 1 and network.cascades
        network.add_rows(at_most, *rows, on=NOTHING if is_settled_at_root else BOUNDS)
    elif block.relation == "!=":
        network.add_rows(disequality.propagate, *rows, on=FIXED)
    else:
        has_holes = block.variables.shape[1] <= _SHORT or network.strength != "global"
        network.add_rows(equal, *rows, on=DOMAIN if has_holes else BOUNDS)


def extent(store: Store, variables: Ints, weights: Ints) -> tuple[int, int]:
    """The least and the most that the sum can be."""
    low = high = 0
    for k in range(len(variables)):
        weight = int(weights[k])
        at_low, at_high = weight * store.low(variables[k]), weight * store.high(variables[k])
        low += min(at_low, at_high)
        high += max(at_low, at_high)
    return low, high


@propagator(ARITHMETIC)
def at_most(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    low, high = extent(store, variables, weights)
    if high <= bound:
        return store.agenda.retire()
    return _tighten(store, variables, weights, bound - low, high - low) and store.agenda.settle()


def at_least(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    low, high = extent(store, variables, weights)
    if low >= bound:
        return store.agenda.retire()
    return _tighten(store, variables, weights, high - low, high - bound) and store.agenda.settle()


@propagator(ARITHMETIC)
def equal(store: Store, variables: Ints, weights: Ints, bound: int) -> bool:
    """Most runs find nothing to do, so one pass gathers all that it takes to tell."""
    low = high = widest = known = unknowns = first = second = 0
    for k in range(len(variables)):
        weight = int(weights[k])
        at_low, at_high = weight * store.low(variables[k]), weight * store.high(variables[k])
        low, high, widest = low + min(at_low, at_high), high + max(at_low, at_high), max(widest, abs(at_high - at_low))
        if at_low == at_high:
            known += at_low
        else:
            unknowns, first, second = unknowns + 1, second, k
    if widest > min(bound - low, high - bound):
        return _tighten(store, variables, weights, bound - low, high - bound)  # which wakes it again
    store.agenda.listen_for(DOMAIN if unknowns == 2 else BOUNDS)
    if unknowns != 2:
        return True
    x, a, y, b = int(variables[first]), int(weights[first]), int(variables[second]), int(weights[second])
    if not (store.narrow[x] and store.narrow[y]):
        return True
    rest = bound - known
    return _revise(store, x, a, y, b, rest) and _revise(store, y, b, x, a, rest) and store.agenda.settle()


def _tighten(store: Store, variables: Ints, weights: Ints, rise: int, fall: int) -> bool:
    """No term may rise from its least by more than `rise`, nor fall from its most by more than `fall`."""
    if rise < 0 or fall < 0:
        return False
    for k in range(len(variables)):
        variable, weight = int(variables[k]), int(weights[k])
        low, high = least(store, variable, weight), most(store, variable, weight)
        spread = abs(weight) * (high - low)
        if spread > rise and not lower_to(store, variable, weight, low + _steps(rise, abs(weight))):
            return False
        if spread > fall and not raise_to(store, variable, weight, high - _steps(fall, abs(weight))):
            return False
    return True


def _steps(distance: int, length: int) -> int:
    """A division is slow."""
    return distance if length == 1 else 0 if distance < length else distance // length


def _revise(store: Store, x: int, a: int, y: int, b: int, bound: int) -> bool:
    """Keep the values of x for which some y gives `a * x + b * y == bound`."""
    if abs(a) == 1 and abs(b) == 1:
        first = store.low(x)
        while first <= store.high(x):
            if not store.keep(x, first, window(store, y, -a * b, first - a * bound)):
                return False
            first += 64
        return True
    for value in range(store.low(x), store.high(x) + 1):
        rest = bound - a * value
        if store.contains(x, value) and (rest % b != 0 or not store.contains(y, rest // b)):  # noqa: SIM102
            if not store.remove(x, value):
                return False
    return True


@explains(at_most)
def explain_at_most(conflict: Conflict, variables: Ints, weights: Ints, bound: int) -> bool:
    return exceeds(conflict, variables, weights, 1, bound)


@explains(equal)
def explain_equal(conflict: Conflict, variables: Ints, weights: Ints, bound: int) -> bool:
    if len(variables) == 2 and conflict.assumed & 3 == EQUAL and _misses(conflict, variables, weights, bound):
        return True
    return (
        exceeds(conflict, variables, weights, 1, bound)
        or exceeds(conflict, variables, weights, -1, -bound)
        or _misses(conflict, variables, weights, bound)
    )


def exceeds(conflict: Conflict, variables: Ints, weights: Ints, sign: int, bound: int) -> bool:
    """Whether `sign` times the sum is above the bound. What it has to spare weakens the bounds that are cited."""
    spare, leasts = -bound - 1, conflict.scratch[0]
    for k in range(len(variables)):
        weight = sign * int(weights[k])
        leasts[k] = conflict.least(variables[k], weight)
        spare += abs(weight) * int(leasts[k])
    if spare < 0:
        return False
    for k in range(len(variables)):
        weight = sign * int(weights[k])
        risen = int(leasts[k]) - conflict.given_least(variables[k], weight)
        if risen > 0:
            eased = min(risen, _steps(spare, abs(weight)))
            spare -= eased * abs(weight)
            conflict.cite_least(variables[k], weight, int(leasts[k]) - eased)
    return True


def _misses(conflict: Conflict, variables: Ints, weights: Ints, bound: int) -> bool:
    """Whether all variables but one are fixed, and that one lacks the value that would complete the sum."""
    if len(variables) == 0:
        return False
    last = int(len(variables) > 1 and variables[0] == conflict.focus)
    for k in range(len(variables)):
        if not conflict.is_fixed(variables[k]):
            last = k
    for k in range(len(variables)):
        if k != last:
            if not conflict.is_fixed(variables[k]):
                return False
            bound -= int(weights[k]) * conflict.low(variables[k])
    weight = int(weights[last])
    if bound % weight == 0:
        if conflict.contains(variables[last], bound // weight):
            return False
        conflict.cite_without(variables[last], bound // weight)
    for k in range(len(variables)):
        if k != last:
            conflict.cite_value(variables[k])
    return True
