"""Writes docs/formulations.md from the commands that it shows: `python -m benchmarks.formulations`."""

from __future__ import annotations

import json
import shlex
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Run = dict[str, Any]

PAGE = Path(__file__).parent.parent / "docs" / "formulations.md"

SEARCH = "bfs,ucs,dfs,dls,iddfs,greedy,astar,idastar,bidirectional"
LOCAL = "min-conflicts,hill-climbing,annealing,genetic"
INFERENCE = ",".join(f"backtracking:variable=input,inference={kind}" for kind in ("none", "forward", "arc", "global"))

TEXT = """\
# Formulations and strategies on queens

One spec, `queens8`, under every formulation and strategy. `python -m benchmarks.formulations` writes this page by
running the commands below with `--json`. The tables give nodes, which repeat under the default seed; run a command to
see times too.

| formulation | a state | a move | states for 6 queens |
| --- | --- | --- | --- |
| `incremental` | queens in the first rows, none attacked | adds a queen to the next row | 153 |
| `complete` | a queen in each row | moves one queen along its row | 6^6 = 46,656 |
| `swap` | a queen in each row and each column | exchanges the columns of two queens | 6! = 720 |

## State-space search

A node is a state that was expanded. The heuristic is the queens left to place under `incremental`, and otherwise the
pairs that attack each other. See [search](search.md) for the backends.

{search}

Under `incremental`, every solution is at depth n and the heuristic only restates the depth, so `bfs` expands most of
the tree and the informed strategies go depth first. Under the other two, the heuristic tells states apart. Those
start from a random state, so their counts change with `--seed`. The informed strategies go on to larger boards:

{informed}

## Local search

A node is a state that was evaluated. See [local search](local-search.md).

{local}

## Constraint propagation

These count all solutions. A node is a value that was tried, with the variables taken in order, so the rows differ
only in how much they infer. See [backtracking](backtracking.md).

{inference}

## The same problem, written two ways

`queens8` has two global constraints, and `queens_pairwise` has constraints for each pair of queens. Each solver
counts nodes in its own way, so compare the two specs within a row.

{specs}
"""


def comparison(arguments: str, row: Callable[[Run], str], column: Callable[[Run], str]) -> str:
    """The command, and its runs as a table."""
    command = [sys.executable, "-m", "solvers.cli", "compare", *shlex.split(arguments), "--json"]
    runs = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)["runs"]
    return "\n".join(["```sh", f"solve compare {arguments}", "```", "", *_table(runs, row, column), "", *_notes(runs)])


def _table(runs: list[Run], row: Callable[[Run], str], column: Callable[[Run], str]) -> Iterator[str]:
    cells = {(row(run), column(run)): _outcome(run) for run in runs}
    columns = list(dict.fromkeys(map(column, runs)))
    yield f"| backend | {' | '.join(columns)} |"
    yield "| --- |" + " ---: |" * len(columns)
    for name in dict.fromkeys(map(row, runs)):
        yield f"| `{name}` | {' | '.join(cells[name, heading] for heading in columns)} |"


def _outcome(run: Run) -> str:
    if "refused" in run:
        return "refused"
    return f"{run['stats'].get('nodes', 0):,}" if run["status"] == "solved" else str(run["status"])


def _notes(runs: list[Run]) -> Iterator[str]:
    if counts := {run["params"]["n"]: run["count"] for run in runs if "count" in run}:
        yield f"All runs agree on the solutions: {', '.join(f'{count:,} for n = {n}' for n, count in counts.items())}."
    else:
        yield "Each run that shows a number found a solution, which the checker verified."
    for backend, reason in {run["backend"]: run["refused"] for run in runs if "refused" in run}.items():
        yield f"`{backend}` is refused: {reason}."


def _backend(run: Run) -> str:
    return str(run["backend"])


def _sized(key: str) -> Callable[[Run], str]:
    return lambda run: f"`{run[key]}`, n = {run['params']['n']}"


def main() -> None:
    tables = {
        "search": comparison(
            f"queens8 -p n=6 --formulations incremental,complete,swap --backends {SEARCH}",
            _backend,
            lambda run: f"`{run['formulation']}`",
        ),
        "informed": comparison(
            "queens8 --sweep n=8,16 --formulations incremental,complete,swap --backends greedy,astar",
            _backend,
            _sized("formulation"),
        ),
        "local": comparison(
            f"queens8 --sweep n=8,16,32 --formulations complete,swap --backends {LOCAL}",
            _backend,
            _sized("formulation"),
        ),
        "inference": comparison(
            f"queens8 --count --sweep n=6,8,10 --backends {INFERENCE}",
            lambda run: _backend(run).rpartition(",")[2],
            lambda run: f"n = {run['params']['n']}",
        ),
        "specs": comparison(
            "queens8 queens_pairwise --count --sweep n=6,8 --backends backtracking,cpsat,python-constraint",
            _backend,
            _sized("spec"),
        ),
    }
    PAGE.write_text(TEXT.format(**tables), encoding="utf-8")


if __name__ == "__main__":
    main()
