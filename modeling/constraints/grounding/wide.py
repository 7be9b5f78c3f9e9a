"""Helpers that no solver can hold: whole numbers past 64 bits, and ratios of variables.

They are defined like any other, so that arithmetic needs to know nothing of them. `digits.py` rewrites them in helpers
that do fit, when a comparison or an objective needs them.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NoReturn

from modeling import limits
from modeling.arrays import Ints
from modeling.constraints.flat import Definition, Values
from modeling.constraints.grounding.builder import Builder, check_magnitude

RATIO_SCALE = 2**89 - 1
"""A ratio's helper holds it times this prime, so its weight is never whole and nothing takes it for an integer."""


@dataclass(frozen=True, slots=True)
class Ratio:
    """The divisor's domain is positive."""

    inputs: tuple[int, int]

    def value(self, values: Values) -> Fraction:
        return Fraction(values[self.inputs[0]] * RATIO_SCALE, values[self.inputs[1]])


def refuse() -> NoReturn:
    """For a wide helper in a place that has no use for its digits."""
    check_magnitude(limits.MAGNITUDE + 1)
    raise AssertionError


class WideBuilder(Builder):
    def __init__(self, low: Ints, high: Ints, listed: Mapping[int, Ints]) -> None:
        super().__init__(low, high, listed)
        self.wide: dict[int, tuple[int, int]] = {}
        """The bounds of each helper that cannot reach a flat model: it is too large, or reads one that is."""
        self.rewritten: dict[Hashable, Any] = {}
        self.prefers_ratios = False
        """To a table of cases, even where that is within its limit."""
        self.has_ratios = False
        self.has_long_decimals = False
        """Then a whole number may be one of them in a finer unit, so it is not refused for its size."""

    def bounds(self, variable: int) -> tuple[int, int]:
        return self.wide.get(variable) or super().bounds(variable)

    def domain(self, variable: int) -> Sequence[int]:
        domain = super().domain(variable)
        if variable not in self.wide or not isinstance(domain, range):
            return domain
        return _Vast(*self.wide[variable]) if domain.stop - domain.start > limits.MAGNITUDE else domain

    def define(self, definition: Definition | Ratio, low: int, high: int) -> int:
        reads_wide = self.wide and not self.wide.keys().isdisjoint(definition.inputs)
        if not (reads_wide or isinstance(definition, Ratio) or max(-low, high) > limits.MAGNITUDE):
            return super().define(definition, low, high)
        self.has_ratios |= isinstance(definition, Ratio)
        helper = super().define(definition, 0, 0)  # type: ignore[arg-type]
        self.wide.setdefault(helper, (low, high))
        return helper

    def constant(self, value: int) -> int:
        if abs(value) <= limits.MAGNITUDE:
            return super().constant(value)
        helper = self._helper(value, None, 0, 0)
        self.wide[helper] = value, value
        return helper

    def define_among(self, definition: Definition, values: Iterable[int]) -> int:
        low, high = min(values := list(values)), max(values)
        if max(-low, high) > limits.MAGNITUDE:
            return self.define(definition, low, high)
        return super().define_among(definition, values)

    def number(self, literal: int) -> int:
        if self.wide and max(literal, ~literal) in self.wide:
            refuse()
        return super().number(literal)


class _Vast(Sequence[int]):
    """A domain with more values than `len` can tell. Only its ends are of use."""

    def __init__(self, low: int, high: int) -> None:
        self._ends = low, high

    def __len__(self) -> int:
        return limits.MAGNITUDE

    def __iter__(self) -> NoReturn:
        refuse()

    def __getitem__(self, at: Any) -> Any:
        return self._ends[at]
