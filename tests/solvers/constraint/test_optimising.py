"""Objectives in order, long decimals, ratios and the options of optimisation, against brute force."""

import json
import random
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest

from modeling import SpecError, load
from modeling.constraints.checker import Checker
from modeling.expressions.values import to_json
from solvers import check, solve
from solvers.api.agreement import agreement
from solvers.constraint.driver import answer_with
from solvers.constraint.job import Outcome
from solvers.core.backends import BACKENDS
from solvers.core.budget import Budget
from solvers.core.question import Question
from solvers.core.request import Request

EXACT = ["cpsat", "backtracking", "python-constraint"]
DECIMALS = ["198.79994718224827", "0.3333333333333333", "1.05 ** 20", "0.1", "(1 / 3)", "2", "-7.000000000000001"]


def spec(variables, *constraints, **more):
    return load({"kind": "constraints", "variables": variables, "constraints": list(constraints), **more})


def number(rng, depth):
    if not depth:
        leaf = rng.choice(["x", "y", "z", "far[x]", "far[x] * y"])
        return rng.choice([leaf, f"{rng.choice(DECIMALS)} * {leaf}", f"({leaf} + {rng.choice(DECIMALS)})"])
    a, b = number(rng, depth - 1), number(rng, rng.randrange(depth))
    forms = [f"({a} + {b})", f"({a} - {b})", f"({a} * {number(rng, 0)})", f"({a} / ({b}))", f"({a} / (x + y))"]
    forms += [f"abs({a})", f"max({a}, {b})", f"min({a}, {b})", f"({a} if y > 0 else {b})", f"({a} // 0.7)"]
    return rng.choice(forms)


def random_model(seed):
    rng = random.Random(seed)
    comparison = f"{number(rng, rng.randrange(3))} {rng.choice(['<', '<=', '!=', '>=', '=='])} {number(rng, 0)}"
    objectives = [number(rng, rng.randrange(3)) for _ in range(rng.choice([1, 1, 2]))]
    return spec(
        {"x": {"domain": "0..3"}, "y": {"domain": "-2..2"}, "z": {"domain": "-0.5..1", "step": "0.5"}},
        rng.choice([comparison, f"not ({comparison})"]),
        {"require": "x != y + 2", "penalty": rng.choice(DECIMALS[:5])},
        params={"far": [124.64997697078037, 6.1019266605910705, 124.64997697078036, 0]},
        **{rng.choice(["minimize", "maximize"]): objectives if objectives[1:] else objectives[0]},
    )


def by_brute_force(model):
    """Each solution, with its costs."""
    ranges = [v.domain.values if v.domain.is_integer else range(len(v.domain)) for v in model.variables.values()]
    checker, assignments = Checker(model), map(model.assignment, product(*ranges))
    verdicts = ((assignment, checker.verdict(assignment)) for assignment in assignments)
    return [(to_json(a), [model.sign * n for n in v.objectives]) for a, v in verdicts if not v.complaints]


@pytest.mark.parametrize("seed", [*range(45), 129])
def test_long_decimals_and_ratios_agree_with_brute_force(seed):
    model, backend = random_model(seed), EXACT[seed % 3]
    solutions = by_brute_force(model)
    assert solve(model, backend, count=True).count == len(solutions)
    result = solve(model, backend)
    assert result.status == ("optimal" if solutions else "unsatisfiable")
    if solutions:
        best = min(costs for _, costs in solutions)
        reached = next(costs for solution, costs in solutions if solution == result.solution)
        assert reached[:-1] == best[:-1] and (reached[-1] - best[-1]) * 10**9 <= abs(reached[-1])
        assert all(model.sign * record["bound"] <= best[0] + abs(best[0]) / 1e8 for record in result.progress)
        ties = {(s["x"], s["z"]) for s, costs in solutions if costs == best}
        listed = solve(model, backend, all=True, optimal=True, over="x,z").solutions
        assert sorted((s["x"], s["z"]) for s in listed) == sorted(ties)


@pytest.mark.parametrize("backend", EXACT)
def test_a_difference_in_the_last_digit_decides(backend):
    variables = {"x": {"shape": 3, "domain": "0..2"}}
    assert solve(spec(variables, "0.3333333333333333 * sum(x) == 1"), backend).status == "unsatisfiable"
    assert solve(spec(variables, "0.3333333333333333 * sum(x) == 0.9999999999999999"), backend, count=True).count == 7


