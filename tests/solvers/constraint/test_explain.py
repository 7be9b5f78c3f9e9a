import json
from itertools import combinations, product
from random import Random

import pytest

import modeling
import solvers


def test_two_equal_clues_conflict_with_their_row():
    result = solvers.explain(modeling.load("sudoku", {"puzzle": "5...5" + "." * 76}))
    assert [(c["name"], c["bindings"]) for c in result.conflict] == [
        ("clue", {"at": [0, 0]}),
        ("clue", {"at": [0, 4]}),
        ("row", {"r": 0}),
    ]
    assert (result.status, result.smallest, len(result.removal), result.removal_smallest) == (
        "unsatisfiable",
        True,
        1,
        True,
    )


@pytest.mark.parametrize("seed", range(6))
def test_both_sets_are_as_small_as_brute_force_finds(seed):
    random = Random(seed)
    rows = [[*random.sample(range(4), 2), random.randint(0, 2)] for _ in range(9)] + [[0, 1, 2], [1, 2, 0], [2, 0, 0]]
    entry = {"for": "k, (i, j, gap) in enumerate(rows)", "require": "x[i] + gap <= x[j]"}
    spec = {"kind": "constraints", "params": {"rows": rows}, "variables": {"x": {"shape": 4, "domain": "0..3"}}}
    result = solvers.explain(modeling.loads(json.dumps({**spec, "constraints": [entry]})))
    held = [{k for k, (i, j, gap) in enumerate(rows) if x[i] + gap <= x[j]} for x in product(range(4), repeat=4)]

    def can_hold(parts):
        return any(holding.issuperset(parts) for holding in held)

    conflict, removal = ({c["bindings"]["k"] for c in found} for found in (result.conflict, result.removal))
    assert not can_hold(conflict)
    assert all(map(can_hold, combinations(range(len(rows)), len(conflict) - 1)))
    assert can_hold(set(range(len(rows))) - removal)
    assert len(removal) == len(rows) - max(map(len, held))


def test_a_spec_with_a_solution_has_no_conflict():
    result = solvers.explain(modeling.load("roster"))
    assert (result.status, result.conflict) == ("solved", [])


def test_an_empty_domain_is_named():
    result = solvers.explain(modeling.loads("{kind: constraints, variables: {x: {shape: 2, domain: 1..0}}}"))
    assert (result.conflict, result.note) == ([], "the domain of x[0] is empty")
