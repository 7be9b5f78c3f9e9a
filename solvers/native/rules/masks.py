"""Bitboards on demand: one vector comparison turns an array of bytes into an integer with a bit for each element."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from modeling.expressions.values import Value
from solvers.native.rules import code
from solvers.native.rules.code import Block, emit, write
from solvers.native.rules.control import leave_if, loop
from solvers.native.rules.numbers import Flag, Int, Number, Staged, bounds, negation, word
from solvers.native.rules.operators import flat_memory
from solvers.native.rules.types import Choices, Ints
from solvers.native.rules.values import Choice, Run

MOST_BITS = 512
_PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


@dataclass(frozen=True)
class Mask:
    register: str
    width: int

    def _with(self, operation: str, other: Mask | int) -> Mask:
        operand = other.register if isinstance(other, Mask) else other
        return Mask(emit(f"{operation} i{self.width} {self.register}, {operand}"), self.width)

    def __and__(self, other: Mask | int) -> Mask:
        return self._with("and", other)

    def __or__(self, other: Mask) -> Mask:
        return self._with("or", other)

    def __rshift__(self, places: int) -> Mask:
        return self._with("lshr", places)

    def any(self) -> Number:
        return Flag(emit(f"icmp ne i{self.width} {self.register}, 0"))

    def count(self) -> Number:
        return self._measured("ctpop", self.width)

    def each(self, body: Callable[[Number], object], most: int) -> None:
        """Visit the positions of the set bits, of which there are at most so many, from the lowest."""
        kind, address = f"i{self.width}", code.reserve(self.width // 8)
        write(f"store {kind} {self.register}, ptr {address}, align 8")

        def turn(done: Block) -> None:
            left = Mask(emit(f"load {kind}, ptr {address}, align 8"), self.width)
            leave_if(negation(left.any()), done)
            write(f"store {kind} {(left & left._with('sub', 1)).register}, ptr {address}, align 8")
            body(left._measured("cttz", self.width - 1, "i1 true"))

        loop(most, turn)

    def _measured(self, name: str, most: int, *options: str) -> Number:
        kind = f"i{self.width}"
        result = code.intrinsic(kind, f"{name}.{kind}", f"{kind} {self.register}", *options)
        return Int(result if self.width == 64 else emit(f"trunc {kind} {result} to i64"), 0, most)


def lanes(length: int) -> int:
    """The length of the vector that covers so many bytes. LLVM is slow, or even fails, at odd lengths."""
    return 16 if length <= 16 else 32 if length <= 32 else -(-length // 64) * 64


def compared(address: str, length: int, symbol: str, byte: Number) -> Mask:
    """Which of so many bytes stand in this relation to a number."""
    size = lanes(length)
    vector, width = f"<{size} x i8>", max(size, 64)
    single = emit(f"insertelement {vector} poison, i8 {emit(f'trunc i64 {word(byte)} to i8')}, i64 0")
    spread = emit(f"shufflevector {vector} {single}, {vector} poison, <{size} x i32> zeroinitializer")
    loaded = emit(f"freeze {vector} {emit(f'load {vector}, ptr {address}, align 1')}")
    packed = emit(f"bitcast <{size} x i1> {emit(f'icmp {_PREDICATES[symbol]} {vector} {loaded}, {spread}')} to i{size}")
    return Mask(packed if width == size else emit(f"zext i{size} {packed} to i{width}"), width) & (1 << length) - 1


def matches(array: Value, symbol: str, value: Value) -> Mask | None:
    """The elements that compare so with the value, row by row, if the array and the value allow a mask."""
    flat = flat_memory(array)
    if not (isinstance(flat, Run) and flat.memory and isinstance(flat.length, int) and 1 < flat.length <= MOST_BITS):
        return None
    address, kind = flat.memory
    if kind.size != 1 or symbol not in _PREDICATES:
        return None
    if (
        isinstance(kind, Ints)
        and isinstance(value, Int | int)
        and -128 <= min(ends := bounds(value)) <= max(ends) < 128
    ):
        return compared(address, flat.length, symbol, value)
    if (
        isinstance(kind, Choices)
        and symbol in ("==", "!=")
        and (isinstance(value, Choice) or not isinstance(value, Staged))
    ):
        sought = value.options if isinstance(value, Choice) else [value]
        if all(isinstance(option, str) for option in sought) and not any(isinstance(o, tuple) for o in kind.options):
            return compared(address, flat.length, symbol, kind.encode(value, absent=-1))
    return None
