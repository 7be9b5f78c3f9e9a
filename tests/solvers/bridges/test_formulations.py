from itertools import combinations, product
from random import Random

import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.bridges.formulations.driver import run
from solvers.constraint.evaluation.wiring import NATIVE
from solvers.constraint.job import Job
from solvers.core import backends
from solvers.core.budget import Budget
from tests.solvers.constraint.flat_models import cost, random_model, solutions

BACKENDS = ["bfs", "dfs", "ucs", "dls", "iddfs", "greedy", "astar", "idastar"]
FORMULATIONS = ["incremental", "complete", "swap"]


def queens(n):
    return modeling.load("queens8", {"n": n})


def reported_by(backend, formulation, model):
    reported = []

    def report(rows):
        reported.extend(map(tuple, rows.tolist()))
        return model.objective is not None

    goal = "first" if model.objective is None else "optimum"
    return run(backends.BACKENDS[backend], Job(model, goal, report, Budget(), formulation=formulation)), reported


@pytest.mark.parametrize("formulation", FORMULATIONS)
@pytest.mark.parametrize("objective", [False, True])
def test_generated_models_against_brute_force(formulation, objective, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    tried, backends = 0, BACKENDS if formulation == "incremental" else ["bfs", "dfs", "ucs", "greedy", "astar"]
    for seed in range(240 if formulation == "swap" else 80):
        model = random_model(Random(seed), NATIVE, objective)
        if (model.high - model.low + 1)[: model.decisions].prod() > (60 if formulation == "complete" else 700):
            continue
        try:
            outcome, reported = reported_by(backends[seed % len(backends)], formulation, model)
        except SpecError as error:
            assert "swap needs a permutation" in error.message
            continue
        tried, expected = tried + 1, solutions(model)
        assert set(reported) <= set(expected) and bool(reported) == bool(expected)
        assert outcome.complete == (objective or not expected)
        if objective and expected:
            assert cost(model, reported[-1]) == min(cost(model, solution) for solution in expected)
    assert tried >= 10


@pytest.mark.parametrize(("formulation", "backend"), list(product(FORMULATIONS, BACKENDS)))
def test_queens(formulation, backend, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")
    assert solvers.solve(queens(4), backend, formulation=formulation).solution["q"] in ([2, 4, 1, 3], [3, 1, 4, 2])
    assert solvers.solve(queens(3), backend, formulation=formulation).status == "unsatisfiable"


@pytest.mark.parametrize(("backend", "formulation"), [("dfs", "incremental"), ("astar", "swap")])
def test_the_twins_take_one_course(backend, formulation, monkeypatch):
    courses = []
    for kernels in ("plain", "native"):
        monkeypatch.setenv("QUEENSIDE_KERNELS", kernels)
        result = solvers.solve(queens(8), backend, formulation=formulation)
        courses.append((result.solution, result.stats["nodes"], result.stats["generated"]))
    assert courses[0] == courses[1]


def test_the_incremental_tree_of_six_queens():
    model = modeling.loads("extends: queens8\nparams: {n: 6}\nminimize: q[0]")
    result = solvers.solve(model, "dfs")
    assert (result.status, result.objective, result.stats["generated"]) == ("optimal", 2, 6 + 20 + 36 + 46 + 40 + 4)


def test_h_is_the_number_of_attacking_pairs():
    model = modeling.loads("extends: queens8\nparams: {n: 5}\nhints: {q: [1, 1, 1, 4, 5]}")
    root, *children = solvers.solve(model, "greedy", formulation="complete", trace=True).trace.nodes
    attacks = sum(abs(a - b) in (0, j - i) for (i, a), (j, b) in combinations(enumerate([1, 1, 1, 4, 5]), 2))
    assert root.facts["h"] == attacks
    assert children[0].label == "q[0] = 2" and sum(child.parent == 0 for child in children) == 20


def test_a_shallow_limit_proves_nothing():
    result = solvers.solve(queens(3), "dls", depth=1)
    assert result.status == "unknown" and "depth 1" in result.note


@pytest.mark.parametrize("n", [*range(4, 17), 46, 100])
def test_the_staircase_needs_no_search(n):
    result = solvers.solve(modeling.load("queens_staircase", {"n": n}), "greedy", formulation="swap")
    assert (result.status, result.stats["nodes"]) == ("solved", 0)


@pytest.mark.parametrize(
    ("name", "backend", "formulation", "reason"),
    [
        ("queens8", "bidirectional", None, "that is the answer"),
        ("send_more_money", "astar", "swap", "needs a permutation"),
    ],
)
def test_refusals(name, backend, formulation, reason):
    with pytest.raises(SpecError, match=reason):
        solvers.solve(modeling.load(name), backend, formulation=formulation)
