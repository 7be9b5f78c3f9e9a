import json
from itertools import pairwise, product
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import modeling
from modeling.constraints.flat import AllDifferent, Linear
from modeling.constraints.grounding import ground
from tests.modeling.constraints.random_specs import brute_force, random_spec
from tests.solvers.constraint import flat_models
from tests.solvers.constraint.flat_models import GLOBALS

seeds = st.integers(0, 2**32)


def model_of(constraints, variables="x: {shape: 3, domain: 0..2}", more=""):
    return modeling.loads(f"kind: constraints\nvariables:\n  {variables}\nconstraints:\n  - {constraints}\n{more}")


@settings(max_examples=100)
@given(seeds, st.booleans())
def test_the_flat_model_has_the_solutions_of_the_spec_and_ranks_them_alike(seed, decompose):
    model = modeling.loads(random_spec(Random(seed)))
    expected = brute_force(model)
    flat = ground(model, () if decompose else GLOBALS, by_columns=not decompose)
    assert set(flat_models.solutions(flat)) == set(expected)
    if model.optimises:
        ranked = sorted({(flat_models.cost(flat, codes), model.sign * cost) for codes, cost in expected.items()})
        assert all(a[0] < b[0] and a[1] < b[1] for a, b in pairwise(ranked))


@settings(max_examples=120)
@given(seeds, st.booleans())
def test_global_constraints_keep_their_meaning_when_filtered_or_negated(seed, decompose):
    random = Random(seed)
    model = modeling.loads(random_spec(random, random.choice(["@G", "not @G"])))
    assert set(flat_models.solutions(ground(model, () if decompose else GLOBALS))) == set(brute_force(model))


@settings(max_examples=40)
@given(seeds)
def test_helpers_stay_within_their_domains_at_every_assignment(seed):
    flat = ground(modeling.loads(random_spec(Random(seed))), ())
    for decisions in product(*map(flat.domain, range(flat.decisions))):
        assert all(value in flat.domain(variable) for variable, value in enumerate(flat.completed(decisions)))


def test_a_million_variables_ground_to_three_arrays():
    flat = ground(modeling.load("queens8", {"n": 1_000_000}), GLOBALS)
    assert [(type(c), len(c.variables)) for c in flat.constraints] == [(AllDifferent, 1_000_000)] * 3
    assert not flat.definitions


@pytest.mark.parametrize("items", ["x - range(3)", "x + (0, -1, -2)", "x[i] - i for i in range(3)"])
def test_shifted_variables_need_no_helper(items):
    (constraint,) = ground(model_of(f"all_different({items})"), GLOBALS).constraints
    assert (constraint.variables.tolist(), constraint.offsets.tolist()) == ([0, 1, 2], [0, -1, -2])


@pytest.mark.parametrize("by_columns", [True, False])
def test_a_distance_that_must_differ_needs_no_helper(by_columns):
    flat = ground(modeling.load("queens_pairwise", {"n": 6}), GLOBALS, by_columns=by_columns)
    assert not flat.definitions
    assert sum(len(c.bounds) for c in flat.constraints if isinstance(c, Linear)) == 3 * 15


def test_clauses_ground_alike_by_columns_and_one_by_one():
    clauses = "params: {cs: [[1, -2], [2, 2], [-3, 3], [-1, -3]]}"
    entry = "{for: k in range(4), require: 'any(x[abs(cs[k, j]) - 1] == (cs[k, j] > 0) for j in range(2))'}"
    model = model_of(entry, "x: {shape: 3, domain: bool}", clauses)
    at_once, one_by_one = (ground(model, GLOBALS, by_columns=way) for way in (True, False))
    assert flat_models.solutions(at_once) == flat_models.solutions(one_by_one) == [(1, 1, 0)]


