"""What only a real process can show: signals, pipes, terminals and imports."""

import json
import os
import signal
import subprocess
import sys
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


def test_a_closed_pipe_ends_quietly():
    with started(ENDLESS) as process:
        assert process.stdout.readline().startswith(b"q = [")
        process.stdout.close()
        assert (process.wait(), process.stderr.read()) == (141, b"")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_a_message():
    with Path("/dev/full").open("w") as full, started([*SOLVE, "examples"], stdout=full) as process:
        assert (process.stderr.read(), process.wait()) == (b"cannot write the output: No space left on device\n", 2)


def test_long_work_shows_progress_on_a_terminal_but_not_in_the_json():
    screen, terminal = os.openpty()
    with started([*ENDLESS, "--count", "--json"], stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        while b" nodes" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        assert json.load(process.stdout)["complete"] is False
    os.close(screen)


def test_a_small_job_imports_nothing_heavy():
    run = subprocess.run([sys.executable, "-X", "importtime", *SOLVE[1:], "queens8"], capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "pydantic" in imported
    assert not imported & {"numba", "llvmlite", "ortools", "matplotlib", "jinja2", "rich.console"}
