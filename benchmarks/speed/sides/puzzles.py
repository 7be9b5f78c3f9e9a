"""Queenside on puzzles with derived heuristics, through its command."""

import csv
import json
import os
import shutil
from pathlib import Path

from benchmarks.speed import instances
from benchmarks.speed.sides.command import _solve
from benchmarks.speed.worker import Measurement
from solvers.search.derived.databases import CACHED_FROM

MODELS = Path(__file__).with_name("models")
TABLES = Path(__file__).parents[3] / "build" / "bench-cache"
"""A cache apart from the user's, since these rows empty it."""


def blocks(initial: dict[str, str], wanted: dict[str, str]) -> Measurement:
    return _planned("blocks", "-p", f"initial={json.dumps(initial)}", "-p", f"wanted={json.dumps(wanted)}")


def gripper(balls: int) -> Measurement:
    return _planned(MODELS / "gripper.yaml", "-p", f"balls={balls}")


def hanoi(discs: int, pegs: int) -> Measurement:
    return _planned("hanoi", "-p", f"discs={discs}", "-p", f"pegs={pegs}")


def korf(path: str, lengths: str) -> Measurement:
    """From an empty cache, a process for each instance. The answer is how many are proved to have the right length."""
    shutil.rmtree(TABLES, ignore_errors=True)
    with Path(lengths).open() as file:
        expected = {int(row["instance"]): int(row["optimal_length"]) for row in csv.DictReader(file)}
    runs = [_slide(tiles, "--heuristic", "derived") for tiles in instances.boards(path, list(expected))]
    right = sum(_proved(result) == length for (_, result), length in zip(runs, expected.values(), strict=True))
    building = sum(result["stats"]["table_seconds"] for _, result in runs)
    return Measurement(sum(seconds for seconds, _ in runs), right, note=f"{building:.0f} s on tables")


def korf_nodes(path: str, numbers: list[int], heuristic: str) -> Measurement:
    """With the tables that `korf` has left, if it has run."""
    runs = [
        _slide(tiles, "--backend", "idastar", "--heuristic", heuristic) for tiles in instances.boards(path, numbers)
    ]
    nodes = sum(result["stats"]["nodes"] for _, result in runs)
    return Measurement(sum(seconds for seconds, _ in runs), [result["cost"] for _, result in runs], units=nodes)


def _slide(tiles: list[int], *options: str) -> tuple[float, dict]:
    os.environ["QUEENSIDE_CACHE"] = str(TABLES)
    return _solve("sliding", "-p", "size=4", "-p", f"tiles={tiles}", *options)


def _planned(*arguments: object) -> Measurement:
    """With default options. The engines are compiled by now, but no table is kept from one run to the next."""
    os.environ["QUEENSIDE_CACHE"] = str(TABLES)
    _solve(*arguments)
    for file in TABLES.glob("*.object"):
        if file.stat().st_size >= 2 * CACHED_FROM:
            file.unlink()
    seconds, result = _solve(*arguments)
    return Measurement(seconds, _proved(result))


def _proved(result: dict) -> float | None:
    return result["cost"] if result["status"] == "optimal" else None