@pytest.mark.parametrize(
    ("constraint", "count"),
    [
        ("x[0] + (x[0] in x[1:]) <= 1", 13 * 2),
        ("x[0] + (x[:1] == x[1:2]) <= 1", 15 * 2),
        ("x[0] + count(x, x[1]) <= 2", 12 * 2),
        ("x[0] + (s in 'ax') <= 1", 27),
        ("x[0] + len(x) <= 3", 9 * 2),
    ],
)
def test_only_the_shape_of_a_variable_is_taken_for_data(constraint, count):
    model = model_of(json.dumps(constraint), "x: {shape: 3, domain: 0..2}\n  s: {domain: [a, b]}")
    assert len(flat_models.solutions(ground(model, GLOBALS))) == len(brute_force(model)) == count


@pytest.mark.parametrize("test", ["x[0] in x[1:]", "x[:1] == x[1:2]", "s in 'ax'"])
def test_a_domain_that_compares_variables_is_refused(test):
    variables = f'x: {{shape: 3, domain: 0..2}}\n  s: {{domain: [a, b]}}\n  y: {{domain: "0..(2 if {test} else 1)"}}'
    with pytest.raises(modeling.SpecError, match="must be known from the data"):
        model_of("x[0] < y", variables)


def test_an_index_with_a_vast_domain_is_not_enumerated():
    model = model_of("(4, 5, 6)[i] == 5", "i: {domain: -10 ** 15..10 ** 15}")
    flat = ground(model, GLOBALS)
    assert [i for i in (-(10**15), -1, 0, 1, 2, 3) if flat_models.is_solution(flat, [i])] == [1]


@pytest.mark.parametrize(
    ("constraint", "count"),
    [
        ("1 // (x[0] > 9) == 1", 0),
        ("not 1 // (x[0] > 9) == 1", 27),
        ("not sum(x[x[0] + 5:][0] for k in range(2)) > 0", 27),
        ("min(v for v in x if v > 5) != 1", 0),
        ("not ((1, 2), (3, 4))[x[0] + 7] == (1, 2)", 27),
        ("x[0] == 2 or (1, 'a')[x[0]] != 'a' and (1, 'a')[x[0]] + x[1] == 2", 12),
        ("(('none', 1, 2)[x[0]] if x[0] else 2) + x[1] == 3", 9),
        ("not inside({'a': 1}, ({'a': x[0]},))", 27),
        ("square({'a': 1}, x[1:]) == 'a1'", 3),
        ("not regular(x, [], 0, 'a'[x[0]:])", 27),
        ("all(permutation(row) for row in [x])", 6),
        ("table(((), ('a',), ('b',))[x[0]], {'a': x[1]})", 9),
    ],
)
def test_values_that_only_decisions_make_undefined_are_no_error(constraint, count):
    model = model_of(json.dumps(constraint))
    assert len(flat_models.solutions(ground(model, GLOBALS))) == len(brute_force(model)) == count


@pytest.mark.parametrize(
    "body",
    [
        "a, b = x[v], x[0]\nreturn a + b",
        "(a, b), c = (x[:2], x[1:])[v], 1\nreturn a + b + c",
        "row = x\nrow[0], row[v] = row[v], row[0]\nreturn row[0]",
        "for a, b in ((x[:2],), (x[1:],))[v]:\n  return a + b\nreturn 0",
        "return sum(a + b for a, b in ((x[:2],), (x[1:],))[v])",
    ],
)
def test_what_no_assignment_defines_can_be_unpacked(body):
    model = model_of("x[0] == 1 or f(x[1] + 3) >= 0", more=f"define: {json.dumps({'f(v)': body + chr(10)})}")
    assert len(flat_models.solutions(ground(model, GLOBALS))) == len(brute_force(model)) == 9


