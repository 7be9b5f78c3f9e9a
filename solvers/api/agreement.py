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
        for claim in own[-1:]:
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
    """The last is the answer itself."""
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
    for quantity, amount in {"objective": result.objective, "cost": result.cost}.items():
        if amount is not None and result.status == "optimal":
            yield Claim(quantity, amount, amount, f"proves the best {quantity} to be {amount}")
        elif amount is not None:
            is_maximised = quantity == "objective" and getattr(result.model, "sign", 1) < 0
            low, high = (amount, math.inf) if is_maximised else (-math.inf, amount)
            yield Claim(quantity, low, high, f"reaches the {quantity} {amount}")


def _exceeds(low: float, high: float) -> bool:
    """Integers are exact. Floats are sums taken in different orders, or come from value iteration."""
    are_exact = isinstance(low, int) and isinstance(high, int)
    return low > high and (are_exact or not math.isclose(low, high, rel_tol=1e-12, abs_tol=1e-7))
