"""XCSP3's operators and conditions, as expressions of the spec language."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

RELATIONS = {"lt": "<", "le": "<=", "ge": ">=", "gt": ">", "eq": "==", "ne": "!="}


class Truth(str):
    """An expression that is a boolean. XCSP3 also takes the integers 0 and 1 for booleans."""


def truth(term: Any) -> Truth:
    return term if isinstance(term, Truth) else Truth(f"({term} != 0)")


def joined(operator: str, terms: Iterable[Any]) -> str:
    return f"({f' {operator} '.join(map(str, terms))})"


def listed(terms: Iterable[Any]) -> str:
    return f"[{', '.join(map(str, terms))}]"


def member(term: Any, values: Any) -> Truth:
    """Whether the term is in a range, or in a set of terms and ranges."""
    parts = values if isinstance(values, tuple | list) else [values]
    tests = [f"{part.start} <= {term} <= {part.stop - 1}" for part in parts if isinstance(part, range)]
    if singles := [part for part in parts if not isinstance(part, range)]:
        tests.append(f"{term} in {listed(singles)}")
    return Truth(joined("or", tests) if tests else "false")


def _relation(symbol: str) -> Callable[..., str]:
    return lambda a, b: Truth(f"({a} {symbol} {b})")


# Each takes the operands, so its signature gives how many there may be.
OPERATORS: dict[str, Callable[..., Any]] = {
    **{name: _relation(symbol) for name, symbol in RELATIONS.items()},
    "eq": lambda a, b, *more: Truth(joined("==", (a, b, *more))),
    "ne": lambda a, b, *more: Truth(f"all_different({listed((a, b, *more))})" if more else f"({a} != {b})"),
    "neg": lambda a: f"(0 - {a})",
    "abs": lambda a: f"abs({a})",
    "add": lambda a, *more: f"sum({listed((a, *more))})" if len(more) > 8 else joined("+", (a, *more)),
    "sub": lambda a, b: f"({a} - {b})",
    "mul": lambda a, *more: joined("*", (a, *more)),
    "div": lambda a, b: f"_div({a}, {b})",
    "mod": lambda a, b: f"_mod({a}, {b})",
    "sqr": lambda a: f"(({a}) ** 2)",
    "pow": lambda a, b: f"(({a}) ** {b})",
    "min": lambda a, *more: f"min({listed((a, *more))})",
    "max": lambda a, *more: f"max({listed((a, *more))})",
    "dist": lambda a, b: f"abs({a} - {b})",
    "set": lambda *members: members,
    "in": member,
    "notin": lambda a, values: Truth(f"(not {member(a, values)})"),
    "not": lambda a: Truth(f"(not {truth(a)})"),
    "and": lambda a, *more: Truth(joined("and", map(truth, (a, *more)))),
    "or": lambda a, *more: Truth(joined("or", map(truth, (a, *more)))),
    "xor": lambda a, *more: Truth(f"(sum({listed(map(truth, (a, *more)))}) % 2 == 1)"),
    "iff": lambda a, b, *more: Truth(joined("==", map(truth, (a, b, *more)))),
    "imp": lambda a, b: Truth(f"implies({truth(a)}, {truth(b)})"),
    "if": lambda test, a, b: f"({a} if {truth(test)} else {b})",
}

# XCSP3 rounds a quotient towards zero. Where no operand can be negative, that is the language's own division.
ON_NATURALS: dict[str, Callable[..., Any]] = {
    "div": lambda a, b: f"({a} // {b})",
    "mod": lambda a, b: f"({a} % {b})",
}
