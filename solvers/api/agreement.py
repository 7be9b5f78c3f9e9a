"""Whether several answers to one question can all be true."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from solvers.core.inputs import kind_of
from solvers.core.result import Result


class Claim(NamedTuple):
    """What a result has shown: that a quantity lies between two bounds."""

    quantity: str
    low: float
    high: float
    words: str


@dataclass
class Agreement:
    contradictions: list[str] = field(default_factory=list)
    """A sentence for each quantity on which the results cannot all be right."""
    compared: int = 0
    """How many results were held against another in a way that could have shown one of them wrong."""


def agreement(results: Iterable[tuple[str, Result]]) -> Agreement:
    """Of named results that answer one question."""
    claims: dict[tuple[str, str], list[tuple[str, Claim]]] = defaultdict(list)
    principal: dict[tuple[str, str], list[Claim]] = defaultdict(list)
    for name, result in results:
        own = list(_claims(result))
        for claim in own:
            claims[kind_of(result.model), claim.quantity].append((name, claim))
        for claim in [claim for claim in own if claim.quantity != "existence"][:1] or own:
            principal[kind_of(result.model), claim.quantity].append(claim)
    found = Agreement()
    for rivals in claims.values():
        first, above = max(rivals, key=lambda rival: rival[1].low)
        second, below = min(rivals, key=lambda rival: rival[1].high)
        if _exceeds(above.low, below.high):
            found.contradictions.append(f"{first} {above.words}, but {second} {below.words}")
    for alike in principal.values():
        if len(alike) > 1 and any(claim.low == claim.high for claim in alike):
            found.compared += len(alike)
    return found


def _claims(result: Result) -> Iterator[Claim]:
    """The first after that of existence is the answer itself."""
    if result.status == "unknown":
        return
    if result.count is not None:
        high, about = (result.count, "") if result.complete else (math.inf, "at least ")
        yield Claim("count", result.count, high, f"counts {about}{result.count:,}")
    elif result.value is not None:
        yield Claim("value", result.value, result.value, f"proves the value {result.value}")
    elif result.status == "unsatisfiable":
        yield Claim("existence", 0, 0, "proves that there is none")
    elif kind_of(result.model) != "game":  # an estimate claims nothing
        yield Claim("existence", 1, 1, "finds an answer")
    held = ""
    for name, amount, sign in _amounts(result):
        quantity, held = name + held, f"{held} at {amount}"
        if result.status == "optimal":
            yield Claim(quantity, amount, amount, f"proves the best {name} to be {amount}")
            continue
        bound, words = -sign * math.inf, f"reaches the {name} {amount}"
        if result.bound is not None and result.changed is None and not isinstance(result.objective, list):
            bound, words = result.bound, f"{words} and proves the bound {result.bound}"
        low, high = (bound, amount) if sign > 0 else (amount, bound)
        yield Claim(quantity, low, high, words)


def _amounts(result: Result) -> Iterator[tuple[str, float, int]]:
    """What is optimised, in order of priority, with its sign. Each is compared where those before it agree."""
    if result.changed is not None:
        yield "number of changes", result.changed, 1
    objectives = result.objective if isinstance(result.objective, list) else [result.objective]
    for rank, amount in enumerate(objectives):
        if amount is not None:
            yield "later objective" if rank else "objective", amount, getattr(result.model, "sign", 1)
    if result.cost is not None:
        yield "cost", result.cost, 1


def _exceeds(low: float, high: float) -> bool:
    """Integers are exact. Floats are sums taken in different orders, or optimal only to a relative 1e-9."""
    are_exact = isinstance(low, int) and isinstance(high, int)
    return low > high and (are_exact or not math.isclose(low, high, rel_tol=2e-9, abs_tol=1e-7))
