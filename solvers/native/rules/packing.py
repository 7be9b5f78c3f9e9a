"""Packs a position into as few words as its domains allow, with the key first.

An element is one or more small codes (a cell has one for each coordinate). An array of bytes is packed by planes: one
vector operation gathers the same bit of up to 64 codes. A variable that would take too much code is copied as it lies.
"""

from __future__ import annotations

import struct
from dataclasses import dataclass

import numpy as np

from modeling import arrays
from modeling.expressions.values import Value
from modeling.rules.model import Position, RulesModel
from solvers.native.rules import code
from solvers.native.rules.code import emit, write
from solvers.native.rules.control import repeat, shifted
from solvers.native.rules.masks import lanes
from solvers.native.rules.state import State, declared_type, mover_type
from solvers.native.rules.types import Choices, Ints, Tuples, Type

_SHORTEST_PLANE = 6
_MOST_FIELDS = 96
_WORD = 64
_REMEMBERED = 8


@dataclass(frozen=True)
class _Field:
    """Some bits of one word: all of one code, or the same bit of several."""

    name: str
    """Of a variable; the mover's is empty."""
    first: int
    """The number of its first code within the variable."""
    offset: int
    """Of that code, in bytes."""
    kind: Ints
    plane: int | None
    width: int
    word: int
    shift: int

    @property
    def memory_type(self) -> str:
        return f"i{8 * self.kind.size}" if self.plane is None else f"<{lanes(self.width)} x i8>"

    def constant(self, number: int) -> str:
        return str(number) if self.plane is None else f"splat (i8 {number})"


def _codes(kind: Type) -> list[Ints]:
    if isinstance(kind, Tuples):
        return [part for item in kind.items for part in _codes(item)]
    assert isinstance(kind, Ints | Choices)
    return [kind.codes if isinstance(kind, Choices) else kind]


def codes_format(kind: Type) -> str:
    """Of one element, for `struct`."""
    return "".join({1: "b", 2: "h", 4: "i", 8: "q"}[part.size] for part in _codes(kind))


