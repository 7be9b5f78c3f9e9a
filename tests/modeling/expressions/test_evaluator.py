import json

import pytest

import modeling
from modeling.expressions.values import to_json
from modeling.source import Text

SPEC = {
    "kind": "constraints",
    "params": {
        "g": [[1, 1, 0], [0, 1, 0], [2, 1, 2]],
        "goods": {"tea": {"price": 0.1, "stock": 2}, "jam": {"price": 0.2, "stock": 1}},
        "n": 3,
    },
    "variables": {"x": {"shape": ["1..2", ["a", "b"]], "domain": ["red", "green"]}},
    "define": {
        "area(w, h)": "w * h",
        "swapped(xs)": "ys = xs\nys[0], ys[-1] = ys[-1], ys[0]\nys[1:3] = 0\nreturn (xs, ys)\n",
        "first_odd(xs)": "for v in xs:\n  if v % 2 == 0:\n    continue\n  return v\nreturn -1\n",
        "count": "7",
    },
}


def evaluate(text, **changes):
    return to_json(modeling.loads(json.dumps(SPEC | changes)).scope.declarations.data(Text(text)))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("(-7 // 2, -7 % 2, 7 % -2, int(-3.5), 2 ** -1)", [-4, 1, -1, -3, 0.5]),
        ("0.1 + 0.2 == 0.3 and 1 / 3 * 3 == 1", True),
        ("1 < 2 < 2", False),
        ("(0 or 5, 0 and 1 // 0, implies(false, 1 // 0))", [5, 0, True]),
        ("(1, 2) + 2 * (3, 4)", [7, 10]),
        ("g[:2, :2] * (1, 10)", [[1, 10], [0, 10]]),
        ("(g[2, 0], g[(2, 0)], g[2][0], g[-1][-1], g[:, 1], g[0][::-1])", [2, 2, 2, 2, [1, 1, 1], [0, 1, 1]]),
        ("(sum(g), max(g), count(g, 1), 2 in g, (0, 1, 0) in g, count)", [8, 2, 4, True, True, 7]),
        ("(min([], default=4), sum([]), all([]), any([]))", [4, 0, True, False]),
        ("(goods.tea.price, goods.price, sum(goods.price * goods.stock))", [0.1, {"tea": 0.1, "jam": 0.2}, 0.4]),
        ("[name for name in goods]", ["tea", "jam"]),
        ("cells(x)", [[1, "a"], [1, "b"], [2, "a"], [2, "b"]]),
        ("(len(flatten(cells(g))), find(g, 2), find((4, 5), 5), inside(g, (0, -1)))", [9, [2, 0], 1, False]),
        ("(line(g, 1, 3), line(g, 0, 3), line(g, 0, 2), line(g, 2, 2))", [True, False, True, False]),
        ("(ray(g, (0, 0), (0, 1)), ray(g, (2, 0), (-1, 0), 1))", [[[0, 1], [0, 2]], [[1, 0]]]),
        ("ray(g, (0, 1), (1, 0), limit=1)", [[1, 1]]),
        ("region(g, (0, 0), ((0, 1), (1, 0)))", [[0, 0], [0, 1], [1, 1], [2, 1]]),
        ("square(g, (0, 2))", "c3"),
        ("(grid('1.\\nx2'), grid('10 . 3 4', 2, 2))", [[[1, "."], ["x", 2]], [[10, "."], [3, 4]]]),
        ("fen_grid('k1/2')", [["k", "."], [".", "."]]),
        (
            "(unique((3, 1, 3)), sorted((3, 1), reverse=true), reshape(range(4), 2, 2))",
            [[3, 1], [3, 1], [[0, 1], [2, 3]]],
        ),
        ("f'{n:02}-{red}-{(1, 2)}-{0.5}'", "03-red-(1, 2)-0.5"),
        ("[[n for n in range(n)] for n in range(n)]", [[], [0], [0, 1]]),
        ("(area(h=2, w=3), first_odd((2, 5, 7)), first_odd(()))", [6, 5, -1]),
        ("swapped((1, 2, 3, 4))", [[1, 2, 3, 4], [4, 0, 0, 1]]),
        ("(circuit([0]), circuit([1, 0, 2]), no_overlap([0, 1], [3, 0]), no_overlap([0], [-1]))", [True, False] * 2),
        (" + ".join(["1"] * 500) + " - 2", 498),
    ],
    ids=lambda value: str(value)[:30],
)
def test_meaning(text, value):
    assert evaluate(text) == value


@pytest.mark.parametrize(
    ("text", "column", "message"),
    [
        ("1 + nn", 5, "did you mean 'n'"),
        ("g[n - 4]", 1, "only a literal negative index"),
        ("[0] * n", 1, "element by element"),
        ("(1, 2) + (1, 2, 3)", 1, "lengths are 2 and 3"),
        ("red < green", 1, "symbols have no order"),
        ("n & 1", 1, "no bit"),
        ("n == 1 && n == 2", 8, "write `and`"),
        ("max(1, (2, 3)", 4, "no partner"),
        ("goods.__class__", 1, "not among the keys"),
        ("goods.keys()", 1, "no methods"),
        ("(lambda: 1)", 2, "no `lambda`"),
        ("area(1)", 1, r"area\(w, h\): missing"),
        ("2 ** 10 ** 10", 1, "64 bits"),
        ("'é' + 1", 1, "needs numbers"),
        ("('é', 1 // 0)", 7, "division by zero"),
        ("[red for red in g]", 10, "is a symbol"),
        ("x[1, 'a'] == 'gren'", 14, "did you mean 'green'"),
        ("x[1, 'a'] == red", 1, "cannot depend on the value of 'x'"),
        ("[g[i + 1] for i in range(n)]", 2, "where i = 2"),
        ("-" * 200 + "n", 101, "nested more than"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_has_a_place_and_a_cause(text, column, message):
    with pytest.raises(modeling.SpecError, match=message) as error:
        evaluate(text)
    assert error.value.place.column == column


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"define": {"n": "1"}}, "both a param and a define"),
        ({"params": {"red": 1}}, "both a param and a symbol"),
        ({"define": {"f": "h", "h": "f"}}, "f -> h -> f"),
        ({"define": {"f(a, a)": "a"}}, "repeated"),
        ({"define": {"f": "x[1] = red\nreturn 1"}}, "cannot be assigned"),
        ({"variables": {"x": {"shape": "len(x)", "domain": "bool"}}}, "depends on itself"),
        ({"variables": {"x": {"shape": -1, "domain": "bool"}}}, "cannot be negative"),
        ({"variables": {"x": {"domain": [0.5, 1]}}}, "step"),
    ],
)
def test_mistakes_in_names_and_declarations(changes, message):
    with pytest.raises(modeling.SpecError, match=message):
        evaluate("1", **changes)
