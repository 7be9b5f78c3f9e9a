"""DIMACS CNF and XCSP3: each translation has exactly the solutions of its definition, written here in Python."""

# ruff: noqa: E501 (a case reads best on one line)

from itertools import combinations, pairwise, product

import pytest

import solvers
from modeling import SpecError
from modeling.constraints.checker import Checker
from modeling.constraints.model import ConstraintModel
from modeling.loading.reading import read_spec

FOUR = '<array id="x" size="[4]"> 0..3 </array>'
SQUARE = '<array id="x" size="[2][2]"> 0..2 </array>'
SIGNED = '<var id="a"> -4..4 </var> <var id="b"> -3 0 2 </var> <var id="c"> -2..2 </var>'


@pytest.fixture
def load(tmp_path):
    def load(text, suffix=".xml"):
        path = tmp_path / f"model{suffix}"
        path.write_text(text)
        return ConstraintModel(read_spec(path))

    return load


def instance(variables, constraints="", rest=""):
    return (
        f'<instance format="XCSP3" type="CSP">\n<variables>{variables}</variables>\n'
        f"<constraints>{constraints}</constraints>\n{rest}</instance>"
    )


def tag(name, text="", attributes="", **children):
    inside = "".join(f"<{child.rstrip('_')}> {value} </{child.rstrip('_')}>" for child, value in children.items())
    return f"<{name} {attributes}>{text}{inside}</{name}>"


def verdicts(model):
    """For each assignment, as the codes of its values."""
    checker = Checker(model)
    domains = [v.element_domain(at) for v in model.variables.values() for at in range(v.size)]
    codes = product(*(domain if domain.is_integer else range(len(domain)) for domain in domains))
    return {point: checker.verdict(model.assignment(point)) for point in codes}


def solutions(model):
    return {point for point, verdict in verdicts(model).items() if not verdict.complaints}


def is_subcircuit(*successors):
    moved = {node for node, successor in enumerate(successors) if successor != node}
    tour = [min(moved, default=0)]
    for _ in moved:
        tour.append(successors[tour[-1]])
    return bool(moved) and tour[0] == tour[-1] and set(tour) == moved


def differ(*values):
    return len(set(values)) == len(values)


def first_uses(values, among):
    return [value for value in dict.fromkeys(values) if value in among]


