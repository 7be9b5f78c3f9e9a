"""What Queenside reaches in a given time, with default options. The time covers loading and grounding."""

import json
import subprocess
import sys

from benchmarks.speed.worker import Measurement, Stopwatch


def reached(spec: str, data: list[str], seconds: float, seed: int, workers: int, backend: str = "") -> Measurement:
    """The answer is the status and the objective. The cores that the process is pinned to stand for `workers`."""
    words = [spec, *(word for path in data for word in ("--data", path)), "--time-limit", seconds, "--seed", seed]
    words += ["--backend", backend] if backend else []
    with (watch := Stopwatch()):
        run = subprocess.run([sys.executable, "-m", "solvers.cli", *map(str, words), "--json"], capture_output=True)
    if run.returncode not in (0, 3):
        sys.exit(run.stderr.decode())
    result = json.loads(run.stdout)
    return Measurement(watch.seconds, [result["status"], result.get("objective")])
