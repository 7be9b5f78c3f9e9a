"""Gecode, on models that MiniZinc flattens first. The time is Gecode's own `solveTime`."""

import json
import re
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import instances
from benchmarks.speed.worker import CAP_SECONDS, Measurement, Stopwatch

NEVER_RECOMPUTE = ("-c-d", "1")  # copying every node is faster on models this small


def count(model: str, n: int) -> Measurement:
    statistics, _ = _run(model, {"n": n}, "-a", "-mode", "stat")
    seconds = float(statistics["solveTime"])
    return Measurement(seconds, int(statistics["solutions"]), capped=seconds >= 0.99 * CAP_SECONDS)


def golomb(n: int, tuned: bool = False) -> Measurement:
    statistics, marks = _run("golomb", {"n": n, "tuned": tuned})
    return Measurement(float(statistics["solveTime"]), marks[-1])


def sudokus(path: str, whole: bool = False) -> Measurement:
    """The `whole` job includes MiniZinc's flattening, and starting both programs."""
    puzzles = instances.sudokus(path)
    with (watch := Stopwatch()):
        runs = [_run("sudoku", {"clue": clues}) for clues in puzzles]
    seconds = watch.seconds if whole else sum(float(statistics["solveTime"]) for statistics, _ in runs)
    return Measurement(seconds, sum(map(instances.solves_sudoku, puzzles, (cells for _, cells in runs))))


def _run(model: str, data: dict, *flags: str) -> tuple[dict[str, str], list[int]]:
    """The statistics, and the values of the array that was printed, if any."""
    source = Path(__file__).with_name("models") / f"{model}.mzn"
    with TemporaryDirectory() as folder:
        flat = Path(folder, "model.fzn")
        flatten = ["minizinc", "--solver", "gecode", "--compile", "--no-output-ozn", "--fzn", flat]
        subprocess.run([*flatten, "--cmdline-json-data", json.dumps(data), source], check=True)
        search = ["fzn-gecode", "-s", "-time", str(1000 * CAP_SECONDS), *NEVER_RECOMPUTE, *flags, flat]
        output = subprocess.check_output(search, text=True)
    array = re.search(r"\[[\d, ]+\]", output)
    return dict(re.findall(r"(\w+)=(\S+)", output)), json.loads(array[0]) if array else []
