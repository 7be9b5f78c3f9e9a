"""What a user does with a fresh installation. `run.sh` runs these outside the repository, without the extras."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

BIN = Path(sys.executable).parent
SCRIPT = """
import modeling
import solvers

result = solvers.solve(modeling.load("queens8"), "cpsat", count=True)
print(result.count)
wrong: int = result.status
"""


def run(program, *words):
    return subprocess.run([BIN / program, *words], capture_output=True, text=True, timeout=300)


def answer(command):
    done = run("solve", *command.split(), "--json")
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


@pytest.mark.parametrize(
    ("command", "field", "expected"),
    [
        ("queens8 --count --backend cpsat", "count", 92),
        ("queens8 --count --backend python-constraint", "count", 92),
        ("queens8 -p n=12 --count --backend backtracking", "count", 14_200),
        ("queens8 --backend min-conflicts", "status", "solved"),
        ("explain queens_pairwise -p n=3", "status", "unsatisfiable"),
        ("romania --backend astar", "cost", 418),
        ("tictactoe", "value", 0),
        ("perft chess --depth 4", "count", 197_281),
    ],
)
def test_each_kind_of_spec(command, field, expected):
    assert answer(command)[field] == expected


@pytest.mark.parametrize("command", ["samuel learned random", "tesauro td supervised"])
def test_trained_agents_are_bundled(command):
    assert answer(f"match {command} --games 1")["complete"]


@pytest.mark.parametrize(
    "command", ["tictactoe --depth 2 --trace", "compare queens8 --backends backtracking --count --sweep n=4..6"]
)
def test_pages(command, tmp_path):
    answer(f"{command} --html {tmp_path}/page.html")
    assert "<svg" in (tmp_path / "page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("command", ["--help", "--version", "match --help", "examples", "schema", "backends queens8"])
def test_commands_that_describe(command):
    done = run("solve", *command.split())
    assert (done.returncode, done.stderr, bool(done.stdout)) == (0, "", True)


def test_a_missing_extra_says_what_to_install():
    with socket.create_server(("127.0.0.1", 0)) as own:
        done = run("solve", "queens8", "--count", "--cluster", f"127.0.0.1:{own.getsockname()[1]}")
    assert (done.returncode, "[cluster]" in done.stderr) == (2, True)


def test_a_bad_option_is_a_message():
    done = run("solve", "queens8", "--by", "year")
    assert (done.returncode, "'turn'" in done.stderr) == (2, True)


def test_a_script_runs_and_mypy_sees_the_types():
    Path("script.py").write_text(SCRIPT)
    assert run("python", "script.py").stdout == "92\n"
    [error] = [line for line in run("mypy", "--strict", "script.py").stdout.splitlines() if ": error:" in line]
    assert error.startswith("script.py:7: error: Incompatible types in assignment")
