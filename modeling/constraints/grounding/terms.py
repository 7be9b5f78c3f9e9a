"""Values that depend on decision variables. They stand in sequences and locals beside plain values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NoReturn, TypeAlias

from modeling.constraints.flat import Global, Relation
from modeling.errors import SpecError
from modeling.expressions.values import Pending, Value
from modeling.meter import METER

Exact: TypeAlias = int | Fraction


class NoEncoding(Exception):
    """The operation has no encoding for these operands, so it is tabulated."""

    def __init__(self, cause: SpecError | None = None) -> None:
        self.cause = cause
        """What to report if that fails too."""


class Term(Pending):
    __slots__ = ()

    def __bool__(self) -> NoReturn:
        raise SpecError("this must be known from the data, so it cannot depend on a decision variable")


@dataclass(slots=True, eq=False)
class Affine(Term):
    """A weighted sum of variables. With none, it is a number that still counts as depending on decisions."""

    weights: Mapping[int, Exact]
    constant: Exact = 0
    absolute_of: Affine | None = None


NOTHING = Affine({})
"""What an operation gives when no assignment defines it. Operations on it give it again, whatever they expect."""


@dataclass(slots=True, eq=False)
class Choice(Term):
    """A symbol, or any other plain value, that a variable's value stands for."""

    variable: int
    values: Mapping[int, Value]
    is_merged: bool = False
    """It joins branches, so it may list values that their conditions rule out."""


@dataclass(slots=True, eq=False)
class Filtered(Term):
    """A sequence, each of whose items is there only when its condition holds."""

    items: Sequence[tuple[Condition, Value]]


class Formula(Term):
    __slots__ = ()


Condition: TypeAlias = Formula | bool


@dataclass(slots=True, eq=False)
class Settled(Formula):
    """A truth that the domains settle. Unlike a plain boolean it is not data, so `1 // (x > 9)` is no error."""

    holds: bool


@dataclass(slots=True, eq=False)
class Literal(Formula):
    literal: int


@dataclass(slots=True, eq=False)
class Row(Formula):
    variables: tuple[int, ...]
    coefficients: tuple[int, ...]
    relation: Relation
    bound: int


@dataclass(slots=True, eq=False)
class Among(Formula):
    variable: int
    values: frozenset[int]


@dataclass(slots=True, eq=False)
class Junction(Formula):
    conjunction: bool
    parts: Sequence[Formula]


@dataclass(slots=True, eq=False)
class Not(Formula):
    part: Formula


@dataclass(slots=True, eq=False)
class GlobalCall(Formula):
    """It is built natively only where it must hold and the backend has its sort; otherwise it is decomposed."""

    sort: type
    native: Callable[[], Global]
    decomposition: Callable[[], Condition]


@dataclass(slots=True, eq=False)
class Strengthened(Formula):
    """It means what its part does. Where it must hold, so must something that follows from it and prunes more."""

    part: Formula
    implied: Callable[[], Condition]


def negation(condition: Condition) -> Condition:
    if isinstance(condition, bool):
        return not condition
    if isinstance(condition, Literal):
        return Literal(~condition.literal)
    return condition.part if isinstance(condition, Not) else Not(condition)


def junction(conjunction: bool, conditions: Iterable[Condition]) -> Condition:
    parts: list[Formula] = []
    for condition in conditions:
        if isinstance(condition, Junction) and condition.conjunction == conjunction:
            parts += condition.parts
        elif isinstance(condition, Formula):
            parts.append(condition)
        elif condition != conjunction:
            return condition
    METER.charge(len(parts))
    return Junction(conjunction, parts) if len(parts) > 1 else parts[0] if parts else conjunction


def all_of(conditions: Iterable[Condition]) -> Condition:
    return junction(True, conditions)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return junction(False, conditions)


def as_term(condition: Condition) -> Formula:
    return Settled(condition) if isinstance(condition, bool) else condition


def terms_in(value: Value) -> Iterator[Term]:
    if isinstance(value, Term):
        yield value
    elif isinstance(value, slice):
        yield from terms_in((value.start, value.stop, value.step))
    elif isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        if not set(map(type, parts)) <= {int, str, bool}:
            for part in parts:
                yield from terms_in(part)


def may_be_sequence(value: Value) -> bool:
    """Whether it is a term that stands for a sequence under some assignment."""
    if isinstance(value, Choice):
        return any(isinstance(meaning, tuple) for meaning in value.values.values())
    return isinstance(value, Filtered)


def has_open_shape(value: Value) -> bool:
    """Whether decisions settle how it is nested, or how long a sequence in it is."""
    return any(map(may_be_sequence, terms_in(value)))


def is_plain(value: Value) -> bool:
    return type(value) in (int, str) or (not isinstance(value, Term) and next(terms_in(value), None) is None)
