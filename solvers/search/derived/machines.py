"""A puzzle's machine code, with pattern databases beside its own heuristic."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from modeling.arrays import Floats
from modeling.expressions.nodes import Apply, Node
from modeling.rules.encoding import WHOLE_STATE, Plane
from modeling.rules.search import SearchModel
from modeling.source import Text
from solvers.core.primitives import call_float
from solvers.native.rules.machines import NativeFormula, NativeProblem, native_problem
from solvers.search.derived.tables import Tables, joined


@dataclass(frozen=True)
class GuidedProblem(NativeProblem):
    """Every search of a spec takes this type, with tables or without, so that each engine is compiled once."""

    tables: Tables
    reader: NativeFormula
    numbers: Floats

    def heuristic(self, at: int) -> float:
        written = call_float(self.estimate_at, self.context, at)
        if len(self.tables.tables) == 0:
            return written
        self.reader.fill(at, self.numbers)
        return max(written, self.tables.estimate(self.numbers))


def guided_problem(
    model: SearchModel, slots: int, heuristic: Node | None, memory: int, tables: Tables | None
) -> GuidedProblem:
    machine, tables = native_problem(model, slots, heuristic, memory), tables or joined()
    reader = machine.formula(_as_numbers(model)) if len(tables.tables) else NativeFormula(0, 0, 0, 0, None)
    return GuidedProblem(**vars(machine), tables=tables, reader=reader, numbers=np.zeros(reader.size))


@lru_cache(maxsize=8)  # machines know a formula by its identity
def _as_numbers(model: SearchModel) -> Node:
    text = Text(WHOLE_STATE, model.spec.place)
    return Apply(text, 0, "sequence", tuple(Plane((each,)).formula(text) for each in model.state.values() if each.size))
