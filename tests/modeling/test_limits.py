"""Input past a limit is refused, at its place, after little of the work."""

import re
from pathlib import Path

import pytest

import modeling
from modeling import limits
from modeling.constraints.grounding import ground
from modeling.meter import METER

POLLS = 2000  # each is some thousands of steps, so this is a small part of the limit on them
STEPS = "100,000,000 steps"


def refusal(text, use):
    polls = iter(range(POLLS))
    with METER.stopping_when(lambda: next(polls, None) is None), pytest.raises(modeling.SpecError) as error:
        use(modeling.loads(text))
    assert error.value.place
    return error.value.message


def constraints(entry, size=3, defines=()):
    variables = f"variables:\n  x: {{shape: {size}, domain: 0..{size}}}"
    return "\n".join(["kind: constraints", variables, f"constraints:\n  - {entry}", "define:", "  one: 1", *defines])


def doubled(head, first, step):
    """A chain of defines, in each of which `@` is the one before."""
    return [f"  d0{head}: {first}", *(f"  d{k + 1}{head}: {step.replace('@', f'd{k}')}" for k in range(28))]


def puzzle(do, loop="i in range(1)", shape=1):
    state = f"state:\n  a: {{shape: {shape}, domain: 0..1, start: 0}}"
    statements = "".join(f"\n      {line}" for line in do.splitlines())
    return f"kind: search\n{state}\nmoves:\n  only:\n    for: {loop}\n    do: |{statements}\ngoal: a[0] == 1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (constraints("sum(d28) > x[0]", defines=doubled("", "(1, 2)", "(@, @)")), "20,000,000"),
        (constraints("sum(d28) > x[0]", defines=doubled("", "x", "(0, @, @)")), "20,000,000"),
        (constraints("d28(x[1]) > x[0]", defines=doubled("(v)", "v + 1", "(@(v) + @(v + 1))")), STEPS),
        (constraints("len(['a' * (10 ** 7 + i) for i in range(10000)]) > x[0]"), "20,000,000"),
        (constraints("sum(max(big + i) for i in range(10 ** 6)) > x[0]", defines=["  big: range(10 ** 5)"]), STEPS),
        (constraints("{for: i in range(10 ** 5), require: 'sum(x) != i'}", 20_000), STEPS),
        (constraints("not all_different(x[k] * 9 for k in range(5000))", 5000), STEPS),
        (constraints("not circuit(x)", 5000), STEPS),
        (constraints("not inverse(x, x)", 5000), STEPS),
        (constraints("not no_overlap(x, 2)", 5000), STEPS),
        (
            constraints(
                "{for: i in range(3000) for j in range(1000), require: 'x[0] < x[1] < x[2] < x[3] < x[4] < x[5] < x[6]"
                " < x[7] < x[8] < x[9]'}",
                10,
            ),
            "50,000,000 terms",
        ),
    ],
    ids=range(11),
)
def test_grounding(text, words):
    assert words in refusal(text, lambda model: ground(model, ()))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (puzzle("a[0] = 1", shape=[4000, 4000]), "1,000,000"),
        (puzzle("a[0] = 1", shape=[1] * 100), "64 dimensions"),
        (puzzle("a[i] = 1", "i in range(50000)", 50_000), STEPS),
        (puzzle("b = (1,)\nfor k in range(9999):\n  b = (b,)\na[0] = sum(b)"), "nested deeper"),
        (puzzle("b = (1, 1)\nfor k in range(9999):\n  b = zip(b, b)\na[0] = sum(b)"), "20,000,000"),
        (puzzle("b = (1,)\nfor k in range(9999):\n  b[0] = b\na[0] = sum(b)"), "nested deeper"),
    ],
    ids=range(6),
)
def test_rules(text, words):
    assert words in refusal(text, lambda model: model.actions(model.initial))


def test_moves_of_one_position(monkeypatch):
    monkeypatch.setattr(limits, "MOVES", 50)
    assert "more moves" in refusal(puzzle("a[0] = 1", "i in range(10 ** 7)"), lambda m: m.actions(m.initial))


def test_work_that_is_done_once_does_not_set_the_pace_of_a_loop():
    defines = ["  heavy: sum(len(range(10 ** 6 + k)) for k in range(10))"]
    model = modeling.loads(constraints("sum(heavy > i for i in range(5000)) > x[0] + 4998", defines=defines))
    assert ground(model, ()).constraints[0].bounds.tolist() == [1]


def test_the_manual_states_every_limit():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
    stated = dict(re.findall(r"^\| `(\w+)` \| ([^|]+) \|", page, re.MULTILINE))
    special = {2**63 - 1: "2^63 - 1", 2**62 - 1: "2^62 - 1", 256 * 2**20: "256 MB", 2**20: "1 MB"}
    assert stated == {name: special.get(value, f"{value:,}") for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize(
    "entry",
    [
        "{for: 's in range(n) for t in range(s + 1, n)', require: 'x[s] != x[t]'}",
        "{for: 's in range(n) for t in range(s)', require: 'x[s] != x[t]', penalty: 1}",
        "{for: 's in range(2000) for t in range(s) for u in range(t)', require: 'x[s] * x[t] != u'}",
        "all(all(x[s] != x[t] for t in range(s)) for s in range(n))",
        "sum(x[s] == x[t] for s in range(n) for t in range(s) if t != 2) == 0",
    ],
)
def test_loops_that_depend_on_each_other_are_sized_before_they_start(entry):
    text = constraints(entry, 5, ["  n: 100000"])  # a loop that started would run off the end of `x`
    assert STEPS in refusal(text, lambda model: ground(model, ()))


@pytest.mark.parametrize(
    "expression",
    [
        "long + long + long",
        "{long: 1}['b']",
        "long.name",
        "x[0] < long",
        "{k: 1 for k in words(long)}[long + 'b']",
        "a" * 9000,
    ],
    ids=range(6),
)
def test_no_message_is_longer_than_a_screen(expression):
    text = constraints(f">\n    {expression}", defines=["  long: \"'a' * 7 * 10 ** 6\""])
    with pytest.raises(modeling.SpecError) as error:
        ground(modeling.loads(text), ())
    assert len(str(error.value)) < 1000


def test_a_message_of_many_lines_is_cut():
    assert len(str(modeling.SpecError("a\n" * 999, None, *["b" * 999] * 99)).splitlines()) <= 16
