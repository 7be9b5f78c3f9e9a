"""The user's own functions as backends and heuristics."""

import json
import math
import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import modeling
import solvers
from solvers import Backend
from solvers.cli.app import run
from solvers.constraint.collector import WrongSolution
from solvers.constraint.job import Outcome
from solvers.search.engines import ucs
from tests.modeling.constraints import random_specs
from tests.solvers.bridges import students

CORNERS = sorted((Path(random_specs.__file__).parent / "corners").glob("*.yaml"))
STUDENTS = students.__file__
EXACT = Backend("exact", students.backtrack, kind="constraints", complete=True, optimal=True)
PURSE = {
    "kind": "constraints",
    "variables": {"x": {"shape": 2, "domain": "0..4"}},
    "constraints": ["x[0] + 2 * x[1] <= 7"],
    "maximize": "2 * x[0] + 3 * x[1]",
}
STUCK = {
    "kind": "search",
    "state": {"n": {"domain": "0..3", "start": 0}},
    "moves": {"up": {"when": "n < 2", "do": "n += 1"}},
    "goal": "n == 3",
}


def queens(n):
    return modeling.load("queens8", {"n": n})


@pytest.fixture
def romania():
    return modeling.load("romania")


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.filterwarnings("ignore::modeling.SpecWarning")
def test_a_textbook_solver_counts_the_corners_of_the_language():
    models = {path: model for path in CORNERS if (model := modeling.load(path)).size <= 6}
    assert len(models) > 10
    for path, model in models.items():
        result = solvers.solve(model, EXACT, count=True)
        assert (result.count, result.complete) == (int(path.read_text().split("\n")[0].removeprefix("# count:")), True)


def test_partial_assignments_are_judged():
    csp = solvers.CSP(queens(4))
    assert (csp.variables[0], list(csp.domains["q[0]"]), csp.sense) == ("q[0]", [1, 2, 3, 4], None)
    assert [csp.consistent({"q[0]": 1, "q[1]": row}) for row in (1, 2, 3)] == [False, False, True]
    assert csp.conflicts(dict.fromkeys(csp.variables, 1)) == 3
    assert solvers.CSP(modeling.load(PURSE)).objective({"x[0]": 1, "x[1]": 2}) == 8


def test_nothing_is_proved_unless_it_is_declared(romania):
    def statuses(model, function, **options):
        declared = Backend("declared", function, complete=True, optimal=True)
        return [solvers.solve(model, backend, **options).status for backend in (function, declared)]

    assert statuses(queens(3), students.backtrack) == ["unknown", "unsatisfiable"]
    assert statuses(modeling.load(PURSE), students.backtrack) == ["solved", "optimal"]
    assert statuses(romania, students.astar) == ["solved", "optimal"]
    assert statuses(modeling.load(STUCK), students.breadth_first) == ["unknown", "unsatisfiable"]
    assert statuses(modeling.load("tictactoe"), students.minimax, moves="a1 b2 c3 a3") == ["solved", "optimal"]
    counted = solvers.solve(queens(5), students.backtrack, count=True)
    assert (counted.count, counted.complete) == (10, False)
    best = solvers.solve(modeling.load(PURSE), students.backtrack)
    assert best.objective == 12 < best.bound


def test_a_false_declaration_is_a_disagreement(romania):
    boast = Backend("boast", students.breadth_first, optimal=True)
    assert solvers.compare(romania, [boast, "ucs"]).agree is False


def test_a_declared_search_does_not_rest_on_a_heuristic(romania):
    result = solvers.solve(romania, Backend("mine", students.astar, optimal=True), heuristic=students.shuns_rimnicu)
    assert (result.status, result.cost) == ("optimal", 418)


