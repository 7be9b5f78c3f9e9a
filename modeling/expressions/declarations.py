"""The shapes and domains of variables and state."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TYPE_CHECKING

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.expressions import idioms, syntax
from modeling.expressions.evaluator import Names, OnDemand
from modeling.expressions.indexing import conformed
from modeling.expressions.nodes import Node
from modeling.expressions.steps import Steps
from modeling.expressions.unset import unset_elements
from modeling.expressions.values import (
    NUMBERS,
    Cell,
    Keys,
    Value,
    advice,
    describe,
    flattened,
    indexed,
    items_of,
    spelled,
    whole,
)
from modeling.source import Place, Text
from modeling.spec import schema
from modeling.spec.fields import Listed

if TYPE_CHECKING:
    from modeling.expressions.scope import Scope


@dataclass(frozen=True)
class Domain:
    """Integers in increasing order (a range where they have no holes), or other values in the order written."""

    values: range | Steps | tuple[Value, ...]

    @cached_property
    def positions(self) -> dict[Value, int]:
        return {value: at for at, value in enumerate(self.values)}

    @cached_property
    def is_integer(self) -> bool:
        if isinstance(self.values, Steps):
            return False
        return isinstance(self.values, range) or all(type(value) is int for value in self.values)

    @property
    def is_boolean(self) -> bool:
        return (
            not self.is_integer and isinstance(self.values, tuple) and all(type(value) is bool for value in self.values)
        )

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Value]:
        return iter(self.values)

    def __contains__(self, value: Value) -> bool:
        if isinstance(self.values, range):
            return isinstance(value, int) and self.values.start <= value < self.values.stop
        try:
            return value in (self.values if isinstance(self.values, Steps) else self.positions)
        except TypeError:
            return False

    def holds_all(self, items: Sequence[Value]) -> bool:
        sorts = set(map(type, items))
        if isinstance(self.values, range) and sorts == {int}:
            return min(items) in self.values and max(items) in self.values
        if isinstance(self.values, tuple) and sorts <= {int, bool, str}:
            return self.positions.keys() >= set(items)
        return all(map(self.__contains__, items))

    def __str__(self) -> str:
        values = self.values
        return f"{values.start}..{values.stop - 1}" if isinstance(values, range) else spelled(values, 8)


@dataclass(frozen=True, eq=False)
class Declaration:
    """A variable or a piece of state. Its elements are numbered row by row."""

    name: Text
    dimensions: tuple[Keys, ...]
    domain: Domain
    """Every value that some element can take."""
    bounds: tuple[Sequence[int], Sequence[int]] | None = field(default=None, repr=False)
    """The least and greatest value of each element, where they differ among the elements. With steps, its position."""
    stride: int = 1
    """With steps and bounds, how many positions apart the values of one element are."""

    @property
    def size(self) -> int:
        return math.prod(map(len, self.dimensions))

    def shaped(self, elements: Sequence[Value], level: int = 0) -> Value:
        """The value that has these elements."""
        if level == len(self.dimensions):
            return elements[0]
        keys = self.dimensions[level]
        if level + 1 == len(self.dimensions):
            return indexed(elements, keys)
        stride = len(elements) // max(len(keys), 1)
        return indexed(
            [self.shaped(elements[at * stride : (at + 1) * stride], level + 1) for at in range(len(keys))], keys
        )

    def elements(self, value: Value) -> Sequence[Value]:
        return flattened(value) if self.dimensions else [value]

    def filled(self, value: Value) -> Value:
        """The value in this shape. One value, or one row, fills it."""
        holds_cells = isinstance(next(iter(self.domain), None), Cell)
        return conformed(self.shaped([Cell([0]) if holds_cells else 0] * self.size), value)

    def indices(self) -> Iterator[tuple[Value, ...]]:
        return product(*self.dimensions)

    def keys_at(self, element: int) -> list[Value]:
        keys = []
        for dimension in reversed(self.dimensions):
            element, at = divmod(element, len(dimension))
            keys.append(dimension[at] if isinstance(dimension, range) else list(dimension)[at])
        return keys[::-1]

    def element_name(self, element: int) -> str:
        keys = ", ".join(map(spelled, self.keys_at(element)))
        return f"{self.name}[{keys}]" if self.dimensions else str(self.name)

    def element_domain(self, element: int) -> Domain:
        if self.bounds and isinstance(steps := self.domain.values, Steps):
            own = range(self.bounds[0][element], self.bounds[1][element] + 1, self.stride)
            return Domain(Steps(steps.low + steps.step * own.start, steps.step * self.stride, len(own)))
        return Domain(range(self.bounds[0][element], self.bounds[1][element] + 1)) if self.bounds else self.domain

    def complaint(self, value: Value) -> str | None:
        """What is wrong with a value of the right shape: its first element that lies outside the domain."""
        elements = self.elements(value)
        if self.bounds or not self.domain.holds_all(elements):
            for at, element in enumerate(elements):
                if element not in (domain := self.element_domain(at)):
                    return f"{self.element_name(at)} is {spelled(element, 8)}, outside its domain {domain}"
        return None


class Declarations(Mapping[str, Declaration]):
    """Each is worked out when first needed, so a shape or domain may mention any other variable."""

    def __init__(self, scope: Scope, written: Mapping[Text, schema.Variable]) -> None:
        self._scope = scope
        self._written = {str(name): (name, variable) for name, variable in written.items()}
        self._done: dict[str, Declaration] = {}
        self._pending: list[str] = []
        self.shapes = OnDemand(self._unset)
        """A state in which each variable has its shape, but no values."""

    def __iter__(self) -> Iterator[str]:
        return iter(self._written)

    def __len__(self) -> int:
        return len(self._written)

    def __getitem__(self, key: str) -> Declaration:
        if key not in self._done:
            name, variable = self._written[key]
            if key in self._pending or len(self._pending) > limits.EXPRESSION_DEPTH // 10:
                raise SpecError(f"the shape or domain of '{name}' depends on itself", name.start)
            self._pending.append(key)
            self._done[key] = self._declare(name, variable)
            self._pending.pop()
        return self._done[key]

    def complete(self) -> None:
        total = 0
        for declaration in self.values():
            self._check_size(total := total + declaration.size, declaration.name)

    def _check_size(self, size: int, name: Text) -> None:
        if size > (most := limits.SEQUENCE_LENGTH if self._scope.exact else limits.STATE_SIZE):
            raise SpecError(f"'{name}' makes {size:,} elements, past the limit of {most:,}", name.start)

    def _unset(self, name: str) -> Value:
        return self[name].shaped(unset_elements(name, self[name].size))

    def data(self, text: Text) -> Value:
        return self.constant(self._scope.expression(text))

    def constant(self, node: Node, names: Names | None = None) -> Value:
        """The value of an expression that may use the shapes of variables, but not their values."""
        return self._scope.evaluator.evaluate(node, self.shapes, names)

    def initial(self, name: str, written: Text | Listed, state: Mapping[str, Value]) -> Value:
        """What a `start`, a goal or a hint gives: a member of the domain, or an expression over this state."""
        declaration = self[name]
        with _placed(written.place if isinstance(written, Listed) else written.start):
            if isinstance(written, Listed) or written in declaration.domain:
                given = written.values if isinstance(written, Listed) else str(written)
            else:
                known = OnDemand(self.shapes.__getitem__)
                known.update(state)
                try:
                    node = self._scope.expression(written)
                except SpecError as error:
                    members = () if declaration.domain.is_integer else declaration.domain.values
                    error.notes = [note] if (note := did_you_mean(written, members)) else error.notes
                    raise
                given = self._scope.evaluator.evaluate(node, known)
            value = declaration.filled(given)
            if complaint := declaration.complaint(value):
                raise SpecError(complaint)
            return value

    def _declare(self, name: Text, variable: schema.Variable) -> Declaration:
        dimensions = tuple(map(self._dimension, variable.shape))
        if len(dimensions) > limits.NESTING:
            raise SpecError(f"a shape may have {limits.NESTING} dimensions", name.start)
        self._check_size(math.prod(max(len(keys), 1) for keys in dimensions), name)
        written = variable.domain
        with _placed(written.place if isinstance(written, Listed) else written.start):
            if variable.step:
                return self._stepped(Declaration(name, dimensions, Domain(())), written, variable.step)
            if isinstance(written, Listed):
                return Declaration(name, dimensions, _domain(written.values))
            if written.strip() == "bool":
                return Declaration(name, dimensions, Domain((False, True)))
            if (note := idioms.DOMAINS.get(written.lower())) and not self._scope.declares(written):
                raise SpecError(f"'{written}' is not a domain", None, note)
            if not (ends := syntax.range_ends(written)):
                return Declaration(name, dimensions, _domain(self.data(written)))
            low, high = map(self.data, ends)
            _check_whole(ends, (low, high), self._scope.exact)
            if not any(isinstance(end, tuple | dict) for end in (low, high)):
                return Declaration(name, dimensions, Domain(_inclusive(low, high)))
            shape = Declaration(name, dimensions, Domain(()))
            lows, highs = ([whole(v, "a bound") for v in shape.elements(shape.filled(end))] for end in (low, high))
            return Declaration(
                name, dimensions, Domain(_inclusive(min(lows, default=0), max(highs, default=0))), (lows, highs)
            )

    def _stepped(self, shape: Declaration, written: Text | Listed, written_step: Text) -> Declaration:
        if isinstance(written, Listed) or not (ends := syntax.range_ends(written)):
            raise SpecError("`step` needs a domain that is written `low..high`", written_step.start)
        step = self.data(written_step)
        if not isinstance(step, int | Fraction) or isinstance(step, bool) or step <= 0:
            sort = "an exact number" if self._scope.exact else "a whole number"
            raise SpecError(f"a step is {sort} above 0, not {describe(step)}", written_step.start)
        given = list(map(self.data, ends))
        is_array = any(isinstance(end, tuple | dict) for end in given)
        lows, highs = (shape.elements(shape.filled(end)) if is_array else [end] for end in given)
        for end in (*lows, *highs):
            if not isinstance(end, int | Fraction):
                raise SpecError(f"an end of this domain must be an exact number, not {describe(end)}")
        origin = min(lows, default=0)
        stride = math.lcm(*{Fraction(low - origin, step).denominator for low in lows})
        unit = Fraction(step, stride) if stride > 1 else step
        firsts = [(low - origin) // unit for low in lows]
        lasts = [first + (high - low) // step * stride for first, low, high in zip(firsts, lows, highs, strict=True)]
        if (length := max(max(lasts, default=0) + 1, 0)) > limits.MAGNITUDE:
            raise SpecError(f"this domain has more than {limits.MAGNITUDE:,} steps", written_step.start)
        steps = Steps(origin, unit, length)
        if self._scope.exact:
            return replace(shape, domain=Domain(steps), bounds=(firsts, lasts) if is_array else None, stride=stride)
        if is_array or length > limits.STATE_SIZE:
            raise SpecError(f"state with a `step` takes one range, of up to {limits.STATE_SIZE:,} values")
        return replace(shape, domain=_domain(tuple(steps)))

    def _dimension(self, written: Text | Listed) -> Keys:
        with _placed(written.place if isinstance(written, Listed) else written.start):
            if isinstance(written, Text) and (ends := syntax.range_ends(written)):
                return _inclusive(*map(self.data, ends))
            if isinstance(written, Text) and syntax.is_name(written) and not self._scope.declares(written):
                close = did_you_mean(written, [*self._scope.constants, *self._scope.defines])
                note = "a YAML list gives several dimensions, so one that is indexed by symbols is `[[a, b, c]]`"
                raise SpecError(f"unknown name '{written}'", None, close or note)
            value = written.values if isinstance(written, Listed) else self.data(written)
            if isinstance(written, Text) and syntax.is_tuple(written) and all(isinstance(size, int) for size in value):
                raise SpecError("several dimensions are a YAML list", None, f"write `[{written.strip('(, )')}]`")
            if not isinstance(value, tuple | dict):
                if whole(value, "a size") < 0:
                    raise SpecError(f"a size cannot be negative, but this is {value}")
                return _inclusive(0, value - 1)
            return _keys(tuple(value))


@contextmanager
def _placed(place: Place) -> Iterator[None]:
    try:
        yield
    except SpecError as error:
        raise error.at(place) from None


def _check_whole(ends: Sequence[Text], values: Sequence[Value], takes_steps: bool) -> None:
    """`0.0..1.0` asks for more than 0 and 1. Data cannot: `1.0` there is just a way to write 1."""
    if ends[1].startswith("."):
        raise SpecError("a range has two dots, as in `1..9`")
    bounds = flattened(tuple(tuple(v.values()) if isinstance(v, dict) else v for v in values))
    decimals = [str(end) for end in ends if re.fullmatch(r"[-+]? *[0-9]*\.[0-9]*", end)]
    decimals += [spelled(bound) for bound in bounds if isinstance(bound, NUMBERS) and bound != int(bound)][:1]
    if not decimals:
        return
    note = "say how far apart the values are, as in `step: 0.01`"
    note = note if takes_steps else "use whole ends, or count in smaller units, such as hundredths"
    if all(isinstance(value, NUMBERS) for value in values):
        scale = 10 ** max(2, *(len(spelled(value).partition(".")[2]) for value in values))
        whole_ends = f"`{math.ceil(values[0])}..{math.floor(values[1])}`"
        finer = f"`{round(values[0] * scale)}..{round(values[1] * scale)}` for steps of 1/{scale}"
        note = f"use whole ends, as in {whole_ends}, or count in smaller units, as in {finer}"
        if takes_steps:
            note = f"use whole ends, as in {whole_ends}, or add `step: {spelled(Fraction(1, scale))}` for decimals"
    raise SpecError(f"a domain holds whole numbers, but an end of this one is the decimal {decimals[0]}", None, note)


def _inclusive(low: Value, high: Value) -> range:
    ends = whole(low, "the low end of a range"), whole(high, "the high end of a range")
    if max(map(abs, ends)) > limits.MAGNITUDE:
        raise SpecError(f"a range must lie within ±{limits.MAGNITUDE:,}")
    return range(ends[0], ends[1] + 1)


def _keys(symbols: tuple[Value, ...]) -> Keys:
    keys: dict[Value, int] = {}
    for symbol in symbols:
        if not isinstance(symbol, str | int):
            raise SpecError(
                f"an index is a symbol or a whole number, not {describe(symbol)}", None, "for a size, use `len`"
            )
        if symbol in keys:
            raise SpecError(f"{describe(symbol)} is listed twice among the indices")
        keys[symbol] = len(keys)
    first = symbols[0] if symbols and type(symbols[0]) is int else 0
    consecutive = range(first, first + len(symbols))
    return consecutive if symbols == tuple(consecutive) else keys


def _domain(given: Value) -> Domain:
    if not isinstance(given, tuple | dict):
        note = advice(given) or "a range is written as in `1..9`, and a single value as in `[1]`"
        raise SpecError(f"a domain is `low..high`, `bool` or a list, not {describe(given)}", None, note)
    values = tuple(dict.fromkeys(map(_member, items_of(given))))
    if all(type(value) is bool for value in values) and values:
        return Domain(tuple(sorted(values)))
    if not all(type(value) is int for value in values):
        return Domain(values)
    hull = _inclusive(min(values, default=0), max(values, default=-1))
    return Domain(hull if len(hull) == len(values) else tuple(sorted(values)))


def _member(value: Value) -> Value:
    if isinstance(value, str | bool):
        return value
    if isinstance(value, tuple):
        return Cell(map(_member, value))
    if isinstance(value, NUMBERS) and value != int(value):
        raise SpecError(f"a domain cannot hold {describe(value)}", None, idioms.DOMAINS["real"])
    return whole(value, "a member of a domain that is not a symbol or a cell")
