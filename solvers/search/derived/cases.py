"""Splitting the unknown state into cases, until an expression is a constant or a function of one element."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from modeling.constraints.flat import Comparison, Definition, Disjunction, Element, Extremum, Sum
from modeling.constraints.grounding.builder import Builder
from modeling.meter import METER
from solvers.search.derived.bits import mask_of, members


class Unary(NamedTuple):
    """A function of one element that is not constant."""

    element: int
    results: Mapping[int, int]
    """For each value that the case allows."""


class Open(NamedTuple):
    """A function of several elements, or of one that is not tracked."""

    low: int
    high: int
    split: Unary | None
    """A part whose value would help to settle it."""


Partial: TypeAlias = int | Unary | Open


class TooManyCases(Exception):
    pass


class Circuit:
    """The helpers that grounding has defined. Its decisions are the elements of the state."""

    def __init__(self, builder: Builder, codes: Sequence[Mapping[int, int]], turn: Sequence[int]) -> None:
        self.builder = builder
        self.codes = codes
        """For each element, what the builder has for each of its values. One that is not tracked has none."""
        self.turn = turn
        """Elements with a lower number here are split first."""
        self.splits_left = 0
        self._support: dict[int, int] = {}

    def support(self, variable: int) -> int:
        """The elements that a variable is made from."""
        if variable not in self._support:
            definition, found = self.builder.definition(variable), (variable < self.builder.decisions) << variable
            for each in definition.inputs if definition else ():
                found |= self.support(each)
            self._support[variable] = found
        return self._support[variable]

    def conjuncts(self, literal: int) -> Iterator[int]:
        definition = self.builder.definition(~literal) if literal < 0 else None
        if isinstance(definition, Disjunction):
            for each in definition.literals:
                yield from self.conjuncts(~each)
        else:
            yield literal


class Case:
    """The states in which each of some elements has one of a set of values."""

    def __init__(self, circuit: Circuit, allowed: Mapping[int, int], known: dict[int, Partial] | None = None) -> None:
        self.circuit, self.allowed, self._known = circuit, allowed, known or {}

    def within(self, element: int, values: int) -> Case:
        support = self.circuit.support
        known = {v: part for v, part in self._known.items() if type(part) is int or not support(v) >> element & 1}
        return Case(self.circuit, {**self.allowed, element: values}, known)

    def where(self, literal: int) -> Iterator[Case]:
        """Cases that cover every state in which the literal is true. They cover others only if nothing can tell."""
        part, wanted = self.value(max(literal, ~literal)), int(literal >= 0)
        if isinstance(part, Unary):
            yield self.within(part.element, mask_of(v for v, result in part.results.items() if result == wanted))
        elif isinstance(part, Open) and part.split:
            for case in self._split(part.split):
                yield from case.where(literal)
        elif isinstance(part, Open) or part == wanted:
            yield self

    def settling(self, variable: int, wholly: bool = False) -> Iterator[Case]:
        """Cases in which the variable depends on one element at most, or with `wholly` on none."""
        part = self.value(variable)
        if split := part.split if isinstance(part, Open) else part if wholly and isinstance(part, Unary) else None:
            for case in self._split(split):
                yield from case.settling(variable, wholly)
        else:
            yield self

    def value(self, variable: int) -> Partial:
        if variable not in self._known:
            self._known[variable] = self._evaluated(variable)
        return self._known[variable]

    def _split(self, by: Unary) -> Iterator[Case]:
        groups: dict[int, int] = defaultdict(int)
        for value, result in by.results.items():
            groups[result] |= 1 << value
        METER.poll()
        self.circuit.splits_left -= len(groups)
        if self.circuit.splits_left < 0:
            raise TooManyCases
        return (self.within(by.element, values) for values in groups.values())

    def _evaluated(self, variable: int) -> Partial:
        builder = self.circuit.builder
        if variable < builder.decisions and (codes := self.circuit.codes[variable]):
            values = members(self.allowed[variable]) if variable in self.allowed else codes
            return _function(variable, {value: codes[value] for value in values})
        if not (definition := builder.definition(variable)):
            return _between(*builder.bounds(variable), None)
        if isinstance(definition, Element):
            return self._picked(self.value(definition.inputs[0]), definition.inputs[1:])
        if isinstance(definition, Disjunction) and any(
            self.value(max(literal, ~literal)) == int(literal >= 0) for literal in definition.literals
        ):
            return 1
        parts = {each: self.value(each) for each in definition.inputs}
        if (element := _sole_element(list(parts.values()))) is not None:
            cases = next((part.results for part in parts.values() if isinstance(part, Unary)), [0])
            return _function(element, {v: definition.value({i: _at(p, v) for i, p in parts.items()}) for v in cases})
        low, high = _bounds(definition, parts) or builder.bounds(variable)
        matter = parts.values()
        if isinstance(definition, Extremum):
            return _between(low, high, self._first([p for p in matter if _overlaps(p, low, high, definition.largest)]))
        return _between(low, high, self._first(list(matter)))

    def _picked(self, index: Partial, options: Sequence[int]) -> Partial:
        if isinstance(index, int):
            return self.value(options[index])
        reach = set(index.results.values()) if isinstance(index, Unary) else range(index.low, index.high + 1)
        parts = {at: self.value(options[at]) for at in reach if 0 <= at < len(options)}
        if isinstance(index, Unary) and _sole_element([index, *parts.values()]) is not None:
            return _function(index.element, {value: _at(parts[at], value) for value, at in index.results.items()})
        lows, highs = zip(*map(ends, parts.values()), strict=True)
        return _between(min(lows), max(highs), self._first([index]))

    def _first(self, parts: Sequence[Partial]) -> Unary | None:
        splits = (part.split if isinstance(part, Open) else part for part in parts if not isinstance(part, int))
        return min(filter(None, splits), key=lambda split: self.circuit.turn[split.element], default=None)


def ends(part: Partial) -> tuple[int, int]:
    if isinstance(part, Unary):
        return min(part.results.values()), max(part.results.values())
    return (part, part) if isinstance(part, int) else (part.low, part.high)


def _function(element: int, results: Mapping[int, int]) -> Partial:
    distinct = set(results.values())
    return distinct.pop() if len(distinct) == 1 else Unary(element, results)


def _between(low: int, high: int, split: Unary | None) -> Partial:
    return low if low == high else Open(low, high, split)


def _sole_element(parts: Sequence[Partial]) -> int | None:
    """The one element that they all depend on, which for constants is any."""
    elements = {part.element for part in parts if isinstance(part, Unary)}
    return None if len(elements) > 1 or any(isinstance(part, Open) for part in parts) else min(elements, default=0)


def _at(part: Partial, value: int) -> int:
    return part.results[value] if isinstance(part, Unary) else ends(part)[0]


def _overlaps(part: Partial, low: int, high: int, largest: bool) -> bool:
    """Whether an operand could still decide a maximum or a minimum that lies within these bounds."""
    return ends(part)[1] > low if largest else ends(part)[0] < high


def _bounds(definition: Definition, parts: Mapping[int, Partial]) -> tuple[int, int] | None:
    ranges = [ends(parts[each]) for each in definition.inputs]
    if isinstance(definition, Extremum):
        pick = max if definition.largest else min
        return pick(low for low, _ in ranges), pick(high for _, high in ranges)
    if not isinstance(definition, Sum | Comparison):
        return None
    terms = [sorted((c * low, c * high)) for c, (low, high) in zip(definition.coefficients, ranges, strict=True)]
    low, high = sum(term[0] for term in terms), sum(term[1] for term in terms)
    if isinstance(definition, Sum):
        return low + definition.constant, high + definition.constant
    if definition.relation == "<=":
        return int(high <= definition.bound), int(low <= definition.bound)
    return int(low == high == definition.bound), int(low <= definition.bound <= high)
