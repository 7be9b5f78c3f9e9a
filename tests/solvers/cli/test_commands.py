import csv
import json
import re
import shlex
from pathlib import Path

import pytest

from modeling.errors import SpecError
from solvers.api.sweep_text import parse_sweep
from solvers.cli.app import Commands

COMMANDS = Commands().list_commands(None)


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_examples_that_use_real_options(solve, name):
    status, out, _ = solve(f"{name} --help")
    options, examples = out.split("Examples:")
    own = [line for line in examples.splitlines() if name == "run" or f"solve {name}" in line]
    used = {word for line in own for word in shlex.split(line) if word.startswith("--")}
    assert (status, bool(own)) == (0, True)
    assert used <= set(re.findall(r"--[\w-]+", options))


def test_the_first_help_lists_the_commands_and_the_default_ones_options(solve):
    assert set(solve("--help").out.split()) >= {*COMMANDS, "--backend", "--install-completion"}
    assert re.fullmatch(r"queenside \d[\w.]+\n", solve("--version").out)


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("che", {"check", "chess"}), ("sudoku -b min", {"min-conflicts", "minimax"}), ("compare x --sw", {"--sweep"})],
)
def test_the_shell_completes_commands_specs_backends_and_options(solve, monkeypatch, typed, offered):
    monkeypatch.setenv("_SOLVE_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", f"solve {typed}")
    monkeypatch.setenv("COMP_CWORD", str(len(typed.split())))
    assert offered <= set(solve("").out.split())


@pytest.mark.parametrize("command", ["check queens8", "backends", "examples", "examples nim", "evaluate nim"])
def test_json_names_its_version(solve, command):
    assert solve(f"{command} --json").json["version"] == 1


def test_an_example_can_be_copied_and_solved(solve):
    assert "sudoku" in [example["name"] for example in solve("examples --json").json["examples"]]
    Path("mine.yaml").write_text(solve("examples australia").out, encoding="utf-8")
    assert solve("mine.yaml --count --json").json["count"] == 18


def test_the_schema_describes_views(solve):
    assert "gantt" in solve("schema").json["$defs"]["View"]["properties"]


def test_backends_says_why_not_and_lists_options(solve):
    rows = {row["name"]: row for row in solve("backends queens8 --count --json").json["backends"]}
    assert (rows["cpsat"]["applies"], rows["mcts"]["reason"]) == (True, "it is for games")
    assert re.search(r"inference: \w.+forward", solve("backends --backend backtracking").out, re.DOTALL)


@pytest.mark.parametrize("asked", ["roster -b backtracking", "queens8 --all --unique", "romania"])
def test_a_saved_result_passes_its_check(solve, asked):
    solve(f"{asked} -o saved.json")
    outcome = solve(f"check {asked.split()[0]} --solution saved.json --json")
    assert (outcome.status, outcome.json["valid"]) == (0, True)


@pytest.mark.parametrize(
    ("spec", "saved", "status", "words"),
    [
        ("queens_pairwise -p n=4", {"q": [2, 4, 3, 1]}, 1, "breaks no attack (s = 1, t = 2)"),
        ("queens8 -p n=4", {"solutions": [{"q": [2, 4, 1, 3]}, {"q": [2, 4, 1, 9]}]}, 1, "solution 2: q[3] is 9"),
        ("queens8 -p n=4", {"q": [2.0, 4.0, 1.0, 3.0]}, 0, "valid"),
        ("queens8 -p n=4", {"q": [1, 2]}, 1, "needs 4 values"),
        ("queens8 -p n=1", {"q": [None]}, 1, "outside its domain"),
        ("golomb -p n=3", {"solution": {"mark": [0, 1, 3]}, "objective": 2}, 1, "as 2, but it is 3"),
        ("romania", ["to Sibiu"], 1, "does not reach the goal"),
        ("romania", {"plan": ["to Sibiu", "to Fagaras", "to Bucharest"], "cost": 418}, 1, "but it is 450"),
        ("tictactoe --moves a1", {"move": "a1"}, 1, "illegal"),
        ("queens8", {"status": "unknown"}, 2, "holds no `solution`"),
        ("queens8 -p n=4", {"solutions": [{"q": [2, 4, 1, 3]}, {"q": [2.0, 4, 1, 3]}]}, 1, "repeats solution 1"),
        ("queens8 -p n=4", {"solutions": [{"q": [2, 4, 1, 3]}], "count": 2}, 1, "count as 2, but it lists 1"),
        ("queens_pairwise -p n=4", {"solutions": [{"q": [2, 4, 1, 3]}], "count": 1, "complete": True}, 1, "counts 2"),
        ("queens8", {"status": "solved", "count": 92, "complete": True}, 0, "holds: there are 92 solutions"),
        ("queens8", {"status": "solved", "count": 12, "complete": True}, 0, "differ under the symmetries"),
        ("queens8", {"status": "solved", "count": 91, "complete": True}, 1, "counts 92"),
        ("queens8", {"status": "solved", "count": 50, "complete": False}, 0, "holds: there are at least 50"),
        ("queens8", {"status": "unsatisfiable"}, 1, "finds an answer"),
        ("queens8 -p n=3", {"status": "unsatisfiable"}, 0, "holds: there is no solution"),
        ("golomb -p n=3", {"status": "optimal", "solution": {"mark": [0, 1, 4]}}, 1, "best objective to be 3"),
        ("romania", {"status": "optimal", "plan": ["to Sibiu", "to Fagaras", "to Bucharest"]}, 1, "418"),
        ("tictactoe --moves b2", {"status": "optimal", "value": 1, "move": "a1"}, 1, "false: the value is 1"),
        ("tictactoe --moves b2", {"status": "optimal", "value": 0, "move": "a2"}, 1, "false: a2 keeps that value"),
        ("tictactoe --moves b2", {"status": "optimal", "value": 0, "move": "a1"}, 0, "holds: a1 keeps that value"),
        ("tictactoe", {"games": [{"moves": ["a1"]}], "draws": 0}, 1, "draws as 0, but it is 1"),
        ("queens8", {"version": 2, "solution": {}}, 2, "version 2"),
        ("romania", {"plan": 7}, 2, "should be a list"),
    ],
)
def test_check_names_what_a_result_breaks(solve, spec, saved, status, words):
    Path("saved.json").write_text(json.dumps(saved))
    outcome = solve(f"check {spec} --solution saved.json")
    assert (outcome.status, words in outcome.out + outcome.err) == (status, True)