@pytest.mark.parametrize(
    ("spec", "function", "options", "complaint"),
    [
        ("queens8", students.lazy, {}, "breaks"),
        ("queens8", lambda csp: {"q[0]": 1}, {}, r"no value for q\[1\]"),
        ("queens8", lambda csp: {"q": [0] * 8}, {}, "outside its domain"),
        ("queens8", lambda csp: [1, 5, 8, 6, 3, 7, 2, 4], {}, "is a dict"),
        ("queens8", lambda csp: [{"q": [1, 5, 8, 6, 3, 7, 2, 4]}] * 2, {"count": True}, "twice"),
        ("romania", lambda problem: ["to Bucharest"], {}, "not a legal action"),
        ("romania", lambda problem: ["to Sibiu"], {}, "no goal"),
        ("romania", lambda problem: 418, {}, "list of actions"),
        ("tictactoe", lambda game, state: "a1", {"moves": "a1"}, "illegal"),
        ("tictactoe", lambda game, state: None, {}, "None"),
    ],
)
def test_a_wrong_answer_is_caught(spec, function, options, complaint):
    with pytest.raises(WrongSolution, match=complaint):
        solvers.solve(modeling.load(spec), function, **options)
    assert solvers.compare(spec, [function], **options).agree is False


def test_a_wrong_call_names_the_users_line():
    with pytest.raises(modeling.SpecError, match=r"test_own_backends.py:\d+: .*no variable 'q'"):
        solvers.solve(queens(4), lambda csp: csp.consistent({"q": 1}))


def test_an_exception_is_a_row():
    failed, good = solvers.compare("romania", [students.divides, "ucs"]).runs
    assert "students.py:" in failed.refused
    assert "ZeroDivisionError" in failed.refused
    assert (failed.outcome, good.cost) == ("failed", 418)


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("queens8", {"backend": students.spins}),
        ("romania", {"backend": students.spins}),
        ("tictactoe", {"backend": lambda game, state: students.spins()}),
        ("romania", {"heuristic": students.spins}),
    ],
)
def test_an_endless_loop_is_halted(spec, options):
    model, before = modeling.load(spec), set(threading.enumerate())
    result = solvers.solve(model, time_limit=0.2, **options)
    assert result.status == "unknown"
    assert "time limit" in result.note
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()


def test_the_best_so_far_outlives_a_solver_that_hangs():
    def hangs(csp):
        yield {"x": np.array([1, 2])}
        yield {"x": [0, 0]}
        time.sleep(5)

    result = solvers.solve(modeling.load(PURSE), Backend("hangs", hangs, optimal=True), time_limit=1)
    assert (result.status, result.objective) == ("solved", 8)


def test_an_object_gets_the_keywords_that_it_names(romania):
    class Searcher:
        def solve(self, problem, seed, depth=7):
            seen.append((seed, depth))
            return students.breadth_first(problem)

    seen = []
    assert solvers.solve(romania, Searcher, seed=3).backend == "Searcher"
    assert solvers.solve(romania, Searcher(), depth=4).cost == 450
    assert seen == [(3, 7), (0, 4)]


def test_an_engine_with_our_protocols(romania):
    class Quitter:
        NATIVE = frozenset()

        def run(self, job, options):
            return Outcome(complete=True)

    def status(model, engine, kind, **declared):
        return solvers.solve(model, Backend("mine", engine, kind=kind, low_level=True, **declared)).status

    assert [status(romania, ucs, "search", optimal=flag) for flag in (False, True)] == ["solved", "optimal"]
    assert [status(queens(3), Quitter, "constraints", complete=flag) for flag in (False, True)] == [
        "unknown",
        "unsatisfiable",
    ]


@pytest.mark.parametrize("backend", ["astar", "idastar", None])
@pytest.mark.parametrize("heuristic", [students.shuns_rimnicu, lambda state: math.inf, lambda state: 0])
def test_no_status_rests_on_a_heuristic(romania, backend, heuristic):
    result = solvers.solve(romania, backend, heuristic=heuristic)
    assert (result.status, result.cost) == ("optimal", 418)


def test_a_heuristic_guides(romania):
    runs = solvers.compare(romania, "greedy", heuristics=["straight_line", romania.heuristic]).runs
    assert [(run.heuristic, run.cost) for run in runs] == [("straight_line", 450), ("heuristic", 450)]
    with pytest.raises(modeling.SpecError, match="must give a number, not None"):
        solvers.solve(romania, heuristic=lambda state: None)


