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


def test_a_rule_with_no_encoding_is_refused_by_name():
    with pytest.raises(modeling.SpecError, match="the rule 'step' cannot be written as constraints"):
        solvers.solve(modeling.loads(f"{COUNTER}    do: n = int(n > 1 and bump)"), "cpsat")


def test_a_region_of_the_state_is_encoded():
    model = modeling.loads(f"{COUNTER}    do: n = len(region(board, (0, 0), [(0, 1)]))")
    ours, theirs = solvers.solve(model, "cpsat"), solvers.solve(model, "ucs")
    assert (ours.status, ours.cost) == (theirs.status, theirs.cost)


def walk(move, goal="n == 9", more=""):
    state = "{n: {domain: 0..9, start: 0}, at: {domain: cells(road), start: '(0, 0)'}, hue: {domain: [red], start: red}"
    head = "kind: search\nparams: {road: [[1, 1, 1]], toll: [1, 1, 1], open: [true, true, true], other: blue}"
    state += ", pair: {shape: [2], domain: 0..2, start: 0}}"
    return modeling.loads(f"{head}\nstate: {state}\nmoves:\n  step: {move}\n{more}\ngoal: {goal}")


@pytest.mark.parametrize(
    "model",
    [
        ("{do: n += 2}",),
        ("{do: n += 1 / 2}",),
        ("{when: 'all(toll[k] > 0 for k in range(n))', do: n += 1}",),
        ("{do: 'at += (0, 1)'}",),
        ("{do: hue = other}",),
        ("{do: 'pair[n % 2] += 1'}",),
        ("{when: 'toll[n] > 0', do: n += 1}",),
        ("{when: 'open[n]', do: n += 1}",),
        ("{for: 'k in [1] if toll[n] == k', do: n += k}",),
        ("{do: n += 1, cost: 2 - n}",),
        ("{do: n += 1, ensure: 6 // (3 - n) > 0}",),
        ("{when: n < 5, do: n += 1}", "toll[n] == 2"),
        ("{when: n < 9, do: n += 1}", "n == 3", "  leap: {when: n == 1, do: n -= 2}"),
        ("{do: n += 1, priority: 1}", "n == 3", "  leap: {when: n == 1, do: n -= 2}"),
    ],
)
def test_a_fault_is_the_fault_that_search_reports(model):
    errors = []
    for backend in ("ucs", "cpsat"):
        with pytest.raises(modeling.SpecError) as raised:
            solvers.solve(walk(*model), backend)
        errors.append(str(raised.value))
    assert errors[0] == errors[1]


@pytest.mark.parametrize(
    ("model", "status"),
    [
        (("{do: n += 3}",), "optimal"),
        (("{do: n += 2, ensure: n < 9}",), "unsatisfiable"),
        (("{when: 'n < 3 and toll[n] > 0', do: n += 1}",), "unsatisfiable"),
        (("{when: 'n < 3 <= 2 + toll[n]', do: n += 1}",), "unsatisfiable"),
        (("{when: n < 9, do: n += 1}", "n == 3", "  leap: {when: n == 7, do: n += 7}"), "optimal"),
    ],
)
def test_a_fault_that_is_guarded_or_out_of_reach_is_none(model, status):
    assert solvers.solve(walk(*model), "cpsat").status == status
