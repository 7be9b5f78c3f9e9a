"""HiGHS and the linearising pass. test_outside_solvers.py checks their answers against brute force."""

import itertools
import random

import pytest

import modeling
import solvers
from modeling.constraints.grounding import ground
from solvers.constraint import highs
from solvers.constraint.linearising import NATIVE, is_linear, linearised
from solvers.constraint.linearising.program import value_of
from tests.solvers.constraint.flat_models import cost, model_of, queens, random_model, run, solutions

FACILITIES = """
kind: constraints
params: {fixed: [9, 7, 8], cap: [7, 6, 9], demand: [2, 3, 4, 5], cost: [[1, 5, 3], [4, 1, 6], [2, 7, 1], [6, 2, 3]]}
variables:
  open: {shape: 3, domain: bool}
  by: {shape: 4, domain: 0..2}
constraints:
  - {for: c in range(4), require: 'open[by[c]]'}
  - {for: f in range(3), require: 'sum(d for c, d in enumerate(demand) if by[c] == f) <= cap[f] * open[f]'}
minimize: sum(fixed * open) + sum(cost[c, by[c]] for c in range(4))
"""


def test_facility_location_is_the_textbooks_program():
    flat = ground(modeling.loads(FACILITIES), NATIVE)
    program = linearised(flat)
    assert is_linear(flat)
    assert (program.low, program.high) == ([0] * 15, [1] * 15)
    shapes = sorted((row.is_equation, len(row.terms), row.bound) for row in program.rows)
    assert shapes == [(False, 2, 0)] * 12 + [(False, 5, 0)] * 3 + [(True, 3, 1)] * 4


def test_a_schedule_needs_a_big_m():
    assert not is_linear(ground(modeling.load("jobshop"), NATIVE))


def test_a_condition_gets_only_the_half_that_matters():
    model = modeling.loads("""
    kind: constraints
    variables: {x: {domain: 0..900}, y: {domain: 0..500}}
    constraints: [{require: x <= y, penalty: 3}]
    """)
    (row,) = linearised(ground(model, NATIVE)).rows
    assert sorted(map(abs, row.terms.values())) == [1, 1, 900]


@pytest.mark.parametrize("small", [0, 128], ids=["big M", "by value"])
def test_the_program_has_the_models_solutions_and_optimum(small, monkeypatch):
    """By brute force on both sides, so that no solver's tolerance is involved."""
    monkeypatch.setattr("solvers.constraint.linearising.encodings.SMALL", small)
    monkeypatch.setattr("solvers.constraint.linearising.constraints.is_assignment", lambda *_: bool(small))
    tried = 0
    for seed in range(400):
        model = random_model(random.Random(seed), NATIVE, objective=True)
        program = linearised(model)
        domains = [range(low, high + 1) for low, high in zip(program.low, program.high, strict=True)]
        points = list(itertools.islice(itertools.product(*domains), 2049))
        if len(points) <= 2048:
            tried, least = tried + 1, {}
            for point in filter(program.holds, points):
                decisions = tuple(value_of(terms, point) for terms in program.decisions)
                least[decisions] = min(least.get(decisions, 10**9), value_of(program.objective, point))
            assert least == {solution: cost(model, solution) for solution in solutions(model)}, seed
    assert tried > 200


def test_starts_from_the_hints():
    hinted = (5, 7, 2, 6, 3, 1, 4, 8)
    model = model_of([range(1, 9)] * 8, queens(8).constraints, hints=dict(enumerate(hinted)))
    assert run(highs, model, "first")[1] == [hinted]


def test_bounds_are_true_and_a_bad_hint_proves_none():
    flat = ground(modeling.loads("extends: golomb\nhints: {mark: '[0, 3, 10, 24, 25]'}", {"n": 5}), NATIVE)
    bounds = []
    outcome, found = run(highs, flat, "optimum", report_bound=lambda bound: bounds.append(bound) or True)
    assert outcome.complete
    assert bounds
    assert max(bounds) <= cost(flat, found[-1]) == 11


def large(top):
    return modeling.loads(f"""
    kind: constraints
    variables: {{x: {{domain: 0..{top}}}, y: {{domain: 0..{top}}}}}
    constraints: [x - y >= 5 or y - x >= 7]
    minimize: x + y
    """)


def test_it_claims_no_proof_past_its_tolerances():
    assert solvers.solve(large(10**5), "highs").status == "optimal"
    result = solvers.solve(large(10**10), "highs")
    assert result.status in ("solved", "unknown")
    assert "too large" in result.note


def test_it_refuses_what_floating_point_cannot_hold():
    with pytest.raises(modeling.SpecError, match="numbers this large"):
        solvers.solve(large(10**16), "highs")
