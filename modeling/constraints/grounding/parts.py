"""A model's hard constraints, grounded one by one so that any set of them can be tried."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import replace

from modeling.constraints.flat import Constraint, FlatModel
from modeling.constraints.grounding.grounder import Grounder
from modeling.constraints.model import ConstraintModel, Instance


class Parts:
    """A part is one binding of a hard entry, and is known by its position in `instances`."""

    def __init__(self, model: ConstraintModel, native: Collection[type]) -> None:
        grounder = Grounder(model, native)
        self._always = grounder.builder.take_constraints()
        self.instances: list[Instance] = []
        self._constraints: list[list[Constraint]] = []
        for entry in model.entries:
            for names, holds in () if entry.penalty else grounder.conditions(entry):
                grounder.encoder.require(holds)
                self.instances.append(entry.instance(names))
                self._constraints.append(grounder.builder.take_constraints())
        self._flat = grounder.builder.finish()

    def requiring(self, parts: Iterable[int]) -> FlatModel:
        own = [constraint for part in sorted(parts) for constraint in self._constraints[part]]
        return replace(self._flat, constraints=[*self._always, *own])