def test_check_judges_a_heuristic(romania):
    assert [claim["holds"] for claim in solvers.check(romania, heuristic=romania.heuristic).claims] == [True] * 3
    assert "is not admissible" in solvers.check(romania, heuristic=students.shuns_rimnicu).faults[0]


@pytest.mark.parametrize(("far", "holds"), [(0, True), (math.inf, False)])
def test_check_judges_a_heuristic_beyond_its_sample(far, holds):
    line = {
        **STUCK,
        "state": {"n": {"domain": "0..2000", "start": 0}},
        "moves": {"up": {"when": "n < 2000", "do": "n += 1"}},
    }
    model = modeling.load({**line, "goal": "n == 2000"})
    found = solvers.check(model, heuristic=lambda state: far if model.values(state)["n"] == 1900 else 0)
    assert found.claims[0]["holds"] is holds


@pytest.mark.parametrize(
    ("command", "status", "said"),
    [
        ("romania --json --backend @chatters", 0, "thinking"),
        ("compare romania --json --backends ucs,@chatters,bfs", 0, "thinking"),
        ("compare romania --json -b astar --heuristics straight_line,@shuns_rimnicu", 0, ""),
        ("check romania --json --heuristic @shuns_rimnicu", 1, ""),
        ("compare queens8 --json --backends @lazy", 1, ""),
        ("queens8 --backend @lazy", 1, "fails its check"),
        ("romania --backend @divides", 2, "ZeroDivisionError"),
        ("romania --heuristic @divides", 2, "ZeroDivisionError"),
        ("romania --heuristic @heapq", 2, "a heuristic is a function"),
        ("romania --backend @heapq", 2, "a backend is a name"),
    ],
)
def test_on_the_command_line(capsys, command, status, said):
    assert run([word.replace("@", f"{STUDENTS}:") for word in command.split()]) == status
    out, err = capsys.readouterr()
    assert said in err
    assert json.loads(out) if "--json" in command else not out


def test_a_package_adds_a_backend(tmp_path):
    record = tmp_path / "toys-1.0.dist-info"  # what an installer writes
    record.mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: toys\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text("[queenside.backends]\nbroken = absent:row\ntoy_bfs = toys:ROW\n")
    row = "import solvers\nprint('hello')\nROW = solvers.Backend('toy', breadth_first, kind='search')"
    (tmp_path / "toys.py").write_text(f"{Path(STUDENTS).read_text()}\n{row}")

    def solve(words):
        path = os.pathsep.join([str(tmp_path), str(Path(solvers.__file__).parents[1])])
        command = [sys.executable, "-m", "solvers.cli", *words.split(), "--json"]
        done = subprocess.run(command, env={**os.environ, "PYTHONPATH": path}, capture_output=True, text=True)
        return json.loads(done.stdout), done.stderr

    compared, warnings = solve("compare romania")
    assert {run["backend"]: run.get("cost") for run in compared["runs"]}["toy-bfs"] == 450
    assert "absent:row" in warnings
    assert solve("backends")[0]["backends"][-1]["name"] == "toy-bfs"
    assert solve("romania --backend toy-bfs")[0]["backend"] == "toy-bfs"
    assert solve("romania")[1] == ""


def test_a_game_backend_plays_as_an_agent(monkeypatch):
    row = Backend("exact", students.minimax, kind="game")
    entry = SimpleNamespace(load=lambda: row)
    monkeypatch.setattr("solvers.core.registry._plugins", lambda: {"toy": entry})
    engine = Backend("ours", "solvers.games.engines.minimax", kind="game", low_level=True)
    for agent in (students.minimax, row, "toy", engine):
        played = solvers.match(modeling.load("tictactoe"), agent, "minimax", games=2, moves="a1 b2 c3 a2")
        assert (played.draws, played.forfeits or []) == (2, [])
