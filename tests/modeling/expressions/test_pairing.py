"""Sequences that are keyed by names meet by name, in every evaluator."""

from itertools import product

import pytest

import modeling
import solvers
from modeling import SpecError
from modeling.constraints.checker import Checker
from solvers.native.rules import native_problem

DATA = """
params:
  ab: [a, b]
  ba: [b, a]
  stock: {b: {n: 2}, a: {n: 1}}
  other: {a: {n: 1}, c: {n: 2}}
  rows: [{b: 0, a: 1}, {a: 2, b: 1}]
"""
SHAPES = {"x": "[ab]", "y": "[ba]"}
GRIDS = {"x": "[1, ab]", "y": "[1, ba]"}
CASES = [
    (SHAPES, "sum(stock.n * x) == 4", lambda xa, xb, ya, yb: xa + 2 * xb == 4),
    (SHAPES, "(x - y)['a'] == 1", lambda xa, xb, ya, yb: xa - ya == 1),
    (SHAPES, "sum(x * y * stock.n) == 2", lambda xa, xb, ya, yb: xa * ya + 2 * xb * yb == 2),
    (SHAPES, "x == y", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb)),
    (SHAPES, "x != stock.n", lambda xa, xb, ya, yb: (xa, xb) != (1, 2)),
    (SHAPES, "(0, x) == (0, y)", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb)),
    (SHAPES, "x in (y, stock.n)", lambda xa, xb, ya, yb: (xa, xb) in ((ya, yb), (1, 2))),
    (SHAPES, "count((y, stock.n), x) == 2", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb) == (1, 2)),
    (SHAPES, "len(unique((x, y))) == 1", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb)),
    (SHAPES, "all(p < q for p, q in zip(x, y))", lambda xa, xb, ya, yb: xa < ya and xb < yb),
    (SHAPES, "all(v == stock[k].n for k, v in zip(stock, x))", lambda xa, xb, ya, yb: (xa, xb) == (1, 2)),
    (SHAPES, "any(k == 'a' and p > q for k, q, p in zip(ab, y, x))", lambda xa, xb, ya, yb: xa > ya),
    (SHAPES, "(x if x['a'] else y)['b'] == 1", lambda xa, xb, ya, yb: (xb if xa else yb) == 1),
    (SHAPES, "(x if x['a'] else y) == stock.n", lambda xa, xb, ya, yb: ((xa, xb) if xa else (ya, yb)) == (1, 2)),
    (SHAPES, "lex_le(x, y)", lambda xa, xb, ya, yb: (xa, xb) <= (ya, yb)),
    (SHAPES, "table(x, rows)", lambda xa, xb, ya, yb: (xa, xb) in ((1, 0), (2, 1))),
    (SHAPES, "table(x, [y, stock.n])", lambda xa, xb, ya, yb: (xa, xb) in ((ya, yb), (1, 2))),
    (SHAPES, "no_overlap(x, stock.n)", lambda xa, xb, ya, yb: xa + 1 <= xb or xb + 2 <= xa),
    (SHAPES, "cumulative(x, stock.n, 1, 1)", lambda xa, xb, ya, yb: xa + 1 <= xb or xb + 2 <= xa),
    (SHAPES, "x == flatten(y)", lambda xa, xb, ya, yb: (xa, xb) == (yb, ya)),
    (SHAPES, "sum(y * (1, 0)) == 2", lambda xa, xb, ya, yb: yb == 2),
    (GRIDS, "x == y", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb)),
    (GRIDS, "sum(x * stock.n) == 4", lambda xa, xb, ya, yb: xa + 2 * xb == 4),
    (GRIDS, "x[0, :] == y[0, :]", lambda xa, xb, ya, yb: (xa, xb) == (ya, yb)),
    (GRIDS, "y[0, :][0] == 1", lambda xa, xb, ya, yb: yb == 1),
    (GRIDS, "lex_le(x, y)", lambda xa, xb, ya, yb: (xa, xb) <= (ya, yb)),
]
VALUES = list(product(range(3), repeat=4))


def constraints(condition, shapes=SHAPES):
    variables = "".join(f"\n  {name}: {{shape: {shape}, domain: 0..2}}" for name, shape in shapes.items())
    return modeling.loads(f"kind: constraints{DATA}variables:{variables}\nconstraints:\n  - >\n    {condition}")


def puzzle(goal, shapes=SHAPES, do="pass"):
    state = "".join(f"\n  {name}: {{shape: {shape}, domain: 0..2, start: 0}}" for name, shape in shapes.items())
    return modeling.loads(f"kind: search{DATA}state:{state}\nmoves:\n  only:\n    do: {do}\ngoal: >\n  {goal}")


def assignment(declarations, xa, xb, ya, yb):
    return {"x": declarations["x"].shaped([xa, xb]), "y": declarations["y"].shaped([yb, ya])}