CASES = [
    (SIGNED, tag("intension", "eq(div(a,b),c)"), lambda a, b, c: b and int(a / b) == c),
    (SIGNED, tag("intension", function="eq(mod(a,b),c)"), lambda a, b, c: b and a - b * int(a / b) == c),
    (SIGNED, tag("intension", "le(sqr(-2),sub(pow(a,2),neg(c)))"), lambda a, b, c: a * a + c >= 4),
    (SIGNED, tag("intension", "eq(if(lt(a,b),min(a,c),max(b,c,1)),abs(c))"), lambda a, b, c: (min(a, c) if a < b else max(b, c, 1)) == abs(c)),
    (SIGNED, tag("intension", "xor(in(a,set(1,2)),notin(b,0..2),gt(c,0))"), lambda a, b, c: (a in (1, 2)) ^ (b < 0) ^ (c > 0)),
    (FOUR, tag("intension", "iff(imp(x[0],x[1]),or(not(x[2]),ge(x[3],2)))"), lambda a, b, c, d: bool(not a or b) == (not c or d >= 2)),
    (FOUR, tag("intension", "and(eq(x[0],x[1],2),ne(dist(x[2],x[3]),mul(x[2],2),1))"), lambda a, b, c, d: a == b == 2 and differ(abs(c - d), 2 * c, 1)),
    (FOUR, tag("extension", list="x[0..1]", supports="(0,1)(2,*)"), lambda a, b, c, d: (a, b) == (0, 1) or a == 2),
    (FOUR, tag("extension", list="x[0] x[3]", conflicts="(0,1) (2,2)"), lambda a, b, c, d: (a, d) not in ((0, 1), (2, 2))),
    (FOUR, tag("extension", list="x[0]", conflicts="0 2..3"), lambda a, b, c, d: a == 1),
    (FOUR, tag("regular", list="x[]", transitions="(a,0,a)(a,1,b)(a,1,a)(b,2,c)", start="a", final="c"), lambda a, b, c, d: max(a, b) < 2 and (c, d) == (1, 2)),
    (FOUR, tag("mdd", list="x[0..1]", transitions="(r,0,m)(r,1,n)(m,2,t)(n,3,t)"), lambda a, b, c, d: a < 2 and b == a + 2),
    (FOUR, tag("allDifferent", "x[0..2] add(x[3],1)"), lambda a, b, c, d: differ(a, b, c, d + 1)),
    (FOUR, tag("allDifferent", list="x[]", except_="0"), lambda *x: differ(*filter(None, x))),
    (FOUR, tag("allDifferent", list="x[]", except_="0 1"), lambda *x: differ(*(v for v in x if v > 1))),
    (FOUR, tag("allDifferent", list="x[0..1]", list_="x[2..3]", except_="(0,0)"), lambda a, b, c, d: (a, b) != (c, d) or a == b == 0),
    (SQUARE, tag("allDifferent", matrix="x[][]"), lambda a, b, c, d: a != b != d != c != a),
    (FOUR, tag("allEqual", "x[1..3]"), lambda a, b, c, d: b == c == d),
    (FOUR, tag("allEqual", list="x[]", except_="0 2"), lambda *x: len(set(x) - {0, 2}) < 2),
    (FOUR, tag("allEqual", list="x[0..2] add(x[3],1)", except_="1"), lambda a, b, c, d: len({a, b, c, d + 1} - {1}) < 2),
    (FOUR, tag("allEqual", list="x[0..1]", list_="x[2..3]", except_="(0,0)"), lambda *x: x[:2] == x[2:] or (0, 0) in (x[:2], x[2:])),
    (SQUARE, tag("allDifferent", matrix="x[][]", except_="0"), lambda a, b, c, d: all(p != q or not p for p, q in pairwise((a, b, d, c, a)))),
    (SQUARE, tag("noOverlap", origins="x[][]", lengths="(1,2)(2,1)"), lambda a, b, c, d: a < c or c + 2 <= a or b + 2 <= d or d < b),
    (FOUR, tag("regular", list="x[0..1]", transitions="(x,0,x)(x,1,q-1)(q-1,2,x)", start="x", final="x"), lambda *x: x[:2] in ((0, 0), (1, 2))),
    (FOUR, tag("maximumArg", list="x[0..2]", condition="(eq,x[3])"), lambda *x: x[3] < 3 and x[x[3]] == max(x[:3])),
    (FOUR, tag("minimumArg", "", 'rank="first"', list="x[0..2]", condition="(eq,x[3])"), lambda *x: x.index(min(x[:3])) == x[3]),
    (FOUR, tag("maximumArg", "", 'rank="last"', list="x[]", condition="(in,1..2)"), lambda *x: x[::-1].index(max(x)) in (1, 2)),
    (FOUR, tag("element", "", 'reifiedBy="x[3]"', list="x[0..2]", value="2"), lambda a, b, c, d: (2 in (a, b, c)) == bool(d)),
    (FOUR, tag("allDifferent", "x[0..2]", 'hreifiedFrom="x[3]"'), lambda a, b, c, d: differ(a, b, c) or not d),
    (FOUR, tag("group", tag("allEqual", "%0 %1", 'hreifiedTo="%2"'), args="x[0..2]"), lambda a, b, c, d: a != b or c),
    (FOUR, tag("group", tag("ordered", list="%0 %1", operator="%2"), args="x[0..1] lt", args_="x[2..3] ge"), lambda a, b, c, d: a < b and c >= d),
    (FOUR, tag("group", tag("sum", list="%...", condition="(notin,%0)"), args="1..4 x[0..1]", args_="{0,3} x[2..3]"), lambda a, b, c, d: not 1 <= a + b <= 4 and c + d not in (0, 3)),
    (FOUR, tag("group", tag("intension", "in(%0,%1)"), args="x[0] 1..2", args_="x[1] set(0,3)"), lambda a, b, c, d: a in (1, 2) and b in (0, 3)),
    (FOUR, tag("group", tag("cardinality", list="x[]", values="%0 %1", occurs="%2 %3"), args="0 3 1..2 1"), lambda *x: x.count(0) in (1, 2) and x.count(3) == 1),
    (FOUR, tag("ordered", list="x[0..2]", lengths="x[3] 0", operator="lt"), lambda a, b, c, d: a + d < b < c),
    (FOUR, tag("lex", list="x[0..1]", list_="x[2..3]", operator="gt"), lambda a, b, c, d: (a, b) > (c, d)),
    (SQUARE, tag("lex", matrix="(x[0][0],x[0][1])(x[1][0],x[1][1])", operator="le"), lambda a, b, c, d: (a, b) <= (c, d) and (a, c) <= (b, d)),
    (FOUR, tag("precedence", "x[]"), lambda *x: first_uses(x, range(4)) == list(range(len(set(x))))),
    (FOUR, tag("precedence", tag("values", "2 0", 'covered="true"'), list="x[]"), lambda *x: first_uses(x, (2, 0)) == [2, 0]),
    (FOUR, tag("sum", list="x[0..2]", coeffs="-1 2x2", condition="(gt,x[3])"), lambda a, b, c, d: 2 * b + 2 * c - a > d),
    (FOUR, tag("sum", list="x[0..1]", coeffs="x[2..3]", condition="(notin,2..5)"), lambda a, b, c, d: not 2 <= a * c + b * d <= 5),
    (FOUR, tag("count", list="x[0..2]", values="1 x[3]", condition="(in,{0,2})"), lambda a, b, c, d: sum(v in (1, d) for v in (a, b, c)) in (0, 2)),
    (FOUR, tag("nValues", list="x[]", except_="0", condition="(eq,2)"), lambda *x: len(set(x) - {0}) == 2),
    (FOUR, tag("nValues", list="x[0..1] add(x[2],1)", condition="(eq,x[3])"), lambda a, b, c, d: len({a, b, c + 1}) == d),
    (FOUR, tag("cardinality", tag("values", "0 1", 'closed="true"'), list="x[0..2]", occurs="x[3] 1..2"), lambda a, b, c, d: {a, b, c} == {0, 1} and a + b + c == 3 - d),
    (FOUR, tag("minimum", list="x[0..2]", condition="(eq,x[3])"), lambda a, b, c, d: min(a, b, c) == d),
    (FOUR, tag("maximum", list="x[]", condition="(lt,2)"), lambda *x: max(x) < 2),
    (FOUR, tag("element", tag("list", "x[0..1]", 'startIndex="1"'), index="x[2]", value="x[3]"), lambda a, b, c, d: (c, d) in ((1, a), (2, b))),
    (FOUR, tag("element", list="3 1", index="x[0]", condition="(notin,1..2)"), lambda a, b, c, d: a == 0),
    (FOUR, tag("element", list="x[0..2]", value="x[3]"), lambda a, b, c, d: d in (a, b, c)),
    (FOUR, tag("element", matrix="(1,2)(3,0)", index="x[0..1]", value="x[2]"), lambda a, b, c, d: max(a, b) < 2 and c == (2 * a + b + 1) % 4),
    (FOUR, tag("channel", "x[]"), lambda *x: all(x[v] == i for i, v in enumerate(x))),
    (FOUR, tag("channel", tag("list", "x[0]") + tag("list", "x[1..3]", 'startIndex="1"')), lambda *x: x[0] and x[x[0]] == 0),
    (FOUR, tag("channel", list="x[0..2]", value="x[3]"), lambda *x: [i for i in range(3) if x[i] == 1] == [x[3]]),
    (FOUR, tag("noOverlap", origins="x[0..1]", lengths="x[2] 2"), lambda a, b, c, d: not c or a + c <= b or b + 2 <= a),
    (FOUR, tag("noOverlap", "", 'zeroIgnored="false"', origins="x[0..1]", lengths="x[2] 2"), lambda a, b, c, d: a + c <= b or b + 2 <= a),
    (FOUR, tag("noOverlap", origins="(x[0],x[1])(x[2],x[3])", lengths="(2,1)(2,3)"), lambda a, b, c, d: abs(a - c) >= 2 or b < d or d + 3 <= b),
    (FOUR, tag("cumulative", origins="x[0..1]", lengths="2 1", ends="x[2..3]", heights="1 2", condition="(lt,3)"), lambda a, b, c, d: not a <= b < a + 2 and (c, d) == (a + 2, b + 1)),
    (FOUR, tag("binPacking", list="x[]", sizes="1 1 2 2", condition="(eq,3)"), lambda a, b, c, d: a != b and {a, b} == {c, d}),
    (FOUR, tag("binPacking", list="x[0..1]", sizes="1 2", loads="x[2..3]"), lambda a, b, c, d: max(a, b) < 2 and (c, d) == (3 - a - 2 * b, a + 2 * b)),
    (FOUR, tag("binPacking", list="x[0..1]", sizes="1 2", limits="1 2"), lambda a, b, c, d: (a, b) == (0, 1)),
    (FOUR, tag("knapsack", list="x[0..1]", weights="2 3", condition="(le,6)", profits="1 2", condition_="(ge,x[2])"), lambda a, b, c, d: 2 * a + 3 * b <= 6 and a + 2 * b >= c),
    (FOUR, tag("circuit", "x[]"), is_subcircuit),
    (FOUR, tag("circuit", list="x[]", size="4"), lambda *x: is_subcircuit(*x) and all(v != i for i, v in enumerate(x))),
    (FOUR, tag("circuit", list="x[0..2]", size="x[3]"), lambda a, b, c, d: max(a, b, c) < 3 and is_subcircuit(a, b, c) and (a != 0) + (b != 1) + (c != 2) == d),
    (FOUR, tag("flow", list="x[]", balance="2 0 -2", arcs="(0,1)(1,2)(0,2)(2,0)"), lambda a, b, c, d: a == b and a + c - d == 2),
    (FOUR, tag("flow", list="x[0..2]", balance="2 0 -2", arcs="(1,2)(2,3)(1,3)", weights="1 1 1", condition="(le,x[3])"), lambda a, b, c, d: a == b and a + c == 2 and a + b + c <= d),
    (FOUR, tag("noOverlap", origins="(x[0],0)(1,x[1])", lengths="(x[2],2)(2,x[3])"), lambda a, b, c, d: not (c and d and a < 3 and a + c > 1 and b < 2)),
    (FOUR, tag("instantiation", list="x[1..2]", values="3 0"), lambda a, b, c, d: (b, c) == (3, 0)),
    (FOUR, tag("clause", "x[0] not(x[1])"), lambda a, b, c, d: a or not b),
    (FOUR, tag("block", tag("group", tag("intension", "eq(%0,add(%...))"), args="x[0..2]", args_="x[3] x[0] 1")), lambda a, b, c, d: a == b + c == d - 1),
    (FOUR, tag("slide", tag("intension", "le(%0,%1)"), list="x[]"), lambda *x: all(a <= b for a, b in pairwise(x))),
    (FOUR, tag("slide", tag("list", "x[]", 'offset="2" collect="3"') + tag("allDifferent", "%..."), 'circular="true"'), lambda a, b, c, d: differ(a, b, c) and differ(c, d, a)),
]  # fmt: skip


