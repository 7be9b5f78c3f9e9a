"""ACE, the Java solver that comes with PyCSP3, as a whole process."""

import re
import subprocess
from importlib.metadata import distribution

from benchmarks.speed.worker import Measurement, Stopwatch

_STATUS = {"OPTIMUM FOUND": "optimal", "SATISFIABLE": "solved", "UNSATISFIABLE": "unsatisfiable"}


def reached(path: str, seconds: float, workers: int) -> Measurement:
    """An XCSP3 instance. The time covers reading it, and one that is refused is `unknown`."""
    jar = next(str(file.locate()) for file in distribution("pycsp3").files if file.match("ACE-*.jar"))
    with (watch := Stopwatch()):
        try:
            command = ["java", "-jar", jar, path, f"-t={round(seconds)}s", "-npc"]
            output = subprocess.run(command, capture_output=True, text=True, timeout=seconds + 5).stdout
        except subprocess.TimeoutExpired:
            output = ""
    return Measurement(watch.seconds, answer_in(output))


def answer_in(output: str) -> list:
    status, cost = re.search(r"^s (.*?)\s*$", output, re.M), re.findall(r"^d BOUND\s+(-?[\d,]+)", output, re.M)
    return [_STATUS.get(status and status[1], "unknown"), int(cost[-1].replace(",", "")) if cost else None]
