"""What every complete backend must answer, through the public API."""

from pathlib import Path

import numpy as np
import pytest

import modeling
import solvers
from solvers.constraint import cpsat
from solvers.constraint.collector import WrongSolution
from solvers.constraint.job import Outcome
from solvers.core.backends import BACKENDS
from solvers.core.question import Question
from solvers.core.refusals import refusal
from tests.modeling.constraints import random_specs

CORNERS = sorted((Path(random_specs.__file__).parent / "corners").glob("*.yaml"))
QUEENS = [1, 0, 0, 2, 10, 4, 40, 92, 352, 724, 2680, 14200, 73712]
UNIQUE_QUEENS = [1, 0, 0, 1, 2, 1, 6, 12, 46, 92, 341, 1787, 9233]
LEADERS = "15863724 16837425 24683175 25713864 25741863 26174835 26831475 27368514 27581463 35281746 35841726 36258174"


def each_that(is_able):
    """The rows for constraint specs that are able. One whose solver is not installed is skipped."""

    def case(row):
        reason = refusal(row, modeling.load("queens8"), Question())
        return pytest.param(row.name, marks=pytest.mark.skipif(bool(reason), reason=str(reason)))

    rows = [row for row in BACKENDS.values() if row.family == "constraint" and row.complete and is_able(row)]
    return pytest.mark.parametrize("backend", list(map(case, rows)))


every_backend = each_that(lambda row: row.counts)


def solve(spec, backend, params=None, **question):
    return solvers.solve(modeling.load(spec, params), backend, **question)


@every_backend
def test_corners_of_the_language(backend):
    expected = {path.stem: int(path.read_text().partition("\n")[0].removeprefix("# count:")) for path in CORNERS}
    assert {path.stem: solve(path, backend, count=True).count for path in CORNERS} == expected


@every_backend
@pytest.mark.parametrize("spec", ["queens8", "queens_pairwise"])
def test_queens_counts(backend, spec):
    sizes = range(1, 14 if BACKENDS[backend].splits else 7)
    assert [solve(spec, backend, {"n": n}, count=True).count for n in sizes] == QUEENS[: len(sizes)]


@every_backend
def test_unique_gives_the_least_member_of_each_class(backend):
    found = solve("queens8", backend, unique=True).solutions
    assert sorted("".join(map(str, solution["q"])) for solution in found) == LEADERS.split()


def test_unique_queens_counts():
    assert [solve("queens8", None, {"n": n}, count=True, unique=True).count for n in range(1, 14)] == UNIQUE_QUEENS


@every_backend
def test_a_false_symmetry_is_refuted_and_never_changes_a_count(backend):
    model = modeling.loads("extends: queens8\nconstraints: ['q[0] > 1']", {"n": 5})
    assert solvers.solve(model, backend, count=True).count == 8
    with pytest.raises(modeling.SpecError, match="is not a symmetry"):
        solvers.solve(model, backend, count=True, unique=True)


@every_backend
def test_symmetries_of_symbols(backend):
    model = modeling.loads("""
        extends: australia
        params: {turned: {red: green, green: blue, blue: red}}
        symmetries: {colour: {'turn(region, c)': '(region, turned[c])'}}
    """)
    assert solvers.solve(model, backend, count=True, unique=True).count == 6


@each_that(lambda row: row.optimal == "yes")
def test_optima_and_broken_wishes(backend):
    roster = solve("roster", backend)
    assert (roster.status, roster.objective) == ("optimal", 3)
    assert [(wish["name"], wish["penalty"]) for wish in roster.broken] == [("wish", 1)]
    assert solve("golomb", backend, {"n": 5}).objective == 11


@every_backend
def test_a_limit_streams_so_many_and_is_not_complete(backend):
    seen = []
    result = solve("queens8", backend, limit=5, on_solution=seen.append)
    assert (len(seen), result.count, result.complete, result.solutions) == (5, 5, False, None)


@every_backend
def test_a_time_limit_proves_nothing(backend):
    result = solve("queens8", backend, {"n": 24}, count=True, time_limit=0.2)
    assert result.complete is False
    assert result.status != "unsatisfiable"


def test_a_time_limit_ends_grounding():
    model = modeling.loads("extends: queens8\nconstraints: ['sum(q[0] > k % 7 for k in range(10 ** 7)) > 0']")
    assert solvers.solve(model, time_limit=0.1).status == "unknown"


def test_a_wrong_solution_from_a_backend_is_caught(monkeypatch):
    monkeypatch.setattr(cpsat, "run", lambda job, options: Outcome(job.report(np.arange(1, 9).reshape(1, 8))))
    with pytest.raises(WrongSolution, match="diagonal"):
        solve("queens8", "cpsat")


@pytest.mark.parametrize(
    ("spec", "question", "backend"),
    [("queens8", {"count": True}, "backtracking"), ("queens8", {"formulation": "swap"}, "min-conflicts")],
)
def test_the_chosen_backend_is_named_with_the_reason(spec, question, backend):
    result = solve(spec, None, **question)
    assert result.backend == backend
    assert result.note.startswith("chosen")


@pytest.mark.parametrize(
    ("backend", "question", "message"),
    [
        ("cp-sat", {}, "did you mean 'cpsat'"),
        ("minimax", {}, "these can: portfolio, cpsat"),
        ("annealing", {"count": True}, "cannot count"),
        ("backtracking:inferense=arc", {}, "did you mean 'inference'"),
        ("backtracking:inference=deep", {}, "'forward'"),
        ("cpsat", {"heuristic": "h"}, "is for `kind: search`"),
        ("cpsat", {"workers": 0}, "from 1 to"),
    ],
)
def test_a_mismatch_is_refused_before_searching(backend, question, message):
    with pytest.raises(modeling.SpecError, match=message):
        solve("queens8", backend, **question)


@pytest.mark.parametrize(
    ("entry", "count"),
    [
        ("{require: 'z > x[1] * 2 ** 32', penalty: 3}", 24),
        ("implies(x[0] == 1, z > x[1] * 2 ** 32)", 16),
    ],
)
def test_cpsat_loses_no_solution_among_large_numbers(entry, count):
    model = modeling.loads(f"""
    kind: constraints
    variables:
      x: {{shape: 3, domain: 1..2}}
      z: {{domain: [-1000000000, 7, 1000000000000]}}
    constraints:
      - {entry}
    """)
    assert solvers.solve(model, "cpsat", count=True).count == count


def test_cpsat_keeps_a_choice_whose_result_is_tied_to_one_of_its_items():
    model = modeling.loads("""
    kind: constraints
    variables:
      a: {domain: -1..2}
      b: {domain: 0..2}
      i: {domain: 0..2}
    constraints:
      - (1 if i == 1 else a) == a - 1
    """)
    assert solvers.solve(model, "cpsat", count=True).count == 3
