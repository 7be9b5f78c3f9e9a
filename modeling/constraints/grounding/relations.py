"""Comparisons of terms, and the builtins that run over a sequence of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import affine_of, codes, either
from modeling.constraints.grounding.numeric import extremum, numeric
from modeling.constraints.grounding.terms import (
    Affine,
    Choice,
    Condition,
    Filtered,
    Formula,
    Literal,
    NoEncoding,
    Settled,
    Term,
    all_of,
    any_of,
    has_open_shape,
    is_plain,
    may_be_sequence,
    negation,
)
from modeling.expressions import arithmetic, conditions, pairing
from modeling.expressions.sequences import hashable
from modeling.expressions.values import NUMBERS, Indexed, Value, depth_of, flattened, is_array, items_of
from modeling.meter import METER, STEPS_A_TERM


def truth(encoder: Encoder, value: Value) -> Condition:
    match value:
        case Settled(holds):
            return holds
        case Formula():
            return value
        case Affine():
            return linear.compared(encoder.builder, value, "!=")
        case Choice():
            for option in value.values.values():
                conditions.holds(option)  # under a guard, a table would take text for a case that cannot occur
            return truth(encoder, tabulated(encoder, bool, value))
        case Filtered(items):
            return any_of(present for present, _ in items)
    return conditions.holds(value)


def equal(encoder: Encoder, left: Value, right: Value) -> Condition:
    if not isinstance(left, Choice | Filtered) and not isinstance(right, Choice | Filtered):
        arithmetic.check_comparable(left, right)
    return same(encoder, left, right)


def same(encoder: Encoder, left: Value, right: Value) -> Condition:
    """Equality, where values of different sorts just differ."""
    if isinstance(left, tuple) and isinstance(right, tuple):
        left, right = pairing.paired(left, right)
        return len(left) == len(right) and all_of(same(encoder, a, b) for a, b in zip(left, right, strict=True))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all_of(same(encoder, left[key], right[key]) for key in left)
    if not isinstance(left, Term):
        left, right = right, left
    if not isinstance(left, Term):
        return bool(left == right)
    if isinstance(left, Choice) and is_plain(right):
        return _holds(encoder, left, right)
    a, b = affine_of(encoder, left), affine_of(encoder, right)
    if a is not None and b is not None:
        return _related(encoder, a, "==", b)
    if a is not None and not isinstance(right, Choice | float):
        return False
    if isinstance(left, Filtered) or not isinstance(right, Affine | Formula | Choice):
        return truth(encoder, tabulated(encoder, pairing.same, left, right))
    return linear.compared(encoder.builder, linear.difference(*codes(encoder, [left, right])), "==")


def _holds(encoder: Encoder, choice: Choice, value: Value) -> Condition:
    """Models ask the same of one variable many times over, as in each window of days that holds its shift."""
    if (key := (choice, hashable(value))) not in encoder.holdings:
        codes = [code for code, meaning in choice.values.items() if meaning == value]
        encoder.holdings[key] = linear.among(encoder.builder, choice.variable, codes)
    METER.charge(STEPS_A_TERM // 4)
    return encoder.holdings[key]


def ordered(encoder: Encoder, symbol: str, left: Value, right: Value) -> Condition:
    if not all(isinstance(side, (Term, *NUMBERS)) for side in (left, right)):
        raise arithmetic.unordered(symbol, left, right)
    if any(isinstance(side, Choice | float) for side in (left, right)):
        raise NoEncoding
    a, b = numeric(encoder, left), numeric(encoder, right)
    return _related(encoder, a, symbol, b) if "<" in symbol else _related(encoder, b, symbol.replace(">", "<"), a)


def _related(encoder: Encoder, a: Affine, relation: str, b: Affine) -> Condition:
    """A distance that is compared with a number is two plain comparisons, which need no helper."""
    builder = encoder.builder
    if relation == "==" and b.absolute_of is not None:
        a, b = b, a
    if a.absolute_of is None or b.weights:
        return linear.compared(builder, linear.difference(a, b), relation)
    sides = [linear.compared(builder, linear.scaled(a.absolute_of, sign, -b.constant), relation) for sign in (1, -1)]
    return b.constant >= 0 and any_of(sides[: 1 + (b.constant > 0)]) if relation == "==" else all_of(sides)


def present_items(value: Value) -> list[tuple[Condition, Value]]:
    """What a loop over the value sees, each item with the condition on which it is there."""
    if isinstance(value, Choice):
        raise NoEncoding
    if isinstance(value, Filtered):
        return list(value.items)
    return [(True, item) for item in items_of(value)]


def leaves(value: Value, depth: int = 0) -> Iterator[tuple[Condition, Value]]:
    """The items with arrays flattened, or opened only down to sequences of this depth."""
    for present, item in present_items(value):
        if type(item) in (Affine, Literal):
            yield present, item
        elif may_be_sequence(item) or (depth_of(item) > depth if depth else is_array(item)):
            yield from ((all_of([present, inner]), leaf) for inner, leaf in leaves(item, depth))
        else:
            yield present, item


def fixed_leaves(value: Value) -> list[Value]:
    """The flattened items of a sequence whose length is known."""
    items = None if isinstance(value, Term) else list(flattened(value))
    if items is None or any(map(may_be_sequence, items)):
        raise NoEncoding
    return items


def _matches(encoder: Encoder, collection: Value, sought: Value) -> list[Condition]:
    if has_open_shape(sought):
        raise NoEncoding
    if isinstance(sought, tuple) and any(has_open_shape(item) for _, item in present_items(collection)):
        raise NoEncoding  # how far the collection is opened depends on its depth
    pairs = ((present, same(encoder, item, sought)) for present, item in leaves(collection, depth_of(sought)))
    return [match if present is True else all_of([present, match]) for present, match in pairs]


def contained(encoder: Encoder, sought: Value, collection: Value) -> Condition:
    if isinstance(collection, str) or (isinstance(sought, Choice) and is_plain(collection)):
        raise NoEncoding
    if isinstance(sought, Affine) and linear.denominator(sought) == 1 and is_plain(collection):
        numbers = [int(item) for item in flattened(collection) if isinstance(item, NUMBERS) and item == int(item)]
        return linear.among(encoder.builder, linear.variable_of(encoder.builder, sought), numbers)
    return any_of(_matches(encoder, collection, sought))


def count(encoder: Encoder, collection: Value, sought: Value) -> Affine:
    return linear.combination((1, encoder.indicator(match)) for match in _matches(encoder, collection, sought))


def length(encoder: Encoder, value: Value) -> Value:
    if not isinstance(value, Filtered):
        raise NoEncoding
    return linear.combination((1, encoder.indicator(present)) for present, _ in value.items)


def unique(encoder: Encoder, value: Value) -> Filtered:
    """An item stays if no earlier one equals it."""
    items, kept = present_items(value), []
    for at, (present, item) in enumerate(items):
        repeats = any_of(all_of([there, same(encoder, earlier, item)]) for there, earlier in items[:at])
        kept.append((encoder.named(all_of([present, negation(repeats)])), item))
    return Filtered(kept)


def quantified(encoder: Encoder, conjunction: bool, value: Value) -> Condition:
    pairs = [(present, truth(encoder, item)) for present, item in leaves(value)]
    if conjunction:
        return all_of(any_of([negation(present), holds]) for present, holds in pairs)
    return any_of(map(all_of, pairs))


def _numbers(encoder: Encoder, value: Value) -> list[tuple[Condition, Value]]:
    """Booleans are kept as they are, since a filtered one needs no product."""
    return [
        (
            present,
            item if isinstance(item, bool | Formula | Affine) else encoder.under([present], numeric, encoder, item),
        )
        for present, item in leaves(value)
    ]


def total(encoder: Encoder, value: Value, start: Value = 0) -> Affine:
    if type(value) in (tuple, Indexed) and start == 0 and all(type(x) is Literal and x.literal >= 0 for x in value):
        METER.charge(len(value))
        return Affine(dict(Counter(item.literal for item in value)))
    parts = [either(encoder, present, item, False) for present, item in _numbers(encoder, value)]
    return linear.combination((1, numeric(encoder, part)) for part in [start, *parts])


def extreme(encoder: Encoder, largest: bool, value: Value, default: Value = None) -> Value:
    """An item that is absent stands in as the worst value that any can take."""
    items = [(present, numeric(encoder, item)) for present, item in _numbers(encoder, value)]
    if not items:
        raise NoEncoding
    ends = [end for _, item in items for end in linear.bounds(encoder.builder, item)]
    worst = Affine({}, min(ends) if largest else max(ends))
    best = extremum(encoder.builder, [either(encoder, present, item, worst) for present, item in items], largest)
    some = any_of(present for present, _ in items)
    if default is None:
        encoder.undefined_when(negation(some))
    return best if default is None else either(encoder, some, best, default)
