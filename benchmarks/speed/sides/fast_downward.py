"""Fast Downward's A* with `ipdb()`, as a whole process: its translator, and then its search."""

import subprocess
import sys
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.worker import Measurement, Stopwatch

MODELS = Path(__file__).with_name("models")


def blocks(initial: dict[str, str], wanted: dict[str, str]) -> Measurement:
    def facts(under: dict[str, str]) -> list[str]:
        return [f"down {block}" if place == "table" else f"on {block} {place}" for block, place in under.items()]

    clear = [f"clear {block}" for block in initial if block not in initial.values()]
    return _plan("blocks", " ".join(initial), facts(initial) + clear, facts(wanted))


def gripper(balls: int) -> Measurement:
    names = [f"b{number}" for number in range(balls)]
    start = ["robot here", "free left", "free right", *(f"at {ball} here" for ball in names)]
    objects = f"here there - room left right - hand {' '.join(names)} - ball"
    return _plan("gripper", objects, start, [f"at {ball} there" for ball in names])


def hanoi(discs: int, pegs: int) -> Measurement:
    names, bases = [f"d{number}" for number in range(discs)], [f"p{number}" for number in range(pegs)]

    def tower(base: str) -> list[str]:
        return [f"on {disc} {under}" for disc, under in zip(names, [*names[1:], base], strict=True)]

    fits = [f"fits {disc} {under}" for disc, under in combinations(names + bases, 2) if disc in names]
    clear = [f"clear {top}" for top in (names[0], *bases[1:])]
    return _plan("hanoi", " ".join(names + bases), tower(bases[0]) + fits + clear, tower(bases[-1]))


def _plan(domain: str, objects: str, start: list[str], goal: list[str]) -> Measurement:
    if not (package := find_spec("up_fast_downward")):
        raise ModuleNotFoundError("No module named 'up_fast_downward'")
    driver = Path(package.origin).with_name("downward") / "fast-downward.py"
    init, wanted = (" ".join(f"({fact})" for fact in facts) for facts in (start, goal))
    with TemporaryDirectory() as folder:
        problem = f"(define (problem it) (:domain {domain}) (:objects {objects}) (:init {init}) (:goal (and {wanted})))"
        Path(folder, "problem.pddl").write_text(problem)
        command = [sys.executable, driver, MODELS / f"{domain}.pddl", "problem.pddl", "--search", "astar(ipdb())"]
        with (watch := Stopwatch()):
            subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, check=True)
        return Measurement(watch.seconds, Path(folder, "sas_plan").read_text().count(")\n") - 1)
