"""Measures one side of a comparison: in its own environment, pinned to its cores, and repeated when it is short."""

import json
import os
import signal
import subprocess
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter

from benchmarks.speed.worker import CAP_SECONDS, MISSING, Measurement

ROOT = Path(__file__).parents[2]
OURS = ("library", "command", "best", "hidden_state", "learned", "puzzles", "matches")
MOST_RUNS = 7
REPEAT_SECONDS = 4  # of measured time
LONG_SECONDS = 15  # of real time


class Skipped(Exception):
    """Something that the side needs is not there."""


class Failed(Exception):
    """The side crashed, or gave a wrong answer."""


@dataclass(frozen=True)
class Setting:
    peers: Path
    """The Python of the peers' environment."""
    data: Path | None


@dataclass(frozen=True)
class Side:
    call: str
    """A module of `sides` and its function, as in `gecode.count`."""
    arguments: dict = field(default_factory=dict)
    """A `Path` among them lies under the folder of public data, and `workers` is also the number of cores."""


def measure(side: Side, setting: Setting) -> Measurement:
    """The best time and the least memory, so that a run which fills a cache does not count."""
    began, runs = perf_counter(), [run_once(side, setting)]
    while len(runs) < MOST_RUNS and perf_counter() - began < LONG_SECONDS:
        if len(runs) > 1 and sum(run.seconds for run in runs) > REPEAT_SECONDS:
            break
        runs.append(run_once(side, setting))
    if any(run.answer != runs[0].answer for run in runs):
        raise Failed(f"{side.call} answered differently from run to run")
    return replace(min(runs, key=lambda run: run.seconds), megabytes=min(run.megabytes for run in runs))


def run_once(side: Side, setting: Setting) -> Measurement:
    python = Path(sys.executable) if side.call.partition(".")[0] in OURS else setting.peers
    if not python.exists():
        raise Skipped("the peers are not installed")
    arguments = json.dumps(side.arguments, default=lambda path: _located(path, setting.data))
    cores = _cores(side.arguments.get("workers", 1))
    with TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [python, "-m", "benchmarks.speed.worker", side.call, arguments],
            cwd=ROOT,
            env={**os.environ, "PYTHONDONTWRITEBYTECODE": ""},
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
            stdout=subprocess.PIPE,
            stderr=errors,
        )
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode, megabytes = os.waitstatus_to_exitcode(status), usage.ru_maxrss * 1024 / 1e6
        errors.seek(0)
        complaint = errors.read().strip()
    if process.returncode == -signal.SIGALRM:
        return Measurement(CAP_SECONDS, capped=True, megabytes=megabytes)
    if process.returncode == MISSING:
        raise Skipped(f"not installed ({complaint.splitlines()[-1]})")
    if process.returncode:
        print(complaint, file=sys.stderr)
        raise Failed(f"{side.call} ended with status {process.returncode}")
    return replace(Measurement(**json.loads(output.splitlines()[-1])), megabytes=megabytes)


def _located(path: Path, data: Path | None) -> str:
    if data is None or not (data / path).exists():
        raise Skipped(f"needs `DATA` to hold {path}")
    return str((data / path).resolve())


def _cores(wanted: int) -> list[int]:
    available = sorted(os.sched_getaffinity(0))
    if len(available) < wanted:
        raise Skipped(f"needs {wanted} cores")
    return available[-wanted:]
