"""How a position lies in memory, and how rules read and assign it.

At rest, each element is inside its domain, and is read with that range. During a move it may stray: the type that a
variable *holds* then grows with each assignment, and only variables that may have strayed are checked at the end.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import accumulate
from operator import and_

from modeling.expressions.declarations import Declaration, Domain
from modeling.expressions.values import Value
from modeling.rules.game import GameModel
from modeling.rules.model import RulesModel
from solvers.native.rules import code, indexing, masks
from solvers.native.rules.code import NotLowered
from solvers.native.rules.control import Register, repeat, shifted, when
from solvers.native.rules.flow import by_sort, exists, kept, mapped
from solvers.native.rules.inference import as_lists, join, type_of, type_of_options, widened
from solvers.native.rules.lookups import is_among
from solvers.native.rules.numbers import Int, Number, Staged, bounds, negation, require, wholeness
from solvers.native.rules.operators import FEW, depth, is_number, is_sequence, same
from solvers.native.rules.types import Choices, Ints, Lists, Reals, Tuples, Type, ints
from solvers.native.rules.values import Choice, choose, is_constant, number, possibilities, tabulate, whole

_GROWTHS_IN_LOOPS = 2
_VECTOR_SIZES = (16, 32, 64)


def declared_type(domain: Domain) -> Type:
    if isinstance(domain.values, range):
        return ints(domain.values.start, max(domain.values.start, domain.values.stop - 1))
    return type_of_options(domain.values)


def mover_type(model: RulesModel) -> Ints:
    return ints(0, len(model.players) - 1 if isinstance(model, GameModel) else 1)


def array_type(declaration: Declaration, element: Type) -> Type:
    for keys in reversed(declaration.dimensions):
        is_plain = isinstance(keys, range) and keys.start == 0
        element = Lists(element, ints(len(keys), len(keys)), None if is_plain else keys)
    return element


@dataclass(frozen=True)
class Layout:
    """The variables in order, each element by the type that it has at rest, and then a byte for the mover."""

    declarations: Mapping[str, Declaration]
    elements: Mapping[str, Type]
    mover: Ints

    @staticmethod
    def of(model: RulesModel) -> Layout:
        elements = {name: declared_type(declaration.domain) for name, declaration in model.state.items()}
        return Layout(model.state, elements, mover_type(model))

    @cached_property
    def offsets(self) -> dict[str, int]:
        sizes = [declaration.size * self.elements[name].size for name, declaration in self.declarations.items()]
        return dict(zip([*self.declarations, ""], [0, *accumulate(sizes)], strict=True))

    @cached_property
    def shapes(self) -> dict[str, Value]:
        """An example of each array whose elements are single values, so that its shape never changes."""
        return {
            name: declaration.shaped([declaration.domain.values[0]] * declaration.size)
            for name, declaration in self.declarations.items()
            if declaration.dimensions and len(declaration.domain) and _is_single(self.elements[name])
        }

    @property
    def size(self) -> int:
        return -(-(self.offsets[""] + self.mover.size) // 16) * 16


class Cramped(Exception):
    """A rule puts a value in a variable that the layout has no room for. Lowering starts again with a roomier one."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout


class State:
    """The position at an address, as the open function sees it."""

    def __init__(self, layout: Layout, address: str) -> None:
        self.layout, self.address = layout, address
        self._growths: dict[str, int] = {}

    def held(self, name: str) -> Type:
        return code.current().assumptions.get(name, self.layout.elements[name])  # type: ignore[return-value]

    def place(self, name: str) -> str:
        return shifted(self.address, self.layout.offsets[name])

    def read(self, name: str) -> Value:
        return array_type(self.layout.declarations[name], self.held(name)).load(self.place(name))

    def mover(self) -> Number:
        return self.layout.mover.load(self.place(""))

    def set_mover(self, player: Number) -> None:
        self.layout.mover.store(self.place(""), player)


