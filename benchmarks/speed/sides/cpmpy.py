"""CPMpy, on CP-SAT."""

import json
import signal
import subprocess
import sys
import time
from contextlib import redirect_stdout
from importlib.metadata import distribution
from pathlib import Path

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch


def queens() -> Measurement:
    """As a whole process."""
    distribution("cpmpy")  # raises if it is not installed
    with (watch := Stopwatch()):
        output = subprocess.check_output([sys.executable, Path(__file__).with_name("models") / "cpmpy_queens.py"])
    return Measurement(watch.seconds, instances.are_peaceful(json.loads(output)))


def sudokus(path: str) -> Measurement:
    """The time covers building each model."""
    import cpmpy

    def solved(clues: list[int]) -> list[int]:
        cells = cpmpy.intvar(1, 9, shape=81)
        givens = [cells[at] == clue for at, clue in enumerate(clues) if clue]
        units = [cpmpy.AllDifferent(cells[list(unit)]) for unit in instances.SUDOKU_UNITS]
        cpmpy.Model(givens, units).solve(solver="ortools", num_workers=1)
        return cells.value().tolist()

    puzzles = instances.sudokus(path)
    solved(puzzles[0])
    with (watch := Stopwatch()):
        grids = list(map(solved, puzzles))
    return Measurement(watch.seconds, sum(map(instances.solves_sudoku, puzzles, grids)))


def reached(path: str, seconds: float, workers: int) -> Measurement:
    """An XCSP3 instance on CP-SAT. The time covers reading and transforming, and one that is refused is `unknown`."""
    import cpmpy
    from cpmpy.tools.xcsp3 import read_xcsp3

    signal.alarm(round(seconds) + 2)  # reading cannot be stopped otherwise
    began = time.perf_counter()
    try:
        with redirect_stdout(sys.stderr):
            model = read_xcsp3(path)
            solver = cpmpy.SolverLookup.get("ortools", model)
            is_solved = solver.solve(time_limit=max(began + seconds - time.perf_counter(), 0.01), num_workers=workers)
    except Exception:
        return Measurement(time.perf_counter() - began, ["unknown", None])
    status = {"OPTIMAL": "optimal", "FEASIBLE": "solved", "UNSATISFIABLE": "unsatisfiable"}
    objective = solver.objective_value() if is_solved and model.has_objective() else None
    return Measurement(time.perf_counter() - began, [status.get(solver.status().exitstatus.name, "unknown"), objective])
