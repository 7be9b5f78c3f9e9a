"""Small XCSP3 instances in the forms that PyCSP3 writes, with counts that can be worked out by hand."""

import pytest

import modeling
import solvers

ROW = '<array id="x" size="[3]"> 0..2 </array>'
GRID = '<array id="x" size="[2][3]"> 0 1 </array>'
PLANES = '<array id="p" size="[3]" type="symbolic"> b-52 b-17 dc-3 </array>'
DIFFERENT = "<allDifferent> x[] </allDifferent>"
SUM_IN = "<sum><list> %0 %1 %2 </list><condition> (in,%3) </condition></sum>"


def group(template, *args):
    return f"<group>{template}{''.join(f'<args> {each} </args>' for each in args)}</group>"


@pytest.fixture
def load(tmp_path):
    def load(variables, constraints, rest=""):
        sections = f"<variables>{variables}</variables><constraints>{constraints}</constraints>{rest}"
        (path := tmp_path / "model.xml").write_text(f'<instance format="XCSP3" type="CSP">{sections}</instance>')
        return modeling.load(path)

    return load


COUNTS = {
    "a symbol of another variable": (
        PLANES + '<var id="q" type="symbolic"> b-52 a-10 </var>',
        "<intension> or(eq(p[0],a-10),eq(p[0],q)) </intension>",
        1,
    ),
    "ranges as arguments": (GRID, group(SUM_IN, "x[0][] 0..1", "x[1][] 1..2"), 4 * 6),
    "sets as arguments": (GRID, group(SUM_IN, "x[0][] {0,2}", "x[1][] {1,3}"), 4 * 4),
    "all equal except": (ROW, "<allEqual><list> x[] </list><except> 0 </except></allEqual>", 15),
    "an idle variable": (ROW + '<var id="y"> 0..2 </var>', DIFFERENT, 6),
    "idle cells": ('<array id="x" size="[4][5]"> 1 5 9 </array>', "<allDifferent> x[2][1..2] </allDifferent>", 6),
    "idle symbols": (PLANES, "<intension> ne(p[1],b-52) </intension>", 2),
    "nothing but idle variables": (ROW + PLANES, "", 1),
    "a variable that no window reaches": (
        ROW,
        '<slide><list offset="2"> x[] </list><intension> lt(%0,%1) </intension></slide>',
        3,
    ),
    "a variable only in an argument's expression": (
        ROW,
        group("<intension> lt(%0,%1) </intension>", "x[0] add(x[1],1)"),
        6,
    ),
    "a variable only in a matrix": (
        ROW,
        "<lex><matrix> (x[0],1)(x[1],2) </matrix><operator> le </operator></lex>",
        5,
    ),
    "a variable only in a set": (ROW, "<sum><list> x[0] </list><condition> (in,{x[1],9}) </condition></sum>", 3),
    "domain as": (
        '<array id="x" size="[3]"><domain for="x[0]" id="odd"> 1 3 </domain><domain for="x[1]"> 1..3 </domain>'
        '<domain for="others" as="odd"/></array>',
        DIFFERENT,
        2,
    ),
    "domain as a variable": (
        '<var id="y"> 1..3 </var><var id="z" as="y"/><array id="x" size="[3]"><domain for="x[]" as="z"/></array>',
        DIFFERENT,
        6,
    ),
    "tuples as": (
        ROW,
        '<extension><list> x[0] x[1] </list><supports id="t"> (0,1)(1,2)(2,2) </supports></extension>'
        '<extension><list> x[1] x[2] </list><supports as="t"/></extension>',
        3,
    ),
    "hyphens": (
        PLANES,
        "<extension><list> p[0] p[1] </list><conflicts> (b-52,*)(dc-3,b-17) </conflicts></extension>",
        5,
    ),
    "hyphens in many constraints alike": (
        PLANES.replace("[3]", "[60]"),
        group("<intension> eq(%0,%1) </intension>", *(f"p[{i}] {('b-52', 'b-17')[i % 9 == 0]}" for i in range(60))),
        1,
    ),
}


@pytest.mark.parametrize("backend", ["cpsat", "backtracking"])
@pytest.mark.parametrize("case", COUNTS)
def test_counts(load, case, backend):
    *sections, count = COUNTS[case]
    assert solvers.solve(load(*sections), backend=backend, count=True).count == count


def test_a_variable_in_the_objective_alone_is_free(load):
    model = load(ROW + '<var id="y"> 0..7 </var>', DIFFERENT, "<objectives><maximize> y </maximize></objectives>")
    assert solvers.solve(model).objective == 7


def test_annotations_change_no_answer(load):
    advice = (
        '<annotations><decision> x[] y </decision><varHeuristic lc="2"><min type="dom"> x[] </min></varHeuristic>'
        '<valHeuristic><static order="2 1 0"> x[] </static></valHeuristic><restarts type="luby"/></annotations>'
    )
    assert solvers.solve(load(ROW + '<var id="y"> 0..7 </var>', DIFFERENT, advice), count=True).count == 6


def test_an_alias_needs_its_target(load):
    with pytest.raises(modeling.SpecError, match="no earlier element has the id 'd'"):
        load('<array id="x" size="[2]"><domain for="x[]" as="d"/></array>', "")
