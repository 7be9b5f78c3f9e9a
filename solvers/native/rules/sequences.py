"""The builtins on sequences and numbers, as `modeling.expressions.sequences` defines them."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce
from operator import lt

from modeling import limits
from modeling.expressions import sequences as plain
from modeling.expressions.values import Value
from solvers.native.rules import code, masks
from solvers.native.rules.code import NotLowered
from solvers.native.rules.control import RealRegister, Register, provided, repeat, shifted
from solvers.native.rules.decimals import operated, settled
from solvers.native.rules.flow import (
    Body,
    Result,
    Stream,
    branch,
    by_sort,
    collected,
    each,
    exists,
    mapped,
    positions,
)
from solvers.native.rules.indexing import count_from, fixed_items
from solvers.native.rules.inference import as_run, example, item_type
from solvers.native.rules.lookups import looked_up
from solvers.native.rules.numbers import (
    Int,
    Number,
    Real,
    absolute,
    assumed,
    bounds,
    double,
    equals,
    is_real,
    least,
    magnitude,
    negation,
    pick,
    require,
    truncated,
    wholeness,
)
from solvers.native.rules.operators import candidates, constant_candidates, flattened, is_sequence, leaves, same
from solvers.native.rules.types import Lists, ints
from solvers.native.rules.values import Choice, Run, is_constant, item_at, number, tabulate, truth, whole

_SAFE_SUBTOTAL = 2**44
"""So many places may each add this much to one register that it cannot overflow."""


def length(sequence: Value) -> Number:
    return total(_over(sequence, lambda _: 1)) if isinstance(sequence, Stream) else as_run(sequence).length


def _over(sequence: Value, function: Callable[[Value], Value]) -> Stream:
    return Stream(lambda body: each(sequence, lambda item: body(function(item))))


def total(sequence: Value, start: Value = 0) -> Number:
    """Integers and reals are summed apart, since whether there are any reals shows only at the end."""
    start = number(start)
    small, large, real = Register(), Register(), RealRegister(0)
    trips, low, high, has_large, has_real = code.current().trips, 0, 0, False, False

    def add(item: Value) -> None:
        nonlocal low, high, has_large, has_real
        term, times = number(item), code.current().trips // trips
        if is_real(term):
            has_real = True
            real.set(operated("+", real.get(), term))
        elif magnitude(term) * times > _SAFE_SUBTOTAL:
            has_large = True
            large.set(large.get() + term)
        else:
            low, high = low + times * min(bounds(term)[0], 0), high + times * max(bounds(term)[1], 0)
            small.add(term)

    if is_real(start):
        add(start)
    each(leaves(sequence), add)
    wholes = small.get(low, high) + (large.get() if has_large else 0) + (0 if is_real(start) else start)
    return operated("+", real.get(), wholes) if has_real else wholes


def extremum(better: Callable[[Number, Number], Number], worst: int) -> Callable[..., Value]:
    def lowered(sequence: Value, default: Value = None) -> Value:
        if isinstance(sequence, tuple) and sequence and all(isinstance(n, Int | Real | int | float) for n in sequence):
            return reduce(better, sequence)
        is_found, best, real = Register(), Register(worst), RealRegister(math.copysign(math.inf, worst))
        met: list[Number] = []

        def meet(item: Value) -> None:
            met.append(candidate := number(item))
            is_found.set(1)
            real.set(better(real.get(), candidate))
            if not is_real(candidate):
                best.set(better(best.get(), candidate))

        def result() -> Number:
            if any(map(is_real, met)):
                return real.get()
            return best.get(min(bounds(n)[0] for n in met), max(bounds(n)[1] for n in met))

        each(leaves(sequence), meet)
        return branch(bool(met) and is_found.get(0, 1), result, lambda: code.fault() if default is None else default)

    return lowered


def any_of(sequence: Value) -> Number:
    return exists(leaves(sequence), truth)


def all_of(sequence: Value) -> Number:
    return negation(exists(leaves(sequence), lambda item: negation(truth(item))))


@by_sort
def count(sequence: Value, value: Value) -> Number:
    if mask := masks.matches(sequence, "==", value):
        return mask.count()
    times = Counter(map(plain.hashable, items := constant_candidates(sequence, value)))
    if (found := looked_up(value, items, [times[plain.hashable(item)] for item in items], 0)) is not None:
        return found
    return total(_over(candidates(sequence, value), lambda item: same(item, value)))


def span(start: Value, stop: Value = None, step: Value = 1) -> Run:
    first, end, stride = map(whole, (0, start, step) if stop is None else (start, stop, step))
    require(stride)
    size = count_from(first, end, stride)
    require(size <= limits.SEQUENCE_LENGTH)
    (low, high), (least_end, greatest_end) = bounds(first), bounds(end)
    low = min(low, least_end + 1) if bounds(stride)[0] < 0 else low
    high = max(high, greatest_end - 1) if bounds(stride)[1] > 0 else high
    size = assumed(size, 0, limits.SEQUENCE_LENGTH)
    return Run(size, lambda at: assumed(first + at * stride, low, high), is_stable=True)


def _view(runs: Sequence[Run], size: Number, item: Callable[[Number], Value]) -> Run:
    return Run(size, item, is_stable=all(run.is_stable for run in runs))


def enumeration(sequence: Value, start: Value = 0) -> Value:
    run, first = as_run(sequence), whole(start)
    if isinstance(sequence, tuple):
        return tuple((first + at, item) for at, item in enumerate(sequence))
    return _view([run], run.length, lambda at: (first + at, run.item(at)))


def zipped(*columns: Value) -> Value:
    runs = list(map(as_run, columns))
    size = reduce(least, (run.length for run in runs))
    view = _view(runs, size, lambda at: tuple(item_at(run, at) for run in runs))
    return fixed_items(view) if all(isinstance(column, tuple) for column in columns) else view


def backwards(sequence: Value) -> Value:
    run = as_run(sequence)
    if isinstance(sequence, tuple):
        return sequence[::-1]
    return _view([run], run.length, lambda at: item_at(run, run.length - 1 - at))


def concat(*sequences: Value) -> Value:
    if all(isinstance(sequence, tuple) for sequence in sequences):
        return plain.concat(*sequences)
    return collected(Stream(lambda body: each(sequences, lambda part: each(part, body))))


def reshape(sequence: Value, *shape: Value) -> Value:
    flat, sizes = as_run(flattened(sequence)), list(map(whole, fixed_items(flattened(shape))))
    require(
        bool(sizes) and reduce(lambda sound, size: sound & (size >= 0), sizes, equals(math.prod(sizes), flat.length))
    )

    def part(level: int, row: Number) -> Value:
        if level == len(sizes):
            return item_at(flat, row)
        size = assumed(sizes[level], 0, limits.SEQUENCE_LENGTH)
        return _view([flat], size, lambda at: part(level + 1, row * size + at))

    return part(0, 0)


def unique(sequence: Value) -> Value:
    run = as_run(sequence)

    def firsts(body: Body) -> None:
        def visit(at: Number) -> None:
            item = run.item(at)
            is_repeat = exists(positions(at), lambda earlier: same(run.item(earlier), item))
            provided(negation(is_repeat), lambda: body(item))

        repeat(run.length, visit)

    return collected(Stream(firsts))


@by_sort
def precedes(a: Value, b: Value) -> Number:
    """Python's `<`, which goes by the first items of two sequences that differ."""
    if isinstance(example(a), str) and isinstance(example(b), str):
        return tabulate(lt, a, b)
    if not (is_sequence(a) and is_sequence(b)):
        return number(a) < number(b)
    left, right, answer = as_run(a), as_run(b), Result()

    def compare(at: Number) -> None:
        x, y = item_at(left, at), item_at(right, at)
        provided(negation(same(x, y)), lambda: answer.give(precedes(x, y)))

    def to_the_end() -> Number:
        each(positions(least(left.length, right.length)), compare)
        return left.length < right.length

    return answer.of(to_the_end)


