"""Collects columns and rows. A helper gets only the half of its definition that some row leans on."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import gcd

from modeling import limits
from modeling.errors import SpecError
from modeling.meter import ITEMS_A_STEP, METER
from solvers.constraint.linearising.program import ONE, TRUE, Row, Terms, combination, minus, total

Half = Callable[[int], None]
"""Writes the rows that keep `sign * column` from lying below `sign` times its true value, given the sign."""


class Writer:
    """A row with a positive coefficient could be cheated by too low a helper, and one with a negative by too high.

    So each row asks for those halves. It then still holds when every helper is put back to its true value.
    """

    def __init__(self, low: list[int], high: list[int]) -> None:
        self.low, self.high = low, high
        self.rows: list[Row] = []
        self.aliases: dict[int, Terms] = {}
        """Columns that are written out wherever they stand. Until then their bounds keep each big M small."""
        self.halves: dict[int, Half] = {}
        self._asked: set[tuple[int, int]] = set()
        self._waiting: list[tuple[int, int]] = []
        self._defining: int | None = None
        self._size = 0

    def column(self, low: int = 0, high: int = 1) -> int:
        self._grow(1)
        self.low.append(low)
        self.high.append(high)
        return len(self.low) - 1

    def one_of(self, count: int) -> list[Terms]:
        """So many 0/1 columns, of which exactly one is 1."""
        self.foresee(count)
        options: list[Terms] = [TRUE] if count == 1 else [{self.column(): 1} for _ in range(count)]
        self.equate(total(options), TRUE)
        return options

    def span(self, terms: Terms) -> tuple[int, int]:
        least = greatest = terms.get(ONE, 0)
        for column, coefficient in terms.items():
            if column != ONE:
                ends = coefficient * self.low[column], coefficient * self.high[column]
                least, greatest = least + min(ends), greatest + max(ends)
        return least, greatest

    def expanded(self, terms: Terms) -> dict[int, int]:
        result = combination((c, self.aliases.get(column, {column: 1})) for column, c in terms.items())
        self._grow(len(result))
        return result

    def at_most(self, left: Terms, right: Terms) -> None:
        terms = self.expanded(minus(left, right))
        if self.span(terms)[1] > 0:
            self._add(terms, is_equation=False)

    def equate(self, left: Terms, right: Terms) -> None:
        if terms := self.expanded(minus(left, right)):
            self._add(terms, is_equation=True)

    def implies(self, condition: Terms, excess: Terms) -> None:
        """Where the condition is 1, and not less, `excess <= 0`. The big M is the most that the excess can be."""
        least, greatest = self.span(excess)
        if least > 0:
            self.at_most(condition, {})
        elif greatest > 0:
            self.at_most(excess, combination([(greatest, minus(TRUE, condition))]))

    def implies_any(self, condition: Terms, excesses: Iterable[Terms]) -> None:
        """Where the 0/1 condition holds, some `excess <= 0`."""
        possible = [excess for excess in excesses if self.span(excess)[0] <= 0]
        chosen: list[Terms] = [{self.column(): 1} for _ in possible[1:]]
        if not possible:
            self.at_most(condition, {})
        elif not chosen:
            self.implies(condition, possible[0])
        else:
            chosen.append({self.column(): 1})
            self.at_most(condition, total(chosen))
            for choice, excess in zip(chosen, possible, strict=True):
                self.implies(choice, excess)

    def lean_on(self, terms: Terms, sign: int = 1) -> None:
        for column, coefficient in terms.items():
            half = column, 1 if sign * coefficient > 0 else -1
            if column in self.halves and column != self._defining and half not in self._asked:
                self._asked.add(half)
                self._waiting.append(half)

    def write_halves(self) -> None:
        while self._waiting:
            self._defining, sign = self._waiting.pop()
            self.halves[self._defining](sign)
        self._defining = None

    def foresee(self, size: int) -> None:
        if self._size + size > limits.GROUND_SIZE:
            message = f"as linear rows, the constraints have more than {limits.GROUND_SIZE:,} terms, the limit"
            raise SpecError(message, None, "narrow the domains")

    def _grow(self, size: int) -> None:
        METER.restart()
        METER.charge(1 + size // ITEMS_A_STEP)
        self.foresee(size)
        self._size += size

    def _add(self, terms: dict[int, int], is_equation: bool) -> None:
        bound = -terms.pop(ONE, 0)
        self.lean_on(terms)
        if is_equation:
            self.lean_on(terms, -1)
        divisor = gcd(*terms.values()) or 1
        if is_equation and bound % divisor:
            self.rows.append(Row({}, -1))
            return
        row = Row({column: c // divisor for column, c in terms.items()}, bound // divisor, is_equation)
        if len(terms) != 1 or not self._narrow(row):
            self.rows.append(row)

    def _narrow(self, row: Row) -> bool:
        """Make bounds of a row with one column, unless they would cross."""
        ((column, sign),) = row.terms.items()
        low, high = self.low[column], self.high[column]
        if sign > 0 or row.is_equation:
            high = min(high, sign * row.bound)
        if sign < 0 or row.is_equation:
            low = max(low, sign * row.bound)
        if low <= high:
            self.low[column], self.high[column] = low, high
        return low <= high
