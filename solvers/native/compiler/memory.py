"""The items of arrays and the fields of bundles, laid out as `solvers.native.layout` says."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from solvers.native.compiler.arithmetic import ONE, ZERO, binary, cast, extreme, whole
from solvers.native.compiler.values import NOTHING, NUMBERS, OutsideSubset, Value, describe, integer, part_types
from solvers.native.compiler.writing import Body
from solvers.native.layout import ArrayKind, BundleKind, Kind, is_frozen, width


class Place(NamedTuple):
    """What an expression such as `a[i]` or `bundle.field` stands for."""

    load: Callable[[], Value]
    store: Callable[[Value], object]


class Span(NamedTuple):
    """A slice."""

    start: Value | None
    stop: Value | None


def kind_of(array: Value) -> ArrayKind:
    if not isinstance(array.type, ArrayKind):
        raise OutsideSubset(f"{describe(array.type)} is not an array")
    return array.type


def shape(array: Value) -> list[Value]:
    return [integer(length) for length in array.parts[1 : 1 + kind_of(array).dimensions]]


def size(body: Body, array: Value) -> Value:
    total = ONE
    for length in shape(array):
        total = length if total is ONE else integer(body.emit(f"mul nsw {total}, {length.operand}"))
    return total


def indexed(body: Body, array: Value, indices: Sequence[Value | Span]) -> Place:
    """An item, or a view. Only the last index may be a slice, so every view is contiguous."""
    dtype, lengths = kind_of(array).dtype, shape(array)
    if len(indices) > len(lengths) or any(isinstance(index, Span) for index in indices[:-1]):
        raise OutsideSubset("these indices give no item, row or contiguous slice")
    offset, kept = ZERO, []
    for axis, length in enumerate(lengths):
        if axis:
            offset = integer(body.emit(f"mul nsw {offset}, {length.operand}"))
        if axis >= len(indices):
            kept.append(length)
            continue
        if isinstance(index := indices[axis], Span):
            stop = extreme(body, ast.Lt, _index(body, index.stop), length) if index.stop else length
            index = _index(body, index.start or ZERO)
            kept.append(extreme(body, ast.Gt, binary(body, ast.Sub, stop, index), ZERO))
        offset = binary(body, ast.Add, offset, _index(body, index)) if axis else _index(body, index)
    address = body.emit(f"getelementptr {'' if kept else 'inbounds '}{_stored(dtype)}, ptr {array.operand}, {offset}")
    if not kept:
        return _item(body, dtype, address)
    view = Value(ArrayKind(dtype, len(kept)), (address, *(length.operand for length in kept)))
    return Place(lambda: view, lambda value: fill(body, view, value))


def _index(body: Body, index: Value) -> Value:
    if index.constant is not None and index.constant < 0:
        raise OutsideSubset("a negative index would reach outside the array")
    return whole(body, index)


def fill(body: Body, array: Value, value: Value) -> Value:
    total = size(body, array)
    flat = Value(ArrayKind(kind_of(array).dtype, 1), (array.operand, total.operand))
    with body.counting(ZERO, total, body.block()) as (index, _):
        indexed(body, flat, [index]).store(value)
    return NOTHING


def _stored(dtype: np.dtype[np.generic]) -> str:
    if dtype.kind in "biu":
        return f"i{8 * dtype.itemsize}"
    if dtype not in (np.float32, np.float64):
        raise OutsideSubset(f"an array of {dtype} cannot be used")
    return "float" if dtype == np.float32 else "double"


def _item(body: Body, dtype: np.dtype[np.generic], address: str) -> Place:
    stored = _stored(dtype)
    kind = {"float": np.float32, "double": float}.get(stored, bool if dtype.kind == "b" else int)
    return _cell(body, kind, stored, address, body.module.apart("items"), is_signed=dtype.kind == "i")


def _cell(body: Body, kind: type, stored: str, address: str, promise: str, is_signed: bool = False) -> Place:
    """A number, which may have another width in memory than in a register."""
    held = NUMBERS[kind]

    def load() -> Value:
        operand = body.emit(f"load {stored}, ptr {address}, {promise}")
        if kind is bool:
            operand = body.emit(f"icmp ne {stored} {operand}, 0")
        elif stored != held:
            operand = body.emit(f"{'sext' if is_signed else 'zext'} {stored} {operand} to {held}")
        return Value(kind, (operand,))

    def store(value: Value) -> None:
        operand = cast(body, value, kind).operand
        if stored != held:
            operand = body.emit(f"{'zext' if kind is bool else 'trunc'} {held} {operand} to {stored}")
        body.write(f"store {stored} {operand}, ptr {address}, {promise}")

    return Place(load, store)


def field(body: Body, bundle: Value, name: str) -> Place | None:
    if not isinstance(bundle.type, BundleKind):
        return None
    offset, cls = 0, bundle.type.cls
    for each, kind in bundle.type.fields:
        if each == name:
            varies = isinstance(kind, type) and not is_frozen(cls)
            return words(body, kind, bundle.operand, offset, f"{cls.__name__}.{name}" if varies else None)
        offset += width(kind)
    return None


def words(body: Body, kind: Kind, block: str, offset: int, region: str | None = None) -> Place:
    """The value at an offset in a block of words. Without a region, it is promised never to change."""

    def address(place: int = 0) -> str:
        return body.emit(f"getelementptr inbounds i64, ptr {block}, i64 {offset + place}")

    def load() -> Value:
        loads = [f"load {part}, ptr {address(place)}, {promise}" for place, part in enumerate(part_types(kind))]
        return Value(kind, tuple(map(body.emit, loads)))

    promise = body.module.apart(region) if region else "!invariant.load !{}"
    if not isinstance(kind, type):
        return Place(load, _refuse)
    cell = _cell(body, kind, "double" if kind is float else "i64", address(), promise)
    return cell if region else Place(cell.load, _refuse)


def _refuse(_: Value) -> None:
    raise OutsideSubset("only the numbers of a bundle that is not frozen can be assigned")
