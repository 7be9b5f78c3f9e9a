"""MPS and LP, of the linearised model. HiGHS writes them, since OR-Tools' own writers keep only six digits."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

from modeling.errors import SpecError
from modeling.meter import Stopped
from solvers.constraint import linearising
from solvers.constraint.exporting.subject import Subject, Written
from solvers.constraint.highs.session import session
from solvers.constraint.linearising.program import EXACT, ONE, Program, Row

NATIVE = linearising.NATIVE


def write(subject: Subject, suffix: str) -> Written:
    program = _without_blanks(linearising.linearised(subject.flat))
    if program.magnitude() > EXACT:
        raise SpecError("floating point cannot hold numbers this large", None, "narrow the domains, or use .pb")
    columns = range(len(program.low))
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, f"model{suffix}")
        details = {
            "path": str(path),
            "names": [_name(subject, program, column) for column in columns],
            "costs": [float(subject.unit * program.objective.get(column, 0)) for column in columns],
            "offset": float(subject.offset + subject.unit * program.objective.get(ONE, 0)),
            "sense": -1 if subject.unit < 0 else 1,
        }
        with session(program, subject.budget, details) as highs:
            if next(highs.events(), None):
                return Written(path.read_bytes(), len(columns), len(program.rows))
            if subject.budget.exhausted():
                raise Stopped
            raise SpecError(f"HiGHS could not write the model: {highs.worker.last_words()}")


def _name(subject: Subject, program: Program, column: int) -> str:
    if column not in program.meanings:
        return f"X_{column}"
    decision, code = program.meanings[column]
    return subject.names.decisions[decision] if code is None else subject.names.indicator(decision, code)


def _without_blanks(program: Program) -> Program:
    """Readers refuse a model or a row without a column, so those get one that is 0."""
    if program.low and all(row.terms for row in program.rows):
        return program
    rows = [row if row.terms else Row({len(program.low): 1}, -1) for row in program.rows]
    return replace(program, low=[*program.low, 0], high=[*program.high, 0], rows=rows)
