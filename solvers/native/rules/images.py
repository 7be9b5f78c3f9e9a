"""Turns the bytes that `spread` writes into the values of a position, quickly enough to do so at every move."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import call

from modeling.expressions.declarations import Declaration
from modeling.expressions.values import Cell, Keys, Value, indexed
from modeling.rules.model import RulesModel
from solvers.native.rules.packing import codes_format
from solvers.native.rules.state import declared_type
from solvers.native.rules.types import Choices, Tuples, Type

_REMEMBERED_BYTES = 2**18


class Decoder:
    """A move changes few rows of few variables, so each is remembered by its bytes, and positions share them."""

    def __init__(self, model: RulesModel) -> None:
        variables = model.state.values()
        self._readers = [_reader(variable, variable.dimensions) for variable in variables]
        self._parts = struct.Struct("".join(f"{_size(each, each.dimensions)}s" for each in variables) + "b")
        self.size = self._parts.size

    def fields(self, image: bytes | memoryview) -> tuple[tuple[Value, ...], int]:
        """The values, and the mover."""
        parts = self._parts.unpack(image)
        return tuple(map(call, self._readers, parts)), parts[-1]


def _decoded(kind: Type, codes: Iterator[int]) -> Value:
    if isinstance(kind, Tuples):
        return Cell([_decoded(item, codes) for item in kind.items])
    return kind.options[next(codes)] if isinstance(kind, Choices) else next(codes)


def _size(variable: Declaration, dimensions: Sequence[Keys]) -> int:
    return declared_type(variable.domain).size * math.prod(map(len, dimensions))


def _reader(variable: Declaration, dimensions: Sequence[Keys]) -> Callable[[bytes], Value]:
    """Reads the part of a variable that has these last dimensions."""
    if dimensions:
        keys, inner = dimensions[0], _reader(variable, dimensions[1:])
        split = struct.Struct(f"{_size(variable, dimensions[1:])}s" * len(keys)).unpack

        def read(image: bytes) -> Value:
            return indexed(map(inner, split(image)), keys)
    else:
        kind = declared_type(variable.domain)
        codes = struct.Struct("=" + codes_format(kind)).unpack

        def read(image: bytes) -> Value:
            element, members = _decoded(kind, iter(codes(image))), variable.domain
            # As the domain spells it, so that 1 comes back as `true`.
            return element if isinstance(members.values, range) else members.values[members.positions[element]]

    return lru_cache(max(_REMEMBERED_BYTES // (_size(variable, dimensions) + 64), 2))(read)