@pytest.mark.parametrize(
    ("constraint", "message"),
    [
        ("x[0] * 2 ** 32 * 2 ** 32 >= 1", "64 bits"),
        ("2 ** (50 * x[0]) > 5", "64 bits"),
        ("x[0] // 0 == 1", "division by zero"),
        ("x[0] > 0 or x[3] > 0", "index 3 is out of range"),
        ("x[i] > 0 for i in range(3)", r"write `all\(...\)`"),
        ("x < x", "needs numbers"),
        ("x == 1", "one is a sequence"),
        ("{for: i in range(3), when: 'x[i] > 0', require: i > 0}", "implies"),
        ("{for: 'i in range(x[0])', require: i > 0}", "implies"),
        ("table(x, [[1, 2]])", "needs 3 values"),
        ("no_overlap(x, [1, 2])", "3 starts, but 2"),
        ("sum(1 for i in range(10 ** 7) for j in range(10 ** 7)) > x[0]", "steps"),
    ],
)
def test_mistakes_are_reported_at_their_line(constraint, message):
    with pytest.raises(modeling.SpecError, match=message) as error:
        ground(model_of(constraint), GLOBALS)
    assert error.value.place.line == 5


@pytest.mark.parametrize(
    ("constraint", "count"),
    [
        ("len(unique(x)) == 2", 18),
        ("sum({v for v in x if v > 0}) == 3", 12),
        ("unique(x) == [2, 0]", 3),
        ("find([2, 1, 2], x[0]) != 1", 9),
        ("not find([2, 1, 2], x[0] + x[1]) == 0", 18),
    ],
)
def test_unique_and_find_on_variables(constraint, count):
    model = model_of(constraint)
    assert len(flat_models.solutions(ground(model, GLOBALS))) == len(brute_force(model)) == count


@pytest.mark.parametrize(
    ("constraint", "count"),
    [
        ("count(((0, 1), (1, 0)), (1, (0, 1))[x[0]]) > 0", 18),
        ("count(((1, (1, 1))[x[0]], 1), 1) == 3", 9),
        ("find(((), (1,)), [v for v in x if v]) == 1", 3),
        ("find(((), (1,)), ((), (1,))[x[0]]) == x[0]", 18),
        ("(1, 2) in [[v for v in x if v]]", 3),
        ("inside(((0, 1), (1, 0)), [v for v in x[1:] if v])", 12),
        ("sum(put([[v for v in x if v]], 0, 1)) == 2", 12),
        ("put(((0, 0), (0, 0)), [v for v in x[1:] if v], 1)[1, 0] == 1", 9),
        ("len(cells([[v for v in x if v]])) == 2", 12),
        ("line([[v for v in x if v]], 1, 2)", 6),
        ("(1, 2) in ({'a': 1}, ((1, 2),))[x[0]]", 9),
        ("count(('ab', 'cd')[x[0]], (1, 2)) == 0", 18),
        ("reversed(('ab', 'cd')[x[0]])[0] == 'b'", 9),
        ("len(concat(('ab', 'cde')[x[0]], (1,))) == 4", 9),
    ],
)
def test_sequences_whose_shape_decisions_settle(constraint, count):
    model = model_of(json.dumps(constraint), more='define: {"put(a, k, v)": "a[k] = v\\nreturn a\\n"}')
    assert len(flat_models.solutions(ground(model, GLOBALS))) == len(brute_force(model)) == count


def test_a_sequence_of_open_length_cannot_replace_one_item():
    define = 'define: {"put(a, k, v)": "a[k] = v\\nreturn a\\n"}'
    with pytest.raises(modeling.SpecError, match="shape of this value"):
        ground(model_of("len(put(x, 0, [v for v in x if v])) == 3", more=define), GLOBALS)


def test_counting_the_values_in_use_needs_no_table_of_cases():
    flat = ground(model_of("len(unique(x)) == 3", "x: {shape: 20, domain: 1..8}"), GLOBALS)
    assert flat_models.is_solution(flat, [1, 5] + [8] * 18)
    assert not flat_models.is_solution(flat, [5, 5] + [8] * 18)


def test_an_objective_of_floats_is_refused_with_the_way_out():
    with pytest.raises(modeling.SpecError, match="round"):
        ground(model_of("true", more="minimize: sqrt(2) * x[0]"), GLOBALS)
