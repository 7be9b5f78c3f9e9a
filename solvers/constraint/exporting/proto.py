"""CP-SAT's own model, in binary or as text."""

from __future__ import annotations

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from ortools.sat.python import cp_model_helper as sat

from modeling.constraints.flat import AllDifferent
from modeling.errors import SpecError
from solvers.constraint import cpsat
from solvers.constraint.cpsat.translation import Translation
from solvers.constraint.exporting.subject import Subject, Written

NATIVE = cpsat.NATIVE


def write(subject: Subject, suffix: str) -> Written:
    flat = subject.flat
    # The translation leaves out a decision that nothing reads as a number. These read each one, and always hold.
    readers = [AllDifferent(np.array([decision]), np.array([0])) for decision in range(flat.decisions)]
    translation = Translation(
        replace(flat, constraints=[*flat.constraints, *readers]), subject.budget, enumerating=False
    )
    translation.add_hints()
    proto = translation.proto
    for decision, name in enumerate(subject.names.decisions):
        proto.variables[decision].name = name
    if flat.objective is not None:
        proto.objective.scaling_factor = float(subject.unit)
        proto.objective.offset = float(translation.objective_offset + subject.offset / subject.unit)
    if reason := sat.CpSatHelper.validate_model(proto):
        raise SpecError(f"CP-SAT cannot take this model: {reason.partition(':')[0]}", None, "narrow the domains")
    if translation.has_large_numbers:
        subject.budget.remark("a sum can reach 2^31, where CP-SAT 9.15 is safe only with cp_model_presolve off")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.pb" if suffix == ".pb" else "model.pb.txt")
        if not sat.CpSatHelper.write_model_to_file(proto, str(path)):
            raise SpecError(f"cannot write a draft in {folder}")
        return Written(path.read_bytes(), len(proto.variables), len(proto.constraints))
