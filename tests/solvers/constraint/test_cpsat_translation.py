"""The model that CP-SAT is given: that it means the same, and that it is the one a modeller would write."""

import json
import re
from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import modeling
from modeling.constraints.grounding import ground
from solvers.constraint import cpsat
from solvers.constraint.cpsat.solving import solve
from solvers.constraint.cpsat.translation import Translation
from solvers.core.budget import Budget
from tests.modeling.constraints.random_specs import brute_force, random_spec
from tests.solvers.constraint.flat_models import cost, is_solution, random_model, run, solutions


def impose_hints(translation, hints):
    translation.add_hints(hints)
    proto = translation.proto
    for variable, value in zip(proto.solution_hint.vars, proto.solution_hint.values, strict=True):
        linear = proto.constraints.add().linear
        linear.vars.append(variable)
        linear.coeffs.append(1)
        linear.domain.extend([value, value])


def check_each_assignment(model, random):
    """With its decisions or all its hints imposed, the proto has a solution if the flat model does, of equal cost."""
    assignments = list(product(*map(model.domain, range(model.decisions))))
    for decisions, at_once in product(random.sample(assignments, min(3, len(assignments))), (True, False)):
        translation, hints = Translation(model, Budget(), enumerating=False), dict(enumerate(decisions))
        for some in [hints] if at_once else [{variable: value} for variable, value in hints.items()]:
            impose_hints(translation, some)
        assert not at_once or len(translation.proto.solution_hint.vars) == len(translation.proto.variables)
        response = solve(translation.proto, Budget(), num_workers=1, cp_model_presolve=False)
        assert bool(response.solution) == is_solution(model, decisions)
        if response.solution:
            assert translation.decisions(response) == list(decisions)
            assert model.objective is None or response.objective_value == pytest.approx(cost(model, decisions))


@settings(max_examples=60)
@given(st.integers(0, 2**32), st.booleans())
def test_helpers_held_from_one_side_change_neither_solutions_nor_costs(seed, from_spec):
    random = Random(seed)
    spec = from_spec and modeling.loads(random_spec(random))
    check_each_assignment(ground(spec, cpsat.NATIVE) if spec else random_model(random, objective=True), random)


def written(variables, *constraints, more=""):
    """The constraints of the proto by kind, where `if` marks the enforced ones, and its number of open variables."""
    lines = "".join(f'  - "{constraint}"\n' for constraint in constraints)
    spec = modeling.loads(f"kind: constraints\nvariables: {{{variables}}}\nconstraints:\n{lines}{more}")
    proto = Translation(ground(spec, cpsat.NATIVE), Budget(), enumerating=False).proto
    kinds = Counter(
        re.search(r"(\w+) \{", str(constraint))[1] + " if" * bool(len(constraint.enforcement_literal))
        for constraint in proto.constraints
    )
    return dict(kinds), sum(min(v.domain) < max(v.domain) for v in proto.variables)


NUMBERS = "x: {shape: 3, domain: 0..99}, b: {shape: 3, domain: bool}"


@pytest.mark.parametrize(
    ("constraint", "kinds", "variables"),
    [
        ("implies(b[0] and b[1], x[0] + 3 <= x[1])", {"linear if": 1}, 6),
        ("x[0] + 3 <= x[1] or x[1] + 2 <= x[0]", {"linear if": 2}, 7),
        ("sum(b) == 1 and b[0] + (not b[1]) <= 1", {"exactly_one": 1, "at_most_one": 1}, 6),
        ("b[1] == b[0] or b[1] == b[2]", {"bool_or": 2}, 6),
        ("max(x) + abs(x[0] - x[1]) <= 50", {"linear": 6}, 8),
        ("x[0] * b[0] == x[1]", {"linear": 1, "linear if": 2}, 7),
        ("no_overlap([x[i] for i in range(3) if b[i]], 4)", {"interval if": 3, "no_overlap": 1}, 6),
        ("no_overlap(x, [4 * b[0], 2 if b[1] else 0, 3 * (not b[2])])", {"interval if": 3, "no_overlap": 1}, 6),
        ("cumulative(x, 4, (2, 1, 2) * b, 3)", {"interval if": 3, "cumulative": 1}, 6),
    ],
)
def test_writes_what_a_modeller_would(constraint, kinds, variables):
    assert written(NUMBERS, constraint) == (kinds, variables)


def test_a_small_domain_is_its_literals_alone():
    variables = "open: {shape: 3, domain: bool}, by: {domain: 0..2}"
    assert written(variables, "open[by]", more="minimize: '[5, 1, 7][by]'") == ({"exactly_one": 1, "bool_or if": 3}, 6)


def test_routes_are_their_arcs_alone():
    more = "minimize: sum([4, 1, 7, 2][next[i]] + i * (i not in next) for i in range(1, 4))"
    kinds, variables = written("next: {shape: 1..3, domain: 0..3}", "routes(next, 0)", "count(next, 0) <= 2", more=more)
    assert (kinds["routes"], kinds["linear"], variables) == (1, 1, 4 * 3)
    assert set(kinds) == {"routes", "linear"}


@pytest.mark.parametrize(
    ("constraints", "objective"),
    [
        ([f"sum(i + 1 for i in range(4) if x[i] == {b}) <= {4 + b}" for b in range(4)], "max(x)"),
        ([f"count(x, {b}) - 2 * (x[0] == 3) <= 1" for b in range(4)], "2 * max(x + 1) - count(x, 3)"),
        (["x[0] + 2 <= x[1]", "x[2] - 1 <= x[3]"], "max(x[0] + 3, x[1], x[2] + 1, x[3] + 2)"),
        (["x[0] <= x[1]", "x[1] <= x[0]", "x[0] + x[2] >= 5"], "max(x[0], x[1], x[3])"),
    ],
)
def test_a_maximum_that_is_pushed_down_keeps_its_value(constraints, objective):
    spec = {"kind": "constraints", "variables": {"x": {"shape": 4, "domain": "0..3"}}, "constraints": constraints}
    model = ground(modeling.loads(json.dumps(spec | {"minimize": objective})), cpsat.NATIVE)
    for decisions in solutions(model)[:40]:
        translation = Translation(model, Budget(), enumerating=False)
        for variable, value in enumerate(decisions):
            impose_hints(translation, {variable: value})
        assert solve(translation.proto, Budget(), num_workers=1).objective_value == cost(model, decisions)
    check_each_assignment(model, Random(0))


@pytest.mark.parametrize(
    "constraint",
    [
        "cumulative([x[i] for i in range(2) if y > i], 1, x[2] + 1, 2)",
        "cumulative([x[i] for i in range(2) if i or y == 0], 1, 2 - (y > 0), y)",
        "cumulative([x[i] for i in range(3) if i == 2 or y], 1, [d for i, d in enumerate((2, 4, 2)) if i > 1 or y], 3)",
    ],
)
def test_an_absent_task_may_demand_more_than_the_capacity(constraint):
    variables = "{x: {shape: 3, domain: 0..2}, y: {domain: 0..1}}"
    spec = modeling.loads(f'{{kind: constraints, variables: {variables}, constraints: ["{constraint}"]}}')
    assert sorted(run(cpsat, ground(spec, cpsat.NATIVE), "all")[1]) == sorted(brute_force(spec))
