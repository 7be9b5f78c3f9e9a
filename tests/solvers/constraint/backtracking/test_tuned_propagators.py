"""The propagators that keep notes, or work a word at a time, along random walks down and up the search tree."""

from itertools import product
from random import Random

import pytest

from modeling.constraints import flat
from solvers.constraint.backtracking.kinds import KINDS
from solvers.constraint.backtracking.network import KIND
from solvers.constraint.backtracking.options import Options, strategy_for
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.propagation import FAILED
from solvers.constraint.backtracking.propagators import compact_table, difference, indicators, long_sum
from solvers.constraint.backtracking.search import search_of
from solvers.core.budget import NO_LIMIT, Budget, Pulse
from tests.solvers.constraint.flat_models import ints, model_of, solutions


def walk(model, kind, random, steps=40):
    """The domains at each node, or None where it fails, with the solutions that agree with the decisions."""
    search = search_of(network_of(model, "global", Budget()), strategy_for(Options(), "all"), seed=0, batch=1)
    assert KINDS[kind].number in search.propagation.records[:, KIND]
    store, above, rows = search.store, [], solutions(model)
    for _ in range(steps):
        fails = search.propagation.to_fixpoint(store, search.weights, Pulse(), NO_LIMIT) == FAILED
        domains = None if fails else [list(store.values(v)) for v in range(model.decisions)]
        yield domains, rows
        if fails or all(len(domain) == 1 for domain in domains):
            if not above:
                return
            del above[random.randrange(len(above)) + 1 :]
            mark, rows = above.pop()
            store.agenda.clear()
            store.trail.undo(mark)
            continue
        above.append((store.trail.mark(), rows))
        variable = random.choice([v for v, domain in enumerate(domains) if len(domain) > 1])
        kept = random.sample(domains[variable], random.choice([1, random.randrange(1, len(domains[variable]))]))
        assert all(store.remove(variable, value) for value in domains[variable] if value not in kept)
        rows = [row for row in rows if row[variable] in kept]


def supported(rows):
    return [sorted(set(column)) for column in zip(*rows, strict=True)] or None


@pytest.mark.parametrize("seed", range(12))
def test_a_compact_table_is_arc_consistent(seed):
    random = Random(seed)
    domains = [range(-70, 5), range(3), range(60, 66)]
    rows = random.sample(list(product(range(-72, 3), range(3), range(61, 68))), random.choice([64, 65, 200]))
    model = model_of(domains, [flat.Table(ints(range(3)), ints(rows))])
    for left, agreeing in walk(model, compact_table.propagate, random):
        assert left == supported(agreeing)


@pytest.mark.parametrize("seed", range(12))
def test_a_difference_is_arc_consistent_once_a_variable_is_fixed(seed):
    random = Random(seed)
    domains = [sorted(random.sample(range(-80, 80), size)) for size in (50, 50, 2)]
    weights = random.choice([[1, 1, -1], [1, -1, 1], [-1, 1, 1], [-1, -1, 1], [1, -1, -1]])
    model = model_of(domains, [flat.Linear(ints([range(3)]), ints([weights]), "==", ints([random.randint(-9, 9)]))])
    for left, agreeing in walk(model, difference.equal, random):
        if left is None or min(map(len, left)) == 1:
            assert left == supported(agreeing)
        else:
            assert all(value in domain for row in agreeing for value, domain in zip(row, left, strict=True))


@pytest.mark.parametrize(("relation", "kind"), [("==", long_sum.equal), ("<=", long_sum.at_most)])
@pytest.mark.parametrize("seed", range(6))
def test_a_long_sum_loses_no_solution_and_lets_nothing_else_pass(seed, relation, kind):
    random = Random(seed)
    weights = [1, *(random.choice([-5, -2, -1, 1, 3, 4]) for _ in range(7))]
    domains = [range(-1, 2), range(3), *[range(2)] * 6]
    model = model_of(domains, [flat.Linear(ints([range(8)]), ints([weights]), relation, ints([sum(weights) // 2]))])
    for left, agreeing in walk(model, kind, random, steps=100):
        if left is None or max(map(len, left)) == 1 or relation == "<=":
            assert left == supported(agreeing)
        else:
            assert all(value in domain for row in agreeing for value, domain in zip(row, left, strict=True))


@pytest.mark.parametrize(
    ("relation", "sign", "kind"),
    [("==", 1, indicators.equal), ("<=", 1, indicators.at_most), ("<=", -1, indicators.at_most)],
)
@pytest.mark.parametrize("seed", range(6))
def test_the_comparisons_of_one_variable_are_arc_consistent_together(seed, relation, sign, kind):
    random = Random(seed)
    domain = sorted(random.sample(range(-70, 70), 8))
    bounds = [sign * value for value in random.sample([*domain, -71, 0, 71], 5)]
    definitions = {6 + k: flat.Comparison((0,), (sign,), relation, bound) for k, bound in enumerate(bounds)}
    copies = flat.Linear(ints([[1 + k, 6 + k] for k in range(5)]), ints([[1, -1]] * 5), "==", ints([0] * 5))
    model = model_of([domain, *[range(2)] * 10], [copies], definitions, decisions=6)
    for left, agreeing in walk(model, kind, random):
        assert left == supported(agreeing)
