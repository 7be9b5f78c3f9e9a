"""The kinds of propagator, and who posts them. Each module in `propagators` declares its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias, TypeVar

from modeling.arrays import Ints
from solvers.constraint.backtracking.clause_learning.conflict import Conflict
from solvers.constraint.backtracking.store import Store
from solvers.core.primitives import out_of_line

Propagator: TypeAlias = Callable[[Store, Ints, Ints, int], bool]
"""Takes the variables, the numbers and the constant that it was posted with."""
Explainer: TypeAlias = Callable[[Conflict, Ints, Ints, int], bool]
"""Takes the same, and cites why the constraint fails. If it is False, the variables' whole domains are cited."""
Declared = TypeVar("Declared", bound=Callable[..., Any])

CHEAP, ARITHMETIC, COSTLY = range(3)
"""The priorities: no propagator runs while a cheaper one is due."""


class Kind(NamedTuple):
    number: int
    priority: int
    is_redundant: bool
    """It prunes more, but may be skipped."""


KINDS: dict[Propagator, Kind] = {}
EXPLAINERS: dict[Propagator, Explainer] = {}
POSTERS: dict[type, Callable[..., None]] = {}
"""By the class of a flat constraint, or of a definition. The poster of a definition also takes its target."""


def propagator(priority: int, is_redundant: bool = False) -> Callable[[Propagator], Propagator]:
    def declare(function: Propagator) -> Propagator:
        KINDS[function] = Kind(len(KINDS), priority, is_redundant)
        return out_of_line(function)

    return declare


def explains(propagate: Propagator) -> Callable[[Explainer], Explainer]:
    def declare(function: Explainer) -> Explainer:
        EXPLAINERS[propagate] = function
        return function

    return declare


def posts(sort: type) -> Callable[[Declared], Declared]:
    def declare(function: Declared) -> Declared:
        POSTERS[sort] = function
        return function

    return declare
