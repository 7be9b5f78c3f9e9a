"""A constraint model in the formats that other solvers read. Each module has `NATIVE` and `write`."""

from __future__ import annotations

from fractions import Fraction
from importlib import import_module
from pathlib import Path

from modeling.constraints.grounding.grounder import grounding_of
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from solvers.constraint.exporting.names import Names
from solvers.constraint.exporting.subject import Subject, Written
from solvers.core.budget import Budget

FORMATS = {
    ".fzn": ("FlatZinc", "fzn"),
    ".mps": ("MPS", "mip"),
    ".lp": ("LP", "mip"),
    ".pb": ("CP-SAT's proto", "proto"),
    ".pbtxt": ("CP-SAT's proto as text", "proto"),
    ".pb.txt": ("CP-SAT's proto as text", "proto"),
    ".textproto": ("CP-SAT's proto as text", "proto"),
}
"""By the end of a file's name: what the format is called, and its module."""


def suffix_of(path: Path) -> str:
    for suffix in FORMATS:
        if path.name.lower().endswith(suffix):
            return suffix
    raise SpecError(f"cannot tell a format from the name {path}", None, f"end it in one of {', '.join(FORMATS)}")


def written(model: ConstraintModel, suffix: str, budget: Budget) -> Written:
    writer = import_module(f"{__name__}.{FORMATS[suffix][1]}")
    grounding = grounding_of(model, writer.NATIVE)
    unit, offset = next(((cost.unit, cost.offset) for cost in grounding.costs), (1, 0))
    if len(grounding.costs) > 1:
        budget.remark("the format has one objective, so the file holds only the first")
    if grounding.costs and not grounding.estimate(grounding.costs[0].exact).is_exact:
        budget.remark("the objective's numbers are too long, so the file holds them rounded")
    scale = model.sign * Fraction(unit), model.sign * Fraction(offset)
    result: Written = writer.write(Subject(model, grounding.flat, Names(model), budget, *scale), suffix)
    return result
