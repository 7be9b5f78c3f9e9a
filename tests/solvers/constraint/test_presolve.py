from itertools import combinations
from random import Random

import numpy as np
import pytest

from modeling.constraints.flat import AllDifferent, Clauses, Linear, Member, Sum
from solvers.constraint.presolve import presolve
from tests.solvers.constraint.flat_models import ints, model_of, random_model, solutions


def differences(relation, rows):
    """`x - y  relation  gap` for each row `(x, y, gap)`."""
    rows = ints(rows)
    return Linear(rows[:, :2], np.tile([1, -1], (len(rows), 1)), relation, rows[:, 2])


def pairwise_queens(n):
    rows = [(s, t, slope * (t - s)) for s, t in combinations(range(n), 2) for slope in (0, 1, -1)]
    return model_of([range(1, n + 1)] * n, [differences("!=", rows)])


def tangle(random):
    """A model that is mostly ties, disequalities and bounds."""
    size = random.randint(3, 5)
    domains = [sorted(random.sample(range(-2, 4), random.randint(2, 4))) for _ in range(size)]
    shift = random.randint(-1, 1)

    def rows(count):
        return [(*random.sample(range(size + 1), 2), random.choice([0, 0, 0, 1, -1])) for _ in range(count)]

    factor, relation = random.choice([-2, -1, 1, 2]), random.choice(["==", "!=", "<=", "<="])
    constraints = [differences("!=", rows(random.randint(1, 12)))]
    constraints += [differences("==", rows(1)) for _ in range(random.randint(0, 2))]
    constraints.append(
        Linear(ints([[random.randrange(size)]]), ints([[factor]]), relation, ints([random.randint(0, 3)]))
    )
    helper = [value + shift for value in domains[1]]
    return model_of([*domains, helper], constraints, {size: Sum((1,), (1,), shift)})


@pytest.mark.parametrize("generate", [random_model, tangle])
def test_presolving_keeps_the_solutions(generate):
    for seed in range(150):
        model = generate(Random(seed))
        presolved = presolve(model)
        assert solutions(presolved) == solutions(model), seed
        assert all(value in presolved.domain(v) for v, value in presolved.hints.items())


def test_unary_constraints_become_domains_and_pass_along_ties():
    unary = [Member(0, ints([1, 2, 5, 7])), Linear(ints([[1]]), ints([[-2]]), "<=", ints([-7])), Clauses(ints([[~2]]))]
    presolved = presolve(model_of([range(10), range(10**12), range(2)], [*unary, differences("==", [(1, 0, 2)])]))
    assert [list(presolved.domain(v)) for v in range(3)] == [[2, 5, 7], [4, 7, 9], [0]]
    assert len(presolved.constraints) == 1


def test_a_tied_variable_is_replaced_by_its_root():
    constraints = [AllDifferent(ints([0, 1, 2]), ints([0, 0, 0])), differences("==", [(2, 1, 3), (0, 1, -1)])]
    merged = presolve(model_of([range(9)] * 3, constraints)).constraints[0]
    assert (merged.variables.tolist(), merged.offsets.tolist()) == ([0, 0, 0], [0, 1, 4])


def test_pairwise_disequalities_merge_into_all_different_with_offsets():
    merged = presolve(pairwise_queens(30)).constraints
    assert [each.variables.tolist() for each in merged] == [list(range(30))] * 3
    assert sorted(each.offsets.tolist() for each in merged) == [[s * i for i in range(30)] for s in (-1, 0, 1)]


def test_a_chain_of_inequalities_bounds_a_difference():
    chain = differences("<=", [(0, 1, -1), (1, 2, -2)])
    model = model_of([range(10)] * 3 + [range(-8, 11)], [chain], {3: Sum((0, 2), (-1, 1), 1)})
    added = presolve(model).constraints[-1]
    assert (added.variables.tolist(), added.coefficients.tolist(), added.bounds.tolist()) == ([[3]], [[-1]], [-4])


@pytest.mark.parametrize("seed", range(100))
def test_bounds_on_differences_keep_the_solutions(seed):
    random = Random(seed)
    pairs = [random.sample(range(4), 2) for _ in range(random.randint(2, 5))]
    factors = [random.choice([-2, -1, 1, 3]) for _ in pairs]
    rows = Linear(ints(pairs), ints([(f, -f) for f in factors]), "<=", ints([random.randint(-3, 4) for _ in pairs]))
    gaps = {4 + k: Sum(tuple(pair), random.choice([(1, -1), (-1, 1)]), k) for k, pair in enumerate([(0, 1), (1, 3)])}
    model = model_of([range(4)] * 4 + [range(-3, 5)] * 2, [rows], gaps)
    assert solutions(presolve(model)) == solutions(model)
