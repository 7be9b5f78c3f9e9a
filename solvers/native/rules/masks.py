"""Bitboards on demand: one vector comparison turns an array of bytes into an integer with a bit for each element."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from modeling.expressions.values import Value
from solvers.native.rules import code
from solvers.native.rules.code import Block, emit, write
from solvers.native.rules.control import Register, leave_if, loop, shifted
from solvers.native.rules.numbers import Flag, Int, Number, Staged, bit, bounds, least, negation, pick, word
from solvers.native.rules.operators import flat_memory
from solvers.native.rules.types import Choices, Ints
from solvers.native.rules.values import Choice, Run

MOST_BITS = 512
_PREDICATES = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


@dataclass(frozen=True)
class Mask:
    register: str
    width: int

    @staticmethod
    def constant(bits: int, width: int) -> Mask:
        return Mask(str(bits % 2**width), width)

    @staticmethod
    def filled(condition: Number, width: int) -> Mask:
        return Mask(emit(f"sext i1 {bit(condition)} to i{width}"), width)

    @staticmethod
    def below(position: Number, width: int) -> Mask:
        """The bits before a position, which is less than the width."""
        return ~Mask.constant(-1, width)._with("shl", Mask(word(position), 64).resized(width))

    @staticmethod
    def among(options: Sequence[int], index: Number, width: int) -> Mask:
        if len(set(options)) == 1:
            return Mask.constant(options[0], width)
        packed = b"".join((option % 2**width).to_bytes(width // 8, "little") for option in options)
        return Mask.load(shifted(code.table(np.frombuffer(packed, np.int64)), index * (width // 8)), width)

    @staticmethod
    def load(address: str, width: int) -> Mask:
        return Mask(emit(f"load i{width}, ptr {address}, align 8"), width)

    def store(self, address: str) -> None:
        write(f"store i{self.width} {self.register}, ptr {address}, align 8")

    def resized(self, width: int) -> Mask:
        change = "zext" if width > self.width else "trunc"
        return self if width == self.width else Mask(emit(f"{change} i{self.width} {self.register} to i{width}"), width)

    def _with(self, operation: str, other: Mask | int) -> Mask:
        operand = other.register if isinstance(other, Mask) else other
        return Mask(emit(f"{operation} i{self.width} {self.register}, {operand}"), self.width)

    def __and__(self, other: Mask | int) -> Mask:
        return self._with("and", other)

    def __or__(self, other: Mask) -> Mask:
        return self._with("or", other)

    def __xor__(self, other: Mask) -> Mask:
        return self._with("xor", other)

    def __invert__(self) -> Mask:
        return self._with("xor", -1)

    def __lshift__(self, places: int) -> Mask:
        return self._with("shl", places)

    def __rshift__(self, places: Number) -> Mask:
        return self._with("lshr", Mask(word(places), 64).resized(self.width))

    def any(self) -> Number:
        return Flag(emit(f"icmp ne i{self.width} {self.register}, 0"))

    def count(self) -> Number:
        return self._measured("ctpop", self.width)

    def each(self, body: Callable[[Number], object], most: int) -> None:
        """Visit the positions of the set bits, of which there are at most so many, from the lowest."""
        self.store(words := code.reserve(self.width // 8))
        left, base = Register(Int(self.resized(64).register)), Register()

        def next_word(done: Block, found: Block) -> None:
            leave_if(left.get(), found)
            base.add(64)
            leave_if(base.get() >= self.width, done)
            left.set(Int(Mask.load(shifted(words, base.get(0, self.width) // 8), 64).register))

        def turn(done: Block) -> None:
            if self.width > 64:
                loop(1, partial(next_word, done))
            bits = Mask(word(left.get()), 64)
            leave_if(negation(bits.any()), done)
            left.set(Int((bits & bits._with("sub", 1)).register))
            body(base.get(0, self.width - 64) + bits._measured("cttz", 63, "i1 true"))

        loop(most, turn)

    def flooded(self, start: Number, landings: Mapping[int, int], most: int) -> Mask:
        """Those of its bits that steps within it lead to. Each distance has the bits where such a step may land."""
        (Mask.below(start, self.width)._with("add", 1)).store(address := code.reserve(self.width // 8))

        def turn(done: Block) -> None:
            before = found = Mask.load(address, self.width)
            for distance, bits in landings.items():
                found |= (found << distance if distance >= 0 else found >> -distance) & (self & bits)
            found.store(address)
            leave_if(negation((found ^ before).any()), done)

        loop(most, turn)
        return Mask.load(address, self.width)

    def nth(self, n: Number) -> Number:
        """The position of the set bit that has n others below it."""
        if self.width > 64 or not deposits_quickly():
            return last_within(n, lambda below: (self & below).count(), self.width)
        return Mask(emit(f"shl i64 1, {word(n)}"), 64).deposited(self)._measured("cttz", 63, "i1 true")

    def deposited(self, places: Mask | int) -> Mask:
        """Its lowest bits, moved to the places of the other's set bits."""
        operand = places.register if isinstance(places, Mask) else places
        return Mask(code.intrinsic("i64", "x86.bmi.pdep.64", f"i64 {self.register}", f"i64 {operand}"), 64)

    def _measured(self, name: str, most: int, *options: str) -> Number:
        kind = f"i{self.width}"
        result = code.intrinsic(kind, f"{name}.{kind}", f"{kind} {self.register}", *options)
        return Int(result if self.width == 64 else emit(f"trunc {kind} {result} to i64"), 0, most)


