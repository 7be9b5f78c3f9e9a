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
        ("{domain: bool}\nminimize:\n  - x\n  - x", "amounts with `+`"),
        ("{domain: bool}\nview: x", "`view: {grid: board}`"),
        ("{domain: bool}\nsymmetries: {x: [flip]}", "flip(i, v)"),
        ("{domain: [0, n]}\nparams: {n: 3}", "quote the list"),
        ("{domain: 1-9}", "as in `1..9`"),
        ("{domain: 1...9}", "two dots"),
        ("{domain: [0.5, 1]}", "smaller unit"),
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
        ("y == 1 or 2", "2 alone is always true"),
        ("open[0] == yes or no", "'no' alone is always true"),
        ("x[0] != x[1] != x[2]", "lets `a` equal `c`"),
        ("sum(x)", "is a number"),
        ("open[0]", "every symbol counts as true"),
        ("sum(1 for i in range(2) if open[i]) == 1", "every symbol counts as true"),
        ("implies(open[0], flag)", "every symbol counts as true"),
        ("all_different_except(x, [1, 2])", "takes one value"),
        ("table(x, [[1, '*', 2]])", "no wildcards"),
        ("open[0] == 1", "never holds a number"),
        ("all_different((x[i], y) for i in range(n))", "flattens these tuples"),
    ],
)
def test_a_likely_slip_draws_one_warning(constraint, warning):
    (found,) = modeling.loads(SPEC % constraint).scope.warnings
    assert warning in found.message


@pytest.mark.parametrize(
    "constraint", ["(y or 2) == 2", "n and y == 1", "y", "0 < x[0] != x[1]", "all_different(x[i] for i in range(n))"]
)
def test_a_sound_idiom_draws_none(constraint):
    assert not modeling.loads(SPEC % constraint).scope.warnings


@pytest.mark.parametrize(
    ("params", "notes"), [("{capacty: 4}", ["did you mean 'capacity'?"]), ("{capacity: 4}", []), ("{owner: me}", [])]
)
def test_a_misspelt_param_under_extends_draws_a_warning(params, notes):
    warnings = modeling.loads(f"extends: knapsack\nparams: {params}").scope.warnings
    assert [note for warning in warnings for note in warning.notes] == notes
