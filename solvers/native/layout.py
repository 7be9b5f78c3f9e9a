"""How a kernel's arguments lie in memory: as 64-bit words, which both sides of a native call agree on.

A scalar is one word. An array is its address and then its shape. A bundle is the address of its fields' words.
"""

from __future__ import annotations

import ctypes
import dataclasses
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias, get_args, get_type_hints

import numpy as np

SCALARS = (int, float, bool)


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
    fields = []
    for name, hint, is_required in _public_fields(cls):
        held = getattr(value, name)
        if is_required or isinstance(held, np.ndarray) or _is_bundle(held):
            fields.append((name, _kind(held, hint)))
    return BundleKind(cls, tuple(fields))


def _is_bundle(value: object) -> bool:
    return hasattr(type(value), "__dataclass_fields__")


@cache
def _public_fields(cls: Any) -> list[tuple[str, Any, bool]]:
    """Each with its annotation, and whether that promises something that native code can see."""
    fields = [(field.name, hints(cls)[field.name]) for field in dataclasses.fields(cls) if field.name[0] != "_"]
    return [(name, hint, hint in SCALARS or getattr(hint, "_is_protocol", False)) for name, hint in fields]


class Frame:
    """The words of one call. A bundle that is reached by two paths is laid out once."""

    def __init__(self, kinds: Sequence[Kind], arguments: Sequence[object]) -> None:
        self._blocks: dict[int, tuple[Any, BundleKind, Any]] = {}
        self.arguments = self._block(zip(kinds, arguments, strict=True))

    def copy_back(self) -> None:
        for bundle, kind, block in self._blocks.values():
            if not is_frozen(kind.cls):
                at = 0
                for name, field in kind.fields:
                    if isinstance(field, type):
                        setattr(bundle, name, scalar(field, block[at]))
                    at += width(field)

    def _block(self, items: Iterable[tuple[Kind, Any]]) -> Any:
        words: list[int] = []
        for kind, value in items:
            if isinstance(kind, ArrayKind):
                if not value.flags.c_contiguous:
                    raise TypeError("a kernel's arrays must be C-contiguous")
                words += value.ctypes.data, *value.shape
            elif isinstance(kind, BundleKind):
                if id(value) not in self._blocks:
                    fields = [(field, getattr(value, name)) for name, field in kind.fields]
                    self._blocks[id(value)] = value, kind, self._block(fields)
                words.append(ctypes.addressof(self._blocks[id(value)][2]))
            else:
                words.append(struct.unpack("q", struct.pack("d", value))[0] if kind is float else int(value))
        # struct refuses an integer that does not fit, where ctypes would wrap it.
        return (ctypes.c_int64 * len(words)).from_buffer_copy(struct.pack(f"{len(words)}q", *words))


def scalar(kind: type, word: int) -> Any:
    return struct.unpack("d", struct.pack("q", word))[0] if kind is float else kind(word)
