"""The types of a kernel's values. A value of any type is a flat list of LLVM's operands."""

from __future__ import annotations

import struct
from dataclasses import dataclass
from types import FunctionType, ModuleType, NoneType
from typing import Any, NamedTuple, TypeAlias, get_args, get_origin

import numpy as np

from solvers.native.layout import SCALARS, ArrayKind, BundleKind


class OutsideSubset(Exception):
    """The source uses something that does not compile."""


@dataclass(frozen=True)
class Tuple:
    items: tuple[Type, ...]


@dataclass(frozen=True)
class Known:
    """A function or a module. A method also has the type of what it is bound to."""

    what: Any
    owner: Type | None = None


Type: TypeAlias = type | ArrayKind | BundleKind | Tuple | Known

NUMBERS: dict[Type, str] = {bool: "i1", int: "i64", np.float32: "float", float: "double"}


class Value(NamedTuple):
    type: Type
    parts: tuple[str, ...] = ()
    """An array's are its address and its shape, and a bundle's the address of its words."""
    constant: Any = None
    """The number, if it is known now."""

    def __str__(self) -> str:
        return ", ".join(f"{kind} {part}" for kind, part in zip(part_types(self.type), self.parts, strict=True))

    @property
    def operand(self) -> str:
        return self.parts[0]

    @property
    def items(self) -> list[Value]:
        if not isinstance(self.type, Tuple):
            raise OutsideSubset(f"{describe(self.type)} is not a tuple")
        parts = iter(self.parts)
        return [Value(item, tuple(next(parts) for _ in part_types(item))) for item in self.type.items]


NOTHING = Value(NoneType)


def part_types(kind: Type) -> tuple[str, ...]:
    if isinstance(kind, ArrayKind):
        return ("ptr", *["i64"] * kind.dimensions)
    if isinstance(kind, BundleKind):
        return ("ptr",)
    if isinstance(kind, Tuple):
        return tuple(part for item in kind.items for part in part_types(item))
    if isinstance(kind, Known):
        return part_types(kind.owner) if kind.owner else ()
    return () if kind is NoneType else (NUMBERS[kind],)


def is_number(kind: Type) -> bool:
    return isinstance(kind, type) and kind in NUMBERS


def is_real(kind: Type) -> bool:
    return kind is float or kind is np.float32


def joined(first: Type, second: Type) -> Type:
    """The type that holds the values of both."""
    if first is second or first == second:
        return first
    if is_number(first) and is_number(second):
        return second if first is bool else first if second is bool else float
    if isinstance(first, Tuple) and isinstance(second, Tuple) and len(first.items) == len(second.items):
        return Tuple(tuple(map(joined, first.items, second.items)))
    raise OutsideSubset(f"one value is now {describe(first)} and now {describe(second)}")


def annotated(hint: Any) -> Type | None:
    """The type that an annotation fixes, or None where the actual value decides."""
    if get_origin(hint) is tuple:
        items = [kind for each in get_args(hint) if (kind := annotated(each))]
        return Tuple(tuple(items)) if len(items) == len(get_args(hint)) else None
    return hint if isinstance(hint, type) and hint in (*SCALARS, NoneType) else None


def describe(kind: Type) -> str:
    if isinstance(kind, ArrayKind):
        return f"a {kind.dimensions}-dimensional array of {kind.dtype}"
    if isinstance(kind, Tuple):
        return f"a tuple of {len(kind.items)}"
    named = kind.cls if isinstance(kind, BundleKind) else kind.what if isinstance(kind, Known) else kind
    return str(getattr(named, "__name__", named))


def tuple_of(items: list[Value]) -> Value:
    return Value(Tuple(tuple(item.type for item in items)), tuple(part for item in items for part in item.parts))


def literal(thing: Any) -> Value:
    if isinstance(thing, bool | np.bool_):
        return Value(bool, ("true" if thing else "false",), bool(thing))
    if isinstance(thing, int | np.integer):
        return Value(int, (str(int(thing)),), int(thing))
    if isinstance(thing, float | np.floating):
        kind = np.float32 if isinstance(thing, np.float32) else float
        return Value(kind, (f"0x{struct.pack('>d', thing).hex()}",), float(thing))
    if thing is None:
        return NOTHING
    if isinstance(thing, FunctionType | ModuleType) or callable(thing):
        return Value(Known(thing))
    raise OutsideSubset(f"a {type(thing).__name__} cannot be used")


def integer(operand: str) -> Value:
    return Value(int, (operand,))
