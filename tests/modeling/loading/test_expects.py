import json

import pytest

import modeling
from modeling.errors import SpecError
from modeling.loading.reading import parse_spec
from modeling.spec.fingerprint import fingerprint
from modeling.spec.validation import json_schema

BODIES = {
    "constraints": "variables: {x: {shape: n, domain: 1..n}}\nview: {text: '{1 // n}'}",
    "search": "state: {x: {shape: n, domain: 1..n, start: 1}}\nmoves: {stay: {}}\ngoal: true",
    "game": "players: [a, b]\nstate: {x: {shape: n, domain: 1..n, start: 1}}\nmoves: {stay: {}}",
}


def spec(expects, kind="constraints", more=""):
    return f"kind: {kind}\nparams: {{n: 2, sizes: [1, 2]}}\nexpects:\n{expects}\n{BODIES[kind]}\n{more}"


def refusal(text, **params):
    with pytest.raises(SpecError) as caught:
        modeling.loads(text, params)
    return caught.value


@pytest.mark.parametrize("kind", BODIES)
@pytest.mark.parametrize("n", [-1, 0, 2.5])
def test_the_specs_message_comes_before_what_bad_data_would_break(kind, n):
    text = spec("- require: is_size(n)\n  message: n is {n}", kind, "define:\n  is_size(v): v in range(1, 9)")
    error = refusal(text, n=n)
    assert (error.message, error.place.line) == (f"n is {n}", 4)
    assert modeling.loads(text).kind == kind


def test_the_first_binding_that_fails_is_told():
    text = spec("- for: i, size in enumerate(sizes)\n  require: size > 0\n  message: size {i} is {size}")
    assert refusal(text, sizes=[3, -1, -2]).message == "size 1 is -1"


def test_data_that_a_condition_cannot_be_evaluated_on_fails_it():
    error = refusal(spec("- require: sizes[1] > 0\n  message: two sizes are needed"), sizes=[1])
    assert error.message == "two sizes are needed"
    assert len(error.notes) == 1


def test_the_file_that_gave_the_data_is_named(tmp_path):
    (data := tmp_path / "mine.json").write_text('{"n": 0, "sizes": [1]}')
    with pytest.raises(SpecError) as caught:
        modeling.loads(spec("- {require: n > 0, message: too small}"), data=data)
    assert caught.value.notes == [f"'n' comes from {data}"]


@pytest.mark.parametrize(
    ("entry", "says"),
    [
        ("- {require: total > 0, message: m}", "only data, and 'x' is not"),
        ("- {require: sizes, message: m}", "is a condition"),
        ("- {require: n > 0}", "needs `message`"),
        ("- {require: n > 0, message: 'it is {m}'}", "unknown name 'm'"),
        ("- n > 0", "should be a mapping"),
    ],
)
def test_mistakes_in_an_entry(entry, says):
    error = refusal(spec(entry, more="define: {total: sum(x)}"))
    assert says in error.message
    assert error.place.line == 4


def test_entries_are_appended_under_extends_and_null_removes_them():
    text = "extends: pancakes\nexpects:\n- {require: len(pile) < 4, message: too tall}"
    assert refusal(text).message == "too tall"
    assert "each size" in refusal(text, pile=[1, 1]).message
    assert modeling.loads("extends: pancakes\nexpects: null", {"pile": [1, 1]}).spec.expects == ()


def test_expects_is_no_part_of_the_problem():
    checked, bare = (parse_spec(spec(entry)) for entry in ("- {require: n > 0, message: m}", ""))
    assert fingerprint(checked) == fingerprint(bare)


def test_the_schema_shows_the_key():
    assert json.dumps(json_schema()).count("#/$defs/Expectation") == len(BODIES)