def deposits_quickly() -> bool:
    """AMD's first processors with `pdep` take hundreds of cycles over it."""
    from solvers.native.objects import host

    return "+bmi2" in host() and not any(name in host() for name in ("bdver", "znver1", "znver2"))


def last_within(most: Number, count: Callable[[Mask], Number], width: int) -> Number:
    """The last position below which the count is at most so much, by a binary search that does not branch."""
    position: Number = 0
    for power in reversed(range((width - 1).bit_length())):
        further = least(position + 2**power, width - 1)
        position = pick(count(Mask.below(further, width)) <= most, further, position)
    return position


def across(rows: Sequence[Mask], address: str, position: Number) -> Mask:
    """Which of some masks have this bit. They also lie at the address, with zeros up to a power of two."""
    width, size = rows[0].width, 1 << (len(rows) - 1).bit_length()
    if width > 64 or size <= 4:
        bits: list[Mask] = [((row >> position).resized(64) & 1) << at for at, row in enumerate(rows)]
        return reduce(Mask.__or__, bits)
    vector = f"<{size} x i64>"
    spread = _repeated("i64", emit(f"shl i64 1, {word(position)}"), size)
    common = emit(f"and {vector} {emit(f'load {vector}, ptr {address}, align 8')}, {spread}")
    packed = emit(f"bitcast <{size} x i1> {emit(f'icmp ne {vector} {common}, zeroinitializer')} to i{size}")
    return Mask(packed, size).resized(64)


def lanes(length: int) -> int:
    """The length of the vector that covers so many bytes. LLVM is slow, or even fails, at odd lengths."""
    return 16 if length <= 16 else 32 if length <= 32 else -(-length // 64) * 64


def _repeated(kind: str, operand: str, size: int) -> str:
    single = emit(f"insertelement <{size} x {kind}> poison, {kind} {operand}, i64 0")
    return emit(f"shufflevector <{size} x {kind}> {single}, <{size} x {kind}> poison, <{size} x i32> zeroinitializer")


def _bytes(byte: Number, size: int) -> str:
    return _repeated("i8", emit(f"trunc i64 {word(byte)} to i8"), size)


def blend(address: str, size: int, position: Number, byte: Number) -> None:
    """Store a byte by storing its whole vector. A processor cannot read a vector until a smaller store has retired."""
    vector, places = f"<{size} x i8>", ", ".join(f"i8 {place}" for place in range(size))
    is_it = emit(f"icmp eq {vector} {_bytes(position, size)}, <{places}>")
    old = emit(f"load {vector}, ptr {address}, align 1")
    new = emit(f"select <{size} x i1> {is_it}, {vector} {_bytes(byte, size)}, {vector} {old}")
    write(f"store {vector} {new}, ptr {address}, align 1")


def compared(address: str, length: int, symbol: str, byte: Number) -> Mask:
    """Which of so many bytes stand in this relation to a number."""
    size = lanes(length)
    vector, width = f"<{size} x i8>", max(size, 64)
    spread = _bytes(byte, size)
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
