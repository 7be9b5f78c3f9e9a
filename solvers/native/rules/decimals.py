"""Arithmetic without rounding errors in its decimals, step for step as in `modeling.expressions.decimals`."""

from __future__ import annotations

from modeling.expressions.decimals import COMMON_PARTS, DECIMAL_PARTS, MOST_PARTS, ROUNDING
from solvers.native.rules.code import emit, intrinsic
from solvers.native.rules.numbers import Number, Real, calculate, double, equals, is_real, magnitude, pick, wholeness


def operated(symbol: str, a: Number, b: Number) -> Number:
    """The language's operator on two numbers, of which at least one is staged."""
    result = calculate(symbol, a, b)
    return corrected(symbol, a, b, result) if is_real(a) or is_real(b) else result


def corrected(symbol: str, a: Number, b: Number, result: Real) -> Real:
    if symbol in ("+", "-", "%"):
        exact = settled(result, _unchecked("fadd", _size(a), _size(b)))
    elif symbol == "**":
        exact = settled(result, _unchecked("fmul", _size(result), _unchecked("fadd", 1, _size(b))))
    else:
        exact = result if symbol == "//" else settled(result)
    if symbol in ("//", "%"):
        times = settled(_unchecked("fdiv", a, b))
        divides = (_size(times) < MOST_PARTS) & equals(times, _nearest_whole(times))
        exact = pick(divides, times if symbol == "//" else 0.0, exact)
    if symbol != "**":
        exact = pick(wholeness(a) & wholeness(b), result, exact)
    return Real(exact.register, result.magnitude, result.is_whole)


def settled(value: Real, size: Real | None = None) -> Real:
    """The size is the value's own, unless it is given."""
    size = _size(value) if size is None else size
    decimal_parts, best = DECIMAL_PARTS[-1], value
    for parts in reversed(DECIMAL_PARTS[:-1]):
        decimal_parts = pick(size < MOST_PARTS / parts, parts, decimal_parts)
    error = _unchecked("fmul", size, ROUNDING)
    for parts, coarsest in ((COMMON_PARTS, COMMON_PARTS), (decimal_parts, DECIMAL_PARTS[-1])):  # the later one wins
        near = _unchecked("fdiv", _nearest_whole(_unchecked("fmul", value, parts)), parts)
        is_near = _size(_unchecked("fsub", near, value)) <= error
        best = pick((size < MOST_PARTS / coarsest) & is_near, near, best)
    return Real(best.register, magnitude(value), value.is_whole)


def _unchecked(instruction: str, a: Number, b: Number) -> Real:
    """An overflow here is no fault of the rules."""
    return Real(emit(f"{instruction} double {double(a)}, {double(b)}"))


def _size(number: Number) -> Real:
    return Real(intrinsic("double", "fabs.f64", f"double {double(number)}"))


def _nearest_whole(number: Real) -> Real:
    return Real(intrinsic("double", "roundeven.f64", f"double {number.register}"))
