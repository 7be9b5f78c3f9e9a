"""A game's state as numbers, derived from its declarations alone.

Each element has a *code*, and a run of inputs that are 0 or 1, one for each code. A symbol sets the input of its code.
A number sets all those from the code of zero to its own, like a thermometer, so that near numbers look alike.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

import numpy as np
from numpy.typing import NDArray

from modeling.expressions.declarations import Declaration
from modeling.expressions.nodes import Apply, Clause, Comprehension, Constant, Local, Node, Store, Variable
from modeling.expressions.values import Value
from modeling.rules.game import GameModel
from modeling.source import Text

WHOLE_STATE = "the state as numbers"
"""The text of an encoding's formula."""
_EXACT = 128
_LEVELS_A_DOUBLING = 16
_MOST_JOINED = 32


def level(distance: int) -> int:
    """Numbers near zero have a level each. Farther ones share levels, which widen as they go."""
    size = abs(distance)
    if size > _EXACT:
        size = _EXACT + int(_LEVELS_A_DOUBLING * math.log(size / _EXACT) / math.log(2.0))
    return size if distance >= 0 else -size


@dataclass(frozen=True)
class Plane:
    """One variable, or several arrays of symbols that are read as one, such as a piece and its owner."""

    parts: tuple[Declaration, ...]

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(map(len, self.parts[0].dimensions))

    @property
    def size(self) -> int:
        return self.parts[0].size

    @property
    def is_ordered(self) -> bool:
        return self.parts[0].domain.is_integer

    @cached_property
    def numbers(self) -> range:
        """What an element is read as: its value in a range, and otherwise its place in the domain."""
        values = self.parts[0].domain.values
        return values if isinstance(values, range) else range(math.prod(len(part.domain) for part in self.parts))

    @property
    def origin(self) -> int:
        """The number that is nearest to zero."""
        return max(self.numbers[0], min(0, self.numbers[-1]))

    @property
    def zero(self) -> int:
        """The origin's code."""
        return level(self.origin - self.numbers[0])

    @property
    def codes(self) -> int:
        return self.code(self.numbers[-1]) + 1

    def code(self, number: int) -> int:
        return self.zero + level(number - self.origin) if self.is_ordered else number

    def number(self, elements: Sequence[Value]) -> int:
        """Of an element of each part."""
        if isinstance(self.parts[0].domain.values, range):
            return int(elements[0])
        places = ((len(part.domain), part.domain.positions[e]) for part, e in zip(self.parts, elements, strict=True))
        return reduce(lambda total, place: total * place[0] + place[1], places, 0)

    def formula(self, text: Text) -> Node:
        """The expression that gives `number` for every element."""
        axes, terms = self.parts[0].dimensions, list[Node]()
        keys = [Local(text, 0, f"axis {axis}") for axis in range(len(axes))]
        for at, part in enumerate(self.parts):
            term: Node = Variable(text, 0, str(part.name))
            term = Apply(text, 0, "index", (term, *keys)) if keys else term
            if not isinstance(part.domain.values, range):
                term = Apply(text, 0, "find", (Constant(text, 0, tuple(part.domain)), term))
            stride = math.prod(len(later.domain) for later in self.parts[at + 1 :])
            terms.append(Apply(text, 0, "*", (term, Constant(text, 0, stride))) if stride > 1 else term)
        node = reduce(lambda total, term: Apply(text, 0, "+", (total, term)), terms)
        for key, axis in zip(keys[::-1], axes[::-1], strict=True):
            indices = Constant(text, 0, tuple(axis))
            node = Comprehension(text, 0, node, (Clause(text, 0, Store(text, 0, key.name, False), indices, ()),))
        return node


class Encoding:
    """The inputs are those of each plane's elements, row by row, and then one for each player, set for the mover.

    With `joins`, arrays of symbols that have one shape make one plane.
    """

    def __init__(self, model: GameModel, joins: bool = False) -> None:
        declarations = [declaration for declaration in model.state.values() if declaration.size]
        self.planes = _joined(declarations) if joins else [Plane((each,)) for each in declarations]
        self.players = len(model.players)
        self.size = sum(plane.size * plane.codes for plane in self.planes) + self.players
        text = Text(WHOLE_STATE, model.spec.place)
        self.formula = Apply(text, 0, "sequence", tuple(plane.formula(text) for plane in self.planes))

    def vector(self, values: Mapping[str, Value], mover: int) -> NDArray[np.int8]:
        """An element that is outside its domain, as the marker of a hidden one is, sets none of its inputs."""
        inputs, first = np.zeros(self.size, np.int8), 0
        for plane in self.planes:
            codes, zero = plane.codes, plane.zero
            for elements in zip(*(part.elements(values[part.name]) for part in plane.parts), strict=True):
                if all(element in part.domain for part, element in zip(plane.parts, elements, strict=True)):
                    code = plane.code(plane.number(elements))
                    low, high = sorted((zero, code)) if plane.is_ordered else (code, code)
                    inputs[first + low : first + high + 1] = 1
                first += codes
        inputs[first + mover] = 1
        return inputs


def _joined(declarations: Iterable[Declaration]) -> list[Plane]:
    planes: list[Plane] = []
    for new in declarations:
        at = next((at for at, plane in enumerate(planes) if _can_join(plane, new)), len(planes))
        planes[at : at + 1] = [Plane((*(planes[at].parts if at < len(planes) else ()), new))]
    return planes


def _can_join(plane: Plane, new: Declaration) -> bool:
    if plane.is_ordered or new.domain.is_integer or new.size == 1:
        return False
    return new.dimensions == plane.parts[0].dimensions and plane.codes * len(new.domain) <= _MOST_JOINED
