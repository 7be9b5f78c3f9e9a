"""The flat model: what every constraint backend reads.

Variables are numbered, and hold integers. The first `decisions` are the spec's own. Each later one is a helper:
a constant, or the target of one definition, which is a *total* function of lower-numbered variables. Its domain holds
every value that the function can give. So the decisions fix the helpers, and helpers never multiply a count.

A literal is a 0/1 variable `v`, or `~v` (a negative number) for its negation.
Every domain, and every sum in a linear row at any values, lies within `limits.MAGNITUDE`.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from modeling.arrays import Bools, Ints

Relation: TypeAlias = Literal["==", "!=", "<="]
Values: TypeAlias = Sequence[int] | Mapping[int, int]


def truth(literal: int, values: Values) -> int:
    return values[literal] if literal >= 0 else 1 - values[~literal]


def related(total: int, relation: Relation, bound: int) -> bool:
    return total <= bound if relation == "<=" else (total == bound) == (relation == "==")


# Definitions. `inputs` are the variables that each reads, and `value` is its meaning.


@dataclass(frozen=True, slots=True)
class Sum:
    inputs: tuple[int, ...]
    coefficients: tuple[int, ...]
    constant: int

    def value(self, values: Values) -> int:
        return self.constant + sum(c * values[v] for c, v in zip(self.coefficients, self.inputs, strict=True))


@dataclass(frozen=True, slots=True)
class Product:
    inputs: tuple[int, int]

    def value(self, values: Values) -> int:
        return values[self.inputs[0]] * values[self.inputs[1]]


@dataclass(frozen=True, slots=True)
class Quotient:
    """Rounds down. The divisor's domain is positive."""

    inputs: tuple[int, int]

    def value(self, values: Values) -> int:
        return values[self.inputs[0]] // values[self.inputs[1]]


@dataclass(frozen=True, slots=True)
class Absolute:
    inputs: tuple[int]

    def value(self, values: Values) -> int:
        return abs(values[self.inputs[0]])


@dataclass(frozen=True, slots=True)
class Extremum:
    inputs: tuple[int, ...]
    largest: bool

    def value(self, values: Values) -> int:
        return (max if self.largest else min)(values[v] for v in self.inputs)


@dataclass(frozen=True, slots=True)
class Element:
    """`inputs[0]` picks among the other inputs, counting from 0. Its domain is within range."""

    inputs: tuple[int, ...]

    def value(self, values: Values) -> int:
        return values[self.inputs[1 + values[self.inputs[0]]]]


@dataclass(frozen=True, slots=True, eq=False)
class Lookup:
    """A function given by a table, with an entry for every combination in its inputs' domains."""

    inputs: tuple[int, ...]
    table: Mapping[tuple[int, ...], int]

    def value(self, values: Values) -> int:
        return self.table[tuple(values[v] for v in self.inputs)]


@dataclass(frozen=True, slots=True)
class Comparison:
    """1 when the weighted sum of the inputs stands in the relation to the bound, else 0."""

    inputs: tuple[int, ...]
    coefficients: tuple[int, ...]
    relation: Literal["==", "<="]
    bound: int

    def value(self, values: Values) -> int:
        total = sum(c * values[v] for c, v in zip(self.coefficients, self.inputs, strict=True))
        return int(related(total, self.relation, self.bound))


@dataclass(frozen=True, slots=True)
class Disjunction:
    literals: tuple[int, ...]

    @property
    def inputs(self) -> tuple[int, ...]:
        return tuple(max(literal, ~literal) for literal in self.literals)

    def value(self, values: Values) -> int:
        return int(any(truth(literal, values) for literal in self.literals))


Definition: TypeAlias = Sum | Product | Quotient | Absolute | Extremum | Element | Lookup | Comparison | Disjunction


# Constraints that every backend takes. Linear and Clauses are blocks, with a constraint in each row.


@dataclass(frozen=True, eq=False)
class Linear:
    """`(coefficients * x[variables]).sum(axis=1)  relation  bounds`. No row repeats a variable or has a zero."""

    variables: Ints
    coefficients: Ints
    relation: Relation
    bounds: Ints

    def taken(self, rows: Ints | Bools) -> Linear:
        return Linear(self.variables[rows], self.coefficients[rows], self.relation, self.bounds[rows])


@dataclass(frozen=True, eq=False)
class Clauses:
    """In each row, some literal is true. A row may be empty, and so false."""

    literals: Ints


