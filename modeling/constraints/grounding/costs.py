"""What is minimised, in a flat model's whole numbers and in the spec's own units."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.constraints.flat import FlatModel
from modeling.constraints.grounding.terms import Exact


@dataclass(frozen=True)
class Cost:
    """An objective, times its sign, is `offset + unit * x[variable]`."""

    variable: int
    unit: Exact = 1
    offset: Exact = 0

    def at(self, value: int) -> Exact:
        return self.offset + self.unit * value


@dataclass(frozen=True)
class Grounding:
    flat: FlatModel
    costs: tuple[Cost, ...]
    """In order of priority. The first is the flat model's objective."""
