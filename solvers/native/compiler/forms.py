"""The native forms of the primitives. Each takes an IR builder and the arguments; an array comes as Numba's struct."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from solvers.core import primitives
from solvers.native.compiler.memory import WORD

_BYTES = ir.IntType(8).as_pointer()
_INT32 = ir.IntType(32)


def _scaled(builder: Any, fraction: Any, n: Any) -> Any:
    wide = ir.IntType(128)
    product = builder.mul(builder.zext(fraction, wide), builder.zext(n, wide))
    return builder.trunc(builder.lshr(product, wide(63)), WORD)


def _read_afresh(builder: Any, cells: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(cells.data, [index]), "monotonic", 8)


def _prefetch(builder: Any, array: Any, index: Any) -> None:
    offset = builder.mul(index, builder.extract_value(array.strides, 0))
    signature = ir.FunctionType(ir.VoidType(), [_BYTES, _INT32, _INT32, _INT32])
    prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    reading, every_level, of_data = _INT32(0), _INT32(3), _INT32(1)
    builder.call(prefetch, [builder.gep(builder.bitcast(array.data, _BYTES), [offset]), reading, every_level, of_data])


def _copy_into(builder: Any, target: Any, source: Any) -> None:
    if target.data.type != source.data.type:
        raise TypeError("copy_into needs arrays of one type")
    cgutils.raw_memcpy(builder, target.data, source.data, source.nitems, source.itemsize)


def _caller(result: Any) -> Callable[..., Any]:
    def call(builder: Any, address: Any, *arguments: Any) -> Any:
        values = [each if isinstance(each, ir.Value) else each.data for each in arguments]
        signature = ir.FunctionType(result, [value.type for value in values])
        return builder.call(builder.inttoptr(address, signature.as_pointer()), values, attrs=("nounwind",))

    return call


FORMS: dict[object, Callable[..., Any]] = {
    primitives.wrapping_sum: lambda builder, a, b: builder.add(a, b),
    primitives.wrapping_product: lambda builder, a, b: builder.mul(a, b),
    primitives.scaled: _scaled,
    primitives.shift_up: lambda builder, word, places: builder.shl(word, places),
    primitives.shift_down: lambda builder, word, places: builder.lshr(word, places),
    primitives.popcount: lambda builder, word: builder.ctpop(word),
    primitives.lowest_bit: lambda builder, word: builder.cttz(word, cgutils.false_bit),
    primitives.highest_bit: lambda builder, word: builder.sub(WORD(63), builder.ctlz(word, cgutils.false_bit)),
    primitives.without_lowest: lambda builder, word: builder.and_(word, builder.sub(word, WORD(1))),
    primitives.read_afresh: _read_afresh,
    primitives.prefetch: _prefetch,
    primitives.copy_into: _copy_into,
    primitives.address_of: lambda builder, array: builder.ptrtoint(array.data, WORD),
    primitives.call_int: _caller(WORD),
    primitives.call_float: _caller(ir.DoubleType()),
}


# Numba's own `int` and `float` keep a narrow type.


def _int(value: Any) -> int:
    return np.int64(value)  # type: ignore[return-value]


def _float(value: Any) -> float:
    return np.float64(value)


BUILTINS = {"int": _int, "float": _float}
