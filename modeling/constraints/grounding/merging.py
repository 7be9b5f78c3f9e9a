"""One term for a value that differs from case to case."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import product
from typing import TypeAlias

from modeling.constraints.flat import Element, Lookup
from modeling.constraints.grounding import linear, orders
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.terms import (
    NOTHING,
    Affine,
    Choice,
    Condition,
    Exact,
    Filtered,
    Formula,
    Literal,
    Settled,
    Term,
    all_of,
    any_of,
    as_term,
    is_plain,
    negation,
)
from modeling.expressions.sequences import hashable
from modeling.expressions.values import Value, keys_of, like

Case: TypeAlias = tuple[int, ...]
_LISTED_DOMAIN = 4096


def switch(encoder: Encoder, inputs: tuple[int, ...], results: Mapping[Case, Value]) -> Value:
    """The result for the values that the inputs take. In a case that is left out, it may be anything."""
    if inputs and all(isinstance(result, tuple) and not result for result in results.values()):
        return Filtered([])  # empty, but by the doing of decisions
    return _Switch(encoder, inputs, list(results)).merged(list(results.values()))


def either(encoder: Encoder, condition: Condition, then: Value, otherwise: Value) -> Value:
    if isinstance(condition, bool):
        return then if condition else otherwise
    if then is NOTHING or otherwise is NOTHING:
        return otherwise if then is NOTHING else then
    if isinstance(then, bool | Formula) and isinstance(otherwise, bool | Formula):
        yes, no = (part.holds if isinstance(part, Settled) else part for part in (then, otherwise))
        return as_term(any_of([all_of([condition, yes]), all_of([negation(condition), no])]))
    literal = encoder.literal(condition)
    options = (otherwise, then) if literal >= 0 else (then, otherwise)
    return switch(encoder, (max(literal, ~literal),), {(0,): options[0], (1,): options[1]})


def dependent(encoder: Encoder, value: Value) -> Value:
    """The value as a term, where decisions led to it."""
    return switch(encoder, (), {(): value})


def affine_of(encoder: Encoder, value: Value) -> Affine | None:
    """The value as a sum, if it is an exact number."""
    if isinstance(value, Affine):
        return value
    if isinstance(value, Formula):
        return encoder.indicator(value)
    if isinstance(value, int | Fraction) or (isinstance(value, float) and value.is_integer()):
        return Affine({}, value if isinstance(value, Fraction) else int(value))
    return None


def codes(encoder: Encoder, values: Sequence[Value]) -> list[Affine]:
    """Sums of whole numbers that are equal exactly where the values are."""
    affines = [affine for value in values if (affine := affine_of(encoder, value)) is not None]
    if len(affines) == len(values):
        scale = linear.denominator(*affines)
        return [linear.scaled(affine, scale) for affine in affines]
    if not all(isinstance(value, tuple) and len(value) == len(values[0]) for value in values):
        return _coded(encoder, values)[0]
    packed = [Affine({})] * len(values)
    for column in zip(*values, strict=True):
        digits = codes(encoder, column)
        ends = [end for digit in digits for end in linear.bounds(encoder.builder, digit)]
        radix = max(ends) - min(ends) + 1
        packed = [linear.combination([(radix, rest), (1, digit)]) for rest, digit in zip(packed, digits, strict=True)]
    return packed


def _coded(encoder: Encoder, values: Sequence[Value]) -> tuple[list[Affine], dict[int, Value]]:
    """Codes, and what they stand for. They follow the first `Choice`, so variables of its domain need no lookup."""
    from modeling.constraints.grounding.cases import tabulated

    first = next((value.values for value in values if isinstance(value, Choice)), {})
    meanings = dict(first) if len(set(map(hashable, first.values()))) == len(first) else {}
    known = {hashable(meaning): code for code, meaning in meanings.items()}
    spare = max(meanings, default=-1) + 1 - len(meanings)

    def code(meaning: Value) -> int:
        number = known.setdefault(hashable(meaning), spare + len(known))
        meanings.setdefault(number, meaning)
        return number

    as_is = first if meanings else None
    found = [
        linear.unit(value.variable)
        if isinstance(value, Choice) and value.values is as_is
        else tabulated(encoder, code, value)
        for value in values
    ]
    return found, meanings


class _Switch:
    def __init__(self, encoder: Encoder, inputs: tuple[int, ...], cases: Sequence[Case]) -> None:
        self.encoder, self.builder, self.inputs, self.cases = encoder, encoder.builder, inputs, cases

    def merged(self, options: Sequence[Value]) -> Value:
        first = options[0]
        if isinstance(first, Term) and all(option is first for option in options):
            return first
        first = (options := orders.in_one_order(options))[0]
        if all(isinstance(option, tuple) and keys_of(option) == keys_of(first) for option in options):
            return like(first, [self.merged(column) for column in zip(*options, strict=True)])
        if all(isinstance(option, tuple | Filtered) for option in options):
            return orders.with_orders(self._ragged(options), options)
        if all(isinstance(option, dict) and list(option) == list(first) for option in options):
            return {key: self.merged([option[key] for option in options]) for key in first}
        if all(map(is_plain, options)):
            return self._table(options)
        return self._element(options)

    def _ragged(self, options: Sequence[Value]) -> Filtered:
        rows = [
            option.items if isinstance(option, Filtered) else [(True, item) for item in option] for option in options
        ]
        items = []
        for at in range(max(map(len, rows))):
            absent = False, next(row[at][1] for row in rows if at < len(row))
            present, values = zip(*(row[at] if at < len(row) else absent for row in rows), strict=True)
            there = self.merged(present)
            items.append((there.holds if isinstance(there, Settled) else there, self.merged(values)))
        return Filtered(items)

    def _table(self, options: Sequence[Value]) -> Term:
        if all(isinstance(option, bool) for option in options):
            return as_term(self._truth(options))
        if all(isinstance(option, int | Fraction) for option in options):
            return self._numbers(options)
        if len(self.inputs) == 1:
            return Choice(self.inputs[0], {case[0]: option for case, option in zip(self.cases, options, strict=True)})
        known: dict[Value, int] = {}
        numbers = [known.setdefault(hashable(option), len(known)) for option in options]
        return Choice(
            linear.variable_of(self.builder, self._numbers(numbers, within_range=True)),
            dict(zip(numbers, options, strict=True)),
        )

    def _truth(self, options: Sequence[bool]) -> Condition:
        if len(set(options)) == 1:
            return options[0]
        if len(self.inputs) == 1:
            return linear.among(
                self.builder, self.inputs[0], [c[0] for c, o in zip(self.cases, options, strict=True) if o]
            )
        return Literal(self._lookup(list(map(int, options))))

    def _numbers(self, options: Sequence[Exact], within_range: bool = False) -> Affine:
        fit = self._affine_fit(options)
        if fit is not None and within_range:
            exact = linear.denominator(fit) == 1 and linear.bounds(self.builder, fit) == (min(options), max(options))
            fit = fit if exact else None
        if fit is not None:
            return fit
        scale = math.lcm(*{option.denominator for option in options})
        return linear.unit(self._lookup([int(option * scale) for option in options]), scale)

    def _affine_fit(self, options: Sequence[Exact]) -> Affine | None:
        """The sum that takes these values, if there is one with whole weights or over two cases."""
        origin, weights = self.cases[0], [0] * len(self.inputs)
        fit: list[Exact] = list(weights)
        for case, option in zip(self.cases, options, strict=True):
            steps = [a - b for a, b in zip(case, origin, strict=True)]
            rest = option - options[0] - sum(w * step for w, step in zip(fit, steps, strict=True))
            if rest:
                moved = [at for at, step in enumerate(steps) if step]
                if len(moved) != 1 or weights[moved[0]] or (rest % steps[moved[0]] and abs(steps[moved[0]]) > 1):
                    return None
                fit[moved[0]] = (
                    Fraction(rest, steps[moved[0]]) if isinstance(rest, Fraction) else rest // steps[moved[0]]
                )
            weights = [seen or step for seen, step in zip(weights, steps, strict=True)]
        constant = options[0] - sum(w * value for w, value in zip(fit, origin, strict=True))
        return Affine({v: w for v, w in zip(self.inputs, fit, strict=True) if w}, constant)

    def _lookup(self, options: Sequence[int]) -> int:
        table = dict.fromkeys(product(*map(self.builder.domain, self.inputs)), options[0])
        table.update((case, option) for case, option in zip(self.cases, options, strict=True) if case in table)
        return self.builder.define_among(Lookup(self.inputs, table), table.values())

    @cached_property
    def _position(self) -> int:
        return linear.variable_of(self.builder, self._numbers(range(len(self.cases)), within_range=True))

    def _element(self, options: Sequence[Value]) -> Term:
        affines = [affine for option in options if (affine := affine_of(self.encoder, option)) is not None]
        if len(affines) < len(options):
            numbers, meanings = _coded(self.encoder, options)
            return Choice(self._picked(numbers), meanings, is_merged=True)
        if all(isinstance(option, bool | Formula) for option in options):
            return Literal(self._picked(affines))
        if all(affine.weights == affines[0].weights for affine in affines):
            return linear.difference(Affine(affines[0].weights), self._numbers([-a.constant for a in affines]))
        scale = linear.denominator(*affines)
        return linear.unit(self._picked([linear.scaled(affine, scale) for affine in affines]), scale)

    def _picked(self, options: Sequence[Affine]) -> int:
        variables = [linear.variable_of(self.builder, option) for option in options]
        element = Element((self._position, *variables))
        domains = [self.builder.domain(variable) for variable in set(variables)]
        if sum(map(len, domains)) <= _LISTED_DOMAIN:
            return self.builder.define_among(element, [value for domain in domains for value in domain])
        return self.builder.define(element, min(domain[0] for domain in domains), max(domain[-1] for domain in domains))
