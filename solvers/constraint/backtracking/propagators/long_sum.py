"""A sum of many terms, which sets aside those that are fixed, so that a run takes time for the others alone.

The open terms come first. Two notes say how many they are and what the others leave of the bound, so backtracking
brings them back. The numbers are the weights, and then the place of the notes.
"""

from collections.abc import Sequence
from math import gcd

from modeling.arrays import Ints
from modeling.constraints.flat import Relation
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.store import Store

_FEWEST_TERMS = 8


def suits(weights: Sequence[int], relation: Relation, bound: int) -> bool:
    """`linear` refutes an equation whose bound no sum of the weights' multiples can reach."""
    return len(weights) >= _FEWEST_TERMS and (relation == "<=" or bound % gcd(*weights) == 0)


def post(network: Network, variables: Sequence[int], weights: Sequence[int], relation: Relation, bound: int) -> None:
    notes = network.new_notes((len(variables), bound))
    network.add(equal if relation == "==" else at_most, variables, (*weights, notes), bound)
    largest = max(map(abs, weights))
    if min(map(abs, weights)) < largest:
        for variable, weight in zip(variables, weights, strict=True):
            network.leverage[variable] = max(network.leverage.get(variable, 0.0), abs(weight) / largest)


@propagator(ARITHMETIC)
def at_most(store: Store, variables: Ints, numbers: Ints, bound: int) -> bool:
    terms, rest = _set_aside(store, variables, numbers)
    return linear.at_most(store, variables[:terms], numbers, rest)


@propagator(ARITHMETIC)
def equal(store: Store, variables: Ints, numbers: Ints, bound: int) -> bool:
    terms, rest = _set_aside(store, variables, numbers)
    return linear.equal(store, variables[:terms], numbers, rest)


def _set_aside(store: Store, variables: Ints, numbers: Ints) -> tuple[int, int]:
    notes = int(numbers[len(variables)])
    terms, rest = store.recall(notes), store.recall(notes + 1)
    for k in range(terms - 1, -1, -1):
        if store.is_fixed(variables[k]):
            terms, rest = terms - 1, rest - int(numbers[k]) * store.low(variables[k])
            variables[k], variables[terms] = variables[terms], variables[k]
            numbers[k], numbers[terms] = numbers[terms], numbers[k]
    if terms < store.recall(notes):
        store.remember(notes, terms)
        store.remember(notes + 1, rest)
    return terms, rest


explains(at_most)(linear.explain_at_most)
explains(equal)(linear.explain_equal)
