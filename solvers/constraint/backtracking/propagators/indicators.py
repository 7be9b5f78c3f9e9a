"""All the 0/1 variables that tell whether one variable has some value, or is at most some value.

With a propagator for each, every change of the variable would wake them all. Here one run serves them, and sets aside
those that are settled. The variables are the one and then the others. The numbers are the values, and then the
sign that the one is taken with. The constant is the place of a note that says how many are still open.
"""

from modeling.arrays import Ints
from modeling.constraints.flat import Comparison
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN
from solvers.constraint.backtracking.kinds import ARITHMETIC, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators.mirror import least, lower_to, most, raise_to
from solvers.constraint.backtracking.store import Store


def suits(network: Network, comparison: Comparison) -> bool:
    signs = [(1,)] if comparison.relation == "==" else [(1,), (-1,)]
    return comparison.coefficients in signs and network.is_narrow(comparison.inputs[0])


def post(network: Network, comparison: Comparison, truth: int) -> None:
    network.gather(_post_all, (comparison.inputs, comparison.coefficients, comparison.relation), (comparison, truth))


def _post_all(network: Network, indicators: list[tuple[Comparison, int]]) -> None:
    comparisons, truths = zip(*indicators, strict=True)
    propagate, event = (equal, DOMAIN) if comparisons[0].relation == "==" else (at_most, BOUNDS)
    values, note = [comparison.bound for comparison in comparisons], network.new_notes([len(truths)])
    network.add(propagate, (*comparisons[0].inputs, *truths), (*values, *comparisons[0].coefficients), note, on=event)


@propagator(ARITHMETIC)
def equal(store: Store, variables: Ints, values: Ints, note: int) -> bool:
    x, truths, count = variables[0], variables[1:], store.recall(note)
    for k in range(count):
        if store.is_fixed(truths[k]):
            value = int(values[k])
            if not (store.fix(x, value) if store.low(truths[k]) == 1 else store.remove(x, value)):
                return False
    for k in range(count - 1, -1, -1):
        is_possible = store.contains(x, int(values[k]))
        if not is_possible or store.is_fixed(x):
            store.fix(truths[k], int(is_possible))
            count = _set_aside(truths, values, k, count)
    return _finish(store, note, count)


@propagator(ARITHMETIC)
def at_most(store: Store, variables: Ints, values: Ints, note: int) -> bool:
    x, truths, count = variables[0], variables[1:], store.recall(note)
    sign = int(values[len(truths)])
    for k in range(count):
        if store.is_fixed(truths[k]):
            value = int(values[k])
            if not (lower_to(store, x, sign, value) if store.low(truths[k]) else raise_to(store, x, sign, value + 1)):
                return False
    low, high = least(store, x, sign), most(store, x, sign)
    for k in range(count - 1, -1, -1):
        if not low <= values[k] < high:
            store.fix(truths[k], int(high <= values[k]))
            count = _set_aside(truths, values, k, count)
    return _finish(store, note, count)


def _set_aside(truths: Ints, values: Ints, k: int, count: int) -> int:
    count -= 1
    truths[k], truths[count] = truths[count], truths[k]
    values[k], values[count] = values[count], values[k]
    return count


def _finish(store: Store, note: int, count: int) -> bool:
    if count < store.recall(note):
        store.remember(note, count)
    return store.agenda.settle() if count > 0 else store.agenda.retire()
