"""Numbers that are known only at run time. Their operators write code, and mix freely with Python's numbers.

Every integer carries its range. That is what lets most checks of indices, domains and overflow be left out.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Callable
from typing import Any, NoReturn, TypeAlias

from modeling.limits import INTEGER
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered, emit, intrinsic

Number: TypeAlias = Any
"""An `Int` or a `Real`, or one of Python's own. Conditions are the integers 0 and 1."""

LEAST, GREATEST = -INTEGER - 1, INTEGER
_SURELY_FINITE = 1e300


class Staged:
    """A value that the compiled code computes."""

    def __bool__(self) -> NoReturn:
        raise TypeError("this is not known until run time")


def _both_ways(symbol: str) -> tuple[Callable[[Any, Any], Any], Callable[[Any, Any], Any]]:
    return (lambda a, b: calculate(symbol, a, b)), (lambda a, b: calculate(symbol, b, a))


class _Arithmetic(Staged):
    __add__, __radd__ = _both_ways("+")
    __sub__, __rsub__ = _both_ways("-")
    __mul__, __rmul__ = _both_ways("*")
    __truediv__, __rtruediv__ = _both_ways("/")
    __floordiv__, __rfloordiv__ = _both_ways("//")
    __mod__, __rmod__ = _both_ways("%")
    __lt__, __gt__ = _both_ways("<")
    __le__, __ge__ = _both_ways("<=")
    __and__, __rand__ = _both_ways("and")
    __or__, __ror__ = _both_ways("or")


class Int(_Arithmetic):
    def __init__(self, register: str, low: int = LEAST, high: int = GREATEST) -> None:
        self.register, self.low, self.high = register, low, high


class Flag(Int):
    """A condition, whose register is one bit wide."""

    def __init__(self, register: str) -> None:
        super().__init__(register, 0, 1)


class Real(_Arithmetic):
    """Where integers and decimals meet, `is_whole` says which the interpreter has, since only integers can index."""

    def __init__(self, register: str, magnitude: float = math.inf, is_whole: Number = False) -> None:
        self.register, self.magnitude, self.is_whole = register, magnitude, is_whole


def is_real(number: Number) -> bool:
    return isinstance(number, Real | float)


def wholeness(number: Number) -> Number:
    return number.is_whole if isinstance(number, Real) else not isinstance(number, float)


def truncated(number: Real, rounding: str = "trunc") -> Number:
    rounded = Real(intrinsic("double", f"{rounding}.f64", f"double {number.register}"))
    require((rounded >= float(LEAST)) & (rounded < -float(LEAST)))
    most = math.ceil(min(number.magnitude + 1, -float(LEAST)))
    return assumed(Int(emit(f"fptosi double {rounded.register} to i64")), -most, most)


def bounds(number: Number) -> tuple[int, int]:
    return (number.low, number.high) if isinstance(number, Int) else (int(number), int(number))


def magnitude(number: Number) -> float:
    if is_real(number):
        return number.magnitude if isinstance(number, Real) else float(abs(number))
    return max(map(abs, bounds(number)))


def word(number: Number) -> str:
    """An integer as an operand of type i64."""
    if isinstance(number, Int):
        return emit(f"zext i1 {number.register} to i64") if isinstance(number, Flag) else number.register
    if not LEAST <= number <= GREATEST:
        raise NotLowered(f"{number} does not fit in 64 bits")
    return str(int(number))


def double(number: Number) -> str:
    if isinstance(number, Staged):
        return number.register if isinstance(number, Real) else emit(f"sitofp i64 {word(number)} to double")
    return "0x" + struct.pack(">d", number).hex()


def bit(condition: Number) -> str:
    flag = nonzero(condition)
    return flag.register if isinstance(flag, Int) else str(bool(flag)).lower()


def integer(register: str, low: int, high: int) -> Number:
    return low if low == high else Int(register, low, high)


