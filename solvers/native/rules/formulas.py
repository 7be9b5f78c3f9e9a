"""Sets of lanes, as formulas over bitboards. A lane is one turn of a loop, and has one bit of a mask.

What is known while compiling is kept apart from the rest, so that a set which is surely empty is seen to be.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from operator import and_, or_
from typing import Any, TypeAlias

import numpy as np

from solvers.native.rules.masks import Mask
from solvers.native.rules.numbers import Number, negation

Bits: TypeAlias = Any
"""An integer with a bit for each lane. If it depends on some small staged values, an array with an axis for each."""


@dataclass(frozen=True)
class Shifted:
    """The lanes whose element, so many places further on, is in the mask."""

    mask: Mask
    places: int
    is_selective: bool


@dataclass(frozen=True, eq=False)
class Uniform:
    """All lanes or none."""

    condition: Number


@dataclass(frozen=True, eq=False)
class Not:
    part: Core


@dataclass(frozen=True, eq=False)
class Pair:
    is_conjunction: bool
    first: Core
    second: Core


@dataclass(frozen=True, eq=False)
class Formula:
    """The lanes `must | may & core`."""

    may: Bits
    must: Bits = 0
    core: Core | None = None

    @property
    def is_empty(self) -> bool:
        return not _has_bits(self.may)

    def __invert__(self) -> Formula:
        if self is NONE:
            return EVERY
        core = self.core and (self.core.part if isinstance(self.core, Not) else Not(self.core))
        return Formula(~self.must, ~self.may, core)

    def __and__(self, other: Formula) -> Formula:
        if other is EVERY or other is NONE:  # most verdicts have no doubt
            return self if other is EVERY else NONE
        may, must = self.may & other.may, self.must & other.must
        if self.core and other.core:
            first, second = (each if _has_bits(each.must & may) else each.core or each for each in (self, other))
            return _settled(may, must, Pair(True, first, second))
        return _settled(may, must, self.core or other.core)

    def __or__(self, other: Formula) -> Formula:
        if self is NONE or other is NONE:
            return other if self is NONE else self
        core = Pair(False, self, other) if self.core and other.core else self.core or other.core
        return _settled(self.may | other.may, self.must | other.must, core)


Core: TypeAlias = Shifted | Uniform | Not | Pair | Formula


def fixed(bits: Bits) -> Formula:
    return NONE if isinstance(bits, int) and not bits else Formula(bits, bits)


def unknown(core: Core) -> Formula:
    return Formula(-1, 0, core)


EVERY, NONE = Formula(-1, -1), Formula(0)


def _has_bits(bits: Bits) -> bool:
    return bool(bits) if isinstance(bits, int) else any(bits.flat)


def _settled(may: Bits, must: Bits, core: Core | None) -> Formula:
    return Formula(may, must, core if _has_bits(may & ~must) else None)


def bitboards(core: Core | None) -> Iterator[Shifted]:
    """Those that it reads."""
    waiting, seen = [core], set()
    while waiting:
        if (core := waiting.pop()) not in seen:
            seen.add(core)
            if isinstance(core, Shifted):
                yield core
            elif core:
                waiting += [part for part in vars(core).values() if isinstance(part, Core)]


def writer(width: int, known: Callable[[Bits], Mask]) -> Callable[[Core], Mask]:
    """What writes the code of formulas, and of what they share only once. None of the code branches."""

    @cache
    def written(core: Core) -> Mask:
        match core:
            case Shifted(mask, places):
                wide = mask.resized(max(width, mask.width))
                return (wide >> places if places >= 0 else wide << -places).resized(width)
            case Uniform(condition):
                return Mask.filled(condition, width)
            case Not(part):
                return ~written(part)
            case Pair(is_conjunction, first, second):
                return written(first) & written(second) if is_conjunction else written(first) | written(second)
        mask = written(core.core) & known(core.may) if core.core else known(core.may)
        return mask | known(core.must) if core.core and np.any(core.must != 0) else mask

    return written


def gate(formula: Formula) -> Number:
    """A condition that takes no bitboard, and without which the formula has no lane."""

    @cache
    def may(core: Core, holds: bool) -> Number:
        match core:
            case Uniform(condition):
                return condition if holds else negation(condition)
            case Not(part):
                return may(part, not holds)
            case Pair(is_conjunction, first, second):
                return (and_ if is_conjunction == holds else or_)(may(first, holds), may(second, holds))
            case Formula(core=inner) if inner and not _has_bits(core.must if holds else ~core.may):
                return may(inner, holds)
        return True

    return may(formula, True)


Term: TypeAlias = tuple[Bits, tuple[tuple[Shifted | Uniform, bool], ...]]
"""Some lanes, and what must hold or not hold for them."""


def terms(core: Core, holds: bool, most: int) -> list[Term]:
    """The disjunctive normal form. It raises `OverflowError` if there are too many terms."""
    match core:
        case Shifted() | Uniform():
            return [(-1, ((core, holds),))]
        case Not(part):
            return terms(part, not holds, most)
        case Pair(is_conjunction, first, second):
            left, right = terms(first, holds, most), terms(second, holds, most)
            found = [(a & b, x + y) for a, x in left for b, y in right] if is_conjunction == holds else left + right
        case Formula():
            formula = core if holds else ~core
            inner = terms(formula.core, True, most) if formula.core else []
            found = [(formula.must, ()), *((formula.may & ~formula.must & bits, rest) for bits, rest in inner)]
    if len(found := [term for term in found if _has_bits(term[0])]) > most:
        raise OverflowError
    return found
