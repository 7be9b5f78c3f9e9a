import json
from random import Random

import pytest

import modeling
import solvers

COUNTER = """
kind: search
state: {n: {domain: 0..6, start: 0}, board: {shape: [5, 5], domain: 0..1, start: 0}}
goal: n == 5
define:
  bump: |
    n += 2
    return true
moves:
  step:
    when: n < 5
"""


@pytest.mark.parametrize(
    ("spec", "params", "cost"),
    [("sliding", {"tiles": [1, 4, 2, 3, 5, 8, 0, 6, 7]}, 6), ("pancakes", {}, 5), ("romania", {}, 418)],
)
def test_it_finds_what_uniform_cost_search_does(spec, params, cost):
    model = modeling.load(spec, params)
    result = solvers.solve(model, "cpsat")
    assert (result.status, result.cost) == ("optimal", cost)
    assert solvers.solve(model, "ucs").cost == cost


@pytest.mark.parametrize("seed", range(8))
def test_generated_graphs_with_free_moves_and_priorities(seed):
    random = Random(seed)
    arcs = [[*random.sample(range(5), 2), random.choice([0, 0.5, 1, 3]), random.choice([0, 0, 0, 1])] for _ in range(9)]
    move = {"for": "a, b, price, rank in arcs if at == a", "do": "at = b", "cost": "price", "priority": "rank"}
    spec = {"kind": "search", "params": {"arcs": arcs}, "state": {"at": {"domain": "0..4", "start": 0}}}
    model = modeling.loads(json.dumps({**spec, "moves": {"go": move}, "goal": "at == 4"}))
    unrolled, searched = (solvers.solve(model, backend) for backend in ("cpsat", "ucs"))
    assert (unrolled.status, unrolled.cost) == (searched.status, searched.cost)


def test_an_exhausted_space_is_unsatisfiable_but_a_depth_limit_proves_nothing():
    model = modeling.loads(COUNTER + "    do: n += 2")
    assert solvers.solve(model, "cpsat").status == "unsatisfiable"
    assert solvers.solve(model, "cpsat", depth=2).status == "unknown"


@pytest.mark.parametrize("statement", ["n = len(region(board, (0, 0), [(0, 1)]))", "n = int(n > 1 and bump)"])
def test_a_rule_with_no_encoding_is_refused_by_name(statement):
    with pytest.raises(modeling.SpecError, match="cannot encode the rule 'step'"):
        solvers.solve(modeling.loads(f"{COUNTER}    do: {statement}"), "cpsat")
