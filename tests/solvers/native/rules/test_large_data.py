"""Rules over much data compile, agree with the interpreter, and look values up without going through the data."""

import json

import pytest

import modeling
from modeling import limits
from solvers.native.rules import code, native_problem
from solvers.native.rules.entries import lowered
from tests.solvers.native.rules.agreement import compare, machine_for, walk
from tests.solvers.native.rules.large import KINDS, model_of

kinds = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)


@kinds
def test_agrees_with_the_interpreter(kind):
    walk(model_of(kind, 1_500), moves=60)


@kinds
def test_neither_code_nor_loops_grow_with_the_data(kind, monkeypatch):
    """Scaled down: the data is longer than any table, and no loop may take as many turns as it has items."""
    monkeypatch.setattr(limits, "NATIVE_TABLE", 1_100)
    model = model_of(kind, 20_000 if kind in KINDS[:1] else 3_000)
    monkeypatch.setattr(limits, "NATIVE_INSTRUCTIONS", 3_000)
    turns = []
    nested = code.nested
    monkeypatch.setattr(code, "nested", lambda trips=1, *rest: turns.append(trips) or nested(trips, *rest))
    lowered(model).machine()
    assert max(turns) < 100


DATA = {
    "sparse": [k**3 for k in range(-20, 40)],
    "mixed": [*range(40), 41.0, 42.5, "a", "b", 7],
    "pairs": [[k % 7 - 2, k * k] for k in range(50)] + [[1], [1, 2, 3], ["a", 4]],
    "rows": [[(r * 7 + c) % 45 for c in range(7)] for r in range(7)],
    "huge": [2**62 - k for k in range(40)] + [1 - 2**62, 8],
}


@pytest.mark.parametrize(
    "expression",
    [
        "n in sparse",
        "n * 2 ** 55 in huge or n in huge",
        "n in mixed",
        "n / 2 in mixed",
        "(a if n % 2 else c) in mixed",
        "(n if n % 3 else b) in mixed",
        "(n % 9 - 3, n * n) in pairs",
        "(a if n > 3 else 0, n) in pairs",
        "[n, 2, 3] in pairs",
        "count(mixed, n) + 3 * count(rows, n)",
        "find(mixed, n) if n in mixed else 99",
        "sum(find(rows, n % 45))",
        "find(sparse, n)",
    ],
)
def test_values_are_found_as_the_interpreter_finds_them(expression):
    text = "kind: search\nstate: {n: {domain: -30..70, start: 0}, s: {domain: [a, b, c], start: a}}\n"
    text += f"moves: {{go: {{do: n = 0}}}}\ngoal: n == 1\nheuristics: {{h: '1 + ({expression})'}}\n"
    model = modeling.loads(f"{text}params: {json.dumps(DATA)}")
    for n in range(-30, 71):
        compare(model, machine_for(model), model.initial._replace(values=(n, "a")))


def test_a_cell_outside_a_large_domain_is_a_fault():
    for domain in ("cells(rows)", "[c for c in cells(rows) if c != (0, 1)]"):
        model = modeling.loads(
            "{kind: search, define: {rows: '[[0 for c in range(130)] for r in range(130)]'},"
            f"state: {{at: {{domain: '{domain}', start: '(0, 0)'}}}}, goal: 'at == (9, 9)',"
            "moves: {go: {for: 'step in [(1, 0), (0, 1), (0, -1)]', do: at += step}}}"
        )
        for move, is_outside in enumerate([False, "if" in domain, True]):
            machine = native_problem(model, 2)
            machine.moves(0)
            machine.play(0, move, 1)
            assert machine.faulted() == is_outside
