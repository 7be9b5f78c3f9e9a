"""Where YAML gets in the way: each slip is refused on its line, and the mended line that is offered works."""

import pytest
import yaml

from modeling.errors import SpecError
from modeling.loading.reading import parse_spec

CONSTRAINTS = "kind: constraints\nvariables:\n  x: {shape: 3, domain: 1..3}\nconstraints:\n"
VARIABLES = "kind: constraints\nvariables:\n"
RULE = "kind: search\nstate:\n  x: {domain: 0..3, start: 0}\ngoal: x == 3\nmoves:\n  step:\n"


@pytest.fixture(autouse=True, params=["CBaseLoader", "BaseLoader"])
def loader(request, monkeypatch):
    """PyYAML words its errors in one way with libyaml, and in another without it."""
    if not hasattr(yaml, request.param):
        pytest.skip("this PyYAML was built without libyaml")
    monkeypatch.setattr("modeling.spec.document._LOADER", getattr(yaml, request.param))


def refusal(text):
    with pytest.raises(SpecError) as caught:
        parse_spec(text + "\n")
    return caught.value


@pytest.mark.parametrize(
    ("above", "written", "mended"),
    [
        (CONSTRAINTS, "  - ! x[0]", "  - not x[0]"),
        (CONSTRAINTS, "  - !(x[0] == 1)", "  - not (x[0] == 1)"),
        (CONSTRAINTS, "  - require: !all_different(x)", "  - require: not all_different(x)"),
        (CONSTRAINTS, "  - [x[0], x[1]] == y", '  - "[x[0], x[1]] == y"'),
        (CONSTRAINTS, "  - [a, b] == y", '  - "[a, b] == y"'),
        (CONSTRAINTS, "  - all_different: [a, b]", '  - all_different: "[a, b]"'),
        (CONSTRAINTS, "  - 'a' == x[0]", "  - \"'a' == x[0]\""),
        (CONSTRAINTS, '  - "a" in x', "  - '\"a\" in x'"),
        (CONSTRAINTS, "  - *x", '  - "*x"'),
        (CONSTRAINTS, "  - x[1: 3] == y", '  - "x[1: 3] == y"'),
        (CONSTRAINTS, "  - require: x[1: 3] == y", '  - require: "x[1: 3] == y"'),
        (CONSTRAINTS, "  - f(' #') > 1  # why", "  - \"f(' #') > 1\"  # why"),
        (CONSTRAINTS, "  - {for: a, b in y, require: a}", '  - {for: "a, b in y", require: a}'),
        (CONSTRAINTS, "  - {require: x[0] > 1}", '  - {require: "x[0] > 1"}'),
        (CONSTRAINTS, "  - {require: max(a, b) > 1, name: k}", '  - {require: "max(a, b) > 1", name: k}'),
        (VARIABLES, "  x: {shape: 2, domain: range(1, n)}", '  x: {shape: 2, domain: "range(1, n)"}'),
        (VARIABLES, "  x: {domain: [k * k for k in ks]}", '  x: {domain: "[k * k for k in ks]"}'),
        (VARIABLES, "  x: {domain: [f(a, b) for a in ks]}", '  x: {domain: "[f(a, b) for a in ks]"}'),
        (VARIABLES, "  x: {shape: [len(a[0]), 3], domain: bool}", '  x: {shape: ["len(a[0])", 3], domain: bool}'),
        (RULE, "    for: [a, b in y]", '    for: ["a, b in y"]'),
        (RULE, "    label: {x}", '    label: "{x}"'),
        (RULE, "    label: {x + 1}-{y}", '    label: "{x + 1}-{y}"'),
        (RULE, "    label: {f(a, b)}", '    label: "{f(a, b)}"'),
        (RULE, "    label: move #{x}", '    label: "move #{x}"'),
        (RULE, "    label: #{x}", '    label: "#{x}"'),
        (RULE, "    label: go: {x}", '    label: "go: {x}"'),
    ],
)
def test_a_slip_is_shown_mended(above, written, mended):
    error = refusal(above + written)
    assert error.place.line == above.count("\n") + 1
    assert error.notes == [f"write:\n  {mended}"]
    parse_spec(above + mended)


@pytest.mark.parametrize(
    "written",
    [
        "do: >\n      x = 1\n      y = 2",
        "do:\n      x = 1\n      y = 2",
        "do: x = 1\n      y = 2",
        "do:\n      if x:\n        x = 1",
        "do:\n      x = 1\n      if x:\n        x = 2",
        "do:\n      if x:\n        x = 1\n      x = 2",
        "do:\n      - x = 1\n      - y = 2",
    ],
)
def test_statements_need_a_literal_block(written):
    assert refusal(f"{RULE}    {written}").notes[0].splitlines()[1].strip() == "do: |"


@pytest.mark.parametrize(
    "written", ["do: >\n      x = 1 +\n      2", "label: to {x} # where", "when: x > 1 #no (limit"]
)
def test_what_only_looks_like_a_slip_is_accepted(written):
    assert list(parse_spec(f"{RULE}    {written}").moves) == ["step"]


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("  x: !!map {domain: bool}", "tags are not allowed"),
        ("\tx: {domain: bool}", "tab"),
        ("\xa0\xa0x: {domain: bool}", "no-break space"),
        ("  x: {domain:1..3}", "space after the colon"),
        ("  x: {domain: 1..3", "closing bracket is missing"),
        ("  x: {domain: [1..3]}", "literal values"),
        ("  x: {<<: {domain: bool}}", "merge key"),
        ("  x: {domain: \x07}", "control character"),
        ("---", "one YAML document"),
    ],
)
def test_other_slips_name_their_cause(written, cause):
    error = refusal(VARIABLES + written)
    assert cause in error.message
    assert error.place.line == 3
