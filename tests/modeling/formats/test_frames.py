import json
from fractions import Fraction

import pytest
from pandas import DataFrame, Series

import modeling
import solvers

pytestmark = pytest.mark.filterwarnings("ignore::modeling.SpecWarning")

NAN = float("nan")
ITEM = [{"name": "a", "weight": 1}]


def model_of(default, table, objective="0", rule="true"):
    variables = {"x": {"shape": 2, "domain": "0..1"}, "s": {"domain": ["day", "night"]}}
    spec = {"kind": "constraints", "params": {"t": default}, "variables": variables}
    return modeling.loads(json.dumps({**spec, "constraints": [rule], "maximize": objective}), {"t": table})


@pytest.mark.parametrize(
    ("default", "table", "value"),
    [
        (ITEM, DataFrame({"Weight": [2.0], "Name": [7]}), ({"name": "7", "weight": 2},)),
        (ITEM, DataFrame({"weight": ["2"]}, ["b"]), ({"name": "b", "weight": 2},)),
        (ITEM, DataFrame({"name": ["b"], "weight": [2], "note": [None]}), ({"name": "b", "weight": 2},)),
        (
            [{"after": ["a"]}],
            DataFrame({"after": ["b; c", None, ["d"]]}),
            tuple({"after": (*k,)} for k in ("bc", "", "d")),
        ),
        (
            {"a": {"ok": True}},
            DataFrame({"ok": ["yes", 0], "who": ["b", "c"]}),
            {"b": {"ok": True}, "c": {"ok": False}},
        ),
        ({"a": {"n": 1}}, DataFrame({"n": [5]}, ["b"]), {"b": {"n": 5}}),
        ({"a": {"a": 0}}, DataFrame({"a": [NAN, 2], "b": [3, NAN]}, ["a", "b"]), {"a": {"b": 3}, "b": {"a": 2}}),
        ({"day": 1}, Series({"Night": 2}), {"night": 2}),
        ({"day": 1}, DataFrame({"key": ["b"], "value": [2]}), {"b": 2}),
        ({"a": [1, 2]}, DataFrame([[3, 4]], ["b"]), {"b": (3, 4)}),
        ([[0, 1], [1, 0]], DataFrame([[0, 2], [3, 0]], ["a", "b"], ["a", "b"]), ((0, 2), (3, 0))),
        ([[1], [1, 2]], DataFrame([[5, 6], [7, NAN]]), ((5, 6), (7,))),
        ([1], Series([0.1, 2], dtype="float32"), (Fraction(1, 10), 2)),
        ([1], DataFrame({"size": [4, 5]}), (4, 5)),
    ],
)
def test_a_frame_takes_the_shape_of_the_default(default, table, value):
    assert model_of(default, table).spec.params["t"] == value


@pytest.mark.parametrize("bad", [NAN, "heavy"])
@pytest.mark.parametrize(
    ("objective", "rule"),
    [
        ("sum(t.weight * x)", "true"),
        ("max(t.weight) * x[0]", "true"),
        ("t[x[0]].weight", "true"),
        ("x[0]", "x[0] != t[1].weight"),
        ("x[0]", "x[0] in t.weight"),
        ("x[0]", "x != t.weight"),
        ("x[0]", "x == t.weight"),
        ("x[0]", {"for": "w in t.weight", "require": "x[0] == w"}),
        ("x[0]", "s != t[1].weight"),
        ("x[0]", "(x[0], x[1]) in [t.weight]"),
        ("x[0]", "table(x, [t.weight])"),
        ("count(x, t[1].weight)", "true"),
        ("x[0]", {"for": "r in t", "require": "x[0] <= r.weight"}),
        ("x[0]", {"for": "r in t if r.weight", "require": "x[0] <= 1"}),
        ("x[0]", {"for": "r in t", "require": "x[0] == 2", "penalty": "r.weight"}),
    ],
)
def test_a_bad_cell_that_is_read_is_named(bad, objective, rule):
    table = DataFrame({"name": ["a", "b"], "weight": Series([1, bad], dtype=object)})
    with pytest.raises(modeling.SpecError, match="param 't', row 1, column 'weight'"):
        solvers.solve(model_of(ITEM, table, objective, rule), "cpsat")


def test_bad_cells_that_are_not_read_do_no_harm():
    table = DataFrame({"name": [None, "b"], "weight": [3, 4], "extra": [object(), NAN]})
    soft = {"for": "r in t", "require": "x[0] == 2", "penalty": 1}
    result = solvers.solve(model_of(ITEM, table, "sum(t.weight * x)", soft), "cpsat")
    assert (result.objective, result.broken[0]["bindings"]["r"]["name"]) == (5, None)
    assert solvers.solve(model_of([[0]], DataFrame([[NAN, 2], [3, NAN]]), "t[0, 1] * x[0]"), "cpsat").objective == 2
    with pytest.raises(modeling.SpecError, match="row 1, column 'extra': the cell is empty"):
        solvers.solve(model_of(ITEM, table, "t[1].extra * x[0]"), "cpsat")


def test_a_cell_that_a_decision_could_pick_counts_as_read():
    distance = DataFrame([[NAN, 1, 9], [9, NAN, 2], [3, 9, NAN]])
    with pytest.raises(modeling.SpecError, match="row 0, column 0"):
        solvers.solve(modeling.load("tsp", {"distance": distance}), "cpsat")


def test_a_puzzle_takes_a_frame_with_a_bad_cell_that_it_never_reads():
    spec = """
    kind: search
    params: {steps: [{size: 1, note: a}]}
    state: {n: {domain: 0..9000, start: 0}}
    moves: {add: {for: step in steps, when: n + step.size <= 9000, do: n += step.size}}
    goal: n == 9000
    """
    steps = DataFrame({"size": [1, 2], "note": [None, "b"]})
    assert solvers.solve(modeling.loads(spec, data=steps), "bfs").cost == 4500


@pytest.mark.parametrize(
    ("default", "table", "words"),
    [
        (ITEM, DataFrame({"name": ["a"], "weigth": [1]}), "no column 'weight'"),
        ({"a": 1}, Series([1, 2], ["b", "b"]), "the key 'b' is repeated"),
        ({"a": 1}, Series([1, 2]), "the index holds row numbers"),
        ([[0]], DataFrame([[0, 2], [3, 0]], ["a", "b"], ["b", "a"]), "different orders"),
        ([1], DataFrame([[0, 2], [3, 0]]), "one row or one column"),
        (1, Series([1]), "a single value"),
    ],
)
def test_a_frame_of_another_shape_is_refused(default, table, words):
    with pytest.raises(modeling.SpecError, match=words):
        model_of(default, table)