@pytest.mark.parametrize(("variables", "constraint", "holds"), CASES, ids=[case[1][1:].split()[0] for case in CASES])
def test_a_constraint_means_what_xcsp3_says(load, variables, constraint, holds):
    everything = {FOUR: "x[]", SQUARE: "x[][]", SIGNED: "a b c"}[variables]  # so that no variable is left idle
    model = load(instance(variables, constraint + tag("sum", list=everything, condition="(le,99)")))
    found = verdicts(model)
    expected = {point for point in found if holds(*point)}
    assert 0 < len(expected) < len(found)
    assert {point for point, verdict in found.items() if not verdict.complaints} == expected
    assert solvers.solve(model, backend="cpsat", count=True).count == len(expected)


@pytest.mark.parametrize(
    ("objective", "value"),
    [
        (tag("minimize", "sub(x[0],x[3])"), -1),
        (tag("maximize", "x[]", 'type="sum"'), 10),
        (tag("minimize", "", 'type="sum"', list="x[0..1]", coeffs="10 -1"), 17),
        (tag("minimize", "x[]", 'type="product"'), 36),
        (tag("minimize", "", 'type="maximum"', list="x[0..1]", coeffs="2 1"), 4),
        (tag("maximize", "x[]", 'type="minimum"'), 2),
        (tag("minimize", "x[]", 'type="nValues"'), 2),
    ],
)
def test_objectives(load, objective, value):
    model = load(instance(FOUR, rest=tag("objectives", objective)))
    assert Checker(model).verdict(model.assignment((2, 3, 2, 3))).objective == value
    assert model.sign == (1 if "minimize" in objective else -1)


