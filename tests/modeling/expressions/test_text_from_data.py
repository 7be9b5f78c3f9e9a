"""Text is no condition, and a variable is never compared with text from the data that no variable can hold."""

import pytest

import modeling
import solvers
from modeling import SpecError
from solvers.native.rules import native_problem

DATA = """
params:
  ban: Red
  bans: [green, Red]
  rows: [[green, green], [Red, green]]
  arcs: [[s, green, s], [s, Red, s]]
  prose: green Red
  cost: {Red: 1, green: 2}
  item: {banned: no}
  flags: [yes, no]
define:
  differ(a, b): a != b
  first: x[0]
"""


def constraints(condition, **options):
    variables = "variables:\n  x: {shape: 2, domain: [red, green]}\n  k: {domain: 0..1}"
    return modeling.loads(f"kind: constraints{DATA}{variables}\nconstraints:\n  - >\n    {condition}", **options)


def puzzle(goal, rule="do: k = 0"):
    state = "state:\n  x: {shape: 2, domain: [red, green], start: red}\n  k: {domain: 0..1, start: 1}"
    return modeling.loads(f"kind: search{DATA}{state}\nmoves:\n  only:\n    {rule}\ngoal: >\n  {goal}")


def refusals(condition):
    """By the grounder and by the interpreter. Machine code must fault, which hands over to the interpreter."""
    with pytest.raises(SpecError) as grounded:
        solvers.solve(constraints(condition), "python-constraint")
    model = puzzle(condition)
    with pytest.raises(SpecError) as interpreted:
        model.is_goal(model.initial)
    machine = native_problem(model, 2, None)
    machine.load(model.initial, 0)
    machine.is_goal(0)
    assert machine.faulted()
    return str(grounded.value), str(interpreted.value)


@pytest.mark.parametrize(
    "condition",
    [
        *("x[0] != ban", "ban == x[k]", "k == ban", "x == bans", "x[0] in bans", "ban not in x", "x[0] in cost"),
        *("count(x, ban) == 0", "count(bans, x[0]) == 0", "table(x, rows)", "all_different_except(x, ban)"),
        *("regular(x, arcs, 's', ['s'])", "x[0] != bans[k]", "differ(x[0], ban)", "first != ban"),
        *("all(v != b for v, b in zip(x, bans))", "all(v != w for i, v in enumerate(x) for w in words(prose))"),
    ],
)
def test_text_that_no_variable_can_hold_is_refused(condition):
    for message in refusals(condition):
        assert "no variable can hold 'Red', which comes from the param" in message
        assert "did you mean 'red'?" in message


def test_the_error_gives_the_line_of_the_data(tmp_path):
    (path := tmp_path / "bans.yaml").write_text("bans:\n  - green\n  - Blue\n")
    with pytest.raises(SpecError, match=r"'Blue', which comes from the param 'bans' \(.*bans.yaml, line 3\)"):
        solvers.solve(constraints("x[0] in bans", data=path), "python-constraint")


def test_a_misspelt_key_does_not_rule_a_value_out():
    with pytest.raises(SpecError, match="the key 'Red'"):
        solvers.solve(constraints("cost[x[0]] < 2"), "python-constraint")


@pytest.mark.parametrize(
    ("condition", "count"),
    [
        ("all(x[i] == bans[i] for i in range(2) if i == 0)", 4),
        ("x[0] == ban or ban == 'Red'", 8),
        ("x[0] == lower(ban)", 4),
        ("bans[k] == ban", 4),
        ("x[0] in prose", 4),
        ("x[0][0] == prose[0]", 4),
    ],
)
def test_other_uses_of_such_text_are_sound(condition, count):
    assert solvers.solve(constraints(condition), "python-constraint", count=True).count == count


@pytest.mark.parametrize(
    "condition",
    [
        *("item.banned", "not item.banned", "item.banned and k", "k and item.banned", "implies(item.banned, k)"),
        *("(1 if item.banned else 0) == k", "any(k for f in flags if f)", "all(flags)", "any(f for f in flags)"),
        *("flags[k]", "k and not flags[k]", "any((flags[k], 0))", "all(v for v in x)"),
    ],
)
def test_text_is_no_condition(condition):
    for message in refusals(condition):
        assert "a condition is true or false, but this is the symbol" in message


@pytest.mark.parametrize(
    "rule", ["when: %s", "ensure: %s", "for: i in (0,) if %s", "do: |\n      if %s:\n        k = 0"]
)
def test_text_is_no_condition_in_a_rule(rule):
    model = puzzle("false", rule % "item.banned" + ("" if "do" in rule else "\n    do: k = 0"))
    with pytest.raises(SpecError, match=r"item\.banned == 'yes'"):
        model.actions(model.initial)