def assumed(number: Number, low: int, high: int) -> Number:
    """The integer, which is known to lie in this range wherever the code is reached."""
    least, greatest = bounds(number)
    if max(low, least) > min(high, greatest):
        code.fault()
    if low <= least and greatest <= high:
        return number
    return integer(word(number), max(low, least), min(high, greatest))


def require(condition: Number) -> None:
    if isinstance(condition := nonzero(condition), Int):
        code.fault_unless(condition.register)
    elif not condition:
        code.fault()


def is_below(index: Number, length: Number) -> Number:
    """Whether 0 <= index < length."""
    if bounds(index)[0] >= 0 or bounds(index)[1] < max(bounds(length)[0], 0):
        return (index >= 0) & (index < length)
    return Flag(emit(f"icmp ult i64 {word(index)}, {word(length)}"))


def nonzero(number: Number) -> Number:
    return number if isinstance(number, Flag) else negation(equals(number, 0))


def negation(condition: Number) -> Number:
    return Flag(emit(f"xor i1 {bit(condition)}, true")) if isinstance(condition, Staged) else not condition


def equals(a: Number, b: Number) -> Number:
    return calculate("==", a, b) if isinstance(a, Staged) or isinstance(b, Staged) else a == b


def pick(condition: Number, a: Number, b: Number) -> Number:
    """`a if condition else b`, without a branch."""
    if not isinstance(condition, Staged):
        return a if condition else b
    if is_real(a) or is_real(b):
        chosen = emit(f"select i1 {bit(condition)}, double {double(a)}, double {double(b)}")
        return Real(chosen, max(magnitude(a), magnitude(b)), pick(condition, wholeness(a), wholeness(b)))
    ends = *bounds(a), *bounds(b)
    return integer(emit(f"select i1 {bit(condition)}, i64 {word(a)}, i64 {word(b)}"), min(ends), max(ends))


def least(a: Number, b: Number) -> Number:
    result = pick(b < a, b, a)
    return assumed(result, LEAST, min(bounds(a)[1], bounds(b)[1])) if isinstance(result, Int) else result


def greatest(a: Number, b: Number) -> Number:
    result = pick(b > a, b, a)
    return assumed(result, max(bounds(a)[0], bounds(b)[0]), GREATEST) if isinstance(result, Int) else result


def absolute(number: Number) -> Number:
    result = pick(number < 0, 0 - number, number)
    return assumed(result, 0, GREATEST) if isinstance(result, Int) else result


def finite(register: str, size: float = math.inf) -> Real:
    if not size < _SURELY_FINITE:
        unsigned = intrinsic("double", "fabs.f64", f"double {register}")
        code.fault_unless(emit(f"fcmp one double {unsigned}, {double(math.inf)}"))
    return Real(register, size if size < _SURELY_FINITE else math.inf)


def calculate(symbol: str, a: Number, b: Number) -> Number:
    """An operator on two numbers, of which at least one is staged."""
    if symbol in ("and", "or"):
        if isinstance(a, Staged) and isinstance(b, Staged):
            return Flag(emit(f"{symbol} i1 {bit(a)}, {bit(b)}"))
        known, other = (b, a) if isinstance(a, Staged) else (a, b)
        return other if bool(known) == (symbol == "and") else bool(known)
    if symbol in ("/", "//", "%"):
        require(b)
    if symbol == "/" or is_real(a) or is_real(b):
        result = _on_reals(symbol, a, b)
        if isinstance(result, Real):
            result.is_whole = symbol != "/" and wholeness(a) & wholeness(b)
        return result
    if symbol in ("//", "%"):
        return _remainder(a, b) if symbol == "%" else _quotient(a, b)
    return _compared(symbol, a, b) if symbol in ("<", "<=", "==") else _on_integers(symbol, a, b)


def _compared(symbol: str, a: Number, b: Number) -> Number:
    (low, high), (other_low, other_high) = bounds(a), bounds(b)
    if high < other_low or (symbol == "<=" and high == other_low):
        return symbol != "=="
    if low > other_high or (symbol == "<" and low == other_high):
        return False
    return Flag(emit(f"icmp {({'<': 'slt', '<=': 'sle', '==': 'eq'})[symbol]} i64 {word(a)}, {word(b)}"))


