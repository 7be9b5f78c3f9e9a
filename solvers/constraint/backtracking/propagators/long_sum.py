"""A sum of many terms, which sets aside those that are fixed, so that a run takes time for the others alone.

The open terms come first. Two notes say how many they are and what the others leave of the bound, so backtracking
brings them back. The numbers are the weights, and then the place of the notes.
"""

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import Linear
from solvers.constraint.backtracking.kinds import ARITHMETIC, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import linear
from solvers.constraint.backtracking.store import Store

FEWEST_TERMS = 8


def post(network: Network, block: Linear) -> None:
    (rows, terms), sizes = block.variables.shape, np.abs(block.coefficients)
    notes = network.new_notes(np.column_stack([np.full(rows, terms), block.bounds])) + 2 * np.arange(rows)
    numbers = np.column_stack([block.coefficients, notes])
    network.add_rows(equal if block.relation == "==" else at_most, block.variables, numbers, block.bounds)
    shares = sizes / sizes.max(axis=1, keepdims=True)
    are_uneven = shares.min(axis=1) < 1
    network.leverage.append((block.variables[are_uneven], shares[are_uneven]))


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
