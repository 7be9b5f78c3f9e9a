"""What a newcomer writes, and what the error or the warning tells them."""

import pytest

import modeling
import solvers

SPEC = """
kind: constraints
params: {n: 3, twice: n * 2, cost: {Ann: 1, Bo: 2}}
variables:
  x: {shape: n, domain: 1..3}
  y: {domain: 0..3}
  flag: {domain: bool}
  open: {shape: 2, domain: [yes, no]}
constraints:
  - >
    %s
"""


@pytest.mark.parametrize(
    ("constraint", "advice"),
    [
        ("all_different(x[0], x[1], y)", "all_different([a, b, c])"),
        ("len(set(x)) == 3", "all_different(xs)"),
        ("exists(v > 1 for v in x)", "any("),
        ("x.count(1) == 2", "`count(xs, ...)`"),
        ("sum(cost.values()) == y", "m[key] for key in m"),
        ("sum(cost) == y", "m[key] for key in m"),
        ("count(v > 1 for v in x) == 2", "`sum` counts"),
        ("all(x[i] > 1 for i in n)", "`range(n)`"),
        ("x(0) == 1", "`x[...]`"),
        ("x[i] > 1", "needs a `for`"),
        ("all(x[i] > 1 for i in 0..n-1)", "range(low, high + 1)"),
        ("flag <-> y == 1", "(a) == (b)"),
        ("if flag then y == 1", "implies(a, b)"),
        ("y == 1 if flag", "implies(condition"),
        ("y =< 2", "`<=`"),
        ("y ≥ 2", "`>=`"),
        ("2y == 4", "needs `*`"),
        ("y mod 2 == 0", "`%`"),
        ("flag == 'true'", "without quotes"),
        ("y == twice + 1", "params are never evaluated"),
        ("y < float('inf')", "no infinity"),
        ("x > 1", "the sequence (?, ?, ?)"),
    ],
)
def test_an_idiom_from_elsewhere_is_translated(constraint, advice):
    with pytest.raises(modeling.SpecError) as error:
        solvers.solve(modeling.loads(SPEC % constraint), "backtracking")
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("variable", "advice"),
    [
        ("1..3", "x: {domain: 1..9}"),
        ("{domain: int}", "least and greatest"),
        ("{domain: {min: 1, max: 9}}", "as in `1..9`"),
        ("{domain: bool}\nconstraints:\n  - must hold: x", "`name: must hold`"),
        ("{domain: bool}\nconstraints:\n  - increasing: x", "`require: increasing(...)`"),
        ("{domain: bool}\nminimize: [max(x, 1), x]", '["max(x, 1)", x]'),
        ("{domain: bool}\nminimize: []", "at least one"),
        ("{domain: bool}\nview: x", "`view: {grid: board}`"),
        ("{domain: bool}\nsymmetries: {x: [flip]}", "flip(i, v)"),
        ("{domain: [0, n]}\nparams: {n: 3}", "quote the list"),
        ("{domain: 1-9}", "as in `1..9`"),
        ("{domain: 1...9}", "two dots"),
        ("{domain: [0.5, 1]}", "step: 0.01"),
        ("{shape: '(3, 4)', domain: bool}", "write `[3, 4]`"),
        ("{shape: [Ann, Bo], domain: bool}", "[[a, b, c]]"),
    ],
)
def test_a_miswritten_variable_is_shown_its_form(variable, advice):
    with pytest.raises(modeling.SpecError) as error:
        modeling.loads(f"kind: constraints\nvariables:\n  x: {variable}")
    assert advice in str(error.value)


@pytest.mark.parametrize(
    ("constraint", "count"), [("w in 'aeiou'", 2), ("w not in 'aeiou'", 1), ("w[0] == 'h'", 1), ("'h' == w[0]", 1)]
)
def test_letters_are_not_taken_for_misspelt_symbols(constraint, count):
    model = modeling.loads(
        f'kind: constraints\nvariables: {{w: {{domain: [a, e, hm]}}}}\nconstraints: ["{constraint}"]'
    )
    assert solvers.solve(model, "python-constraint", count=True).count == count


def test_loading_checks_the_view():
    with pytest.raises(modeling.SpecError, match="did you mean 'flag'"):
        modeling.loads(SPEC % "flag" + "view: {grid: flags}")


@pytest.mark.parametrize(
    ("constraint", "warning"),
    [
        ("x[0] != x[1] != x[2]", "lets `a` equal `c`"),
        ("sum(x)", "is a number"),
        ("all_different((x[i], y) for i in range(n))", "flattens these tuples"),
    ],
)
def test_a_likely_slip_draws_one_warning(constraint, warning):
    with pytest.warns(modeling.SpecWarning, match=warning) as issued:
        (found,) = modeling.loads(SPEC % constraint).scope.warnings
    assert [(str(each.message), each.filename) for each in issued] == [(str(found), __file__)]