def test_check_places_a_mistake_in_a_saved_file_or_in_a_specs_data(solve):
    Path("saved.json").write_text('{\n "q": [1,, 2]}')
    assert solve("check queens8 --solution saved.json").err.startswith("saved.json:2:10: this is not JSON")
    Path("bad.yaml").write_text("extends: queens8\nconstraints:\n  - q[n] > 1")
    assert solve("check bad.yaml").err.startswith("bad.yaml:3:")


def test_check_refutes_a_heuristic_that_overestimates(solve):
    Path("rash.yaml").write_text("extends: pancakes\nparams: {pile: [2, 1, 3]}\nheuristics: {rash: 9}")
    status, out, _ = solve("check rash.yaml")
    assert (status, "false: the heuristic 'rash' is admissible" in out) == (1, True)


def test_compare_has_a_row_for_each_point_and_backend(solve):
    backends = "backtracking:inference=none,variable=input,mcts"
    status, out, _ = solve(f"compare queens8 --count --backends {backends} --sweep n=4..5 -o runs.csv")
    rows = list(csv.DictReader(Path("runs.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (status, out.count("it is for games")) == (0, 2)
    assert [(row["n"], row["count"]) for row in rows] == [("4", "2"), ("4", ""), ("5", "10"), ("5", "")]


def test_disagreement_exits_1(solve):
    outcome = solve("compare queens8 langford -p n=4 -b backtracking --count --sweep n=5 --json")
    assert (outcome.status, outcome.json["agree"]) == (1, False)


def test_a_sweep_takes_ranges_and_values():
    assert parse_sweep(["n=1..3, 8", "pile=[1,2],[2,1]"]) == {"n": ["1", "2", "3", "8"], "pile": ["[1,2]", "[2,1]"]}


@pytest.mark.parametrize("setting", ["n", "=3", "n=5..1", "n=1..999999999999"])
def test_a_bad_sweep_is_refused(setting):
    with pytest.raises(SpecError, match="sweep"):
        parse_sweep([setting])


def test_a_comparison_in_which_no_count_finished_exits_3(solve):
    status, out, _ = solve("compare queens8 -p n=12 --count -b python-constraint -b python-constraint --time-limit 0.5")
    assert (status, "nothing was compared" in out) == (3, True)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("queens8 --count --checkpoint a.json -o ./a.json", "--output and --checkpoint name the same file"),
        ("queens8 -o kept.json --html link.json", "--output and --html name the same file"),
        ("queens8 --count --data kept.json --checkpoint link.json", "this command reads it"),
        ("match tictactoe kept.json:depth=2 random -o kept.json", "this command reads it"),
        ("tournament tictactoe random kept.json --html kept.json", "this command reads it"),
        ("queens8 --near kept.json --html kept.json", "this command reads it"),
        ("train samuel --examples kept.json --out kept.json", "this command reads it"),
        ("train samuel --resume kept.json --out new.json -o kept.json", "this command reads it"),
    ],
)
def test_two_options_that_name_one_file_are_refused(solve, command, words):
    Path("kept.json").write_text("{}")
    Path("link.json").hardlink_to("kept.json")
    status, _, err = solve(command)
    assert (status, words in err, Path("kept.json").read_text()) == (2, True, "{}")
