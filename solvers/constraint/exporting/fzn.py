"""FlatZinc, in the standard predicates alone."""

from __future__ import annotations

from math import lcm

from modeling.constraints import flat
from solvers.constraint.exporting.subject import Subject, Written
from solvers.constraint.minizinc.flatzinc import FlatZinc, array

NATIVE: frozenset[type] = frozenset({flat.Table})
_LARGEST = 2**31 - 2
"""Many readers hold no larger number."""


def write(subject: Subject, _suffix: str) -> Written:
    writer, arrays = FlatZinc(subject.flat, subject.names.decisions), []
    for name, variable in subject.model.variables.items():
        start = subject.model.starts[name]
        if not variable.dimensions:
            writer.show(start)
        elif variable.size:
            shape = array(f"1..{len(keys)}" for keys in variable.dimensions)
            heading = f"array [1..{variable.size}] of var int: {subject.names.variables[name]}"
            arrays.append(
                f"{heading} :: output_array({shape}) = {writer.array_of(range(start, start + variable.size))};"
            )
    goal = _goal(subject, writer)
    lines = [*writer.declarations, *arrays, *writer.constraints, f"solve {goal};", ""]
    return Written("\n".join(lines).encode("ascii"), len(writer.declarations), len(writer.constraints))


def _goal(subject: Subject, writer: FlatZinc) -> str:
    if (cost := subject.flat.objective) is None:
        return "satisfy"
    ends = int(subject.flat.low[cost]), int(subject.flat.high[cost])
    scale = lcm(subject.unit.denominator, subject.offset.denominator)
    unit, offset = int(scale * subject.unit), int(scale * subject.offset)
    name, meaning = ("objective", None) if scale == 1 else (f"objective times {scale}", f"it divided by {scale}")
    if max(abs(unit), *(abs(offset + unit * end) for end in ends)) > _LARGEST and (abs(unit), offset) != (1, 0):
        name, meaning = "objective in steps", f"{float(subject.offset)!r} + {float(abs(subject.unit))!r} times it"
        unit, offset = 1 if unit > 0 else -1, 0
    if meaning:
        subject.budget.remark(f"FlatZinc's objective is a whole number, and the spec's is {meaning}")
    least, greatest = sorted(offset + unit * end for end in ends)
    name = writer.declare(range(least, greatest + 1), subject.names.fresh(name))
    writer.show(-1)
    writer.post("int_lin_eq", [1, -unit], array([name, writer.names[cost]]), offset)
    return f"{'maximize' if unit < 0 else 'minimize'} {name}"
