"""Arithmetic and comparison. Arithmetic works element by element; equality compares whole sequences."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from modeling.errors import SpecError
from modeling.expressions.blanks import check_cells
from modeling.expressions.decimals import corrected
from modeling.expressions.membership import index_of
from modeling.expressions.pairing import check_repeated, has_names, paired, same
from modeling.expressions.unset import Unset
from modeling.expressions.values import (
    NUMBERS,
    Cell,
    Indexed,
    Number,
    TooLarge,
    Undefined,
    Value,
    advice,
    check_text,
    depth_of,
    describe,
    flattened,
    like,
    number,
    walked,
)
from modeling.limits import FRACTION_BITS, INTEGER
from modeling.meter import METER

Binary = Callable[[Value, Value], Value]
ORDERS: dict[str, Binary] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TWO_PAIRS = (int,) * 4


def fitted(value: Number) -> Number:
    """The number, unless it is past 64 bits. A fraction that is whole becomes an integer."""
    if type(value) is Fraction:
        if value.denominator.bit_length() > FRACTION_BITS:
            raise TooLarge(f"to be exact, this needs over {FRACTION_BITS:,} bits", None, "`round` it sooner")
        fitted(value.numerator // value.denominator)
        return value.numerator if value.denominator == 1 else value
    if not (-INTEGER - 1 <= value <= INTEGER or (isinstance(value, float) and math.isfinite(value))):
        raise TooLarge("this number does not fit in 64 bits")
    return value


def power(base: Number, exponent: Number) -> Number:
    if base < 0 and exponent != int(exponent):
        raise Undefined(f"{describe(base)} has no real power {describe(exponent)}")
    if base != 0 and exponent * math.log2(abs(float(base))) > 1000:
        return math.inf
    result: Number = base**exponent
    return result


def exact_power(base: Number, exponent: Number) -> Number:
    if isinstance(base, float) or not isinstance(exponent, int):
        return power(base, exponent)
    bits = max(abs(base.numerator), base.denominator).bit_length() - 1
    METER.charge(min(abs(exponent) * bits, FRACTION_BITS) // 64)
    return math.inf if abs(exponent) * bits > FRACTION_BITS else Fraction(base) ** exponent


def exact_quotient(left: Number, right: Number) -> Number:
    return left / right if isinstance(left, float) else Fraction(left) / right


def _on_numbers(symbol: str, compute: Binary) -> Binary:
    def apply(left: Value, right: Value) -> Value:
        if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
            try:
                if type(result := compute(left, right)) is int and -INTEGER <= result <= INTEGER:
                    return result
                return fitted(corrected(symbol, left, right, result) if type(result) is float else result)
            except ZeroDivisionError:
                raise Undefined("division by zero") from None
        if symbol == "+" and isinstance(left, str) and isinstance(right, str):
            check_text(len(left) + len(right))
            return left + right
        if symbol == "*" and isinstance(left, str) and isinstance(right, int):
            check_text(len(left) * right)
            return left * right
        hint = advice(left) or advice(right)
        raise SpecError(f"`{symbol}` needs numbers, not {describe(left)} and {describe(right)}", None, hint)

    return apply


SCALAR: dict[str, Binary] = {
    name: _on_numbers(name.removeprefix("exact "), compute)
    for name, compute in {
        "+": operator.add,
        "-": operator.sub,
        "*": operator.mul,
        "/": operator.truediv,
        "//": operator.floordiv,
        "%": operator.mod,
        "**": power,
        "exact /": exact_quotient,
        "exact **": exact_power,
    }.items()
}


def elementwise(name: str, scalar: Binary) -> Binary:
    """The operator on sequences too. As in NumPy, the shallower operand is repeated for each item of the deeper."""

    def apply(left: Value, right: Value) -> Value:
        if not (isinstance(left, tuple) or isinstance(right, tuple)):
            return scalar(left, right)
        if type(left) is Cell and type(right) is tuple and tuple(map(type, left + right)) == _TWO_PAIRS:
            return Cell((scalar(left[0], right[0]), scalar(left[1], right[1])))  # a step on a board, the commonest case
        deeper = depth_of(left) - depth_of(right)
        METER.charge(len(left if deeper >= 0 else right))
        if deeper and type(left) is type(right) is Indexed:
            check_repeated(*((left, right) if deeper > 0 else (right, left)))
        if deeper > 0:
            return like(left, [apply(item, right) for item in left])
        if deeper < 0:
            return like(right, [apply(left, item) for item in right])
        left, right = paired(left, right)
        if len(left) != len(right):
            raise SpecError(f"`{name}` works element by element, but the lengths are {len(left)} and {len(right)}")
        items = tuple(map(apply, left, right))
        if isinstance(right, Cell) and name == "-":
            return items  # the step between two cells is not a cell
        return like(left if isinstance(left, Cell | Indexed) else right, items)

    return apply


def each(scalar: Callable[[Value], Value]) -> Callable[[Value], Value]:
    def apply(value: Value) -> Value:
        return like(value, map(apply, value)) if isinstance(value, tuple) else scalar(value)

    return apply


def absolute(value: Value) -> Number:
    given = number(value, "the argument of `abs`")
    return fitted(-given if given < 0 else +given)


def check_comparable(left: Value, right: Value) -> None:
    check_cells((left, right))
    if left is None or right is None:
        raise SpecError(f"cannot compare {describe(None)}")
    if isinstance(left, tuple) != isinstance(right, tuple) and not (isinstance(left, Cell) or isinstance(right, Cell)):
        raise SpecError(
            f"cannot compare {describe(left)} with {describe(right)}: one is a sequence and the other a single value",
            None,
            "compare each item, as in `all(v == 0 for v in xs)`, or use `in` or `count`",
        )


def equal(left: Value, right: Value) -> bool:
    if type(left) is not type(right):
        check_comparable(left, right)
    return same(left, right) if isinstance(left, tuple | dict) else bool(left == right)


def ordering(symbol: str) -> Binary:
    compare = ORDERS[symbol]

    def apply(left: Value, right: Value) -> Value:
        if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
            return compare(left, right)
        raise unordered(symbol, left, right)

    return apply


def unordered(symbol: str, left: Value, right: Value) -> SpecError:
    is_symbol = isinstance(left, str) or isinstance(right, str)
    hint = advice(left) or advice(right) or "symbols have no order; `find(xs, symbol)` gives a position" * is_symbol
    if isinstance(left, tuple) or isinstance(right, tuple):
        hint = "compare each item, as in `all(a < b for a, b in zip(xs, ys))`, or use `lex_le(xs, ys)`"
    return SpecError(f"`{symbol}` needs numbers, not {describe(left)} and {describe(right)}", None, hint)


_FEW_ITEMS = 64
_WORDS_AND_NUMBERS = frozenset([str, int])


def candidates(collection: Value, sought: Value) -> Sequence[Value]:
    """The items that `in` and `count` compare with the sought value: a grid is opened down to its depth."""
    if not isinstance(sought, tuple):
        return flattened(collection)
    items = walked(collection)
    for _ in range(depth_of(collection) - 1 - depth_of(sought)):
        items = [inner for item in items for inner in (item if isinstance(item, tuple) else [item])]
    return items


def contained(sought: Value, collection: Value) -> bool:
    is_short = type(collection) is tuple and len(collection) < _FEW_ITEMS
    if is_short and type(sought) in _WORDS_AND_NUMBERS and _WORDS_AND_NUMBERS.issuperset(map(type, collection)):
        return sought in walked(collection)
    if isinstance(collection, str):
        if isinstance(sought, Unset):
            sought.refuse()
        return isinstance(sought, str) and sought in collection
    if isinstance(collection, dict) and not isinstance(sought, tuple | dict):
        return sought in collection
    if index := index_of(collection, sought, candidates):
        return sought in index.first
    return sought in compared_with(sought, candidates(collection, sought))


def compared_with(sought: Value, items: Sequence[Value]) -> Sequence[Value]:
    """The items, such that Python's `==` finds those that equal the sought value by name."""
    return [sought if same(item, sought) else None for item in items] if has_names(sought) else items


COMPARISONS: dict[str, Binary] = {
    "==": equal,
    "!=": lambda left, right: not equal(left, right),
    "in": contained,
    "not in": lambda sought, collection: not contained(sought, collection),
    **{symbol: ordering(symbol) for symbol in ORDERS},
}