def ordered(sequence: Value, reverse: Value = False) -> Value:
    """Each item goes to its rank: the number of items that belong before it."""
    run, is_reversed = as_run(sequence), truth(reverse)
    kind = Lists(item_type(run), ints(run.most, run.most))
    address = code.reserve(kind.size)

    def is_before(first: Number, second: Number) -> Number:
        a, b = run.item(first), run.item(second)
        return branch(
            same(a, b),
            lambda: first < second,
            lambda: branch(is_reversed, lambda: precedes(b, a), lambda: precedes(a, b)),
        )

    def place(at: Number) -> None:
        rank = assumed(total(_over(positions(run.length), lambda other: is_before(other, at))), 0, run.most - 1)
        kind.item.store(shifted(address, rank * kind.item.size), run.item(at))

    repeat(run.length, place)
    return replace(kind.load(address), length=run.length, is_stable=True)


@by_sort
def unsigned(value: Value) -> Value:
    return mapped(value, unsigned) if is_sequence(value) else absolute(number(value))


def integer(value: Value, rounding: str = "trunc") -> Number:
    if isinstance(value, Choice):
        return tabulate(plain.integer if rounding == "trunc" else plain.rounded, value)
    return truncated(value, rounding) if isinstance(value := number(value), Real) else value


def rounded(value: Value, digits: Value = None) -> Number:
    return integer(value, "roundeven") if digits is None else tabulate(plain.rounded, value, digits)


def square_root(value: Value) -> Number:
    require((given := number(value)) >= 0)
    root = Real(code.intrinsic("double", "sqrt.f64", f"double {double(given)}"), math.sqrt(magnitude(given)))
    return pick(wholeness(given), root, settled(root)) if is_real(given) else root


def mapping(pairs: Value) -> Value:
    listed = [fixed_items(pair) for pair in fixed_items(pairs)]
    if not all(is_constant(key) for key, _ in listed):
        raise NotLowered("the keys of a mapping must not depend on the state")
    tabulate(plain.mapping, tuple((key, 0) for key, _ in listed))
    return dict(listed)
