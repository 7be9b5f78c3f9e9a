"""Writing CP-SAT's model directly: `cp_model` would import pandas, and its arithmetic wraps silently."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ortools.sat.python import cp_model_helper as sat

from modeling.constraints.flat import Relation
from modeling.meter import Stopped
from solvers.core.budget import Budget

_LEAST, _GREATEST = -(2**63), 2**63 - 1
_LARGE = 2**31  # CP-SAT 9.15 holds some sums in 32 bits, and multiplies some bounds by coefficients unchecked


class ProtoWriter:
    def __init__(self, budget: Budget) -> None:
        self.proto: Any = sat.CpModelProto()
        self._budget = budget
        self._mentioned: set[int] = set()
        """The variables that some constraint reads as a number."""
        self._magnitudes: list[int] = []
        self.has_large_numbers = False
        """A variable, a linear constraint or a cost is so large that parts of CP-SAT overflow, and lose solutions."""

    def _variable(self, ranges: Sequence[int]) -> int:
        self._check_budget()
        self._magnitudes.append(max(map(abs, ranges), default=0))
        self._note_size(self._magnitudes[-1])
        variables = self.proto.variables
        variables.add().domain.extend(ranges)
        return len(variables) - 1

    def _fix(self, variable: int, value: int) -> None:
        domain = self.proto.variables[variable].domain
        domain.clear()
        domain.extend([value, value])

    def _constraint(self, *when: int) -> Any:
        self._check_budget()
        constraint = self.proto.constraints.add()
        if when:
            constraint.enforcement_literal.extend(when)
        return constraint

    def _linear(self, variables: Sequence[int], coefficients: Sequence[int], ranges: Sequence[int], *when: int) -> None:
        self._mentioned.update(variables)
        self._note_size(sum(abs(c) * self._magnitudes[v] for v, c in zip(variables, coefficients, strict=True)))
        linear = self._constraint(*when).linear
        linear.vars.extend(variables)
        linear.coeffs.extend(coefficients)
        linear.domain.extend(ranges)

    def _function(self, arguments: Any, target: int, inputs: Iterable[int], sign: int = 1) -> None:
        self._term(arguments.target, target, sign)
        self._terms(arguments.exprs, inputs, sign)

    def _terms(self, expressions: Any, variables: Iterable[int], coefficient: int = 1) -> None:
        for variable in variables:
            self._term(expressions.add(), variable, coefficient)

    def _term(self, expression: Any, variable: int, coefficient: int = 1) -> Any:
        self._check_budget()
        self._mentioned.add(variable)
        expression.vars.append(variable)
        expression.coeffs.append(coefficient)
        return expression

    def _note_size(self, magnitude: int) -> None:
        self.has_large_numbers |= magnitude >= _LARGE

    def _check_budget(self) -> None:
        if self._budget.exhausted():
            raise Stopped


def allowed(relation: Relation | Literal[">"], bound: int) -> list[int]:
    """The ranges of the numbers that stand in the relation to the bound."""
    if relation == "!=":
        return [_LEAST, bound - 1, bound + 1, _GREATEST]
    if relation == ">":
        return [bound + 1, _GREATEST]
    return [bound if relation == "==" else _LEAST, bound]


def ranges_of(values: Iterable[int]) -> list[int]:
    """Sorted values as CP-SAT lists them: the first and last of each unbroken run."""
    ranges: list[int] = []
    for value in values:
        if ranges and ranges[-1] == value - 1:
            ranges[-1] = value
        else:
            ranges += [value, value]
    return ranges
