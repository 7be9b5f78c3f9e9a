"""The Python interface, used as a script would use it."""

import pickle
from pathlib import Path

import numpy as np
import pytest

import modeling
import solvers


def test_results_survive_pickling():
    model = modeling.load("queens8", {"n": 4})
    for result in (solvers.solve(model, trace=True), solvers.compare(model, ["backtracking"]), solvers.density(model)):
        copy = pickle.loads(pickle.dumps(result))
        assert copy.to_json() == result.to_json()
        assert "<" in copy._repr_html_()


@pytest.mark.parametrize("function", ["solve", "explain", "density"])
def test_a_name_in_place_of_a_model_points_to_load(function):
    with pytest.raises(TypeError, match=r"modeling\.load"):
        getattr(solvers, function)("queens8")


def test_text_in_place_of_a_path_points_to_loads():
    with pytest.raises(modeling.SpecError, match=r"modeling\.loads"):
        modeling.load("kind: constraints\nvariables: {x: {domain: bool}}")


@pytest.mark.parametrize("function", ["solve", "compare", "explain", "density"])
@pytest.mark.parametrize("time_limit", [-1, "3", float("nan")])
def test_a_bad_time_limit_is_refused(function, time_limit):
    with pytest.raises(modeling.SpecError, match="`time_limit` is a number"):
        getattr(solvers, function)(modeling.load("queens8"), time_limit=time_limit)


@pytest.mark.parametrize(("name", "value"), [("seed", None), ("workers", 2**40), ("memory", None), ("limit", 1.5)])
def test_a_bad_number_is_refused_by_name(name, value):
    with pytest.raises(modeling.SpecError, match=f"`{name}` is a whole number"):
        solvers.solve(modeling.load("queens8"), **{name: value})


def test_numpy_integers_are_numbers():
    assert len(solvers.solve(modeling.load("queens8"), limit=np.int64(2), seed=np.int64(1)).solutions) == 2


@pytest.mark.parametrize(("models", "sweep"), [([], None), ("queens8", {"n": []}), ("queens8", {"n": 4})])
def test_a_comparison_of_nothing_does_not_agree(models, sweep):
    with pytest.raises(modeling.SpecError, match=r"no models|one value or more"):
        solvers.compare(models, sweep=sweep)


def test_one_name_may_stand_for_a_list():
    (run,) = solvers.compare(modeling.load("queens8", {"n": 4}), "dfs", formulations="incremental").runs
    assert (run.formulation, run.status) == ("incremental", "solved")


@pytest.mark.parametrize(
    ("call", "advice"),
    [
        (lambda: modeling.loads(Path("a.yaml")), "takes a path"),
        (lambda: modeling.load("queens8", ["n=4"]), "params are a mapping"),
        (lambda: modeling.load(8), "path, a bundled name or a mapping"),
        (lambda: modeling.load("queens8", n=4), r"params=\{'n'"),
        (lambda: modeling.load("queens8", dta="a.csv"), "did you mean 'data'"),
        (lambda: modeling.load("queens8", data=[4]), "`data` takes a path"),
        (lambda: solvers.replay("romania", []), r"modeling\.load"),
        (lambda: solvers.plan_cost(modeling.load("romania"), None), "a list of actions"),
        (lambda: solvers.solve(modeling.load("romania"), heuristic=object()), "a heuristic is a name"),
        (lambda: solvers.solve(modeling.load("romania"), 0), "a backend is a name"),
        (lambda: solvers.backends("queens8"), r"modeling\.load"),
        (lambda: solvers.densities("queens8", {"n": [4]}, estimate_above="3"), "`estimate_above` takes"),
        (lambda: solvers.solve(modeling.load("queens8"), ["cpsat"]), "`compare` takes several"),
    ],
)
def test_an_argument_of_the_wrong_type_is_shown_the_right_one(call, advice):
    with pytest.raises(TypeError, match=advice):
        call()