@pytest.mark.parametrize(
    ("constraint", "mended"),
    [
        ("y == 1 or 2", "y in (1, 2)"),
        ("flag and (x[0] + 1 == 1 or 2 or -3)", "flag and (x[0] + 1 in (1, 2, -3))"),
        ("y == 1 or 0", "y in (1, 0)"),
        ("y != 1 and 2", "y not in (1, 2)"),
        ("sum(v == 1 or 2 for v in x) == 2", "sum(v in (1, 2) for v in x) == 2"),
        ("open[0] == yes or no", "open[0] in (yes, no)"),
        ("open[0]", "open[0] == 'yes'"),
        ("any(open)", "any(v == 'yes' for v in open)"),
        ("sum(1 for i in range(2) if open[i]) == 1", "sum(1 for i in range(2) if open[i] == 'yes') == 1"),
        ("implies(open[0], flag)", "implies(open[0] == 'yes', flag)"),
        ("all_different_except(x, [1, 2])", "all_different(v for v in flatten(x) if v not in [1, 2])"),
        ("open[0] == 1", "open[0] == 'no'"),
        ("0 != open[0]", "'yes' != open[0]"),
        ("y == 0 or not x", "y == 0 or not any(x)"),
        ("x[0], y == (1, 2)", "(x[0], y) == (1, 2)"),
        ("y > 1, x[0] == 2", "y > 1 and x[0] == 2"),
        ("any(c == '9' for c in grid('1 9', 1, 2)[0])", "any(c == 9 for c in grid('1 9', 1, 2)[0])"),
    ],
)
def test_a_slip_that_cannot_be_meant_is_refused_with_a_line_that_works(constraint, mended):
    with pytest.raises(modeling.SpecError) as error:
        modeling.loads(SPEC % constraint)
    assert f"write:\n      {mended}" in error.value.notes
    assert solvers.solve(modeling.loads(SPEC % mended), "python-constraint").solution


def test_brackets_do_not_make_a_list_of_or():
    with pytest.raises(modeling.SpecError, match=r"write `y in \(1, 2\)`"):
        modeling.loads(SPEC % "y == (1 or 2)")


def test_a_table_has_no_wildcards():
    with pytest.raises(modeling.SpecError, match="no wildcards"):
        modeling.loads(SPEC % "table(x, [[1, '*', 2]])")


@pytest.mark.parametrize(("domain", "note"), [("0.0..1.0", "`0..1`"), ("1..2.5", "`1..2`"), ("0..half", "`0..0`")])
def test_a_domain_with_decimal_ends_is_refused(domain, note):
    with pytest.raises(modeling.SpecError, match=r"step: 0\.01") as error:
        modeling.loads(f"kind: constraints\nparams: {{half: 0.5}}\nvariables:\n  x: {{domain: {domain}}}")
    assert note in str(error.value)


@pytest.mark.parametrize("domain", ["0..top", "0..0.5 * 20", "0..1e1"])
def test_ends_that_come_out_whole_are_taken(domain):
    model = modeling.loads(f"kind: constraints\nparams: {{top: 10.0}}\nvariables:\n  x: {{domain: {domain}}}")
    assert model.variables["x"].domain.values == range(11)


@pytest.mark.parametrize(
    "constraint",
    [
        *("(y or 2) == 2", "n and y == 1", "y", "0 < x[0] != x[1]", "all_different(x[i] for i in range(n))"),
        *("(y > 1 and 5 or 2) == 5", "any(1 for v in x if v > 2)", "all((v, y) for v in x)", "(y > 1 and 'a') == 'a'"),
        "table(x, [r for r in [[1, '*', 2], [1, 2, 3]] if '*' not in r])",
    ],
)
def test_a_sound_idiom_draws_none(constraint):
    assert not modeling.loads(SPEC % constraint).scope.warnings


@pytest.mark.parametrize(
    ("params", "notes"), [("{capital: 4}", ["did you mean 'capacity'?"]), ("{capacity: 4}", []), ("{owner: me}", [])]
)
def test_a_param_under_extends_that_may_be_misspelt_draws_a_warning(params, notes):
    warnings = modeling.loads(f"extends: knapsack\nparams: {params}").scope.warnings
    assert [note for warning in warnings for note in warning.notes] == notes


def test_a_param_under_extends_that_is_surely_misspelt_is_refused():
    with pytest.raises(modeling.SpecError, match=r"params: \{capacity: 4}"):
        modeling.loads("extends: knapsack\nparams: {capacty: 4}")


def test_a_bare_value_after_a_negated_comparison():
    with pytest.raises(modeling.SpecError, match="2 alone is always true"):
        modeling.loads(SPEC % "not y == 1 or 2")
