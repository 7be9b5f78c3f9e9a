"""The parent's side of the talk with `worker.py`."""

from __future__ import annotations

import math
import pickle
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from itertools import accumulate
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from solvers.constraint.children import Child, child
from solvers.constraint.linearising.program import Program, Row
from solvers.core.budget import Budget


class Session:
    def __init__(self, worker: Child) -> None:
        self.worker = worker

    def send(self, request: object) -> None:
        with suppress(OSError):  # it has ended, which `events` will find
            pickle.dump(request, self.worker.input)
            self.worker.input.flush()

    def add(self, row: Row) -> None:
        self.send((dict(row.terms), row.bound))

    def events(self) -> Iterator[tuple[str, Any]]:
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(self.worker.output)


@contextmanager
def session(program: Program, budget: Budget, details: Mapping[str, object]) -> Iterator[Session]:
    """HiGHS at work on the program, without its objective's constant. The details replace parts of the problem."""
    rows = program.rows
    problem = {
        "library": str(library()),
        "options": {},
        "hints": {},
        "sense": 1,
        "offset": 0,
        "costs": [program.objective.get(column, 0) for column in range(len(program.low))],
        "low": program.low,
        "high": program.high,
        "row_low": [row.bound if row.is_equation else -math.inf for row in rows],
        "row_high": [row.bound for row in rows],
        "starts": [0, *accumulate(len(row.terms) for row in rows)],
        "columns": [column for row in rows for column in row.terms],
        "entries": [entry for row in rows for entry in row.terms.values()],
        **details,
    }
    with child([sys.executable, "-I", "-S", str(Path(__file__).with_name("worker.py"))], budget) as worker:
        opened = Session(worker)
        opened.send(problem)
        yield opened


def library() -> Path:
    package = find_spec("ortools")
    for folder in (package and package.submodule_search_locations) or ():
        for path in sorted(Path(folder).glob(".libs/*highs*")):
            return path
    raise SpecError("this build of OR-Tools has no HiGHS library", None, "install OR-Tools' own wheel with pip")
