"""Specs as Python mappings, and models as pickles."""

import multiprocessing
import pickle
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest
import yaml

import modeling
import solvers

pytestmark = pytest.mark.filterwarnings("ignore::modeling.SpecWarning")
SUM = {"kind": "constraints", "params": {"n": 3}, "variables": {"x": {"shape": 2, "domain": "0..n"}}}


class Loader(yaml.SafeLoader):
    """As in YAML 1.2, `on` and `no` are text."""


Loader.yaml_implicit_resolvers = {
    key: found for key, found in Loader.yaml_implicit_resolvers.items() if key not in list("oOyY")
}
Loader.bool_values = {**Loader.bool_values, "no": "no"}


def outline(model):
    if model.kind == "constraints":
        return model.size, [entry.name for entry in model.entries], model.spec.params
    return model.initial, [(str(move), move.after) for move in model.actions(model.initial)]


@pytest.mark.parametrize("example", modeling.examples(), ids=lambda example: example.name)
def test_a_mapping_and_a_pickle_give_the_files_model(example):
    model = modeling.load(example.name)
    assert outline(modeling.load(yaml.load(example.text, Loader))) == outline(model)
    assert outline(pickle.loads(pickle.dumps(model))) == outline(model)


def test_python_values_keep_their_meaning():
    spec = {**SUM, "params": {"n": np.int64(3), "code": "007", "weights": np.array([1, 2])}}
    model = modeling.load({**spec, "constraints": ["x[0] * weights[1] == x[1]", "len(code) == 3"]}, {"n": 4})
    assert solvers.solve(model, count=True).count == 3
    assert modeling.load({"extends": "queens8", "params": {"n": 5}}).size == 5


@pytest.mark.parametrize(
    ("change", "start"),
    [
        ({"constraints": ["x[0] > 0", {"require": "x[0] > y"}]}, r"spec.constraints\[1\].require:1:8: unknown name"),
        ({"variables": {"x": {"domian": "0..3"}}}, "spec.variables.x.domian"),
        ({"constraints": [lambda x: x]}, r"spec.constraints\[0\]"),
        ({"params": {"n": {1, 2}}}, "spec.params.n"),
        ({"minimize": {"x": 0}}, "spec.minimize"),
        ({"kind": None}, "spec.kind"),
    ],
)
def test_an_error_names_the_key_path(change, start):
    with pytest.raises(modeling.SpecError, match=f"^{start}"):
        modeling.load(SUM | change)


def test_a_mapping_that_holds_itself_is_refused():
    spec = dict(SUM)
    spec["view"] = spec
    with pytest.raises(modeling.SpecError, match="nested deeper"):
        modeling.load(spec)


def test_states_and_moves_can_be_pickled():
    for name in ("sliding", "tictactoe"):
        model = modeling.load(name)
        move = model.actions(model.initial)[0]
        copy, state, same = pickle.loads(pickle.dumps((model, model.initial, move)))
        assert (state, str(same), copy.result(state, same)) == (model.initial, str(move), move.after)


def test_models_go_to_a_process_pool_without_their_files(tmp_path):
    spec, data = tmp_path / "sum.yaml", tmp_path / "weights.csv"
    spec.write_text(
        yaml.safe_dump({**SUM, "params": {"n": 3, "w": [0, 0]}, "constraints": ["x[0] == w[0] and x[1] == w[1]"]})
    )
    data.write_text("3\n1\n")
    models = [modeling.load(spec, data=f"w={data}"), modeling.load("romania"), modeling.load("tictactoe")]
    spec.unlink()
    data.unlink()
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        results = list(pool.map(solvers.solve, models))
    assert [results[0].solution, results[1].cost, results[2].value] == [{"x": [3, 1]}, 418, 0]
    assert [result.model.kind for result in results] == ["constraints", "search", "game"]
