"""Queenside through its Python API, on the bundled specs."""

from collections.abc import Callable
from math import isqrt
from pathlib import Path

import modeling
import solvers
from benchmarks.speed import instances, textbook
from benchmarks.speed.worker import Measurement, Stopwatch


def warmed(work: Callable[..., Measurement]) -> Callable[..., Measurement]:
    """An engine starts as Python and then loads its machine code. For short work, time it once that has happened."""

    def twice(**arguments: object) -> Measurement:
        work(**arguments)
        return work(**arguments)

    return twice


@warmed
def count(spec: str, n: int, workers: int = 1) -> Measurement:
    result = solvers.solve(modeling.load(spec, {"n": n}), "backtracking", count=True, workers=workers)
    return Measurement(_seconds(result), result.count)


def count_model(model: str, n: int) -> Measurement:
    return count(spec=str(Path(__file__).with_name("models") / f"{model}.yaml"), n=n)


@warmed
def golomb(n: int) -> Measurement:
    result = solvers.solve(modeling.load("golomb", {"n": n}), "backtracking")
    return Measurement(_seconds(result), result.status == "optimal" and result.objective)


@warmed
def sudokus(path: str, whole: bool = False) -> Measurement:
    """The `whole` job is on the default backend, and includes loading and grounding the spec for each puzzle."""
    puzzles = instances.sudokus(path)
    with (watch := Stopwatch()):
        models = (modeling.load("sudoku", {"puzzle": "".join(map(str, clues))}) for clues in puzzles)
        results = [solvers.solve(model, None if whole else "backtracking") for model in models]
    grids = ([cell for row in result.solution["cell"] for cell in row] for result in results)
    seconds = watch.seconds if whole else _seconds(*results)
    return Measurement(seconds, sum(map(instances.solves_sudoku, puzzles, grids)))


def optima(spec: str, paths: list[str], seeds: int, backend: str = "cpsat") -> Measurement:
    seconds, found = 0.0, []
    for path in paths:
        model = modeling.load(spec, data=path, data_format={"jobshop": "jsplib", "tsp": "tsplib"}[spec])
        results = [solvers.solve(model, backend, seed=seed) for seed in range(seeds)]
        seconds += _seconds(*results)
        found += {result.status == "optimal" and result.objective for result in results}
    return Measurement(seconds, found)


@warmed
def eight_puzzle(tiles: list[int]) -> Measurement:
    return _slide([tiles], "astar")


def fifteen_puzzles(path: str, numbers: list[int]) -> Measurement:
    return _slide(instances.boards(path, numbers), "idastar")


def _slide(boards: list[list[int]], backend: str) -> Measurement:
    models = (modeling.load("sliding", {"size": isqrt(len(tiles)), "tiles": tiles}) for tiles in boards)
    results = [solvers.solve(model, backend) for model in models]
    nodes = sum(result.stats["nodes"] for result in results)
    return Measurement(_seconds(*results), [result.cost for result in results], units=nodes)


@warmed
def connect_four(rows: int, columns: int) -> Measurement:
    result = solvers.solve(modeling.load("connect4", {"rows": rows, "columns": columns}), "alphabeta")
    return Measurement(_seconds(result), result.value)


def connect_four_positions(path: str, every: int = 1) -> Measurement:
    """A line holds the columns played and a score for the player to move. The answer is how many signs are wrong."""
    model, lines = modeling.load("connect4"), instances.rows(path)[::every]
    seconds = wrong = 0
    for columns, score in lines:
        result = solvers.solve(model, "alphabeta", moves=list(columns))
        seconds += _seconds(result)
        if result.value != ((int(score) > 0) - (int(score) < 0)) * (-1) ** len(columns):
            print(f"{columns} scores {score} for the player to move, and gave {result}")
            wrong += 1
    sample = f", one line in {every}" if every > 1 else ""
    return Measurement(seconds / len(lines), wrong, note=f"mean of {len(lines):,}{sample}")


def plain_alphabeta(depth: int) -> Measurement:
    """The time includes the interpreter's first positions, and loading the compiled rules."""
    return textbook.measured_alphabeta(modeling.load("connect4"), depth)


def _seconds(*results: solvers.Result) -> float:
    return sum(result.stats["seconds"] for result in results)
