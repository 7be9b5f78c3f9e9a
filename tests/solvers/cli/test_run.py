import csv
import json
from pathlib import Path

import pytest

from solvers.constraint import collector

SMALL = "kind: constraints\nvariables:\n  x: {domain: 1..3}\nconstraints:\n  - x > 2\n"


def read_csv(path):
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8-sig").splitlines()))


def test_a_solution_is_drawn_and_its_backend_named(solve):
    status, out, _ = solve("queens8 -p n=4")
    assert (status, out.count("♛"), "\x1b" in out) == (0, 4, False)
    assert "solved: a solution" in out
    assert "portfolio: search" in out


def test_json_is_one_object_with_a_version(solve):
    Path("small.yaml").write_text(SMALL)
    outcome = solve("--json small.yaml")
    assert outcome.json.items() >= {"version": 1, "status": "solved", "solution": {"x": 3}}.items()


@pytest.mark.parametrize(
    ("options", "listed", "complete"),
    [("--all", 10, True), ("--limit 3", 3, False), ("--unique", 2, True), ("--all -p n=3", 0, True)],
)
def test_solutions_are_streamed_in_text_and_in_json(solve, options, listed, complete):
    as_json, as_text = (solve(f"queens8 -p n=5 {options} {flag}") for flag in ("--json", ""))
    assert (as_json.status, len(as_json.json["solutions"]), as_json.json["complete"]) == (0, listed, complete)
    lines = [line for line in as_text.out.splitlines() if line.startswith("q = ")]
    assert lines == [f"q = {solution['q']}" for solution in as_json.json["solutions"]]


def test_a_trace_is_printed_as_text_or_as_json_or_else_goes_on_the_page(solve):
    as_text, as_json, on_page = (solve(f"graph --trace {flags}") for flags in ("", "--json", "--html tree.html"))
    assert "order of expansion: S, B, A, D, E; then the goal, G" in as_text.out.splitlines()
    assert [step["name"] for step in as_json.json["trace"][1:]] == list("SBADEG")
    assert all(step["text"] in as_text.out for step in as_json.json["trace"]) and "expand" not in on_page.out


def test_draw_shows_every_solution_and_every_step(solve):
    assert solve("queens8 -p n=4 --all --draw").out.count("♛") == 8
    assert "1. flip 2\n1 [1" in solve("pancakes -p pile=[2,1] --draw").out


def test_no_solution_points_to_explain_with_the_same_params(solve):
    status, out, _ = solve("queens8 -p n=3")
    assert status == 0
    assert out.endswith("solve explain queens8 -p n=3\n")


def test_a_game_is_drawn_after_its_moves(solve):
    status, out, _ = solve("tictactoe", "--moves", "a1 a2 b1 b2")
    assert status == 0
    assert "2  O  O  · \n1  X  X  · " in out
    assert "optimal: value 1, move c1\noutcome: x wins" in out


@pytest.mark.parametrize("seconds", [1e-9, 0.3])
def test_a_count_that_is_cut_short_exits_3(solve, seconds):
    outcome = solve(f"queens8 -p n=30 --count -b python-constraint --json --time-limit {seconds}")
    assert (outcome.status, outcome.json["complete"]) == (3, False)


def test_a_mistake_in_a_spec_is_placed(solve):
    Path("bad.yaml").write_text(SMALL.replace("x > 2", "y > 2"))
    status, out, err = solve("bad.yaml --json")
    assert (status, out) == (2, "")
    assert err.startswith("bad.yaml:5:5: unknown name 'y'")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("queens8 --time-limit nan", "--time-limit is a number of seconds above 0"),
        ("queens8 --workers 0", "--workers is a whole number from 1"),
        ("queens8 --output a.txt", "must end in .json, .csv or .xlsx"),
        ("queens8 --html no/page.html", "there is no folder"),
        ("queens8 --backend cpsta", "did you mean 'cpsat'"),
        ("chek queens8", "did you mean 'check'"),
        ("queen8", "did you mean 'queens8'"),
    ],
)
def test_a_bad_option_exits_2(solve, arguments, words):
    status, out, err = solve(arguments)
    assert (status, out, words in err) == (2, "", True)