@pytest.mark.parametrize(("shapes", "condition", "meaning"), CASES, ids=[case[1] for case in CASES])
def test_every_evaluator_pairs_by_name(shapes, condition, meaning):
    expected = [meaning(*values) for values in VALUES]
    model, rules = constraints(condition, shapes), puzzle(condition, shapes)
    checker = Checker(model)
    assert [not checker.verdict(assignment(model.variables, *v)).complaints for v in VALUES] == expected
    assert len(solvers.solve(model, "python-constraint", all=True).solutions) == sum(expected)
    positions = [rules.initial._replace(values=tuple(assignment(rules.state, *v).values())) for v in VALUES]
    assert list(map(rules.is_goal, positions)) == expected
    if " else " in condition or "unique" in condition:  # one value with either of two orders is left to the interpreter
        return
    machine, compiled = native_problem(rules, 2, None), []
    for position in positions:
        machine.load(position, 0)
        compiled.append(bool(machine.is_goal(0)))
    assert (compiled, machine.faulted()) == (expected, False)


@pytest.mark.parametrize(
    ("shapes", "do"), [(SHAPES, "x = y"), (SHAPES, "x[:] = y"), (SHAPES, "x = y + 0 * x"), (GRIDS, "x[0] = y[0]")]
)
def test_assignment_goes_by_name(shapes, do):
    model = puzzle("false", shapes, do)
    before = model.initial._replace(values=tuple(assignment(model.state, 0, 0, 1, 2).values()))
    machine = native_problem(model, 2, None)
    machine.load(before, 0)
    assert machine.moves(0) == 1
    machine.play(0, 0, 1)
    assert machine.read(1) == model.actions(before)[0].after
    assert list(model.state["x"].elements(machine.read(1).values[0])) == [1, 2]


def test_bounds_hints_and_starts_go_by_name():
    model = modeling.loads(
        f"kind: constraints{DATA}variables:\n  x: {{shape: ab, domain: 0..stock.n}}\nhints: {{x: stock.n}}"
    )
    assert model.variables["x"].bounds[1] == [1, 2]
    assert model.hints()["x"] == (1, 2)
    state = "state:\n  x: {shape: [ab, 2], domain: 0..2, start: {b: 2, a: 1}}"
    model = modeling.loads(f"kind: search{DATA}{state}\nmoves: {{only: {{do: x = 0}}}}\ngoal: false")
    assert model.initial.values == (((1, 1), (2, 2)),)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("sum(other.n * x) > 0", "only one of them has"),
        ("x == other.n", "only one of them has"),
        ("any(p < q for p, q in zip(x, other.n))", "only one of them has"),
        ("no_overlap(x, other.n)", "only one of them has"),
        ("sum(x * y * (1, 2)) > 0", "different orders"),
    ],
)
def test_what_cannot_be_paired_is_refused(condition, words):
    for model in (constraints(condition), puzzle(condition)):
        with pytest.raises(SpecError, match=words) as error:
            solvers.solve(model)
        assert error.value.place


def test_a_sequence_of_unknown_length_is_not_repeated_like_a_number():
    model = constraints(
        "sum(((1, 2), (0, 0, 0), ())[y['a'] * 0] * x) == 5 and sum((x if y['a'] else (1, 0)) * (1, 0)) == 1"
    )
    assert solvers.solve(model, "python-constraint", count=True).count == 9


@pytest.mark.parametrize(
    "condition",
    ["increasing(x if x['a'] else y)", "[v for v in (x if x['a'] else y)][0] == 1", "(x if x['a'] else (0, 1)) == y"],
)
def test_the_order_of_a_sequence_that_decisions_pick_is_not_guessed(condition):
    with pytest.raises(SpecError, match="its own order is not known"):
        solvers.solve(constraints(condition))


@pytest.mark.parametrize("condition", ["sum(x * stock.n) == 1", "sum(stock.n - x) == 1"])
def test_the_names_of_the_rows_are_not_paired_with_the_columns(condition):
    shapes = {"x": "[ab, 2]"}
    for model in (constraints(condition, shapes), puzzle(condition, shapes), puzzle("false", shapes, "x = stock.n")):
        with pytest.raises(SpecError, match="an earlier axis"):
            solvers.solve(model)
    machine = native_problem(model := puzzle(condition, shapes), 2, None)
    machine.load(model.initial, 0)
    machine.is_goal(0)
    assert machine.faulted()


LISTED = """
kind: constraints
params:
  ab: [a, b]
  items: [{name: b, n: 2}, {name: a, n: 1}]
  links: [{to: b, of: a, n: 1}, {to: a, of: b, n: 2}]
variables:
  x: {shape: %s, domain: 0..1}
constraints:
  - sum(x) == 1
maximize: %s
"""


@pytest.mark.parametrize(
    "objective",
    ["sum(items.n * x)", "sum(x * (2 * items.n))", "sum(item.n * v for item, v in zip(items, x))", "x == items.n"],
)
def test_a_list_of_records_in_another_order_is_not_paired_by_position(objective):
    with pytest.raises(SpecError, match=r"these records are for \(b, a\)"):
        solvers.solve(modeling.loads(LISTED % ("ab", objective)), backend="backtracking")


@pytest.mark.parametrize(
    ("shape", "objective"),
    [("items.name", "sum(items.n * x)"), ("ab", "sum(x[r.name] * r.n for r in items)"), ("ab", "sum(links.n * x)")],
)
def test_a_list_of_records_in_the_same_order_is(shape, objective):
    result = solvers.solve(modeling.loads(LISTED % (shape, objective)), backend="backtracking")
    assert (result.objective, result.solution["x"]["b"]) == (2, 1)
