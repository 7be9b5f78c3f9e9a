"""Python's operators on numbers. Integers are 64 bits wide."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from solvers.native.compiler.values import (
    NUMBERS,
    OutsideSubset,
    Tuple,
    Type,
    Value,
    describe,
    integer,
    is_number,
    is_real,
    joined,
    literal,
    tuple_of,
)
from solvers.native.compiler.writing import Body

# Each with its meaning, and its instruction for integers and for floats where one is enough.
_OPERATORS: dict[type, tuple[Callable[[Any, Any], Any], str, str]] = {
    ast.Add: (operator.add, "add nsw", "fadd"),
    ast.Sub: (operator.sub, "sub nsw", "fsub"),
    ast.Mult: (operator.mul, "mul", "fmul"),
    ast.Div: (operator.truediv, "", "fdiv"),
    ast.FloorDiv: (operator.floordiv, "", ""),
    ast.Mod: (operator.mod, "", ""),
    ast.Pow: (operator.pow, "", ""),
    ast.LShift: (operator.lshift, "shl", ""),
    ast.RShift: (operator.rshift, "ashr", ""),
    ast.BitAnd: (operator.and_, "and", ""),
    ast.BitOr: (operator.or_, "or", ""),
    ast.BitXor: (operator.xor, "xor", ""),
}
_COMPARISONS: dict[type, tuple[str, str]] = {
    ast.Eq: ("eq", "oeq"),
    ast.NotEq: ("ne", "une"),
    ast.Lt: ("slt", "olt"),
    ast.LtE: ("sle", "ole"),
    ast.Gt: ("sgt", "ogt"),
    ast.GtE: ("sge", "oge"),
}
ZERO, ONE = literal(0), literal(1)


def cast(body: Body, value: Value, kind: Type) -> Value:
    if value.type is kind or value.type == kind:
        return value
    if isinstance(kind, Tuple) and len(value.items) == len(kind.items):
        return tuple_of([cast(body, item, wanted) for item, wanted in zip(value.items, kind.items, strict=True)])
    if not (is_number(value.type) and is_number(kind)):
        raise OutsideSubset(f"{describe(value.type)} is used as {describe(kind)}")
    if value.constant is not None and isinstance(kind, type):
        return literal(kind(value.constant))
    if kind is bool:
        return compare(body, ast.NotEq, value, cast(body, ZERO, value.type))
    if is_real(value.type):
        instruction = "fptosi" if kind is int else "fpext" if kind is float else "fptrunc"
    else:
        instruction = "zext" if kind is int else "uitofp" if value.type is bool else "sitofp"
    return Value(kind, (body.emit(f"{instruction} {value} to {NUMBERS[kind]}"),))


def whole(body: Body, value: Value) -> Value:
    if is_real(value.type):
        raise OutsideSubset("a float is given for an int")
    return cast(body, value, int)


def _alike(body: Body, left: Value, right: Value) -> tuple[Value, Value]:
    if not (is_number(left.type) and is_number(right.type)):
        raise OutsideSubset(f"there is no arithmetic on {describe(left.type)} and {describe(right.type)}")
    kind = int if left.type is right.type is bool else joined(left.type, right.type)
    return cast(body, left, kind), cast(body, right, kind)


def compare(body: Body, relation: type, left: Value, right: Value) -> Value:
    if relation not in _COMPARISONS:
        raise OutsideSubset("`is` does not compile")
    left, right = _alike(body, left, right)
    for_integers, for_floats = _COMPARISONS[relation]
    instruction = f"fcmp {for_floats}" if is_real(left.type) else f"icmp {for_integers}"
    return Value(bool, (body.emit(f"{instruction} {left}, {right.operand}"),))


def binary(body: Body, symbol: type, left: Value, right: Value) -> Value:
    if symbol not in _OPERATORS:
        raise OutsideSubset("`@` does not compile")
    meaning, for_integers, for_floats = _OPERATORS[symbol]
    if left.constant is not None and right.constant is not None and np.float32 not in (left.type, right.type):
        return literal(meaning(left.constant, right.constant))
    if not (left.type is right.type is bool and for_integers in ("and", "or", "xor")):
        left, right = _alike(body, left, right)
    if symbol is ast.Div and left.type is int:
        left, right = cast(body, left, float), cast(body, right, float)
    if instruction := for_floats if is_real(left.type) else for_integers:
        return Value(left.type, (body.emit(f"{instruction} {left}, {right.operand}"),))
    if symbol is ast.Pow:
        return _power(body, left, right)
    if symbol not in (ast.FloorDiv, ast.Mod):
        raise OutsideSubset("a float has no bits to work on")
    return divided(body, left, right)[symbol is ast.Mod]


def divided(body: Body, left: Value, right: Value) -> tuple[Value, Value]:
    """The quotient rounded down, and the remainder. LLVM drops the one that is not used."""
    left, right = _alike(body, left, right)
    if is_real(left.type):
        remainder = Value(left.type, (body.emit(f"frem {left}, {right.operand}"),))
        exact = binary(body, ast.Div, binary(body, ast.Sub, left, remainder), right)
        quotient = cast(body, library(body, "llvm.round.f64", exact), left.type)
    elif right.constant and right.constant > 0 and right.constant.bit_count() == 1:
        places, mask = literal(right.constant.bit_length() - 1), literal(right.constant - 1)
        return binary(body, ast.RShift, left, places), binary(body, ast.BitAnd, left, mask)
    else:
        right = body.select(cast(body, right, bool).operand, right, ONE)  # else a slip would kill the process
        quotient, remainder = (integer(body.emit(f"{each} {left}, {right.operand}")) for each in ("sdiv", "srem"))
    differ = binary(body, ast.BitXor, *(compare(body, ast.Lt, each, ZERO) for each in (remainder, right)))
    overshot = binary(body, ast.BitAnd, cast(body, remainder, bool), differ)
    wrapped = binary(body, ast.Add, remainder, right)
    return binary(body, ast.Sub, quotient, overshot), body.select(overshot.operand, wrapped, remainder)


def _power(body: Body, base: Value, exponent: Value) -> Value:
    if is_real(base.type) or (exponent.constant or 0) < 0:
        return library(body, "llvm.pow.f64", base, exponent)
    result, end = body.variable(int), body.block()
    body.store(result, ONE)
    with body.counting(ZERO, exponent, end):
        body.store(result, binary(body, ast.Mult, body.load(result), base))
    return body.load(result)


def negated(body: Body, value: Value) -> Value:
    if not is_real(value.type):
        return binary(body, ast.Sub, ZERO, value)
    return Value(value.type, (body.emit(f"fneg {value}"),)) if value.constant is None else literal(-value.constant)


def extreme(body: Body, relation: type, best: Value, *others: Value) -> Value:
    """As `min` with `Lt` and `max` with `Gt`: of equals, the first."""
    for other in others:
        best, other = _alike(body, best, other)
        best = body.select(compare(body, relation, other, best).operand, other, best)
    return best


def library(body: Body, name: str, *arguments: Value) -> Value:
    return Value(float, (body.external("double", name, *(str(cast(body, each, float)) for each in arguments)),))
