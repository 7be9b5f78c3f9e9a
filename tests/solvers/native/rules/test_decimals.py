"""Rules compute with decimals as exact arithmetic does, in the interpreter and in machine code."""

import re
from fractions import Fraction
from random import Random

import numpy as np
import pytest

import modeling
import solvers
from modeling.rules.model import Position
from modeling.source import Text
from solvers.native.rules import native_problem

SPEC = """
kind: search
state:
  n: {domain: -5000..5000, start: 0}
  k: {domain: 1..5000, start: 1}
moves: {wait: {do: n = n}}
goal: n == 1
"""
EXPRESSIONS = [
    "n * 0.1",
    "n * 0.1 + k * 0.2 - 0.3",
    "n * 0.01 * (k * 0.07)",
    "12345678.91 + n * 0.01 - 12345678.9",
    "n * 0.3 / 0.1",
    "n * 0.1 == n / 10",
    "n * 0.1 <= 0.3",
    "n * 0.1 in (0.3, 0.6, 0.7)",
    "(n * 0.1, k) == (n / 10, k)",
    "int(n * 0.29 * 100)",
    "round(n * 0.35 * 10)",
    "n * 0.1 // 0.2",
    "n * 0.1 % 0.2",
    "n * 0.3 % -0.7",
    "n // 0.1",
    "(n % 30 * 0.1) ** 3",
    "sum(0.1 for _ in range(k))",
    "sum([n * 0.1, k, 0.7, -k], 0.1)",
    "1 - n / 3",
    "n / 7 + k / 12",
    "n / (3 - 8 / 3)",
    "(n if k % 2 else n * 0.1) / 3",
]


def _exactly(text, n, k):
    """Python's own value for the text, with every number a fraction."""
    fractions = re.sub(r"[0-9.]+", r"Fraction('\g<0>')", text)
    return eval(fractions, {"Fraction": Fraction, "n": n, "k": k})


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_gives_the_float_nearest_to_the_exact_value(text):
    model, random = modeling.loads(SPEC), Random(1)
    node, machine = model.scope.expression(Text(text)), native_problem(model, 1)
    formula, compiled = machine.formula(node), np.zeros(1)
    for n in [*range(-10, 11), *random.sample(range(-5000, 5000), 30)]:
        position = Position((n, k := random.randint(1, 200)))
        machine.load(position, 0)
        formula.fill(0, compiled)
        assert model.value_of(node, position) == compiled[0] == float(_exactly(text, n, k)), (n, k)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("round(2.675, 2)", 2.68),
        ("sqrt(0.49 * 0.01)", 0.07),
        ("f'{3 * 0.1}'", "0.3"),
        ("{0.3: 'found'}[0.1 + 0.2]", "found"),
        ("len(unique([0.3, 0.1 + 0.2]))", 1),
        ("1 + 0.00000000000001 > 1", True),
        ("1e-20 + 1e-20", 2e-20),
        ("1e20 % 3", 1),
    ],
)
def test_values(text, value):
    model = modeling.loads(SPEC)
    assert model.value_of(model.scope.expression(Text(text)), model.initial) == value


@pytest.mark.parametrize("backend", ["bfs", "ucs", "cpsat"])
@pytest.mark.parametrize("goal", ["n * 0.1 == 0.3", "int(n * 0.7 * 10) == 21"])
def test_a_puzzle_reaches_a_decimal_goal(backend, goal):
    spec = "kind: search\nstate: {n: {domain: 0..3, start: 0}}\nmoves: {up: {when: n < 3, do: n += 1, cost: 0.1}}\n"
    result = solvers.solve(modeling.loads(f"{spec}goal: {goal}"), backend=backend)
    assert (result.status, len(result.plan), result.cost) == ("optimal", 3, 0.3)
