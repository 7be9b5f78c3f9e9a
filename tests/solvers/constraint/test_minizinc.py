"""What is particular to MiniZinc. test_outside_solvers.py checks its answers against brute force."""

import pytest

import modeling
import solvers
from modeling.constraints import flat
from solvers.constraint import minizinc
from tests.solvers.constraint.flat_models import ints, model_of, run, solutions
from tests.solvers.constraint.test_outside_solvers import INSTALLED


def test_it_says_what_to_install_and_compare_does_without(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(modeling.SpecError, match="apt install minizinc flatzinc"):
        solvers.solve(modeling.load("queens8"), "minizinc:solver=gecode")
    assert "minizinc" not in [
        each.backend for each in solvers.compare(modeling.load("queens8", {"n": 4}), count=True).runs
    ]


@INSTALLED
@pytest.mark.parametrize("name", ["gecod", "--help", "./mine.msc"])
def test_only_an_installed_solver_is_run(name):
    with pytest.raises(modeling.SpecError, match=r"has no solver .* it has .*gecode"):
        solvers.solve(modeling.load("queens8"), f"minizinc:solver={name}")


@INSTALLED
def test_a_task_that_takes_no_time_uses_nothing():
    model = model_of([range(2), range(2), range(3), range(2)], [flat.Cumulative(ints([0]), ints([1]), ints([2]), 3)])
    assert sorted(run(minizinc, model, "all")[1]) == solutions(model)


@INSTALLED
@pytest.mark.parametrize("constraint", ["x > 2 ** 35", "x * y > 2 ** 35"])
def test_numbers_past_gecodes_range_are_an_error_and_no_proof(constraint):
    top = 2**20 if "y" in constraint else 2**40
    model = modeling.loads(f"""
    kind: constraints
    variables: {{x: {{domain: 0..{top}}}, y: {{domain: 0..{top}}}}}
    constraints: [{constraint}]
    """)
    with pytest.raises(modeling.SpecError, match="past its 32 bits"):
        solvers.solve(model, "minizinc:solver=gecode")
