"""Writing CP-SAT's model directly: `cp_model` would import pandas, and its arithmetic wraps silently."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal, TypeAlias

from ortools.sat.python import cp_model_helper as sat

from modeling.constraints.flat import FlatModel, Relation, Sum
from modeling.meter import Stopped
from solvers.core.budget import Budget

_LEAST, _GREATEST = -(2**63), 2**63 - 1
_LARGE = 2**31  # CP-SAT 9.15 holds some sums in 32 bits, and multiplies some bounds by coefficients unchecked

AT_MOST, AT_LEAST, EXACT = 1, 2, 3
"""What a reader relies on: that a helper is at most what its definition gives, at least that, or both."""

Meaning: TypeAlias = Callable[[Sequence[int]], int]


def mirrored(need: int) -> int:
    """What is needed of a number whose negation is relied on."""
    return need if need in (0, EXACT) else EXACT - need


def alone(variable: int, coefficient: int = 1, constant: int = 0) -> Sum:
    return Sum((variable,), (coefficient,), constant)


def less(total: Sum, variable: int, coefficient: int = 1) -> Sum:
    return Sum((*total.inputs, variable), (*total.coefficients, -coefficient), total.constant)


def negated(total: Sum) -> Sum:
    return Sum(total.inputs, tuple(-coefficient for coefficient in total.coefficients), -total.constant)


class ProtoWriter:
    """It notes what each constraint relies on. The flat model's variables keep their numbers, and more may follow."""

    def __init__(self, model: FlatModel, budget: Budget) -> None:
        self.proto: Any = sat.CpModelProto()
        self._budget = budget
        self.bounds: list[tuple[int, int]] = list(zip(model.low.tolist(), model.high.tolist(), strict=True))
        self.needs = [0] * len(self.bounds)
        self.meanings: dict[int, Meaning] = {}
        """For each added variable, its value given those of the earlier ones."""
        self.has_large_numbers = False
        """A variable, a linear constraint or a cost is so large that parts of CP-SAT overflow, and lose solutions."""

    def variable(self, low: int, high: int, meaning: Meaning) -> int:
        self.meanings[len(self.bounds)] = meaning
        self.bounds.append((low, high))
        self.needs.append(EXACT)
        return len(self.bounds) - 1

    def declare(self, ranges: Sequence[int]) -> None:
        """Give the next variable its domain."""
        self.check_budget()
        self.note_size(max(-ranges[0], ranges[-1]))
        self.proto.variables.add().domain.extend(ranges)

    def is_boolean(self, variable: int) -> bool:
        low, high = self.bounds[variable]
        return low >= 0 and high <= 1

    def reach(self, total: Sum) -> int:
        """The largest size that any part of the sum can have."""
        terms = zip(total.inputs, total.coefficients, strict=True)
        return sum(abs(c) * max(-self.bounds[v][0], self.bounds[v][1]) for v, c in terms) + abs(total.constant)

    def span(self, total: Sum) -> tuple[int, int]:
        """Its least and greatest value."""
        ends = [
            sorted(c * end for end in self.bounds[v]) for v, c in zip(total.inputs, total.coefficients, strict=True)
        ]
        return total.constant + sum(low for low, _ in ends), total.constant + sum(high for _, high in ends)

    def rely_on(self, total: Sum, need: int) -> None:
        opposite = mirrored(need)
        for variable, coefficient in zip(total.inputs, total.coefficients, strict=True):
            self.needs[variable] |= need if coefficient > 0 else opposite

    def literals(self, literals: Sequence[int], need: int = EXACT) -> Sequence[int]:
        opposite = mirrored(need)
        for literal in literals:
            self.needs[max(literal, ~literal)] |= need if literal >= 0 else opposite
        return literals

    def constraint(self, when: Sequence[int] = ()) -> Any:
        self.check_budget()
        constraint = self.proto.constraints.add()
        if when:
            constraint.enforcement_literal.extend(self.literals(when, AT_LEAST))
        return constraint

    def any_of(self, literals: Sequence[int], when: Sequence[int] = ()) -> None:
        self.constraint(when).bool_or.literals.extend(self.literals(literals, AT_MOST))

    def all_of(self, literals: Sequence[int], when: Sequence[int] = ()) -> None:
        self.constraint(when).bool_and.literals.extend(self.literals(literals, AT_MOST))

    def exactly_one(self, literals: Sequence[int]) -> None:
        self.constraint().exactly_one.literals.extend(self.literals(literals))

    def compare(
        self, total: Sum, relation: Relation | Literal[">=", ">"], when: Sequence[int] = (), need: int = 0
    ) -> None:
        """The sum stands in the relation to 0. By default it relies on whatever the relation does."""
        if not when and relation in ("==", "<=") and self._limits_to_one(total, relation == "=="):
            return
        self.rely_on(total, need or (AT_LEAST if relation == "<=" else AT_MOST if ">" in relation else EXACT))
        self.note_size(self.reach(total))
        linear = self.constraint(when).linear
        linear.vars.extend(total.inputs)
        linear.coeffs.extend(total.coefficients)
        linear.domain.extend(_allowed(relation, -total.constant))

    def _limits_to_one(self, total: Sum, is_exact: bool) -> bool:
        """Write it as exactly-one or at-most-one, if that is what it says."""
        if total.constant != total.coefficients.count(-1) - 1 or not {1, -1}.issuperset(total.coefficients):
            return False
        if not all(map(self.is_boolean, total.inputs)):
            return False
        literals = [v if c > 0 else ~v for v, c in zip(total.inputs, total.coefficients, strict=True)]
        if is_exact:
            self.exactly_one(literals)
        else:
            self.constraint().at_most_one.literals.extend(self.literals(literals, AT_LEAST))
        return True

    def expression(self, field: Any, total: Sum, need: int = EXACT) -> None:
        self.check_budget()
        self.rely_on(total, need)
        self.note_size(self.reach(total))
        field.vars.extend(total.inputs)
        field.coeffs.extend(total.coefficients)
        field.offset = total.constant

    def expressions(self, field: Any, totals: Iterable[Sum], need: int = EXACT) -> None:
        for total in totals:
            self.expression(field.add(), total, need)

    def table(self, variables: Sequence[int], values: Sequence[int]) -> None:
        table = self.constraint().table
        self.expressions(table.exprs, map(alone, variables))
        table.values.extend(values)

    def note_size(self, magnitude: int) -> None:
        self.has_large_numbers |= magnitude >= _LARGE

    def check_budget(self) -> None:
        if self._budget.exhausted():
            raise Stopped


def _allowed(relation: Relation | Literal[">=", ">"], bound: int) -> list[int]:
    """The ranges of the numbers that stand in the relation to the bound."""
    if relation == "!=":
        return [_LEAST, bound - 1, bound + 1, _GREATEST]
    if ">" in relation:
        return [bound + (relation == ">"), _GREATEST]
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
