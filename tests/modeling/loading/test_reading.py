from fractions import Fraction

import jsonschema
import pytest
import yaml

from modeling import limits
from modeling.errors import SpecError
from modeling.loading.reading import bundled_specs, parse_spec, read_spec
from modeling.spec.fields import Listed
from modeling.spec.validation import json_schema

BASE = "kind: constraints\nvariables:\n  x: {domain: 0..3}\n"
GAME = "kind: game\nstate: {}\nmoves: {}\n"


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("off", "off"),
        ("010", 10),
        ("1:30", "1:30"),
        ("0x1F", 31),
        ("0o17", 15),
        ("1_000", "1_000"),
        ("TRUE", True),
        ("'7'", "7"),
        ("0.1", Fraction(1, 10)),
        ("1e3", 1000),
        ("2001-01-01", "2001-01-01"),
        ("[010, -2, {3: a}]", (10, -2, {3: "a"})),
    ],
)
def test_params_follow_the_core_schema(written, value):
    found = parse_spec(f"{BASE}params:\n  p: {written}").params["p"]
    assert (found, type(found)) == (value, type(value))


def test_entries_are_normalised():
    spec = parse_spec(
        "kind: constraints\nvariables:\n  x: {shape: [010, [a, b]], domain: [1, [2, 3]]}\n"
        "constraints:\n  - true\n  - {for: [i in a, j in b], permutation: x, penalty: 1.5}\nhints: {x: 1}"
    )
    size, symbols = spec.variables["x"].shape
    assert (size, symbols.values) == ("10", ("a", "b"))
    assert isinstance(domain := spec.variables["x"].domain, Listed)
    assert domain.values == (1, (2, 3))
    assert [(c.form, c.expression, c.for_, c.penalty) for c in spec.constraints] == [
        ("require", "true", (), None),
        ("permutation", "x", ("i in a", "j in b"), "1.5"),
    ]


@pytest.mark.parametrize(
    ("written", "goal"),
    [("x == 1", "x == 1"), ("{x: 1}", ({"x": "1"},)), ("[{x: 1}, {x: 2}]", ({"x": "1"}, {"x": "2"}))],
)
def test_a_goal_is_a_condition_or_states(written, goal):
    assert parse_spec(f"kind: search\nstate: {{}}\nmoves: {{}}\ngoal: {written}").goal == goal


@pytest.mark.parametrize(
    ("written", "line", "column"),
    [("é + y", 4, 15), ("'é + y'", 4, 16), ("&y é + y", 4, 18), (">  # y\n  é +\n  y", 6, 3), ("|\n\n  é + y", 6, 7)],
)
def test_text_keeps_its_place(written, line, column):
    text = parse_spec(f"\ufeff{BASE}minimize: {written}".replace("\n", "\r\n")).minimize
    place = text.place(text.index("y"))
    assert (place.line, place.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "holds nothing"),
        ("kind: constraint", 1, "did you mean 'constraints'"),
        ("kind: constraints", 1, "needs `variables`"),
        (BASE + "constraint: []", 4, "did you mean 'constraints'"),
        (BASE + "place: here", 4, "unknown key 'place'"),
        (BASE + "moves: {}", 4, "belongs to kind search or game"),
        (BASE + "  y:\n    domain: bool\n    shpae: 3", 6, "did you mean 'shape'"),
        (BASE + "  y: {shape: 3}", 4, "`y` needs `domain`"),
        (BASE + "  y: 1..3", 4, "should be a mapping"),
        (BASE + "  x: {domain: bool}", 4, "first on line 3"),
        (BASE + "constraints: x > 1", 4, "should be a list"),
        (BASE + "constraints:\n  - {require: a, diagonal: b}", 5, "found `require` and `diagonal`"),
        (BASE + "minimize: x\nmaximize: x", 5, "not both"),
        (BASE + "version: 2\nnovelty: 1", 4, "reads up to version 1"),
        (BASE + "version: one", 4, "whole number"),
        (BASE + "params:\n  p: [1, null]", 5, "cannot hold null"),
        (BASE + "params:\n  p: .inf", 5, "not a finite number"),
        (BASE + "params:\n  p: 1e999999999", 5, "64 bits"),
        (BASE + "params:\n  p: " + "9" * 81, 5, "put them in quotes"),
        (BASE + "params:\n  p: {1: a, 01: b}", 5, "repeated"),
        (BASE + "params:\n  p: &a [*a]", 5, "alias"),
        (GAME + "players: {a: b}", 4, "YAML reads"),
        (GAME + "players: [a, b]\nrepetition: true", 5, "should be a whole number"),
        (GAME + "players: [a, b]\nend:\n  - when: stuck", 6, "`winner`, `value`"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_mistake_is_located(text, line, words):
    with pytest.raises(SpecError) as caught:
        parse_spec(text, "bad.yaml")
    assert str(caught.value).startswith(f"bad.yaml:{line}:")
    assert words in str(caught.value)


@pytest.mark.parametrize("value", ["[" * 100_000, "[" * 100 + "]" * 100, "\n   " + "- " * 100_000], ids=len)
def test_deep_nesting_is_refused(value):
    with pytest.raises(SpecError, match="nested deeper"):
        parse_spec(f"{BASE}params:\n  p: {value}")


def test_aliases_cannot_stand_for_too_much():
    doubled = "".join(f"  a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    with pytest.raises(SpecError, match="aliases stand for more"):
        parse_spec(f"{BASE}params:\n  a0: &a0 [1]\n{doubled}")


def test_an_alias_brings_data_into_a_shape():
    spec = parse_spec("kind: constraints\nparams: {p: &p [2, 3]}\nvariables:\n  x: {shape: *p, domain: *p}")
    assert (spec.variables["x"].shape, spec.variables["x"].domain.values) == (("2", "3"), (2, 3))


def test_files_that_cannot_be_read(tmp_path, monkeypatch):
    path = tmp_path / "spec.yaml"
    path.write_bytes((BASE + "name: Café").encode() + b"\0")
    with pytest.raises(SpecError, match=r"spec\.yaml:4:11: this is not text"):
        read_spec(path)
    with pytest.raises(SpecError, match="did you mean 'queens8'"):
        read_spec("queens")
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(SpecError, match="larger than the limit"):
        read_spec(path)


def test_the_json_schema_takes_every_bundled_spec_and_no_typo():
    validator = jsonschema.Draft202012Validator(json_schema())
    for bundled in bundled_specs():
        assert read_spec(bundled.name).kind == bundled.kind
        validator.validate(yaml.safe_load(bundled.path.read_text(encoding="utf-8")))
    assert validator.is_valid({"extends": "queens8", "symmetries": None})
    assert not validator.is_valid({"extends": "queens8", "constraint": []})
    assert not validator.is_valid(yaml.safe_load(BASE + "  y: {domain: bool, shpae: 3}"))
