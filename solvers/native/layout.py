"""How a kernel's arguments lie in memory: as 64-bit words, which both sides of a native call agree on.

A scalar is one word. An array is its address and then its shape. A bundle is the address of its fields' words.
"""

from __future__ import annotations

import ctypes
import dataclasses
import struct
from collections.abc import Callable, Sequence
from functools import cache
from operator import is_
from typing import Any, NamedTuple, TypeAlias, get_args, get_type_hints

import numpy as np

from solvers.core.budget import Pulse

SCALARS = (int, float, bool)
_FORMATS: dict[type, str] = {int: "q", float: "d", bool: "q"}


class ArrayKind(NamedTuple):
    dtype: np.dtype[Any]
    dimensions: int


class BundleKind(NamedTuple):
    cls: Any
    fields: tuple[tuple[str, Kind], ...]


Kind: TypeAlias = type | ArrayKind | BundleKind


class PlainOnly(Exception):
    """An argument is, or holds, an ordinary Python object."""


@cache
def hints(annotated: Any) -> dict[str, Any]:
    return get_type_hints(annotated)


def kinds_of(function: Callable[..., object], arguments: Sequence[object]) -> tuple[Kind, ...]:
    names = function.__code__.co_varnames[: function.__code__.co_argcount]
    return tuple(_kind(value, hints(function)[name]) for name, value in zip(names, arguments, strict=True))


def result_kinds(function: Callable[..., object]) -> tuple[type, ...]:
    """The scalars that a kernel returns."""
    hint = hints(function)["return"]
    return (hint,) if hint in SCALARS else get_args(hint)


def width(kind: Kind) -> int:
    return 1 + kind.dimensions if isinstance(kind, ArrayKind) else 1


def is_frozen(cls: Any) -> bool:
    return bool(cls.__dataclass_params__.frozen)


def _kind(value: Any, hint: Any) -> Kind:
    if hint is int or hint is float or hint is bool:
        return hint
    if isinstance(value, np.ndarray):
        return ArrayKind(value.dtype, value.ndim)
    if not _is_bundle(value):
        raise PlainOnly
    cls: Any = type(value)
    plan, parts = _plan(cls), []
    for name, is_required in plan.parts:
        held = getattr(value, name)
        if is_required or isinstance(held, np.ndarray) or _is_bundle(held):
            parts.append((name, _kind(held, None)))
    return BundleKind(cls, (*plan.scalars, *parts))


def _is_bundle(value: object) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


class _Plan(NamedTuple):
    """The public fields of a class. Its scalars are the same in every bundle, so they come first, packed as one."""

    scalars: list[tuple[str, type]]
    packing: struct.Struct
    parts: list[tuple[str, bool]]
    """Each with whether its annotation promises something that native code can see."""


@cache
def _plan(cls: Any) -> _Plan:
    fields = [(field.name, hints(cls)[field.name]) for field in dataclasses.fields(cls) if field.name[0] != "_"]
    scalars = [(name, hint) for name, hint in fields if hint in SCALARS]
    parts = [(name, getattr(hint, "_is_protocol", False)) for name, hint in fields if hint not in SCALARS]
    return _Plan(scalars, struct.Struct("".join(_FORMATS[hint] for _, hint in scalars)), parts)


class Frame:
    """The words of a call. A bundle that is reached by two paths is laid out once."""

    def __init__(self, kinds: Sequence[Kind], arguments: Sequence[object]) -> None:
        self._kinds, self._arguments = kinds, arguments
        self._blocks: dict[int, tuple[Any, Any]] = {}
        self._owners: list[object] = []
        self._names: list[str] = []
        self._parts: list[object] = []
        self._pieces = list(map(self._words, kinds, arguments))
        self.words = _block(b"".join(self._pieces))
        self._changing = [
            (each, block, _plan(each.__class__)) for each, block in self._blocks.values() if not is_frozen(each)
        ]

    def refill(self, arguments: Sequence[object]) -> bool:
        """Get ready for another call, if only scalars and the pulse have changed. That is quicker than a new frame."""
        for at, (kind, old, new) in enumerate(zip(self._kinds, self._arguments, arguments, strict=True)):
            if isinstance(new, Pulse) and new is not old:
                self._pulse = Frame([kind], [new])  # held, since it owns the pulse's words
                self._pieces[at] = self._pulse._pieces[0]
            elif not (old is new or isinstance(kind, type)):
                return False
            elif not isinstance(kind, BundleKind):
                self._pieces[at] = self._words(kind, new)
        self._arguments = arguments
        if not all(map(is_, map(getattr, self._owners, self._names), self._parts)):
            return False
        for bundle, block, plan in self._changing:
            if plan.scalars:
                plan.packing.pack_into(block, 0, *_scalars(bundle))
        self.words = _block(b"".join(self._pieces))
        return True

    def copy_back(self) -> None:
        for bundle, block, plan in self._changing:
            for (name, kind), number in zip(plan.scalars, plan.packing.unpack_from(block), strict=True):
                setattr(bundle, name, kind(number))

    def _words(self, kind: Kind, value: Any) -> bytes:
        """`struct` refuses an integer that does not fit, where ctypes would wrap it."""
        if isinstance(kind, ArrayKind):
            if not value.flags.c_contiguous:
                raise TypeError("a kernel's arrays must be C-contiguous")
            return struct.pack("q" * (1 + kind.dimensions), value.ctypes.data, *value.shape)
        if not isinstance(kind, BundleKind):
            return struct.pack(_FORMATS[kind], kind(value))
        if id(value) not in self._blocks:
            scalars, packing, parts = _plan(kind.cls)
            words = packing.pack(*_scalars(value))
            for name, field in kind.fields[len(scalars) :]:
                words += self._words(field, getattr(value, name))
            self._blocks[id(value)] = value, _block(words)
            for name, _ in () if is_frozen(value) else parts:
                self._owners.append(value)
                self._names.append(name)
                self._parts.append(getattr(value, name))
        return struct.pack("q", ctypes.addressof(self._blocks[id(value)][1]))


def _scalars(bundle: Any) -> list[Any]:
    return [kind(getattr(bundle, name)) for name, kind in _plan(bundle.__class__).scalars]


def _block(words: bytes) -> Any:
    return _block_type(len(words) // 8).from_buffer_copy(words)


@cache
def _block_type(length: int) -> Any:
    """ctypes forgets an array type that nothing holds, and making one is slow."""
    return ctypes.c_int64 * length


def scalar(kind: type, word: int) -> Any:
    return struct.unpack("d", struct.pack("q", word))[0] if kind is float else kind(word)
