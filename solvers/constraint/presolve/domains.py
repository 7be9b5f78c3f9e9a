"""Constraints on a single decision become its domain."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from modeling.constraints.flat import Clauses, Constraint, FlatModel, Linear, Member
from solvers.constraint.presolve.ties import Ties

_MOST_ROWS = 100_000
_LONGEST_LISTED = 1024


def with_tight_domains(flat: FlatModel, ties: Ties) -> FlatModel:
    """Helpers keep their domains, which must hold every value of their definitions."""
    domains = _Domains(flat)
    constraints = [rest for constraint in flat.constraints if (rest := domains.absorb(constraint))]
    followers = ties.followers()
    followers = followers[followers < flat.decisions]
    tied = np.column_stack([followers, ties.root[followers], ties.offset[followers]]).tolist()
    for follower, root, offset in tied:
        domains[root] = _common(domains[root], _shifted(domains[follower], -offset))
    for follower, root, offset in tied:
        domains[follower] = _shifted(domains[root], offset)
    if not all(domains.values()):
        return replace(flat, constraints=[Clauses(np.empty((1, 0), dtype=np.int64))])
    low, high, listed = flat.low.copy(), flat.high.copy(), dict(flat.listed)
    for variable, domain in domains.items():
        low[variable], high[variable] = domain[0], domain[-1]
        listed.pop(variable, None)
        if len(domain) <= domain[-1] - domain[0]:
            listed[variable] = np.array(domain, dtype=np.int64)
    hints = {v: value for v, value in flat.hints.items() if v not in domains or value in domains[v]}
    return replace(flat, low=low, high=high, listed=listed, constraints=constraints, hints=hints)


class _Domains(dict[int, Sequence[int]]):
    """The sorted values of each decision that has been looked at."""

    def __init__(self, flat: FlatModel) -> None:
        self._flat = flat

    def __missing__(self, variable: int) -> Sequence[int]:
        return self._flat.domain(variable)

    def absorb(self, constraint: Constraint) -> Constraint | None:
        """Narrow the domains by a constraint, and give what is left of it."""
        match constraint:
            case Member(variable, values) if variable < self._flat.decisions:
                self[variable] = _common(self[variable], values.tolist())
                return None
            case Clauses(literals) if literals.shape[1] == 1 and len(literals) <= _MOST_ROWS:
                kept = [not self._narrow(max(v, ~v), 1, "==", int(v >= 0)) for v in literals.ravel().tolist()]
                return Clauses(literals[kept]) if any(kept) else None
            case Linear(variables, factors, relation, bounds) if variables.shape[1] == 1 and len(bounds) <= _MOST_ROWS:
                rows = np.column_stack([variables, factors, bounds]).tolist()
                kept = [not self._narrow(variable, factor, relation, bound) for variable, factor, bound in rows]
                return constraint.taken(np.array(kept)) if any(kept) else None
        return constraint

    def _narrow(self, variable: int, factor: int, relation: str, bound: int) -> bool:
        """Say whether the domain now implies that `factor * variable` stands in the relation to the bound."""
        if variable >= self._flat.decisions:
            return False
        domain, (value, remainder) = self[variable], divmod(bound, factor)
        if relation == "==":
            self[variable] = [value] if not remainder and value in domain else []
        elif relation == "<=" and factor > 0:
            self[variable] = domain[: bisect_right(domain, value)]
        elif relation == "<=":
            self[variable] = domain[bisect_left(domain, value + bool(remainder)) :]
        elif not remainder and value in domain:
            if len(domain) > _LONGEST_LISTED:
                return False
            at = bisect_left(domain, value)
            self[variable] = [*domain[:at], *domain[at + 1 :]]
        return True


def _shifted(domain: Sequence[int], offset: int) -> Sequence[int]:
    if isinstance(domain, range):
        return range(domain.start + offset, domain.stop + offset)
    return [value + offset for value in domain]


def _common(a: Sequence[int], b: Sequence[int]) -> Sequence[int]:
    if isinstance(a, range):
        return b[bisect_left(b, a.start) : bisect_left(b, a.stop)]
    return _common(b, a) if isinstance(b, range) else sorted(set(a) & set(b))
