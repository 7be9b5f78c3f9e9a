"""Arithmetic and comparison on any values, as `modeling.expressions.arithmetic` defines them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from operator import and_, eq

from modeling.expressions import arithmetic as plain
from modeling.expressions.functions import FUNCTIONS
from modeling.expressions.pairing import same as plain_same
from modeling.expressions.sequences import hashable
from modeling.expressions.values import Cell, Indexed, Value, depth_of, like
from solvers.native.rules import code, pairing
from solvers.native.rules.control import Register, repeat
from solvers.native.rules.decimals import corrected, operated
from solvers.native.rules.flow import (
    Body,
    Stream,
    branch,
    by_sort,
    collected,
    each,
    every,
    exists,
    kept,
    mapped,
    positions,
)
from solvers.native.rules.inference import as_run, example
from solvers.native.rules.lookups import MANY, is_among
from solvers.native.rules.numbers import (
    Int,
    Number,
    Real,
    double,
    equals,
    finite,
    is_real,
    least,
    negation,
    require,
    wholeness,
)
from solvers.native.rules.types import Lists, ints
from solvers.native.rules.values import SHORT, Choice, Run, choose, is_constant, number, possibilities, tabulate

FEW = 1024
"""With this many cases at most, a table is better than code that works the answer out."""


def _sample(value: Value) -> Value:
    """Enough of a value that `by_sort` has seen to tell its sort."""
    return value.options[0] if isinstance(value, Choice) else value


def is_number(value: Value) -> bool:
    return isinstance(_sample(value), Int | Real | int | float)


def is_sequence(value: Value) -> bool:
    return isinstance(_sample(value), tuple | Run)


def is_array(value: Value) -> bool:
    return is_sequence(value) and not isinstance(_sample(value), Cell)


def depth(value: Value) -> int:
    return depth_of(example(value)) if is_sequence(value) else 0


def arithmetic(symbol: str, left: Value, right: Value) -> Value:
    if (isinstance(left, Choice) or isinstance(right, Choice)) and possibilities((left, right)) <= FEW:
        return tabulate(FUNCTIONS[symbol], left, right)
    return _arithmetic(symbol, left, right)


@by_sort
def _arithmetic(symbol: str, left: Value, right: Value) -> Value:
    if is_constant((left, right)):
        return tabulate(FUNCTIONS[symbol], left, right)
    if is_number(left) and is_number(right):
        return _power(left, right) if symbol == "**" else operated(symbol, number(left), number(right))
    if not (is_sequence(left) or is_sequence(right)):
        return tabulate(FUNCTIONS[symbol], left, right)
    if (deeper := depth(left) - depth(right)) > 0:
        pairing.check_repeated(left, right)
        return mapped(left, lambda item: arithmetic(symbol, item, right))
    if deeper < 0:
        pairing.check_repeated(right, left)
        return mapped(right, lambda item: arithmetic(symbol, left, item))
    left, right = pairing.paired(left, right)
    a, b = as_run(left), as_run(right)
    require(equals(a.length, b.length))
    form = example(left) if isinstance(example(left), Cell | Indexed) else example(right)
    if isinstance(example(right), Cell) and symbol == "-":
        form = (0,) * b.most
    length = a.length if isinstance(a.length, int) else b.length
    if isinstance(form, Cell) or (isinstance(length, int) and length <= SHORT):
        items = tuple(arithmetic(symbol, a.item(at), b.item(at)) for at in range(min(length, a.most, b.most)))
        return like(form, items) if isinstance(form, Cell | Indexed) else items
    keys = form.keys if isinstance(form, Indexed) else None
    return kept(Run(length, lambda at: arithmetic(symbol, a.item(at), b.item(at)), keys))


def _power(base: Value, exponent: Value) -> Number:
    if possibilities((base, exponent)) <= FEW:
        return tabulate(FUNCTIONS["**"], base, exponent)
    base, exponent = number(base), number(exponent)

    def as_real() -> Number:
        result = finite(code.intrinsic("double", "pow.f64", f"double {double(base)}", f"double {double(exponent)}"))
        result.is_whole = wholeness(base) & wholeness(exponent) & (exponent >= 0)
        return corrected("**", base, exponent, result)

    def by_factors() -> Number:
        if isinstance(exponent, int) and exponent <= SHORT:
            return math.prod([base] * exponent)
        product = Register(1)
        # Past 64 factors a power has overflowed, unless the base is -1, 0 or 1, where only the parity counts.
        repeat(least(exponent, 64 + exponent % 2), lambda _: product.set(product.get() * base))
        return product.get()

    return branch(is_real(base) or is_real(exponent) or exponent < 0, as_real, by_factors)


@by_sort
def same(left: Value, right: Value) -> Number:
    """Equality, where values of different sorts just differ."""
    if pairing.are_listed(left, right):
        return tabulate(plain_same, left, right)
    left, right = pairing.paired(left, right)
    if is_constant((left, right)):
        return left == right
    if is_number(left) and is_number(right):
        return equals(number(left), number(right))
    if isinstance(left, Choice) and isinstance(right, Choice):
        larger, smaller = (left, right) if len(left.options) >= len(right.options) else (right, left)
        classes = {hashable(option): at for at, option in enumerate(larger.options)}
        return equals(
            *(choose(each.index, [classes.get(hashable(o), -1) for o in each.options]) for each in (larger, smaller))
        )
    if all(isinstance(side, Choice) or is_constant(side) for side in (left, right)):
        return tabulate(eq, left, right)
    if isinstance(left, tuple) and isinstance(right, tuple):
        return len(left) == len(right) and reduce(and_, map(same, left, right), True)
    if is_sequence(left) and is_sequence(right):
        a, b = as_run(left), as_run(right)
        shared = positions(least(a.length, b.length))
        return branch(equals(a.length, b.length), lambda: every(shared, lambda at: same(a.item(at), b.item(at))), bool)
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and same(tuple(left.values()), tuple(right[key] for key in left))
    return isinstance(_sample(left), dict) and isinstance(_sample(right), dict) and tabulate(eq, left, right)


@by_sort
def equal(left: Value, right: Value) -> Number:
    """The language's `==`, which refuses to compare a sequence with a single value."""
    if is_sequence(left) != is_sequence(right) or _sample(left) is None or _sample(right) is None:
        tabulate(plain.check_comparable, example(left), example(right))
    return same(left, right)