class Packing:
    def __init__(self, model: RulesModel, has_mover: bool) -> None:
        self._model = model
        self._elements = {name: declared_type(declaration.domain) for name, declaration in model.state.items()}
        self._fields: list[_Field] = []
        self._copied: dict[str, int] = {}
        """The first word of each variable that is copied."""
        self._used: list[int] = [0]
        self._first_open = 0
        for name in [*(name for name in model.state if name not in model.unkeyed), *[""] * has_mover]:
            self._add(name)
        self.key_words = self._first_open = len(self._used)
        self._used += [0] * bool(model.unkeyed)
        for name in sorted(model.unkeyed):
            self._add(name)
        self.state_words = len(self._used)
        self._recent: tuple[tuple[Position, arrays.Ints], ...] = ()

    def _kinds(self, name: str) -> list[Ints]:
        return _codes(self._elements[name]) * self._model.state[name].size if name else [mover_type(self._model)]

    def _add(self, name: str) -> None:
        kinds, offset = self._kinds(name), 0
        is_planar = len(kinds) >= _SHORTEST_PLANE and len(set(kinds)) == 1 and kinds[0].size == 1 and _bits(kinds[0])
        if (len(kinds) * _bits(kinds[0]) // _WORD if is_planar else len(kinds)) > _MOST_FIELDS:
            self._copied[name] = len(self._used)
            self._used += [_WORD] * -(-self._bytes(name).size // 8)
        elif is_planar:
            for first in range(0, len(kinds), _WORD):
                width = min(_WORD, len(kinds) - first)
                for plane in range(_bits(kinds[0])):
                    self._fields.append(_Field(name, first, first, kinds[0], plane, width, *self._room(width)))
        else:
            for first, kind in enumerate(kinds):
                self._fields.append(_Field(name, first, offset, kind, None, _bits(kind), *self._room(_bits(kind))))
                offset += kind.size

    def _bytes(self, name: str) -> struct.Struct:
        return struct.Struct("=" + codes_format(self._elements[name]) * self._model.state[name].size)

    def _room(self, width: int) -> tuple[int, int]:
        """The first gap that is wide enough, among the last few words."""
        open_words = range(max(self._first_open, len(self._used) - 8), len(self._used))
        word = next((word for word in open_words if self._used[word] + max(width, 1) <= _WORD), len(self._used))
        self._used += [0] * (word == len(self._used))
        self._used[word] += width
        return word, self._used[word] - width

    def words_of(self, position: Position) -> arrays.Ints:
        for known, packed in self._recent:
            if known is position:
                return packed
        codes = {"": [position.mover]}
        for (name, declaration), value in zip(self._model.state.items(), position.values, strict=True):
            codes[name] = [
                each for item in declaration.elements(value) for each in _encoded(self._elements[name], item)
            ]
        words = [0] * self.state_words
        for field in self._fields:
            if field.plane is None:
                bits = codes[field.name][field.first] - field.kind.low
            else:
                some = codes[field.name][field.first : field.first + field.width]
                bits = sum((each - field.kind.low >> field.plane & 1) << at for at, each in enumerate(some))
            words[field.word] |= bits << field.shift
        packed = np.array(words, dtype=np.uint64).view(np.int64)
        for name, first in self._copied.items():
            self._bytes(name).pack_into(packed.data, 8 * first, *codes[name])
        return packed

    def remember(self, position: Position, words: arrays.Ints) -> None:
        """In a game, the position that one machine has just given is loaded into several others."""
        self._recent = (position, words), *self._recent[: _REMEMBERED - 1]

    def pack(self, state: State, words: str, count: int) -> None:
        """Write the code that stores the first so many words."""
        places, made = self._places(state, is_read=True), dict[int, str]()
        for field in self._fields:
            if field.word < count:
                bits = emit(f"shl i64 {_gathered(field, shifted(places[field.name], field.offset))}, {field.shift}")
                made[field.word] = emit(f"or i64 {made.get(field.word, 0)}, {bits}")
        code.clear(words, 8 * count)
        for at, word in made.items():
            write(f"store i64 {word}, ptr {shifted(words, 8 * at)}")
        for name, first in self._copied.items():
            if first < count:
                code.copy(shifted(words, 8 * first), places[name], self._bytes(name).size)

    def spread(self, state: State, image: str) -> None:
        """Write the code that copies out each variable by its declared type, and then the mover."""
        places, offset = self._places(state, is_read=True), 0
        for name in self._elements:
            code.copy(shifted(image, offset), places[name], size := self._bytes(name).size)
            offset += size
        code.copy(shifted(image, offset), places[""], state.layout.mover.size)

    def unpack(self, words: str, state: State) -> None:
        places = self._places(state, is_read=False)
        state.set_mover(0)
        for name, first in self._copied.items():
            code.copy(places[name], shifted(words, 8 * first), self._bytes(name).size)
        for field in self._fields:
            word = emit(f"lshr i64 {emit(f'load i64, ptr {shifted(words, 8 * field.word)}')}, {field.shift}")
            _scatter(field, shifted(places[field.name], field.offset), word)
        for name, kind in self._elements.items():
            if kind != state.layout.elements[name]:
                self._convert(name, kind, places[name], state.layout.elements[name], state.place(name))

    def _places(self, state: State, is_read: bool) -> dict[str, str]:
        """Where each variable lies by its declared type. One that has been given more room gets a copy."""
        places = {name: state.place(name) for name in ["", *self._elements]}
        for name, kind in self._elements.items():
            if kind != state.layout.elements[name]:
                places[name] = code.reserve(kind.size * self._model.state[name].size)
                if is_read:
                    self._convert(name, state.layout.elements[name], state.place(name), kind, places[name])
        return places

    def _convert(self, name: str, old: Type, source: str, new: Type, target: str) -> None:
        repeat(
            self._model.state[name].size,
            lambda at: new.store(shifted(target, at * new.size), old.load(shifted(source, at * old.size))),
        )


def _bits(kind: Ints) -> int:
    return (kind.high - kind.low).bit_length()


def _encoded(kind: Type, element: Value) -> list[int]:
    if isinstance(kind, Tuples):
        return [each for item, part in zip(kind.items, element, strict=True) for each in _encoded(item, part)]
    return [kind.options.index(element) if isinstance(kind, Choices) else int(element)]


def _gathered(field: _Field, address: str) -> str:
    kind = field.memory_type
    codes = emit(f"sub {kind} {emit(f'load {kind}, ptr {address}, align 1')}, {field.constant(field.kind.low)}")
    if field.plane is not None:
        raised = emit(f"shl {kind} {emit(f'freeze {kind} {codes}')}, {field.constant(7 - field.plane)}")
        signs, kind = emit(f"icmp slt {kind} {raised}, zeroinitializer"), f"i{lanes(field.width)}"
        codes = emit(f"bitcast <{lanes(field.width)} x i1> {signs} to {kind}")
    return emit(f"and i64 {codes if kind == 'i64' else emit(f'zext {kind} {codes} to i64')}, {(1 << field.width) - 1}")


def _scatter(field: _Field, address: str, word: str) -> None:
    """A plane is added to those below it. The lanes past its end are written back as they were."""
    kind, start = field.memory_type, field.constant(field.kind.low)
    scalar = kind if field.plane is None else f"i{lanes(field.width)}"
    bits = emit(f"and i64 {word}, {(1 << field.width) - 1}")
    bits = bits if scalar == "i64" else emit(f"trunc i64 {bits} to {scalar}")
    if field.plane is not None:
        flags, old = f"<{lanes(field.width)} x i1>", emit(f"load {kind}, ptr {address}, align 1")
        spread, own = (emit(f"bitcast {scalar} {each} to {flags}") for each in (bits, (1 << field.width) - 1))
        bits = emit(f"select {flags} {spread}, {kind} {field.constant(1 << field.plane)}, {kind} zeroinitializer")
        start = old if field.plane else emit(f"select {flags} {own}, {kind} {start}, {kind} {old}")
    write(f"store {kind} {emit(f'add {kind} {start}, {bits}')}, ptr {address}, align 1")
