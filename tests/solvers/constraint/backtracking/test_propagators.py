"""Domains before and after propagation. None is a failure, and in a definition's rows the target comes last."""

from itertools import product
from operator import add
from random import Random

import pytest

from modeling.constraints import flat
from solvers.constraint.backtracking.options import Options, strategy_for
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.propagation import FAILED
from solvers.constraint.backtracking.search import search_of
from solvers.core.budget import NO_LIMIT, Budget, Pulse
from tests.solvers.constraint.flat_models import ints, model_of

BIT = [0, 1]
BIG = 10**12


def span(low, high):
    return range(low, high + 1)


def linear(coefficients, relation, bound):
    return flat.Linear(ints([range(len(coefficients))]), ints([coefficients]), relation, ints([bound]))


def different(*offsets):
    return flat.AllDifferent(ints(range(len(offsets))), ints(offsets))


def no_overlap(n):
    return flat.NoOverlap(ints(range(n)), ints(range(n, 2 * n)))


CUMULATIVE = flat.Cumulative(ints([0, 1]), ints([2, 3]), ints([4, 5]), 6)
CIRCUIT = flat.Circuit(ints(range(4)))
TABLE = flat.Table(ints([0, 1]), ints([[1, 5], [2, 7], [4, 5], [4, BIG]]))
MAXIMUM, MINIMUM = flat.Extremum((0, 1), largest=True), flat.Extremum((0, 1), largest=False)
AT_MOST_5, IS_3 = flat.Comparison((0, 1), (1, 1), "<=", 5), flat.Comparison((0,), (1,), "==", 3)
PRODUCT, QUOTIENT, ELEMENT = flat.Product((0, 1)), flat.Quotient((0, 1)), flat.Element((0, 1, 2, 3))

