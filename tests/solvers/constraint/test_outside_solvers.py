"""What the backends that run in a process of their own have in common."""

import random
import re
import shutil
import subprocess

import pytest

import modeling
import solvers
from solvers.constraint import highs, minizinc
from solvers.core.budget import Budget
from tests.deep.constraints import check_best, generate
from tests.modeling.constraints.random_specs import brute_force
from tests.solvers.constraint.flat_models import cost, model_of, queens, random_model, run, solutions

INSTALLED = pytest.mark.skipif(not shutil.which("minizinc"), reason="MiniZinc is not installed")
pytestmark = pytest.mark.parametrize(
    "backend", [pytest.param(highs, id="highs"), pytest.param(minizinc, id="minizinc", marks=INSTALLED)]
)
SEEDS = range(25)


def name_of(backend):
    return backend.__name__.rpartition(".")[2]


def test_enumerates_what_brute_force_finds(backend):
    for seed in SEEDS:
        model = random_model(random.Random(seed), backend.NATIVE)
        outcome, found = run(backend, model, "all")
        assert (outcome.complete, sorted(found)) == (True, solutions(model)), seed


def test_improves_until_the_optimum(backend):
    for seed in SEEDS:
        model = random_model(random.Random(-1 - seed), backend.NATIVE, objective=True)
        outcome, found = run(backend, model, "optimum")
        expected, costs = solutions(model), [cost(model, solution) for solution in found]
        assert outcome.complete, seed
        assert set(found) <= set(expected), seed
        assert costs == sorted(set(costs), reverse=True), seed
        assert costs[-1:] == sorted(cost(model, solution) for solution in expected)[:1], seed


@pytest.mark.filterwarnings("ignore::modeling.SpecWarning")
def test_generated_specs_get_brute_forces_answer(backend):
    small = [text for text in map(generate, range(25)) if not re.search(r"\d{4}|\*\*", text)]
    assert len(small) >= 10
    for model in map(modeling.loads, small):
        check_best(model, name_of(backend), brute_force(model))


def test_a_model_without_variables_has_one_solution(backend):
    assert run(backend, model_of([]), "all")[1] == [()]


def test_stops_when_no_more_are_wanted(backend):
    outcome, found = run(backend, queens(6), "all", wanted=3)
    assert (outcome.complete, len(found)) == (False, 3)


def test_answers_specs_and_prints_nothing(backend, capfd):
    result = solvers.solve(modeling.load("roster"), name_of(backend))
    assert (result.status, result.objective) == ("optimal", 3)
    assert solvers.solve(modeling.load("queens8", {"n": 3}), name_of(backend)).status == "unsatisfiable"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("by_hand", [False, True], ids=["time limit", "Ctrl-C"])
def test_stopping_ends_the_child_and_proves_nothing(backend, by_hand, monkeypatch):
    budget, children, start = Budget(None if by_hand else 0.5), [], subprocess.Popen

    def started(*arguments, **settings):
        children.append(start(*arguments, **settings))
        return children[-1]

    monkeypatch.setattr(subprocess, "Popen", started)
    if by_hand:
        budget.on_progress = lambda _: children and budget.interrupt()
    outcome, _ = run(backend, queens(20), "count", budget=budget)
    assert (outcome.complete, outcome.note) == (False, None)
    assert all(child.poll() is not None for child in children)