def test_a_sum_of_many_means():
    means = "sum((total + 1) / size[g] for g, total in enumerate(range(10)))"
    result = solve(spec({"size": {"shape": 10, "domain": "1..20"}}, "sum(size) <= 11", minimize=means), "cpsat")
    assert (result.status, result.objective) == ("optimal", 50)


def test_a_rounded_quotient_is_still_a_table():
    model = spec({"x": {"domain": "0..9"}, "y": {"domain": "1..4"}}, "round(x / y) == 2")
    assert solve(model, count=True).count == sum(round(x / y) == 2 for x in range(10) for y in range(1, 5))


def test_steps_have_bounds_for_each_element_and_take_hints():
    variables = {"x": {"shape": 2, "domain": "low..1", "step": 0.25}}
    model = spec(variables, params={"low": [0.1, 0.5]}, hints={"x": [0.35, 0.75]}, maximize="sum(x)")
    assert solve(model, count=True).count == 4 * 3
    result = solve(model)
    assert result.solution == {"x": [0.85, 1]}
    assert not Checker(model).verdict(model.from_json(result.solution)).complaints
    assert "steps of 0.25" in Checker(model).verdict(model.from_json({"x": [0.5, 1]})).complaints[0]


@pytest.mark.parametrize(
    ("variable", "message"),
    [
        ({"domain": "0..1", "step": 0}, "above 0"),
        ({"domain": [1, 2], "step": 1}, "low..high"),
        ({"domain": "0.0..1.0"}, "step: 0.01"),
    ],
)
def test_bad_steps(variable, message):
    with pytest.raises(SpecError) as caught:
        spec({"x": variable})
    assert message in " ".join([caught.value.message, *caught.value.notes])


def answered_by(run, model, **options):
    request = Request(BACKENDS["backtracking"], None, Question(**options), Budget(options.get("time_limit")))
    return answer_with(SimpleNamespace(NATIVE=frozenset(), run=run), model, request)


def test_reports_come_from_threads_in_any_order_and_the_bound_is_in_the_specs_units():
    def run(job, _):
        with ThreadPoolExecutor(4) as pool:
            assert all(pool.map(lambda x: job.report(np.array([[x]])), [3, 7, 1, 6, 2]))
        assert job.report_bound(-9)
        assert not job.report_bound(-8)
        return Outcome(False)

    seen = []
    model = spec({"x": {"domain": "0..10"}}, maximize="x / 2 + 1")
    result = answered_by(run, model, gap="10%", on_solution=seen.append)
    assert (result.status, result.objective, result.bound, result.gap) == ("solved", 4.5, 5, 0.1)
    values = [solution["x"] for solution in seen]
    assert values == sorted(set(values)) and values[-1] == 7
    assert result.progress[-1] | {"seconds": 0} == {"seconds": 0, "objective": 4.5, "bound": 5}


def test_a_solution_at_the_bound_is_optimal_whoever_finds_it():
    result = solve(spec({"x": {"shape": 3, "domain": "1..5"}}, minimize="sum(x)"), "annealing")
    assert (result.status, result.bound, result.gap) == ("optimal", 3, 0)


def test_a_later_objective_gets_time_when_the_first_is_not_proved():
    def run(job, _):
        job.report(np.array([[2, 0 if job.flat.hints else 5]]))
        if not job.flat.hints:
            assert job.budget.seconds < 70
        return Outcome(False)

    model = spec({"x": {"domain": "0..5"}, "y": {"domain": "0..5"}}, minimize=["x", "y"])
    result = answered_by(run, model, time_limit=100)
    assert (result.status, result.objective, result.bound) == ("solved", [2, 0], 0)


def test_no_answer_says_what_to_try():
    result = answered_by(lambda job, _: Outcome(False), spec({"x": {"domain": "0..5"}}, minimize="x + 1"))
    assert (result.status, result.bound) == ("unknown", 1) and "penalty" in result.note