CASES = [
    (linear([2, -3], "<=", -4), [span(0, 9), span(0, 3)], [span(0, 2), span(2, 3)]),
    (linear([1, 1], "<=", 1), [span(1, 9), span(1, 9)], None),
    (linear([1, 1, 1], "==", 25), [span(0, 9)] * 3, [span(7, 9)] * 3),
    (linear([1, -1], "==", 2), [[1, 3, 5, 70, 200], span(0, 99)], [[3, 5, 70], [1, 3, 68]]),
    (linear([1, 1, 1], "==", 100), [[1, 3, 90], span(0, 150), [4]], [[1, 3, 90], [6, 93, 95], [4]]),
    (linear([2, 3], "==", 12), [span(0, 9), span(0, 9)], [[0, 3, 6], [0, 2, 4]]),
    (linear([2, 4], "==", BIG + 1), [span(0, BIG)] * 2, None),
    (linear([1, -3], "==", 0), [span(1, BIG), span(0, BIG)], [span(3, BIG - 1), span(1, BIG // 3)]),
    (linear([1, 2], "!=", 7), [[3], span(1, 3)], [[3], [1, 3]]),
    (linear([1, 2], "!=", 7), [[2], span(1, 3)], [[2], span(1, 3)]),
    (linear([1, 2], "!=", 7), [[3], [2]], None),
    (AT_MOST_5, [span(0, 2), span(0, 3), BIT], [span(0, 2), span(0, 3), [1]]),
    (AT_MOST_5, [span(3, 4), span(3, 4), BIT], [span(3, 4), span(3, 4), [0]]),
    (AT_MOST_5, [span(0, 3), span(0, 4), [0]], [span(2, 3), span(3, 4), [0]]),
    (AT_MOST_5, [span(3, 9), span(1, 9), [1]], [span(3, 4), span(1, 2), [1]]),
    (IS_3, [[2, 4], BIT], [[2, 4], [0]]),
    (IS_3, [span(2, 4), [0]], [[2, 4], [0]]),
    (IS_3, [span(2, 4), [1]], [[3], [1]]),
    (flat.Clauses(ints([[0, ~1, 2], [~2, ~3, 0]])), [[0], [1], BIT, BIT], [[0], [1], [1], [0]]),
    (flat.Clauses(ints([[0, ~1, 2]])), [[0], BIT, BIT], [[0], BIT, BIT]),
    (flat.Clauses(ints([[0, 1], [0, ~1]])), [[0], BIT], None),
    (flat.Disjunction((0, ~1)), [BIT, BIT, [0]], [[0], [1], [0]]),
    (flat.Disjunction((0, ~1)), [BIT, [0], BIT], [BIT, [0], [1]]),
    (PRODUCT, [span(-2, 3), span(-5, 4), span(-99, 99)], [span(-2, 3), span(-5, 4), span(-15, 12)]),
    (PRODUCT, [span(-9, 9), span(-3, -2), span(7, 12)], [span(-6, -3), span(-3, -2), span(7, 12)]),
    (PRODUCT, [span(-1, 1), span(-9, 9), [2]], [[-1, 1], [-2, -1, 1, 2], [2]]),
    (flat.Product((0, 0)), [span(-5, 10**9), [BIG]], [[10**6], [BIG]]),
    (QUOTIENT, [span(-7, 9), span(2, 3), span(-9, 9)], [span(-7, 9), span(2, 3), span(-4, 4)]),
    (QUOTIENT, [span(-99, 99), [10], [-2]], [span(-20, -11), [10], [-2]]),
    (QUOTIENT, [[100], span(1, 99), [7]], [[100], span(13, 14), [7]]),
    (flat.Absolute((0,)), [span(-3, 4), [1, 4, 6]], [[-1, 1, 4], [1, 4]]),
    (flat.Absolute((0,)), [span(-5, BIG), span(9, 2 * BIG)], [span(9, BIG), span(9, BIG)]),
    (MAXIMUM, [span(0, 3), span(1, 9), span(5, 7)], [span(0, 3), span(5, 7), span(5, 7)]),
    (MINIMUM, [span(2, 6), span(3, 5), span(0, 9)], [span(2, 6), span(3, 5), span(2, 5)]),
    (ELEMENT, [span(0, 2), [7], [3], [9], span(4, 20)], [[0, 2], [7], [3], [9], [7, 9]]),
    (ELEMENT, [[1], BIT, [2, 4, 6], BIT, span(3, 9)], [[1], BIT, [4, 6], BIT, [4, 6]]),
    (flat.Lookup((0,), {(0,): 8, (1,): 2, (2,): 5}), [span(0, 2), span(3, 9)], [[0, 2], [5, 8]]),
    (TABLE, [span(0, 9), span(0, 6)], [[1, 4], [5]]),
    (TABLE, [span(2, 9), span(6, 2 * BIG)], [[2, 4], span(7, BIG)]),
    (TABLE, [[1], [7]], None),
    (flat.Member(0, ints([-5, 2, 150, 900])), [span(0, 200)], [[2, 150]]),
    (different(0, 1, 2), [[3], span(1, 5), span(0, 5)], [[3], [1, 3, 4, 5], [0, 2, 3, 4, 5]]),
    (different(0, 0, 0), [[1, 9], [1, 5, 9], [1, 9]], [[1, 9], [5], [1, 9]]),
    (different(0, 0, 0, 0), [[1, 5, 9]] * 4, None),
    (different(0, 0, 0), [span(1, 2), span(1, 2), span(1, BIG)], [span(1, 2), span(1, 2), span(3, BIG)]),
    (CIRCUIT, [[1], [2], span(-1, 9), span(-1, 9)], [[1], [2], [3], [0]]),
    (CIRCUIT, [[1], [0], span(0, 3), span(0, 3)], None),
    (no_overlap(2), [span(0, 2), span(0, 9), [3], [4]], [span(0, 2), span(3, 9), [3], [4]]),
    (no_overlap(2), [[0], span(1, 5), span(1, 9), [9]], [[0], span(1, 5), span(1, 5), [9]]),
    (no_overlap(3), [span(0, 5)] * 3 + [[3]] * 3, None),
    (no_overlap(3), [span(0, 20), *[span(1, 5)] * 2, *[[3]] * 3], [span(7, 20), *[span(1, 5)] * 2, *[[3]] * 3]),
    (CUMULATIVE, [[1, 2], span(0, 9), [4], [3], [2], [2], [3]], [[1, 2], span(5, 9), [4], [3], [2], [2], [3]]),
    (CUMULATIVE, [[5], span(0, 7), [4], [3], [2], [2], [3]], [[5], span(0, 2), [4], [3], [2], [2], [3]]),
    (CUMULATIVE, [[0], [1], [4], [3], [2], [2], span(0, 9)], [[0], [1], [4], [3], [2], [2], span(4, 9)]),
    (CUMULATIVE, [[0], [1], [4], [0], [2], [9], [2]], [[0], [1], [4], [0], [2], [9], [2]]),
    (CUMULATIVE, [[0], [3], [4], [1], [2], [2], [3]], None),
]


def propagated(rule, domains):
    if isinstance(rule, flat.Definition):
        model = model_of(domains, definitions={len(domains) - 1: rule})
    else:
        model = model_of(domains, [rule])
    search = search_of(network_of(model, "global", Budget()), strategy_for(Options(), "all"), seed=0, batch=1)
    store = search.store
    if search.propagation.to_fixpoint(store, search.weights, Pulse(), NO_LIMIT) == FAILED:
        return None
    spans = [span(store.low(v), store.high(v)) for v in range(len(domains))]
    return [[x for x in each if store.contains(v, x)] if len(each) < 1000 else each for v, each in enumerate(spans)]


@pytest.mark.parametrize(("rule", "before", "after"), CASES, ids=[type(case[0]).__name__ for case in CASES])
def test_propagation(rule, before, after):
    assert propagated(rule, before) == (after and [list(each) if len(each) < 1000 else each for each in after])


@pytest.mark.parametrize("seed", range(150))
def test_all_different_leaves_exactly_the_bounds_that_solutions_have(seed):
    random = Random(seed)
    lows = [random.randint(60, 65) for _ in range(random.randint(3, 5))]  # the values straddle two words
    domains = [[0], [130], *(span(low, low + random.randint(0, 3)) for low in lows)]
    offsets = [0, 0, *(random.randint(-1, 1) for _ in lows)]
    solutions = [row for row in product(*domains) if len(set(map(add, row, offsets))) == len(row)]
    after = propagated(different(*offsets), domains)
    bounds = [(min(column), max(column)) for column in zip(*solutions, strict=True)]
    assert [(domain[0], domain[-1]) for domain in after or []] == bounds
