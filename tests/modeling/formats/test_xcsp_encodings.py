"""Forms of XCSP3 that are ground in more than one way, against brute force."""

from itertools import product
from random import Random

import pytest

import modeling
import solvers
from modeling.constraints import flat
from modeling.constraints.checker import Checker
from modeling.constraints.grounding.grounder import ground
from modeling.spec.fingerprint import fingerprint
from tests.solvers.constraint.flat_models import GLOBALS


@pytest.fixture
def load(tmp_path):
    def load(size, domain, constraints):
        variables = f'<variables><array id="x" size="[{size}]"> {domain} </array></variables>'
        sections = f"{variables}<constraints>{constraints}</constraints>"
        (path := tmp_path / "model.xml").write_text(f'<instance format="XCSP3" type="CSP">{sections}</instance>')
        return modeling.load(path)

    return load


def found(model, backend):
    return sorted(tuple(solution["x"]) for solution in solvers.solve(model, backend=backend, all=True).solutions)


def has_table(model):
    return any(isinstance(constraint, flat.Table) for constraint in ground(model, GLOBALS).constraints)


@pytest.mark.parametrize("tag", ["supports", "conflicts"])
@pytest.mark.parametrize("seed", range(12))
def test_starred_tables(load, seed, tag):
    random, values = Random(seed), (-1, 0, 1, 3)
    cells = [*values, 2, *"*" * (1 + seed % 4)]
    rows = [[random.choice(cells) for _ in range(4)] for _ in range(2 + seed)] + [["*", 0, "*", "*"]] * (seed % 2)
    tuples = "".join(f"({','.join(map(str, row))})" for row in rows)
    model = load(4, "-1..1 3", f"<extension><list> x[] </list><{tag}> {tuples} </{tag}></extension>")
    everything = list(product(values, repeat=4))
    matching = {
        xs for xs in everything if any(all(v in (x, "*") for x, v in zip(xs, row, strict=True)) for row in rows)
    }
    expected = [xs for xs in everything if (xs in matching) == (tag == "supports")]
    assert found(model, "cpsat") == found(model, "backtracking") == expected
    checker = Checker(model)
    assert [xs for xs in everything if not checker.verdict(model.assignment(xs)).complaints] == expected


@pytest.mark.parametrize(("tuples", "is_table"), [("(0,1,*)(1,2,3)", True), ("(0,*,*)(1,2,3)", False)])
def test_stars_are_spelled_out_only_when_that_is_small(load, tuples, is_table):
    model = load(3, "0..9", f"<extension><list> x[] </list><supports> {tuples} </supports></extension>")
    assert has_table(model) == is_table


@pytest.mark.parametrize(
    ("function", "holds", "is_table"),
    [
        (
            "eq(mul(dist(div(x[0],9),div(x[1],9)),dist(mod(x[0],9),mod(x[1],9))),2)",
            lambda a, b: abs(a // 9 - b // 9) * abs(a % 9 - b % 9) == 2,
            True,
        ),
        (
            "or(in(mul(x[0],x[1]),set(12,30,31)),not(gt(max(x[0],x[1]),3)))",
            lambda a, b: a * b in (12, 30, 31) or max(a, b) <= 3,
            True,
        ),
        ("gt(mul(x[0],x[1]),4000)", lambda a, b: a * b > 4000, True),
        ("gt(mul(x[0],x[1]),500)", lambda a, b: a * b > 500, False),
        ("eq(mul(x[0],x[1]),83)", lambda a, b: False, False),
    ],
)
def test_sparse_arithmetic_on_a_pair_is_a_table(load, function, holds, is_table):
    model = load(2, "0..80", f"<intension> {function} </intension>")
    assert has_table(model) == is_table
    assert found(model, "backtracking") == [pair for pair in product(range(81), repeat=2) if holds(*pair)]


@pytest.mark.parametrize("top", [3, 14])
def test_distinct_values_among_few_or_many(load, top):
    values = "<nValues><list> x[] </list><except> 0 </except><condition> (eq,1) </condition></nValues>"
    expected = [xs for xs in product(range(top + 1), repeat=3) if len(set(xs) - {0}) == 1]
    assert found(load(3, f"0..{top}", values), "cpsat") == expected


@pytest.mark.parametrize("backend", ["cpsat", "backtracking"])
@pytest.mark.parametrize("padding", [1, 70])
def test_precedence_in_a_short_or_long_list(load, padding, backend):
    rest = f"<instantiation><list> x[4..{3 + padding}] </list><values> 3x{padding} </values></instantiation>"
    model = load(4 + padding, "0..3", f"<precedence><list> x[] </list><values> 2 0 1 </values></precedence>{rest}")
    firsts = {xs: [x for x in dict.fromkeys(xs) if x != 3] for xs in product(range(4), repeat=4)}
    expected = [xs for xs, order in firsts.items() if order == [2, 0, 1][: len(order)]]
    assert [xs[:4] for xs in found(model, backend)] == expected


@pytest.mark.parametrize(
    ("function", "holds"),
    [
        ("xor(x[0],x[1],not(x[2]),and(x[0],x[3]))", lambda a, b, c, d: (a + b + 1 - c + a * d) % 2),
        ("eq(x[3],mod(add(mul(3,x[0]),mul(2,x[1]),x[2],5),2))", lambda a, b, c, d: d == (3 * a + 2 * b + c + 5) % 2),
    ],
)
def test_parity_needs_no_quotient(load, function, holds):
    model = load(4, "0 1", f"<intension> {function} </intension>")
    assert flat.Quotient not in map(type, ground(model, GLOBALS).definitions.values())
    assert found(model, "cpsat") == [xs for xs in product((0, 1), repeat=4) if holds(*xs)]


def test_the_fingerprint_is_the_one_in_stored_checkpoints(load):
    starred = "<extension><list> x[] </list><supports> (0,*,1)(*,2,*) </supports></extension>"
    model = load(3, "0..19", starred + "<nValues><list> x[] </list><condition> (gt,1) </condition></nValues>")
    assert fingerprint(model.spec) == "f9feacf1d847807a063b441464d8caaca5323ee984962e4a9eb547ba4b9becd8"
