"""What only a real process can show: signals, pipes, terminals and imports."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

SOLVE = [sys.executable, "-m", "solvers.cli"]
ENDLESS = [*SOLVE, "queens8", "-p", "n=14", "--all", "--backend", "python-constraint"]

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and pseudo-terminals")


def started(command, **streams):
    return subprocess.Popen(
        command,
        **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams},
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
    )


def test_ctrl_c_ends_with_whole_json_and_a_whole_file(tmp_path):
    with started([*ENDLESS, "--json", "--output", tmp_path / "found.json"]) as process:
        begun = process.stdout.read(20)
        process.send_signal(signal.SIGINT)
        result = json.loads(begun + process.stdout.read())
        assert (process.wait(), process.stderr.read()) == (130, b"")
    assert (result["complete"], len(result["solutions"])) == (False, result["count"])
    assert [json.loads(file.read_text()) for file in tmp_path.iterdir()] == [result]


@pytest.mark.parametrize(("module", "status"), [("pydantic", "unknown"), ("jinja2", "solved")])
def test_ctrl_c_before_or_after_the_search_still_gives_a_result(module, status, tmp_path):
    script = f"""
import signal, sys
from solvers.cli import main
sys.addaudithook(lambda event, about: event == "import" and about[0] == {module!r} and signal.raise_signal(2))
main()
"""
    with started([sys.executable, "-c", script, "queens8", "--json", "--html", tmp_path / "page.html"]) as process:
        out, err = process.communicate()
    assert (process.returncode, json.loads(out)["status"], err) == (130, status, b"")
    assert (tmp_path / "page.html").exists() == (status == "solved")


def test_ctrl_c_ends_a_wait_for_a_move():
    with started([*SOLVE, "play", "nim", "--agent", "human"], stdin=subprocess.PIPE) as process:
        assert any(b"type a move" in line for line in process.stdout)
        time.sleep(0.5)  # Python misses a signal that comes between a prompt and the read
        process.send_signal(signal.SIGINT)
        assert (process.wait(30), process.stdout.read().split()[-1]) == (130, b"unfinished")


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_quitting_at_once_leaves_no_draft_even_if_nobody_reads_the_output(number, tmp_path):
    spec, name = tmp_path / "long.yaml", "x" * 200_000  # more than a pipe holds
    spec.write_text(f"kind: constraints\nvariables:\n  ? {name}\n  : {{domain: 1..2}}")
    with started([*SOLVE, spec, "--all", "--json", "--output", tmp_path / "found.json"]) as process:
        process.stdout.read(1)
        while process.poll() is None:
            process.send_signal(number)
            time.sleep(0.3)
        assert (process.returncode, process.stderr.read(), list(tmp_path.iterdir())) == (128 + number, b"", [spec])


@pytest.mark.parametrize("words", [["--help"], ["match", "--help"]])
def test_help_into_a_closed_pipe_is_not_a_failed_check(words):
    reader, writer = os.pipe()
    os.close(reader)
    with started([*SOLVE, *words], stdout=writer) as process:
        os.close(writer)
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_a_closed_input_ends_a_game(solve, monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    assert solve("play nim").out.endswith("unfinished\n")


def test_a_closed_pipe_ends_quietly():
    with started(ENDLESS) as process:
        assert process.stdout.readline().startswith(b"q = [")
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


def test_redirected_output_is_utf8_whatever_the_system_prefers(tmp_path):
    (spec := tmp_path / "cafe.yaml").write_text(
        "kind: constraints\nvariables: {x: {domain: [café☕]}}", encoding="utf-8"
    )
    printed = subprocess.run([*SOLVE, spec], env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True)
    assert "café☕".encode() in printed.stdout


def test_bundled_specs_are_found_beside_a_folder_named_specs(tmp_path):
    (tmp_path / "specs").mkdir()
    (tmp_path / "specs" / "__init__.py").touch()
    assert subprocess.run([*SOLVE, "examples", "queens8"], cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_message():
    with Path("/dev/full").open("w") as full, started([*SOLVE, "examples"], stdout=full) as process:
        assert (process.stderr.read(), process.wait()) == (b"cannot write the output: No space left on device\n", 2)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_message_that_cannot_be_written_keeps_its_status():
    with Path("/dev/full").open("w") as full, started([*SOLVE, "missing.yaml"], stderr=full) as process:
        assert process.wait() == 2


@pytest.mark.parametrize(
    ("command", "fact"),
    [([*ENDLESS, "--count"], b" nodes"), ([*SOLVE, "golomb", "-p", "n=14", "--backend", "cpsat"], b"best ")],
)
def test_long_work_shows_progress_on_a_terminal_but_not_in_the_json(command, fact):
    screen, terminal = os.openpty()
    with started([*command, "--json"], stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while fact not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert json.load(process.stdout)["status"] in ("solved", "unknown")
        assert process.wait() == 130
    os.close(screen)


def test_a_small_job_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", *SOLVE[1:], "queens8"], capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numba", "llvmlite", "ortools", "matplotlib", "jinja2", "rich.console"}
