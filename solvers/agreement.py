"""Whether several answers to one question can all be true."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from solvers.backends import kind_of
from solvers.result import Result


class Claim(NamedTuple):
    """What a result has shown: that a quantity lies between two bounds."""

    quantity: str
    low: float
    high: float
    words: str


def contradictions(results: Iterable[tuple[str, Result]]) -> list[str]:
    """A sentence for each quantity on which these named results cannot all be right."""
    claims: dict[tuple[str, str], list[tuple[str, Claim]]] = defaultdict(list)
    for name, result in results:
        for claim in _claims(result):
            claims[kind_of(result.model), claim.quantity].append((name, claim))
    found = []
    for rivals in claims.values():
        first, above = max(rivals, key=lambda rival: rival[1].low)
        second, below = min(rivals, key=lambda rival: rival[1].high)
        if _exceeds(above.low, below.high):
            found.append(f"{first} {above.words}, but {second} {below.words}")
    return found


def _claims(result: Result) -> Iterator[Claim]:
    if result.count is not None:
        high, about = (result.count, "") if result.complete else (math.inf, "at least ")
        yield Claim("count", result.count, high, f"counts {about}{result.count:,}")
    elif result.value is not None:
        yield Claim("value", result.value, result.value, f"proves the value {result.value}")
    elif result.status == "unsatisfiable":
        yield Claim("existence", 0, 0, "proves that there is none")
    elif result.status != "unknown":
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