@dataclass(frozen=True, eq=False)
class Member:
    """The variable takes one of these values, which are sorted and may be none."""

    variable: int
    values: Ints


# Global constraints. A backend meets only those that it lists; the others are decomposed.
# Each has at least one variable, and one variable may stand in it more than once.


@dataclass(frozen=True, eq=False)
class AllDifferent:
    """The values `x[variables] + offsets` differ."""

    variables: Ints
    offsets: Ints


@dataclass(frozen=True, eq=False)
class Table:
    """The variables equal one of the rows, which are distinct and at least one."""

    variables: Ints
    rows: Ints


@dataclass(frozen=True, eq=False)
class Circuit:
    """The successors, counted from 0, form one cycle through all of two or more nodes. Domains may reach outside."""

    successors: Ints


@dataclass(frozen=True, eq=False)
class Subcircuit:
    """Of two or more nodes, those that are not their own successor form one cycle, or there are none.

    The successors count from 0. Domains may reach outside.
    """

    successors: Ints


@dataclass(frozen=True, eq=False)
class Routes:
    """No node is the successor of two, and the successors lead from every node to the depot.

    The nodes are 0..n - 1, and the value n is the depot. Domains may reach outside.
    """

    successors: Ints


@dataclass(frozen=True, eq=False)
class Inverse:
    """`forward[i] == j` exactly when `backward[j] == i`. Both count from 0 and are equally long."""

    forward: Ints
    backward: Ints


@dataclass(frozen=True, eq=False)
class Automaton:
    """A deterministic automaton, with rows `(from, value, to)`, accepts the values. Neither array is empty."""

    variables: Ints
    transitions: Ints
    start: int
    accepting: Ints


@dataclass(frozen=True, eq=False)
class NoOverlap:
    """Tasks do not overlap. The durations are variables with positive domains."""

    starts: Ints
    durations: Ints


@dataclass(frozen=True, eq=False)
class Cumulative:
    """Running tasks never demand more than the capacity. All are variables; only starts can be negative."""

    starts: Ints
    durations: Ints
    demands: Ints
    capacity: int


@dataclass(frozen=True, eq=False)
class OptionalNoOverlap:
    """`NoOverlap` of the tasks whose literal in `present` is true. Every duration has a positive domain."""

    starts: Ints
    durations: Ints
    present: Ints


@dataclass(frozen=True, eq=False)
class OptionalCumulative:
    """`Cumulative` of the tasks whose literal in `present` is true. Only starts can be negative."""

    starts: Ints
    durations: Ints
    demands: Ints
    capacity: int
    present: Ints


@dataclass(frozen=True, eq=False)
class NoOverlap2D:
    """The rectangles whose literal in `present` is true share no area. Every size has a positive domain."""

    xs: Ints
    ys: Ints
    widths: Ints
    heights: Ints
    present: Ints


Tour: TypeAlias = Circuit | Subcircuit | Routes
Schedule: TypeAlias = NoOverlap | Cumulative | OptionalNoOverlap | OptionalCumulative | NoOverlap2D
Global: TypeAlias = AllDifferent | Table | Inverse | Automaton | Tour | Schedule
Constraint: TypeAlias = Linear | Clauses | Member | Global


@dataclass(frozen=True, eq=False)
class FlatModel:
    """No domain is empty: a spec with an empty one grounds to a model with an empty clause."""

    low: Ints
    high: Ints
    listed: Mapping[int, Ints]
    """The sorted values of each variable whose domain has holes."""
    decisions: int
    definitions: Mapping[int, Definition]
    """By target, in increasing order. A helper that is not here is a constant."""
    constraints: Sequence[Constraint]
    objective: int | None = None
    """The variable to minimise."""
    hints: Mapping[int, int] = field(default_factory=dict)
    """Starting values, within their domains, for some or all of the decisions."""

    def domain(self, variable: int) -> Sequence[int]:
        if variable in self.listed:
            return list(self.listed[variable].tolist())
        return range(int(self.low[variable]), int(self.high[variable]) + 1)

    def completed(self, decisions: Sequence[int]) -> list[int]:
        """The values of all variables, given those of the decisions."""
        values = [*decisions, *self.low[self.decisions :].tolist()]
        for target, definition in self.definitions.items():
            values[target] = definition.value(values)
        return values
