"""Turns formulas into constraints or into literals, and keeps track of where values are undefined."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, TypeVar

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import Comparison, Disjunction, Member
from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.terms import (
    Affine,
    Among,
    Choice,
    Condition,
    Formula,
    GlobalCall,
    Junction,
    Literal,
    Not,
    Row,
    Settled,
    Strengthened,
    all_of,
    any_of,
    negation,
)

T = TypeVar("T")


class Encoder:
    """Every helper is a total function. An operation that can be undefined gives some value regardless, and
    records when; the nearest enclosing `catching` takes that record."""

    def __init__(self, builder: Builder, native: Collection[type]) -> None:
        self.builder = builder
        self.native = native
        self.guards: list[Condition] = []
        """What must hold for the plain evaluator to reach the expression in hand."""
        self.holdings: dict[tuple[Choice, Hashable], Condition] = {}
        """When a choice has a value, for those asked about so far."""
        self.tables: dict[int, tuple[object, Ints | None]] = {}
        """By identity, the rows of each table, which are kept alive, and the block that they make."""
        self.boxes: dict[tuple[int, int], tuple[object, Sequence[tuple[frozenset[Any] | None, ...]]]] = {}
        """The same for tables with stars, by identity and width."""
        self._catch_depth = 0
        self._undefined: list[Condition] = []
        self._literals: dict[Condition, int] = {}

    def undefined_when(self, condition: Condition) -> None:
        if condition is not False:
            self._undefined.append(all_of([*self.guards[self._catch_depth :], condition]))

    def under(self, guards: Sequence[Condition], run: Callable[..., T], *arguments: object) -> T:
        depth = len(self.guards)
        self.guards += [guard for guard in guards if guard is not True]
        try:
            return run(*arguments)
        finally:
            del self.guards[depth:]

    def catching(self, run: Callable[..., T], *arguments: object) -> tuple[T, Condition]:
        """The result, and the condition on which it is defined."""
        outer = self._catch_depth, self._undefined
        self._catch_depth, self._undefined = len(self.guards), []
        try:
            return run(*arguments), negation(any_of(self._undefined)) if self._undefined else True
        finally:
            self._catch_depth, self._undefined = outer

    def require(self, condition: Condition, holds: bool = True) -> None:
        builder = self.builder
        match condition:
            case bool():
                if condition != holds:
                    builder.add_clause([])
            case Not(part):
                self.require(part, not holds)
            case Junction(conjunction, parts) if conjunction == holds:
                for part in parts:
                    self.require(part, holds)
            case Junction(_, parts):
                builder.add_clause(list(dict.fromkeys(self.literal(p) if holds else ~self.literal(p) for p in parts)))
            case Row():
                row = condition if holds else _opposite(condition)
                builder.add_row(row.variables, row.coefficients, row.relation, row.bound)
            case Among(variable, values) if holds:
                builder.grow(len(values))
                builder.add(Member(builder.number(variable), np.array(sorted(values), dtype=np.int64)))
            case Among(variable, values):
                for value in sorted(values):
                    builder.add_row([variable], [1], "!=", value)
            case Strengthened(part, implied):
                self.require(part, holds)
                self.require(implied() if holds else True)
            case GlobalCall(sort, native, _) if holds and sort in self.native:
                builder.add(native())
            case GlobalCall(_, _, decomposition):
                self.require(decomposition(), holds)
            case _:
                builder.add_clause([self.literal(condition) if holds else ~self.literal(condition)])

    def literal(self, condition: Condition) -> int:
        if (known := self._literals.get(condition)) is not None:
            return known
        match condition:
            case bool(holds) | Settled(holds):
                return self.builder.constant(int(holds))
            case Literal(literal):
                return literal
            case Not(part):
                return ~self.literal(part)
            case Strengthened(part, _):
                return self.literal(part)
        return self._literals.setdefault(condition, self._compound_literal(condition))

    def _compound_literal(self, formula: Formula) -> int:
        match formula:
            case Row(variables, coefficients, relation, bound):
                test = Comparison(variables, coefficients, "<=" if relation == "<=" else "==", bound)
                return ~self.builder.define(test, 0, 1) if relation == "!=" else self.builder.define(test, 0, 1)
            case Among(variable, values):
                return self.literal(any_of(_stretches(variable, sorted(values))))
            case GlobalCall(_, _, decomposition):
                return self.literal(decomposition())
        assert isinstance(formula, Junction)
        literals = {~self.literal(part) if formula.conjunction else self.literal(part) for part in formula.parts}
        helper = self.builder.define(Disjunction(tuple(sorted(literals))), 0, 1)
        return ~helper if formula.conjunction else helper

    def named(self, condition: Condition) -> Condition:
        """The condition as one literal, so that formulas built on it again and again stay shallow."""
        return condition if isinstance(condition, bool) else Literal(self.literal(condition))

    def indicator(self, condition: Condition) -> Affine:
        """1 where the condition holds, else 0."""
        if isinstance(condition, bool | Settled):
            return Affine({}, int(condition if isinstance(condition, bool) else condition.holds))
        literal = self.literal(condition)
        return Affine({literal: 1}) if literal >= 0 else Affine({~literal: -1}, 1)


def _opposite(row: Row) -> Row:
    if row.relation == "<=":
        return Row(row.variables, tuple(-c for c in row.coefficients), "<=", -row.bound - 1)
    return Row(row.variables, row.coefficients, "!=" if row.relation == "==" else "==", row.bound)


def _stretches(variable: int, values: Sequence[int]) -> list[Condition]:
    """That the variable lies in each run of consecutive values."""
    members, found = set(values), []
    for first, last in zip(
        (v for v in values if v - 1 not in members), (v for v in values if v + 1 not in members), strict=True
    ):
        if last - first < 2:
            found += [all_of([Row((variable,), (1,), "==", value)]) for value in range(first, last + 1)]
        else:
            found.append(all_of([Row((variable,), (-1,), "<=", -first), Row((variable,), (1,), "<=", last)]))
    return found
