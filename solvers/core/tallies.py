"""Constraints, as results list them, counted by the rule that they come from."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from typing import Any


def rule_of(constraint: dict[str, Any]) -> dict[str, Any]:
    return {key: constraint[key] for key in ("name", "file", "line") if key in constraint}


def by_rule(constraints: Iterable[dict[str, Any]]) -> list[dict[str, Any]]:
    """Each rule with the `count` of its constraints, and their total `penalty` if they are soft."""
    groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
    for constraint in constraints:
        groups.setdefault(tuple(rule_of(constraint).values()), []).append(constraint)
    return [rule_of(group[0]) | {"count": len(group)} | _penalty(group) for group in groups.values()]


def _penalty(group: list[dict[str, Any]]) -> dict[str, float]:
    if "penalty" not in group[0]:
        return {}
    total = sum(Fraction(str(soft["penalty"])) for soft in group)  # so that 0.1 and 0.2 make 0.3
    return {"penalty": int(total) if total.denominator == 1 else float(total)}
