import pytest

import modeling
from modeling import limits
from modeling.constraints.checker import Checker
from modeling.meter import METER


def verdict(spec, solution, **params):
    model = modeling.load(spec, params)
    return Checker(model).verdict(model.from_json(solution))


def test_it_names_each_constraint_that_is_broken_with_its_bindings():
    violated = verdict("queens_pairwise", {"q": [1, 2, 4, 3]}, n=4).violated
    assert list(map(str, violated)) == ["no attack (s = 0, t = 1)", "no attack (s = 2, t = 3)"]


@pytest.mark.parametrize(("last", "broken"), [(20_000, []), (1, ["permutation(q)"])])
def test_long_arrays_are_checked_as_short_ones_are(last, broken):
    violated = verdict("queens8", {"q": [*range(1, 20_000), last]}, n=20_000).violated
    assert list(map(str, violated)) == [*broken, "diagonal(q)"]


@pytest.mark.parametrize("loop", ["i in range(3)", "i in range(5000)", "i, v in enumerate(x)"])
def test_each_check_sees_every_binding_whether_they_are_kept_or_not(loop):
    entry = {"name": "low", "for": loop, "when": "i > 0", "require": "i > 2 or x[i] < 2"}
    model = modeling.load(
        {"kind": "constraints", "variables": {"x": {"shape": 3, "domain": "0..2"}}, "constraints": [entry]}
    )
    checker = Checker(model)
    for values, broken in [((2, 2, 0), [1]), ((0, 0, 0), []), ((0, 2, 2), [1, 2])]:
        assert [each.bindings["i"] for each in checker.verdict(model.assignment(values)).violated] == broken


def test_kept_bindings_that_would_pass_the_limit_are_refused_early():
    entry = {"for": "i in range(4000)", "require": "x < len(sorted(range(i, i + 10**6)))"}
    model = modeling.load({"kind": "constraints", "variables": {"x": {"domain": "0..2"}}, "constraints": [entry]})
    with pytest.raises(modeling.SpecError, match="steps to evaluate") as caught:
        Checker(model).verdict({"x": 0})
    assert caught.value.place == model.entries[0].clauses[0].place and METER.steps < limits.EVALUATION_STEPS / 10


def test_the_objective_alone_counts_penalties_and_ignores_hard_constraints():
    model = modeling.loads("""
        kind: constraints
        variables: {x: {domain: 0..5}}
        constraints: [x > 4, {require: x == 0, penalty: 7}]
        minimize: 2 * x
    """)
    assert Checker(model).objective(model.from_json({"x": 3})) == 13


def test_a_value_outside_its_domain_is_named():
    assert verdict("queens8", {"q": [2, 4, 1, 5]}, n=4).complaints == ["q[3] is 5, outside its domain 1..4"]


def test_penalties_are_taken_from_what_is_maximised():
    model = modeling.loads("""
        kind: constraints
        variables: {x: {shape: [[a, b]], domain: 0..5}}
        constraints: [{for: k in 'ab', require: 'x[k] < 3', penalty: 0.1}]
        maximize: sum(x)
    """)
    found = Checker(model).verdict(model.from_json({"x": {"a": 4, "b": 5}}))
    assert (found.complaints, float(found.objective), len(found.broken)) == ([], 8.8, 2)


@pytest.mark.parametrize(
    ("solution", "message"),
    [({}, "no value for 'q'"), ({"q": [1]}, "needs 8 values"), ({"Q": []}, "did you mean 'q'"), ([], "maps the name")],
)
def test_a_solution_of_the_wrong_shape_is_refused(solution, message):
    with pytest.raises(modeling.SpecError, match=message):
        verdict("queens8", solution)
