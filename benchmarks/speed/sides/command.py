"""Queenside through its command, `solve`, on the bundled specs."""

import json
import os
import secrets
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed import instances
from benchmarks.speed.worker import Measurement, Stopwatch

SPECS = Path(__file__).parents[3] / "specs"
SOLUTIONS = {20: 39029188884, 21: 314666222712, 22: 2691008701644, 23: 24233937684440}


def queens(first_run: bool = False) -> Measurement:
    with TemporaryDirectory() as empty:
        if first_run:
            os.environ["QUEENSIDE_CACHE"] = empty
        seconds, result = _solve(SPECS / "queens8.yaml")
    return Measurement(seconds, instances.are_peaceful(result["solution"]["q"]))


def first_run(job: str, backend: str) -> Measurement:
    """How much longer the whole process takes with an empty cache. The job is compiled, though it is small."""
    with TemporaryDirectory() as empty:
        os.environ |= {"QUEENSIDE_CACHE": empty, "QUEENSIDE_KERNELS": "native"}
        (cold, _), (warm, _) = (_solve(*job.split(), "--backend", backend) for _ in range(2))
    return Measurement(cold - warm)


def min_conflicts(n: int) -> Measurement:
    """The command checks its solution against the spec. A second check here would count towards its peak memory."""
    _solve("queens8", "-p", "n=100000", "--backend", "min-conflicts")
    with (watch := Stopwatch()):
        run = subprocess.run(
            _command("queens8", "-p", f"n={n}", "--backend", "min-conflicts"), stdout=subprocess.DEVNULL
        )
    return Measurement(watch.seconds, run.returncode == 0)


def resumed_count(n: int, workers: int) -> Measurement:
    """Cut short once, and resumed. The forecast assumes the same time for each solution, which is a little hopeful."""
    with TemporaryDirectory() as folder:
        count = ("queens8", "-p", f"n={n}", "--count", "--workers", workers, "--checkpoint", Path(folder, "count.json"))
        (before, _), (after, result) = _solve(*count, "--time-limit", 5), _solve(*count)
    hours = (before + after) * workers / 100 / 3600 / result["count"]
    forecast = ", ".join(f"n = {size} in {hours * total:.2g} h" for size, total in SOLUTIONS.items())
    return Measurement(before + after, result["count"], note=f"so on 100 cores, {forecast}")


def playouts(spec: str, games: int) -> Measurement:
    _, result = _solve("bench", spec, "--playouts", games)
    note = f"{result['mean_length']:.1f} moves a game"
    return Measurement(games / result["playouts_per_second"], units=games, note=note)


def perft(depth: int, workers: int = 1) -> Measurement:
    _, result = _solve("perft", "chess", "--depth", depth, "--workers", workers)
    return Measurement(result["stats"]["seconds"], result["count"])


def edited_perft(depth: int) -> Measurement:
    """A spec that no cache has seen: chess with another limit on moves without a capture."""
    _solve("perft", "chess", "--depth", depth)
    with TemporaryDirectory() as folder:
        spec, rules = Path(folder, "chess.yaml"), (SPECS / "chess.yaml").read_text()
        spec.write_text(rules.replace("clock >= 100", "clock >= 80") + f"# {secrets.token_hex()}\n")
        seconds, result = _solve("perft", spec, "--depth", depth)
    return Measurement(seconds, result["count"])


def training(games: int) -> Measurement:
    with TemporaryDirectory() as folder:
        settings = ("--learner", "td", "--games", games, "--test-games", 0, "--out", Path(folder, "td.json"))
        _, result = _solve("train", "tesauro", *settings)
    return Measurement(games / result["games_per_second"], result["games"], units=games)


def _solve(*arguments: object) -> tuple[float, dict]:
    """The whole process's time, and its JSON."""
    with (watch := Stopwatch()):
        run = subprocess.run(_command(*arguments), stdout=subprocess.PIPE)
    return watch.seconds, json.loads(run.stdout)


def _command(*arguments: object) -> list[str]:
    return [str(Path(sys.executable).with_name("solve")), *map(str, arguments), "--json"]
