"""A spec as a file for another solver."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from modeling.errors import SpecError
from modeling.meter import Stopped
from solvers.api.running import Resources
from solvers.constraint.exporting import FORMATS, suffix_of, written
from solvers.core.files import check_writable, replacing
from solvers.core.inputs import kind_of
from solvers.core.question import RESOURCES, Question


@dataclass(frozen=True)
class Export:
    path: str
    format: str
    variables: int
    """In the file, helpers included."""
    constraints: int
    note: str | None
    """How the file differs from the spec, if it does."""


def export(model: Any, path: str | os.PathLike[str], **resources: Unpack[Resources]) -> Export:
    """Write a constraint model as FlatZinc (.fzn), MPS (.mps), LP (.lp) or CP-SAT's proto (.pb, or .pbtxt as text).

    The file is written whole or not at all. The time limit raises `TimeoutError`, and Ctrl-C `KeyboardInterrupt`.
    """
    budget = Question.of("export", resources, RESOURCES).spending()
    if kind_of(model) != "constraints":
        raise SpecError("only `kind: constraints` can be exported")
    target = Path(path).expanduser()
    suffix = suffix_of(target)
    check_writable(target)
    try:
        with budget.compiling("exporting"):
            result = budget.supervise(lambda: budget.abandoning(lambda: written(model, suffix, budget)))
    except Stopped:
        raise (KeyboardInterrupt if budget.interrupted else TimeoutError)(f"{target} was not written") from None
    with replacing(target) as file:
        file.buffer.write(result.content)
    return Export(str(target), FORMATS[suffix][0], result.variables, result.constraints, budget.noted(None))
