"""Evenly spaced exact numbers: the domain of a variable with a `step`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from modeling.expressions.arithmetic import fitted
from modeling.expressions.values import NUMBERS, Value, spelled


@dataclass(frozen=True)
class Steps(Sequence[Value]):
    low: int | Fraction
    step: int | Fraction
    length: int

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: Any) -> Value:
        return fitted(self.low + self.step * range(self.length)[at])

    def __contains__(self, value: object) -> bool:
        if not isinstance(value, int | Fraction):
            return False
        return (value - self.low) % self.step == 0 and 0 <= self.position(value) < self.length

    def position(self, value: int | Fraction) -> int:
        return (value - self.low) // self.step

    def meant_by(self, value: Value) -> Value:
        """The exact number that a result gives as this float. Any other value stays as it is."""
        if not isinstance(value, NUMBERS) or (isinstance(value, float) and not math.isfinite(value)):
            return value
        nearest = self.low + self.step * round((Fraction(value) - self.low) / self.step)
        if not math.isclose(nearest, value, rel_tol=1e-14):
            return value
        return nearest.numerator if nearest.denominator == 1 else nearest

    def __str__(self) -> str:
        high = self.low + self.step * (self.length - 1)
        return f"{spelled(self.low)}..{spelled(high)} in steps of {spelled(self.step)}"