class ChangingState(State):
    def __init__(self, before: State, address: str, vectors: frozenset[str], is_game: bool) -> None:
        """It starts as a copy. `vectors` names the variables that are likely to be read as bitboards at once."""
        super().__init__(before.layout, address)
        code.copy(address, before.address, self.layout.size)
        self._before, self._vectors, self._is_game = before, vectors, is_game
        self._assigned: set[str] = set()
        self._may_have_strayed = Register()
        self._suspects: dict[str, None] = {}

    def mover(self) -> Number:
        return self._before.mover()

    def read(self, name: str) -> Value:
        """What is surely unchanged is read from the original, which need not wait for the copy."""
        is_unchanged = name not in self._assigned and code.current().trips == 1
        return self._before.read(name) if is_unchanged else super().read(name)

    def assign(self, name: str, keys: Sequence[Value], value: Value) -> None:
        """Plain indices lead to an address. What they leave (an element, an array or a slice) is written there."""
        declaration, offset, keys = self.layout.declarations[name], 0, list(keys)
        address = start = self.place(name)
        self._assigned.add(name)
        kind, levels = array_type(declaration, self.held(name)), len(declaration.dimensions)
        while levels and keys and not isinstance(keys[0], slice):
            assert isinstance(kind, Lists)
            offset += indexing.position(kind.load(address), keys.pop(0)) * kind.item.size
            address, kind, levels = shifted(start, offset), kind.item, levels - 1
        new = kept(indexing.replaced(kind.load(address), keys, _without_decimals(value)))
        element = _element(type_of(new), levels)
        self._hold(name, element)
        rest = replace(declaration, dimensions=declaration.dimensions[len(declaration.dimensions) - levels :])
        held = array_type(rest, self.held(name))
        is_byte = not levels and isinstance(held, Ints | Choices) and held.size == 1
        if is_byte and (vector := self._vector_around(name)):
            byte = held.encode(new) if isinstance(held, Choices) else whole(new)
            masks.blend(
                shifted(self.address, vector.start),
                len(vector),
                self.layout.offsets[name] - vector.start + offset,
                byte,
            )
        else:
            held.store(address, new)
        is_sound = not declaration.bounds and (_all_belong(element, rest) if levels else _belongs(new, rest.domain))
        if isinstance(is_sound, Staged) or not is_sound:
            self._suspects[name] = None
            self._may_have_strayed.add(negation(is_sound))

    def _vector_around(self, name: str) -> range:
        """The bytes to store along with one of this variable's, if any."""
        start = self.layout.offsets[name]
        if self.layout.size == _VECTOR_SIZES[0] and self._is_game and code.current().trips == 1:
            return range(self.layout.size)
        if name in self._vectors and (size := self.layout.declarations[name].size) in _VECTOR_SIZES:
            return range(start, start + size)
        return range(0)

    def set_mover(self, player: Number) -> None:
        if vector := self._vector_around(""):
            masks.blend(self.address, len(vector), self.layout.offsets[""], player)
        else:
            super().set_mover(player)

    def _hold(self, name: str, element: Type) -> None:
        old = self.held(name)
        if (new := join(old, element)) == old:
            return
        if code.current().trips > 1:
            self._growths[name] = self._growths.get(name, 0) + 1
            new = widened(old, new) if self._growths[name] > _GROWTHS_IN_LOOPS else new
        if isinstance(new, Reals | Lists) or self._growths.get(name, 0) > FEW:
            raise NotLowered(f"'{name}' may be given a decimal or an array here, which its domain does not hold")
        if _form(new) != _form(old):
            roomier = _sized_like(self.layout.elements[name], new)
            raise Cramped(replace(self.layout, elements={**self.layout.elements, name: roomier}))
        code.current().assumptions[name] = new

    def check_domains(self) -> None:
        if self._suspects:
            with when(self._may_have_strayed.get()):
                for name in self._suspects:
                    self._check(name)

    def _check(self, name: str) -> None:
        declaration, kind, address = self.layout.declarations[name], self.held(name), self.place(name)

        def check(at: Number) -> None:
            require(_belongs(element := kind.load(shifted(address, at * kind.size)), declaration.domain))
            if declaration.bounds:
                low, high = (choose(at, list(ends)) for ends in declaration.bounds)
                require((low <= whole(element)) & (whole(element) <= high))

        repeat(declaration.size, check)


@by_sort
def _without_decimals(value: Value) -> Value:
    """A number that is a decimal only on some paths, such as `2 ** k`, must be whole to go into the state."""
    if is_constant(value):
        return value
    if is_sequence(value):
        leaf = _element(type_of(value), depth(value))
        return mapped(value, _without_decimals) if isinstance(value, tuple) or isinstance(leaf, Reals) else value
    return whole(value) if is_number(value) and bounds(wholeness(number(value)))[1] else value


def _is_single(kind: Type) -> bool:
    return isinstance(kind, Ints) or (isinstance(kind, Choices) and not any(map(is_sequence, kind.options)))


def _element(kind: Type, levels: int) -> Type:
    for _ in range(levels):
        kind = rows.item if (rows := as_lists(kind)) else kind
    return kind


@by_sort
def _belongs(value: Value, domain: Domain) -> Number:
    if isinstance(value, Int) and isinstance(domain.values, range):
        return (value >= domain.values.start) & (value < domain.values.stop)
    if isinstance(value, Choice) or possibilities(value) <= FEW:
        return tabulate(domain.__contains__, value)
    if isinstance(domain.values, range):
        return False
    if isinstance(value, tuple) and all(isinstance(part, Int | int) for part in value) and (box := _box(domain)):
        within = ((part >= side.low) & (part <= side.high) for part, side in zip(value, box, strict=False))
        return len(value) == len(box) and reduce(and_, within)
    found = is_among(value, domain.values)
    return exists(domain.values, lambda member: same(member, value)) if found is None else found


def _box(domain: Domain) -> list[Ints]:
    """The range of each coordinate, if the domain is all the cells within them."""
    kind = declared_type(domain)
    sides = [item for item in kind.items if isinstance(item, Ints)] if isinstance(kind, Tuples) else []
    is_full = math.prod(side.high - side.low + 1 for side in sides) == len(domain)
    return sides if isinstance(kind, Tuples) and len(sides) == len(kind.items) and is_full else []


def _all_belong(kind: Type, declaration: Declaration) -> bool:
    belongs = True
    with code.aside():
        belongs = _belongs(kind.load("undef"), declaration.domain)
    return not isinstance(belongs, Staged) and bool(belongs)


def _form(kind: Type) -> object:
    """Types of one form read the same bytes alike."""
    return tuple(map(_form, kind.items)) if isinstance(kind, Tuples) else (type(kind), kind.size)


def _sized_like(resting: Type, model: Type) -> Type:
    if isinstance(resting, Tuples) and isinstance(model, Tuples):
        return replace(resting, items=tuple(map(_sized_like, resting.items, model.items)))
    if isinstance(resting, Ints | Choices) and type(model) is type(resting):
        return replace(resting, size=model.size)
    return model
