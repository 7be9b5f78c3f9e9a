"""The native forms of the builtins, of `math` and of the primitives. Each takes the body and the arguments."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable
from functools import partial

import numpy as np

from solvers.core import primitives
from solvers.native.compiler.arithmetic import (
    ONE,
    binary,
    cast,
    compare,
    divided,
    extreme,
    library,
    whole,
)
from solvers.native.compiler.memory import fill, kind_of, shape, size
from solvers.native.compiler.values import (
    NOTHING,
    NUMBERS,
    OutsideSubset,
    Tuple,
    Value,
    integer,
    is_real,
    literal,
    tuple_of,
)
from solvers.native.compiler.writing import Body
from solvers.native.layout import ArrayKind

Form = Callable[..., Value]


def length(_: Body, sequence: Value) -> Value:
    return literal(len(sequence.type.items)) if isinstance(sequence.type, Tuple) else shape(sequence)[0]


def _abs(body: Body, number: Value) -> Value:
    if is_real(number.type):
        name = f"llvm.fabs.f{64 if number.type is float else 32}"
        return Value(number.type, (body.external(NUMBERS[number.type], name, str(number)),))
    return _on_word("abs", "i1 false")(body, number)


def _extreme(relation: type) -> Form:
    return lambda body, first, *rest: extreme(body, relation, *((first, *rest) if rest else first.items))


def _converter(kind: type) -> Form:
    return lambda body, number: cast(body, number, kind)


def _library(name: str) -> Form:
    return lambda body, *numbers: library(body, name, *numbers)


def _rounding(name: str) -> Form:
    """An integer is left as it is, since a double would lose its lowest digits."""
    return lambda body, number: cast(body, library(body, name, number) if is_real(number.type) else number, int)


def _size_is(relation: type) -> Form:
    return lambda body, number: compare(body, relation, _abs(body, number), literal(math.inf))


def _instruction(name: str) -> Form:
    return lambda body, a, b: integer(body.emit(f"{name} {whole(body, a)}, {whole(body, b).operand}"))


def _on_word(name: str, *flags: str) -> Form:
    return lambda body, word: integer(body.external("i64", f"llvm.{name}.i64", str(whole(body, word)), *flags))


def _highest_bit(body: Body, word: Value) -> Value:
    return binary(body, ast.Sub, literal(63), _on_word("ctlz", "i1 false")(body, word))


def _without_lowest(body: Body, word: Value) -> Value:
    return binary(body, ast.BitAnd, word, _instruction("sub")(body, word, ONE))


def _scaled(body: Body, fraction: Value, n: Value) -> Value:
    a, b = (body.emit(f"zext {whole(body, each)} to i128") for each in (fraction, n))
    product = body.emit(f"mul i128 {a}, {b}")
    return integer(body.emit(f"trunc i128 {body.emit(f'lshr i128 {product}, 63')} to i64"))


def _read_afresh(body: Body, cells: Value, index: Value) -> Value:
    address = body.emit(f"getelementptr i64, ptr {cells.operand}, {index}")
    return integer(body.emit(f"load atomic i64, ptr {address} monotonic, align 8"))


def _prefetch(body: Body, array: Value, index: Value) -> Value:
    for factor in (*shape(array)[1:], literal(kind_of(array).dtype.itemsize)):
        index = binary(body, ast.Mult, index, factor)
    address = body.emit(f"getelementptr i8, ptr {array.operand}, {index}")
    reading, every_level, of_data = "i32 0", "i32 3", "i32 1"
    body.external("void", "llvm.prefetch.p0", f"ptr {address}", reading, every_level, of_data)
    return NOTHING


def _copy_into(body: Body, target: Value, source: Value) -> Value:
    if (dtype := kind_of(source).dtype) != kind_of(target).dtype:
        raise OutsideSubset("copy_into needs arrays of one type")
    amount = binary(body, ast.Mult, size(body, source), literal(dtype.itemsize))
    ends = f"ptr {target.operand}", f"ptr {source.operand}"
    body.external("void", "llvm.memcpy.p0.p0.i64", *ends, str(amount), "i1 false")
    return NOTHING


def _call(result: type, body: Body, address: Value, *arguments: Value) -> Value:
    passed = [
        f"ptr {each.operand}"
        if isinstance(each.type, ArrayKind)
        else str(cast(body, each, float if is_real(each.type) else int))
        for each in arguments
    ]
    return Value(result, (body.call(NUMBERS[result], body.emit(f"inttoptr {address} to ptr"), ", ".join(passed)),))


FORMS: dict[object, Form] = {
    **{kind: _converter(kind) for kind in (int, float, bool, np.float32)},
    len: length,
    abs: _abs,
    min: _extreme(ast.Lt),
    max: _extreme(ast.Gt),
    divmod: lambda body, a, b: tuple_of([*divided(body, a, b)]),
    round: _rounding("llvm.rint.f64"),
    math.floor: _rounding("llvm.floor.f64"),
    math.ceil: _rounding("llvm.ceil.f64"),
    **{getattr(math, name): _library(f"llvm.{name}.f64") for name in ("sqrt", "exp", "log", "log2", "copysign")},
    math.tanh: _library("tanh"),
    math.isinf: _size_is(ast.Eq),
    math.isfinite: _size_is(ast.Lt),
    math.isnan: lambda body, number: compare(body, ast.NotEq, number, number),
    np.ndarray.fill: fill,
    primitives.wrapping_sum: _instruction("add"),
    primitives.wrapping_product: _instruction("mul"),
    primitives.scaled: _scaled,
    primitives.shift_up: _instruction("shl"),
    primitives.shift_down: _instruction("lshr"),
    primitives.popcount: _on_word("ctpop"),
    primitives.lowest_bit: _on_word("cttz", "i1 false"),
    primitives.highest_bit: _highest_bit,
    primitives.without_lowest: _without_lowest,
    primitives.read_afresh: _read_afresh,
    primitives.prefetch: _prefetch,
    primitives.copy_into: _copy_into,
    primitives.address_of: lambda body, array: integer(body.emit(f"ptrtoint ptr {array.operand} to i64")),
    primitives.call_int: partial(_call, int),
    primitives.call_float: partial(_call, float),
}