def _on_integers(symbol: str, a: Number, b: Number) -> Number:
    name, neutral = {"+": ("add", 0), "-": ("sub", 0), "*": ("mul", 1)}[symbol]
    if b == neutral or (a == neutral and symbol != "-"):
        return a if b == neutral else b
    corners = [getattr(x, f"__{name}__")(y) for x in bounds(a) for y in bounds(b)]
    low, high = min(corners), max(corners)
    if low >= LEAST and high <= GREATEST:
        return integer(emit(f"{name} nsw i64 {word(a)}, {word(b)}"), low, high)
    pair = intrinsic("{i64, i1}", f"s{name}.with.overflow.i64", f"i64 {word(a)}", f"i64 {word(b)}")
    require(negation(Flag(emit(f"extractvalue {{i64, i1}} {pair}, 1"))))
    return assumed(Int(emit(f"extractvalue {{i64, i1}} {pair}, 0")), low, high)


def _quotient(a: Number, b: Number) -> Number:
    (low, high), (least_divisor, greatest_divisor) = bounds(a), bounds(b)
    if least_divisor < 0:
        require(negation(equals(a, LEAST) & equals(b, -1)))
        ends = [max(-int(magnitude(a)), LEAST), min(int(magnitude(a)), GREATEST)]
    else:
        ends = [x // y for x in (low, high) for y in (max(least_divisor, 1), greatest_divisor)]
    if low >= 0 and least_divisor >= 0:
        return integer(emit(f"udiv i64 {word(a)}, {word(b)}"), min(ends), max(ends))
    toward_zero, left = (emit(f"{name} i64 {word(a)}, {word(b)}") for name in ("sdiv", "srem"))
    return integer(emit(f"sub i64 {toward_zero}, {word(_is_short(Int(left), b))}"), min(ends), max(ends))


def _remainder(a: Number, b: Number) -> Number:
    (low, high), (least_divisor, greatest_divisor) = bounds(a), bounds(b)
    if low >= 0 and least_divisor >= 0:
        return integer(emit(f"urem i64 {word(a)}, {word(b)}"), 0, min(high, greatest_divisor - 1))
    left = emit(f"srem i64 {word(a)}, {word(pick(equals(b, -1), 1, b))}")  # the least integer over -1 would trap
    floored = emit(f"add i64 {left}, {word(pick(_is_short(Int(left), b), b, 0))}")
    return integer(floored, min(least_divisor + 1, 0), max(greatest_divisor - 1, 0))


def _is_short(remainder: Number, divisor: Number) -> Number:
    """Whether a division that truncates stopped short of the floor."""
    return ((remainder < 0) & (divisor > 0)) | ((remainder > 0) & (divisor < 0))


def _on_reals(symbol: str, a: Number, b: Number) -> Number:
    operands = f"double {double(a)}, {double(b)}"
    if test := {"<": "olt", "<=": "ole", "==": "oeq"}.get(symbol):
        return Flag(emit(f"fcmp {test} {operands}"))
    if symbol in ("//", "%"):
        left = Real(emit(f"frem {operands}"), magnitude(b))
        is_short = _is_short(left, b)
        if symbol == "%":
            return pick(is_short, left + b, left)
        return Real(intrinsic("double", "round.f64", f"double {double((a - left) / b - is_short)}"))
    if symbol == "/":
        size = math.inf if isinstance(b, Real) else magnitude(a) / (abs(b) if isinstance(b, float) else 1)
    else:
        size = magnitude(a) * magnitude(b) if symbol == "*" else magnitude(a) + magnitude(b)
    return finite(emit(f"{({'+': 'fadd', '-': 'fsub', '*': 'fmul', '/': 'fdiv'})[symbol]} {operands}"), size)