@pytest.mark.parametrize("backend", EXACT)
def test_over_is_not_slowed_by_the_other_variables(backend):
    model = spec({"a": {"domain": "0..3"}, "b": {"shape": 40, "domain": "bool"}}, "a != 1 or b[0]")
    assert solve(model, backend, count=True, over=["a"]).count == 4


@pytest.mark.parametrize("backend", EXACT)
def test_near_takes_a_result_a_mapping_or_a_file_of_another_size(backend, tmp_path):
    def model(people, *constraints):
        return spec({"x": {"shape": [people], "domain": "0..3"}}, *constraints, maximize="sum(x)")

    old = solve(model(["ann", "bo", "cy"], "all(v <= 1 for v in x)"), backend)
    (path := tmp_path / "old.json").write_text(json.dumps(old.to_json()))
    for near in (old, old.solution, path):
        result = solve(model(["di", "bo", "ann"], "x['ann'] != x['bo']"), backend, near=near)
        assert (result.status, result.changed, result.objective) == ("optimal", 1, 7)
    assert solve(model(["ann"]), backend, near={"x": {"ann": 9}}).changed == 1
    with pytest.raises(SpecError, match="no element"):
        solve(model(["ann"]), backend, near={"y": 1})


def test_lists_of_objectives_are_compared_in_order():
    model = spec({"x": {"domain": "0..5"}, "y": {"domain": "0..5"}}, "x + y >= 7", minimize=["x", "y"])
    best, other = solve(model), solve(model)
    other.status, other.objective = "solved", [3, 4]
    assert not agreement([("a", best), ("b", other)]).contradictions
    other.objective = [2, 4]
    assert agreement([("a", best), ("b", other)]).contradictions


def test_check_knows_what_a_saved_result_was_asked():
    model = spec({"x": {"domain": "0..1", "step": 0.1}, "y": {"domain": "0..2"}}, "x + y >= 0.7", minimize=["y", "x"])
    for options in [{}, {"near": {"y": 2}}, {"count": True, "optimal": True}, {"all": True, "over": "y"}]:
        found = check(model, solution=solve(model, **options).to_json())
        assert found.valid and found.claims and all(claim["holds"] for claim in found.claims)
    wrong = [
        solve(model, near={"y": 2}).to_json() | {"changed": 1},
        solve(model, limit=1, optimal=True).to_json() | {"solutions": [{"x": 0.8, "y": 0}]},
        solve(model, limit=1, over="y").to_json() | {"solutions": [{"y": 3}]},
        solve(model).to_json() | {"solution": {"x": 0.8, "y": 0}, "objective": [0, 0.8]},
    ]
    assert [check(model, solution=saved).valid for saved in wrong] == [False] * 4


def test_xcsp3_objectives_in_order(tmp_path):
    (path := tmp_path / "order.xml").write_text("""<instance format="XCSP3" type="COP">
      <variables> <var id="x"> 0..5 </var> <var id="y"> 0..5 </var> </variables>
      <constraints> <intension> le(y,add(x,2)) </intension> </constraints>
      <objectives combination="lexico"> <minimize> x </minimize> <maximize> y </maximize> </objectives>
    </instance>""")
    assert solve(load(path)).solution == {"x": 0, "y": 2}


def test_the_best_mean_of_many_long_decimals_is_proved():
    rng = random.Random(2)
    params = {name: [1 + 20 * rng.random() for _ in range(30)] for name in ("score", "mass")}
    mean = "sum(score * mass * take) / sum(mass * take)"
    model = spec({"take": {"shape": 30, "domain": "bool"}}, params=params, maximize=mean)
    result = solve(model, "cpsat")
    assert (result.status, result.objective) == ("optimal", max(params["score"]))


@pytest.mark.parametrize("backend", ["cpsat", "backtracking"])
def test_schedules_take_long_decimals(backend):
    params = {"d": [1.2345678901234567, 2.718281828459045, 0.5772156649015329]}
    rules = ["no_overlap(s[:2], d[:2])", "cumulative(s, d, d, 3.2)", "all_different(s * d[0])"]
    model = spec({"s": {"shape": 3, "domain": "0..5000"}}, *rules, params=params, minimize="sum(s)")
    result = solve(model, backend)
    assert (result.status, result.objective) == ("optimal", 3)
