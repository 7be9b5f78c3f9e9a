"""A puzzle as a planning task: elements with few values, and operators that test, set and copy them.

The task may allow more than the rules do, or charge less, but never the reverse. So its distances are lower bounds.
A value is its place in the element's domain, and a set of values is a bit mask.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import NamedTuple, TypeAlias

from modeling.expressions.declarations import Declaration
from modeling.expressions.values import Value
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from solvers.search.derived.bits import image, mask_of, members

MOST_VALUES = 1024

Condition: TypeAlias = Mapping[int, int]
"""The values that each of some elements may have."""


class NothingDerived(Exception):
    """The message says why."""


@dataclass(frozen=True)
class Element:
    declaration: Declaration
    at: int
    """Its place in the variable."""
    is_tracked: bool
    """If not, all its values are the same to the task."""

    @property
    def values(self) -> Sequence[Value]:
        return tuple(self.declaration.domain) if self.is_tracked else (None,)

    @property
    def allowed(self) -> int:
        """The values within its own bounds."""
        own = self.declaration.element_domain(self.at)
        return mask_of(at for at, value in enumerate(self.values) if not self.is_tracked or value in own)


def elements_of(model: SearchModel) -> list[Element]:
    """State that is `in_key: false` and decides nothing, such as a count of moves, would only swell the tables."""
    idle = model.unkeyed.difference(model.unkeyed_influences())
    return [
        Element(declaration, at, len(declaration.domain) <= MOST_VALUES and name not in idle)
        for name, declaration in model.state.items()
        for at in range(declaration.size)
    ]


def origin_of(declaration: Declaration) -> int:
    """Machine code reads an element as a number: its value in a range, and otherwise its place. This is the first."""
    return values.start if isinstance(values := declaration.domain.values, range) else 0


def values_in(position: Position, model: SearchModel, elements: Sequence[Element]) -> list[int]:
    held = chain.from_iterable(map(Declaration.elements, model.state.values(), position.values))
    return [
        element.declaration.domain.positions[value] if element.is_tracked else 0
        for element, value in zip(elements, held, strict=True)
    ]


class Copy(NamedTuple):
    source: int
    table: tuple[int, ...]
    """The new value, for each that the source may have had."""


@dataclass(frozen=True)
class Operator:
    needs: Condition
    sets: Condition
    """Each of these elements takes any one of its values. Unless the rule was too intricate, there is only one."""
    copies: Mapping[int, Copy]
    cost: Fraction

    @property
    def changed(self) -> list[int]:
        return sorted([*self.sets, *self.copies])

    def after(self, element: int) -> int:
        """The values that an element may have afterwards. `needs` must cover every element."""
        if copy := self.copies.get(element):
            return image(copy.table, self.needs[copy.source])
        return self.sets.get(element, self.needs[element])

    def applied(self, state: Sequence[int]) -> list[int]:
        after = list(state)
        for element, values in self.sets.items():
            after[element] = members(values)[0]
        for element, copy in self.copies.items():
            after[element] = copy.table[state[copy.source]]
        return after