def test_a_misspelt_view_is_refused_and_one_that_fails_keeps_the_answer(solve):
    Path("typo.yaml").write_text(SMALL + "view: {grid: y}")
    Path("fails.yaml").write_text(SMALL + "view: {grid: x}")
    assert solve("typo.yaml").status == 2
    status, out, _ = solve("fails.yaml")
    assert (status, "x = 3" in out, "fails.yaml:6:14: expected an array" in out) == (0, True, True)


def test_a_board_too_wide_to_draw_gives_way_to_its_values(solve):
    Path("wide.yaml").write_text("kind: constraints\nvariables:\n  x: {shape: 300, domain: 7..7}\nview: {grid: x}")
    assert "7, 7, ... 100 more]" in solve("wide.yaml").out


def test_a_solution_that_fails_its_check_exits_1(solve, monkeypatch):
    checked = collector.Collector.checked
    monkeypatch.setattr(collector.Collector, "checked", lambda self, codes: checked(self, sorted(codes)))
    status, out, err = solve("queens8 -p n=4")
    assert (status, out, "fails its check" in err) == (1, "", True)


def test_output_holds_what_json_prints(solve):
    printed = solve("queens8 -p n=4 --all --json -o all.json").json
    assert json.loads(Path("all.json").read_text()) == printed
    solve("queens8 -p n=4 --all -o all.csv")
    assert sorted("".join(row.values()) for row in read_csv("all.csv")) == ["2413", "3142"]
    solve("romania -o plan.CSV")
    assert read_csv("plan.CSV")[0] == {"step": "1", "move": "to Sibiu"}


def test_csv_has_the_indices_that_the_spec_gives(solve):
    Path("a.yaml").write_text("kind: constraints\nvariables:\n  x: {shape: [[Ann], 5..6], domain: 1..1}")
    solve("a.yaml -o one.csv")
    assert [row["index 2"] for row in read_csv("one.csv")] == ["5", "6"]
    solve("a.yaml --all -o all.csv")
    assert read_csv("all.csv") == [{"x[Ann, 5]": "1", "x[Ann, 6]": "1"}]


def test_explain_gives_lines_and_shortens_a_record_to_its_name(solve):
    Path("a.yaml").write_text(
        "kind: constraints\nparams: {crates: [{name: tea, size: 9}]}\nvariables: {x: {domain: 1..3}}\n"
        "constraints:\n  - {name: fits, for: c in crates, require: x > c.size}"
    )
    assert "  line 5: fits (c = {name: tea, ...})\n" in solve("explain a.yaml")[1]


@pytest.mark.parametrize(
    "words",
    ["knapsack --data items=in.csv -o in.csv", "compare knapsack --data in.csv -o ./in.csv", "in.csv --html in.csv"],
)
def test_an_input_is_never_written_over(solve, words):
    Path("in.csv").write_text(text := "name,weight,value\nmap,1,2")
    status, _, err = solve(words)
    assert (status, "this command reads it" in err, Path("in.csv").read_text()) == (2, True, text)


def test_an_error_leaves_an_earlier_output_as_it_was(solve):
    Path("kept.json").write_text("old")
    assert solve("queens8 --all -b bfs -o kept.json").status == 2
    assert [(file.name, file.read_text()) for file in Path().iterdir()] == [("kept.json", "old")]


@pytest.mark.parametrize("options", ["", "--all", "--all --draw", "--json"])
def test_a_specs_text_cannot_steer_the_terminal(solve, options):
    Path("odd.yaml").write_text('kind: constraints\nvariables:\n  x: {domain: ["\\e[2J[red]\\x9b"]}')
    out = solve(f"odd.yaml {options}").out
    assert "[2J[red]" in out
    assert out.replace("\n", "").isprintable()
