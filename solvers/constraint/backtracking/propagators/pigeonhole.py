"""Counting for all-different: n variables need n values, and if there are no more than n, each must be used."""

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.backtracking.agenda import DOMAIN
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.kinds import COSTLY, explains, propagator
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import lowest_bit, popcount


def post(network: Network, variables: Ints, offsets: Ints, first: Ints, last: Ints) -> None:
    """For each row."""
    lengths = (last - first) // 64 + 1
    for words in set(lengths.tolist()):
        rows = lengths == words
        numbers = np.concatenate([offsets[rows], np.zeros((rows.sum(), words), np.int64)], axis=1)
        network.add_rows(propagate, variables[rows], numbers, first[rows], on=DOMAIN, cost=words * variables.shape[1])


@propagator(COSTLY, is_redundant=True)
def propagate(store: Store, variables: Ints, numbers: Ints, first: int) -> bool:
    offsets, lonely = numbers[: len(variables)], numbers[len(variables) :]  # the values that one variable can take
    values = 0
    for word in range(len(lonely)):
        once = twice = taken = 0
        for k in range(len(variables)):
            window = store.window(variables[k], first + 64 * word - int(offsets[k]))
            twice |= once & window
            once |= window
            if store.is_fixed(variables[k]):
                taken |= window
        lonely[word] = once & ~twice & ~taken
        values += popcount(once)
    if values != len(variables):
        return values > len(variables)
    for word in range(len(lonely)):
        for k in range(len(variables) if lonely[word] != 0 else 0):
            start = first + 64 * word - int(offsets[k])
            own = store.window(variables[k], start) & int(lonely[word])
            if own != 0:
                store.fix(variables[k], start + lowest_bit(own))
    return True


@explains(propagate)
def explain(conflict: Conflict, variables: Ints, numbers: Ints, first: int) -> bool:
    """Too few values are left, since every variable has lost the others."""
    n, left = len(variables), 0
    for value in range(first, first + 64 * (len(numbers) - n)):
        k = 0
        while k < n and not conflict.contains(variables[k], value - int(numbers[k])):
            k += 1
        left += int(k < n)
        for loser in range(n if k == n else 0):
            conflict.cite_without(variables[loser], value - int(numbers[loser]))
    return left < n
