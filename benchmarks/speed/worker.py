"""Runs one function of one side, in a process of its own, and prints what it measured.

The peers' environment imports this module and `instances`, so both need only the standard library.
"""

import json
import signal
import sys
import time
from dataclasses import asdict, dataclass
from importlib import import_module

CAP_SECONDS = 45
MISSING = 3  # the exit status when a library or a program is not installed


@dataclass
class Measurement:
    seconds: float
    answer: object = None
    units: float = 1
    """How much was done in that time, where the sides do different amounts and their rates are compared."""
    note: str = ""
    capped: bool = False
    sampled: bool = False
    """It stopped on purpose, once it had a rate."""
    megabytes: float = 0
    score: float | None = None
    """The share of a match's points, where that is the figure."""


class Stopwatch:
    """Adds up the time inside `with`. A capped one ends the process when that reaches the cap, even in native code."""

    def __init__(self, capped: bool = False) -> None:
        self.capped, self.seconds = capped, 0.0

    def __enter__(self) -> None:
        if self.capped:
            signal.setitimer(signal.ITIMER_REAL, max(CAP_SECONDS - self.seconds, 1e-6))
        self.began = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.seconds += time.perf_counter() - self.began
        signal.setitimer(signal.ITIMER_REAL, 0)


def main(call: str, arguments: str) -> None:
    side, function = call.split(".")
    try:
        measurement = getattr(import_module(f"benchmarks.speed.sides.{side}"), function)(**json.loads(arguments))
    except (ModuleNotFoundError, FileNotFoundError) as error:
        print(error, file=sys.stderr)
        sys.exit(MISSING)
    print(json.dumps(asdict(measurement)))


if __name__ == "__main__":
    main(*sys.argv[1:])
