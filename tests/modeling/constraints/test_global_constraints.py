"""The global constraints on successors, graphs and rectangles, against counts that are known."""

import json

import pytest

import modeling
from modeling.constraints import flat
from modeling.constraints.grounding import ground
from modeling.errors import SpecError
from tests.modeling.constraints.random_specs import brute_force
from tests.solvers.constraint.flat_models import GLOBALS, solutions

STOPS = ["a", "b", "c"]


def spec_of(constraint, **variables):
    declared = {name: {"shape": shape, "domain": domain} for name, (shape, domain) in variables.items()}
    return modeling.loads(json.dumps({"kind": "constraints", "variables": declared, "constraints": [constraint]}))


@pytest.mark.parametrize(
    ("constraint", "shape", "domain", "count"),
    [
        ("subcircuit(x)", 4, "0..3", 1 + 6 + 4 * 2 + 6),
        ("subcircuit(x)", "1..3", "0..4", 1 + 3 + 2),
        ("subcircuit(x)", [STOPS], STOPS, 1 + 3 + 2),
        ("routes(x, 0)", "1..4", "0..4", 73),  # sets of lists: 1, 3, 13, 73
        ("not routes(x, 3)", 3, "0..3", 4**3 - 13),
        ("routes(x, home)", [STOPS], [*STOPS, "home"], 13),
        ("routes(x, 0) and count(x, 0) == 2 and 1 not in x", "1..3", "0..3", 4),
        ("connected(x)", [3, 3], "bool", 219),
        ("connected(x)", [2, 2, 2], "bool", 168),
        ("not connected(x)", 4, "bool", 16 - 11),
        ("connected(x, [['a', 'b'], ['c', 'a']])", [STOPS], "bool", 7),
        ("connected(x, [[1, 2]])", "1..3", "bool", 5),
        ("connected(x, [[(0, 0), (1, 1)]])", [2, 2], "bool", 6),
        ("len(region(x, (0, 0), [(0, 1), (1, 0)])) == 3", [2, 2], "bool", 6),
        ("no_overlap_2d(x[0], x[1], 2, [1, 2])", [2, 2], "0..2", 81 - 7 * 5),
    ],
)
def test_counts(constraint, shape, domain, count):
    spec = spec_of(constraint, x=(shape, domain))
    expected = sorted(brute_force(spec))
    assert len(expected) == count
    assert solutions(ground(spec, GLOBALS)) == solutions(ground(spec, ())) == expected


@pytest.mark.parametrize(
    "constraint",
    [
        "no_overlap([x[i] for i in range(3) if m[i] == 1], [(9, 4, 7)[m[i]] for i in range(3) if m[i] == 1])",
        "no_overlap(x, [(9, 4, 7)[k] * (k == 1) for k in m])",
        "no_overlap(x, [(9, 4, 7)[k] if k == 1 else 0 for k in m])",
    ],
)
def test_an_optional_task_has_the_duration_that_it_has_when_present(constraint):
    model = ground(spec_of(constraint, x=(3, "0..99"), m=(3, "0..2")), GLOBALS)
    (tasks,) = model.constraints
    assert isinstance(tasks, flat.OptionalNoOverlap)
    assert [list(model.domain(duration)) for duration in tasks.durations] == [[4]] * 3


@pytest.mark.parametrize(
    "call",
    [
        *(f"{name}(@)" for name in ("increasing", "diagonal", "circuit", "subcircuit", "connected")),
        *("routes(@, -1)", "inverse(@, @)", "lex_le(@, x)", "table(@, [[1, 2]])", "regular(@, [[0, 1, 0]], 0, [0])"),
        *("cumulative(@, 2, @, 9)", "no_overlap_2d(@, @, 1, 2)"),
    ],
)
def test_a_filter_needs_no_table_of_cases(call):
    constraint = call.replace("@", "[x[i] for i in range(12) if keep[i]]")
    assert len(ground(spec_of(constraint, x=(12, "0..11"), keep=(12, "bool")), GLOBALS).low) < 2000


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        ("routes(x, 0)", "depot of `routes` must be no index"),
        ("no_overlap([v for v in x if v], [1, 2, 3])", "not filtered alike"),
        ("connected(x, [[0, 3]])", "has the end 3, which is no index"),
        ("connected(x, [0, 1])", "a pair of indices"),
    ],
)
def test_mistakes_are_named(constraint, message):
    with pytest.raises(SpecError, match=message):
        ground(spec_of(constraint, x=(3, "0..2")), GLOBALS)
