"""The builtins on sequences and numbers."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import chain

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.arithmetic import SCALAR, candidates, compared_with, fitted
from modeling.expressions.decimals import settled
from modeling.expressions.membership import index_of
from modeling.expressions.pairing import has_names, paired_throughout
from modeling.expressions.values import (
    NUMBERS,
    Number,
    Undefined,
    Value,
    check_length,
    describe,
    flattened,
    items_of,
    number,
    walked,
    whole,
)
from modeling.meter import ITEMS_A_STEP, METER


def numbers(sequence: Value, function: str) -> Sequence[Value]:
    items = flattened(sequence)
    if not all(issubclass(sort, NUMBERS) for sort in set(map(type, items))):
        for item in [sequence] if isinstance(sequence, dict) else items:
            number(item, f"each item of `{function}`")
    return items


def total(sequence: Value, start: Value = 0) -> Number:
    items = numbers(sequence, "sum")
    result: Number = sum(items, number(start, "the start of `sum`"))
    if type(result) is float:  # added again, so that rounding errors do not pile up
        decimals = [term for term in (start, *items) if type(term) is float]
        others = sum(term for term in (start, *items) if type(term) is not float)
        result = reduce(SCALAR["+"], [*decimals, others], 0)
    return fitted(result)


def extremum(pick: Callable[[Sequence[Value]], Value]) -> Callable[..., Value]:
    def apply(sequence: Value, default: Value = None) -> Value:
        if items := numbers(sequence, pick.__name__):
            return pick(items)
        if default is None:
            raise Undefined(f"`{pick.__name__}` of nothing", None, f"give it a default: {pick.__name__}(xs, default=0)")
        return default

    return apply


def length(sequence: Value) -> int:
    return len(items_of(sequence))


def span(start: Value, stop: Value = None, step: Value = 1) -> range:
    bounds = [whole(bound, "each argument of `range`") for bound in ([0, start] if stop is None else [start, stop])]
    if whole(step, "the step of `range`") == 0:
        raise Undefined("the step of `range` cannot be 0")
    check_length((bounds[1] - bounds[0]) // int(step))
    return range(bounds[0], bounds[1], int(step))


def counted_out(start: Value, stop: Value = None, step: Value = 1) -> tuple[int, ...]:
    METER.charge(len(numbers := span(start, stop, step)) // ITEMS_A_STEP)
    return tuple(numbers)


def integer(value: Value) -> Number:
    try:
        return fitted(int(value if isinstance(value, str) else number(value, "the argument of `int`")))
    except ValueError:
        raise Undefined(f"{describe(value)} is not a whole number") from None


def rounded(value: Value, digits: Value = None) -> Number:
    given: Value = number(value, "the argument of `round`")
    if digits is None:
        return fitted(round(given))
    places = max(-20, min(20, whole(digits, "the number of digits")))
    if isinstance(given, float):  # 2.675 is halfway, though its float is a little less
        return float(round(Fraction(repr(given)), places))
    return fitted(round(given, places))


def exactly_rounded(value: Value, digits: Value = None) -> Number:
    """Rounding to some digits gives the decimal itself, not the nearest float."""
    return rounded(Fraction(value) if isinstance(value, float) else value, digits)


def square_root(value: Value) -> float:
    if number(value, "the argument of `sqrt`") < 0:
        raise Undefined(f"{describe(value)} has no square root")
    root = math.sqrt(value)
    return root if isinstance(value, int) else settled(root, root)


def ordered(sequence: Value, reverse: Value = False) -> tuple[Value, ...]:
    try:
        return tuple(sorted(walked(sequence), reverse=bool(reverse)))
    except TypeError:
        raise SpecError(f"the items of {describe(sequence)} have no order among them") from None


def count(sequence: Value, value: Value) -> int:
    if index := index_of(sequence, value, candidates):
        return index.times[value]
    return sum(item == value for item in compared_with(value, candidates(sequence, value)))


def hashable(value: Value) -> Value:
    if isinstance(value, dict):
        return frozenset((key, hashable(item)) for key, item in value.items())
    return tuple(map(hashable, value)) if isinstance(value, tuple) else value


def unique(sequence: Value) -> tuple[Value, ...]:
    firsts: dict[Value, Value] = {}
    items = walked(sequence)
    model = next(filter(has_names, items), None)
    for item in items:
        firsts.setdefault(hashable(item if model is None else paired_throughout(model, item)[1]), item)
    return tuple(firsts.values())


def concat(*sequences: Value) -> tuple[Value, ...]:
    check_length(sum(map(length, sequences)))
    return tuple(chain.from_iterable(map(walked, sequences)))


def reshape(sequence: Value, *shape: Value) -> tuple[Value, ...]:
    items, sizes = tuple(flattened(sequence)), [whole(size, "a size") for size in flattened(shape)]
    if math.prod(sizes) != len(items) or min(sizes, default=-1) < 0:
        raise SpecError(f"{len(items)} items do not fill the shape {' by '.join(map(str, sizes)) or '()'}")
    if len(sizes) > limits.NESTING:
        raise SpecError(f"a shape may have {limits.NESTING} dimensions")
    return nested(items, sizes)


def nested(items: tuple[Value, ...], sizes: Sequence[int]) -> tuple[Value, ...]:
    if len(sizes) == 1:
        return items
    check_length(sizes[0])
    METER.charge(sizes[0])
    stride = math.prod(sizes[1:])
    return tuple(nested(items[row * stride : (row + 1) * stride], sizes[1:]) for row in range(sizes[0]))


def mapping(pairs: Value) -> dict[Value, Value]:
    for key, _ in pairs:
        if not isinstance(key, (str, *NUMBERS)):
            raise SpecError(f"a mapping's key must be a number or a symbol, not {describe(key)}")
    return dict(pairs)
