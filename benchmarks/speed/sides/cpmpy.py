"""CPMpy, as a whole process."""

import json
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch


def queens() -> Measurement:
    distribution("cpmpy")  # raises if it is not installed
    with (watch := Stopwatch()):
        output = subprocess.check_output([sys.executable, Path(__file__).with_name("models") / "cpmpy_queens.py"])
    return Measurement(watch.seconds, instances.are_peaceful(json.loads(output)))
