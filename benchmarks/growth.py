"""How the time and memory to read and ground a job grow with it: each job at a usual size, and at ten times that.

The time is the processor's, for `solve check` as a whole process, less that of the same command on a tiny job.
Exits with 1 if ten times the job takes more than twenty times either.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

MOST_GROWTH = 20


def roster(folder: Path, nurses: int) -> list[str]:
    """Twelve weeks, with five wishes a nurse."""
    random, days, staff = Random(0), 84, [f"nurse {number}" for number in range(nurses)]
    wishes = [
        {"who": who, "on": random.randrange(days), "wants": random.choice(["day", "night", "off"]), "weight": 1.5}
        for who in staff * 5
    ]
    cover = {"day": nurses // 3, "night": nurses // 5}
    (path := folder / "roster.json").write_text(
        json.dumps({"days": days, "staff": staff, "cover": cover, "leave": [], "wishes": wishes, "longest_run": 5})
    )
    return ["roster", "--data", str(path)]


def colouring(folder: Path, edges: int) -> list[str]:
    random, vertices = Random(0), edges // 20 + 2
    lines = ["e {} {}\n".format(*random.sample(range(1, vertices + 1), 2)) for _ in range(edges)]
    (path := folder / "graph.col").write_text(f"p edge {vertices} {edges}\n{''.join(lines)}")
    return ["colouring", "--data", str(path)]


def formula(folder: Path, clauses: int) -> list[str]:
    random, variables = Random(0), clauses // 4 + 1
    with (path := folder / "formula.cnf").open("w") as file:
        print("p cnf", variables, clauses, file=file)
        for _ in range(clauses):
            print(*(random.choice([-1, 1]) * random.randint(1, variables) for _ in range(3)), 0, file=file)
    return [str(path)]


JOBS: dict[str, tuple[Callable[[Path, int], list[str]], int]] = {
    "roster, nurses": (roster, 50),
    "colouring, edges": (colouring, 50_000),
    "CNF, clauses": (formula, 100_000),
}


def cost(arguments: list[str]) -> tuple[float, float]:
    """Seconds, and the peak of memory in MB."""
    process = subprocess.Popen([sys.executable, "-m", "solvers.cli", "check", *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"solve check {' '.join(arguments)} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2 ** (20 if sys.platform == "darwin" else 10)


def main() -> None:
    print("| job | size | seconds | MB |\n| --- | ---: | ---: | ---: |")
    grows_too_fast = False
    with TemporaryDirectory() as folder:
        for name, (write, size) in JOBS.items():
            tiny, usual, large = (cost(write(Path(folder), each)) for each in (1, size, 10 * size))
            for each, (seconds, megabytes) in ((size, usual), (10 * size, large)):
                print(f"| {name} | {each:,} | {seconds - tiny[0]:.2f} | {megabytes:.0f} |", flush=True)
            grows_too_fast |= (
                large[0] - tiny[0] > MOST_GROWTH * (usual[0] - tiny[0]) or large[1] > MOST_GROWTH * usual[1]
            )
    sys.exit(grows_too_fast)


if __name__ == "__main__":
    main()
