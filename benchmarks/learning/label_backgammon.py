"""Make a file of scored positions for `solve train tesauro --learner supervised`, with GNU Backgammon as the expert."""

import argparse
import os
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROCESSES = 8  # it sleeps between calls, so they hardly use a core between them


def label(program, seeds):
    with tempfile.TemporaryDirectory() as home:
        command = [program, "--tty", "--quiet", "--no-rc", "--python", Path(__file__).with_name("inside_gnubg.py")]
        environment = {**os.environ, "HOME": home, "GAME_SEEDS": " ".join(seeds)}
        run = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    lines = [line for line in run.stdout.splitlines(keepends=True) if line.startswith("{")]
    if run.returncode or "Traceback" in run.stderr or not lines:
        raise SystemExit(f"GNU Backgammon failed:\n{run.stderr}")
    return lines


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    program = shutil.which("gnubg") or shutil.which("gnubg", path="/usr/games")
    if not program:
        parser.error("install GNU Backgammon first (on Debian, the package gnubg)")
    seeds = [f"{arguments.seed}-{game}" for game in range(arguments.games)]
    with ThreadPoolExecutor(PROCESSES) as pool:
        batches = pool.map(lambda first: label(program, seeds[first : first + 25]), range(0, len(seeds), 25))
        lines = [line for batch in batches for line in batch]
    arguments.out.write_text("".join(lines), encoding="utf-8")
    print(f"{len(lines):,} positions")


if __name__ == "__main__":
    main()
