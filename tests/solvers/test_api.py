"""The Python interface, used as a script would use it."""

import pickle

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
