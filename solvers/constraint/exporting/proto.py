"""CP-SAT's own model, in binary or as text."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from ortools.sat.python import cp_model_helper as sat

from modeling.constraints.flat import Linear
from modeling.errors import SpecError
from solvers.constraint import cpsat
from solvers.constraint.cpsat.translation import Translation
from solvers.constraint.exporting.subject import Subject, Written

NATIVE = cpsat.NATIVE


def write(subject: Subject, suffix: str) -> Written:
    flat, cost = subject.flat, subject.flat.objective
    # The translation leaves out a number that no row reads, and the file's reader needs these.
    shown = np.array([*range(flat.decisions), *([] if cost is None else [cost])], dtype=np.int64)
    rows = Linear(shown[:, np.newaxis], np.ones((len(shown), 1), dtype=np.int64), "<=", flat.high[shown])
    translation = Translation(replace(flat, constraints=[*flat.constraints, rows]), subject.budget)
    translation.add_hints()
    proto = translation.proto
    for decision, name in enumerate(subject.names.decisions):
        proto.variables[decision].name = name
    if cost is not None:
        proto.clear_objective()
        proto.objective.vars.append(cost)
        proto.objective.coeffs.append(1)
        proto.objective.scaling_factor = float(subject.unit)
        proto.objective.offset = float(subject.offset / subject.unit)
    if reason := sat.CpSatHelper.validate_model(proto):
        raise SpecError(f"CP-SAT cannot take this model: {reason.partition(':')[0]}", None, "narrow the domains")
    if translation.has_large_numbers:
        subject.budget.remark("a sum can reach 2^31, where CP-SAT 9.15 is safe only with cp_model_presolve off")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pb" if suffix == ".pb" else "model.pb.txt")
        if not sat.CpSatHelper.write_model_to_file(proto, str(path)):
            raise SpecError(f"cannot write a draft in {folder}")
        return Written(path.read_bytes(), len(proto.variables), len(proto.constraints))
