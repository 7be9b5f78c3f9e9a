"""An integer linear program, and the sums that its rows are written in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

Terms: TypeAlias = Mapping[int, int]
"""A coefficient for each column. The constant is the coefficient of `ONE`."""
ONE = -1
TRUE: Terms = {ONE: 1}
EXACT = 10**15 - 1
"""Floating point holds whole numbers up to this exactly, and solvers do not yet take them for infinite."""


def combination(parts: Iterable[tuple[int, Terms]]) -> dict[int, int]:
    result: dict[int, int] = {}
    for factor, terms in parts:
        for column, coefficient in terms.items():
            result[column] = result.get(column, 0) + factor * coefficient
    return {column: coefficient for column, coefficient in result.items() if coefficient}


def total(parts: Iterable[Terms]) -> Terms:
    return combination((1, terms) for terms in parts)


def minus(left: Terms, right: Terms, constant: int = 0) -> Terms:
    """`left - right + constant`"""
    return combination([(1, left), (-1, right), (constant, TRUE)])


def value_of(terms: Terms, values: Sequence[int]) -> int:
    return sum(coefficient * (1 if column == ONE else values[column]) for column, coefficient in terms.items())


@dataclass(frozen=True, slots=True)
class Row:
    """The terms add up to the bound, or to at most the bound. They have no constant."""

    terms: Terms
    bound: int
    is_equation: bool = False

    def holds(self, values: Sequence[int]) -> bool:
        reached = value_of(self.terms, values)
        return reached == self.bound if self.is_equation else reached <= self.bound


@dataclass(frozen=True)
class Program:
    """Every column is an integer and every number exact, so a rounded solution can be checked exactly."""

    low: list[int]
    high: list[int]
    rows: list[Row]
    objective: Terms
    """To minimise. It is never below the flat model's objective, and equals it at an optimum."""
    decisions: list[Terms]
    """The value of each decision of the flat model."""
    meanings: dict[int, tuple[int, int | None]]
    """The columns that hold a decision, with None, or that say whether a decision has a value, with that value."""

    def holds(self, values: Sequence[int]) -> bool:
        within = all(low <= value <= high for low, value, high in zip(self.low, values, self.high, strict=True))
        return within and all(row.holds(values) for row in self.rows)

    def reach(self, terms: Terms) -> int:
        """No partial sum of the terms is further from 0."""
        return sum(abs(c) * (1 if at == ONE else max(1, -self.low[at], self.high[at])) for at, c in terms.items())

    def magnitude(self) -> int:
        """The largest number that a solver meets."""
        sums = [self.objective, *(row.terms for row in self.rows)]
        return max(*map(self.reach, sums), *map(abs, self.low), *map(abs, self.high), 0)
