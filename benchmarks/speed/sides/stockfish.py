"""Stockfish's own perft, on one thread. Its start is not timed."""

import shutil
import subprocess

from benchmarks.speed.worker import Measurement, Stopwatch


def perft(depth: int) -> Measurement:
    program = shutil.which("stockfish") or "/usr/games/stockfish"  # Debian's place, which is not on every PATH
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as engine:

        def ask(command: str, answer: str) -> str:
            print(command, file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if line.startswith(answer))

        ask("go perft 1", "Nodes searched")
        with (watch := Stopwatch()):
            count = int(ask(f"go perft {depth}", "Nodes searched").split()[-1])
    return Measurement(watch.seconds, count)