def test_cells_have_their_own_domains_and_gaps_add_no_solutions(load):
    domains = tag("domain", "1 4", 'for="x[0][]"') + tag("domain", "2..3", 'for="x[1][1]"')
    model = load(instance(tag("array", domains, 'id="x" size="[2][2]"'), tag("allDifferent", "x[][]")))
    assert {(a, b, d) for a, b, _, d in solutions(model)} == {(1, 4, 2), (1, 4, 3), (4, 1, 2), (4, 1, 3)}
    assert len(solutions(model)) == 4


def test_symbols_and_ids_that_the_language_uses(load):
    variables = '<var id="sum" type="symbolic"> red blue </var> <var id="if" as="sum" type="symbolic"/>'
    model = load(instance(variables, tag("extension", list="sum if", supports="(red,blue)(blue,*)")))
    assert (list(model.variables), solutions(model)) == (["sum_", "if_"], {(0, 1), (1, 0), (1, 1)})


def test_many_alike_become_one_entry_that_still_tells_the_line(load):
    args = "".join(f"\n<args> x[{a}] x[{b}] </args>" for a, b in combinations(range(12), 2))
    group = tag("group", tag("intension", "ne(%0,%1)") + args, 'id="apart"')
    model = load(instance('<array id="x" size="[12]"> 0..11 </array>', group))
    verdict = Checker(model).verdict(model.assignment([0, 1, 0, *range(3, 12)]))
    assert len(model.entries) == 1
    assert [(broken.entry.name, broken.bindings["line"]) for broken in verdict.violated] == [("apart", 5)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (instance(FOUR, tag("stretch")), ":3:14: <stretch> is not supported"),
        (instance(FOUR, tag("allDifferent", "x[]", 'violable="true"')), ":3:14: the attribute 'violable'"),
        (instance(FOUR, tag("maximum", list="x[]", index="x[0]", condition="(eq,1)")), "<index> in <maximum>"),
        (instance(FOUR, tag("allDifferent", "x[0]", list="x[]")), "text that has no meaning"),
        (instance(FOUR, tag("intension", "eq(sqrt(x[0]),1)")), "'sqrt' is not supported"),
        (instance(FOUR, tag("intension", "lt(x[0])")), "does not take 1"),
        (instance(FOUR, tag("intension", "eq(y,1)")), "no variable 'y'"),
        (instance(FOUR, tag("intension", "not(" * 1000)), "nested deeper"),
        (instance(FOUR, tag("allDifferent", "x[2..4]")), "outside the array"),
        (instance(FOUR, tag("allDifferent", "1x99999999999")), "limit"),
        (instance(FOUR, tag("group", tag("intension", "ne(%0,%1)"), args="x[]")), "takes 2 arguments"),
        (instance(FOUR, rest=tag("objectives", tag("minimize", "x[]", 'type="lex"'))), ':4:14: type="lex"'),
        (instance('<var id="r" type="real"> [0,1] </var>'), ':2:12: type="real"'),
        (instance('<array id="x" size="[99999][99999]"> 0 1 </array>'), "limit"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><instance>&b;</instance>', "DOCTYPE"),
        ("<instance>\n</variables>", ":2:3: this is not valid XML"),
        ("<a>" * 1000, "nested deeper"),
    ],
    ids=range(17),
)
def test_what_is_not_supported_is_refused_by_name(load, text, words):
    with pytest.raises(SpecError) as caught:
        load(text)
    assert words in str(caught.value)


def test_cnf_clauses_span_lines_and_end_at_a_percent_sign(load):
    model = load("c a formula\np cnf 3 2\n1\n-2 0 2\n3 0\n%\n0\n", ".cnf")
    assert solutions(model) == {(a, b, c) for a, b, c in product((0, 1), repeat=3) if (a or not b) and (b or c)}


def test_an_empty_clause_is_false(load):
    assert not solutions(load("p cnf 1 2\n1 0\n0\n", ".cnf"))


@pytest.mark.parametrize(
    ("text", "words"),
    [("p cnf 2 2\n1 0", "1:9: .*announces 2"), ("p cnf 2 1\n1 -3 0", "2:3: .*no 3"), ("p wcnf 2 1", "problem line")],
)
def test_a_bad_cnf_is_located(load, text, words):
    with pytest.raises(SpecError, match=words):
        load(text, ".cnf")