def flat_memory(value: Value) -> Value:
    """A rectangular array that lies in memory, as one row. Any other value is left as it is."""
    if isinstance(value, Run) and value.memory and isinstance(value.length, int):
        (address, item), length = value.memory, value.length
        while isinstance(item, Lists) and item.is_fixed:
            length, item = length * item.length.low, item.item
        return replace(Lists(item, ints(length, length)).load(address), is_stable=value.is_stable)
    return value


def leaves(value: Value, cost: int = 50) -> Stream:
    """The items of a sequence and of the arrays within it."""

    def visit(body: Body) -> None:
        @by_sort
        def opened(item: Value) -> None:
            each(leaves(item, cost), body) if is_array(item) else body(item)

        each(flat_memory(value), opened, cost)

    return Stream(visit)


def flattened(value: Value) -> Value:
    flat = flat_memory(value)
    if isinstance(flat, Run) and flat.memory and not isinstance(flat.memory[1].example, tuple):
        return flat
    return tabulate(FUNCTIONS["flatten"], value) if is_constant(value) else collected(leaves(value))


def candidates(collection: Value, sought: Value) -> Value:
    """What `in` and `count` compare with the sought value: a grid is opened down to its depth."""

    def opened(value: Value, levels: int) -> Value:
        def visit(body: Body) -> None:
            @by_sort
            def deeper(item: Value) -> None:
                each(opened(item, levels - 1), body) if is_sequence(item) else body(item)

            each(value, deeper)

        return Stream(visit) if levels > 0 else value

    return opened(collection, depth(collection) - 1 - depth(sought)) if is_sequence(sought) else leaves(collection)


def constant_candidates(collection: Value, sought: Value) -> Sequence[Value]:
    """The same, as the interpreter lists them, if the collection is known. Otherwise none."""
    is_known = isinstance(collection, tuple | dict) and is_constant(collection)
    return plain.candidates(collection, example(sought)) if is_known else ()


def _looked_up_in(collection: Value, sought: Value) -> Number | None:
    """Whether it is in a long constant, or in the chosen one of several."""
    if isinstance(collection, dict) and not is_sequence(sought):
        return is_among(sought, tuple(collection))
    if not isinstance(collection, Choice):
        return is_among(sought, constant_candidates(collection, sought))
    if not isinstance(_sample(collection), tuple | dict) or max(map(len, collection.options)) < MANY:
        return None
    sample = example(sought)
    pairs = [(at, item) for at, row in enumerate(collection.options) for item in plain.candidates(row, sample)]
    return is_among((collection.index, sought), pairs)


@by_sort
def contained(sought: Value, collection: Value) -> Number:
    if (found := _looked_up_in(collection, sought)) is not None:
        return found
    is_listed = is_constant(collection) or isinstance(collection, Choice)
    if isinstance(_sample(collection), str) or (is_listed and possibilities((sought, collection)) <= FEW):
        return tabulate(plain.contained, sought, collection)
    if isinstance(collection, tuple) and not any(isinstance(item, tuple | Run | Choice) for item in collection):
        return reduce(lambda found, item: found | same(item, sought), collection, False)
    return exists(candidates(collection, sought), lambda item: same(item, sought))


def compare(symbol: str, left: Value, right: Value) -> Number:
    if is_constant((left, right)):
        return tabulate(plain.COMPARISONS[symbol], left, right)
    if symbol in plain.ORDERS:
        return plain.ORDERS[symbol](number(left), number(right))
    holds = equal(left, right) if symbol in ("==", "!=") else contained(left, right)
    return holds if symbol in ("==", "in") else negation(holds)
