"""Which of the spec's constraints is the reason that a value went.

A propagator cannot say: it may speak of helpers that several constraints share, or stand for many that presolving has
merged. So each likely constraint is grounded by itself and propagated alone, to see whether it removes the value too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

from modeling.constraints.grounding.parts import Parts
from modeling.constraints.grounding.written_pairs import WrittenPairs
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from solvers.constraint.backtracking.options import Strategy, Strength
from solvers.constraint.backtracking.posting import NATIVE, network_of
from solvers.constraint.backtracking.propagation import FAILED
from solvers.constraint.backtracking.search import Search, search_of
from solvers.core.budget import Budget

Domain: TypeAlias = Sequence[int]
"""A tuple, or the range of a wide variable."""

_MOST_TRIED = 24
_MOST_CITED = 3
_MOST_WORK = 200_000  # of one trial, where bounds may creep


class Citations:
    """A constraint is known by its number among the parts."""

    def __init__(self, model: ConstraintModel | None, strength: Strength, budget: Budget) -> None:
        self._strength: Strength = "global" if strength == "global" else "arc"
        self._budget = budget
        self._scopes: list[list[int]] = []
        self._about: dict[int, list[int]] = defaultdict(list)
        self._alone: dict[int, Search] = {}
        self._tried: dict[tuple[Any, ...], dict[int, Domain] | None] = {}
        self.work = 0
        with suppress(SpecError):  # a few quotients can be grounded only as the whole model is
            if model:
                self._parts = Parts(model, NATIVE | {WrittenPairs})
                self._scopes = list(map(self._parts.decisions_of, range(len(self._parts.instances))))
        for part, scope in enumerate(self._scopes):
            for variable in scope:
                self._about[variable].append(part)

    def alone(
        self, variable: int | None, lost: Domain, scope: Collection[int], domains: Sequence[Domain], widely: bool
    ) -> Iterator[tuple[int, Domain]]:
        """Constraints that each remove some of the lost values; without a variable, one that fails.

        They are given the domains of the scope alone, or `widely` all the domains.
        """
        for part in self._likeliest(variable, scope)[:_MOST_TRIED]:
            left = self._propagated(part, [domains[v] if widely or v in scope else None for v in self._scopes[part]])
            if left is None:
                yield part, lost
                return
            if variable is not None and len(gone := without(lost, left[variable])):
                yield part, gone
                if not len(lost := without(lost, gone)):
                    return

    def spanning(self, scope: Collection[int]) -> list[int]:
        """The constraints that are about all these variables."""
        return [part for part in self._about[min(scope, default=-1)] if set(scope).issubset(self._scopes[part])]

    def within(self, scope: Collection[int]) -> list[int]:
        """Those that are about no others."""
        return [part for part in self._likeliest(None, scope) if set(scope).issuperset(self._scopes[part])]

    def scope(self, part: int) -> list[int]:
        return self._scopes[part]

    def cited(self, parts: Sequence[int]) -> tuple[list[dict[str, Any]], str]:
        """As data and as text. Of many, only their rules are named."""
        instances = [self._parts.instances[part] for part in parts]
        if len(instances) <= _MOST_CITED:
            text = " and ".join(f"{each}, line {each.entry.place.line}" for each in instances)
            return [each.to_json() for each in instances], text + " together" * (len(parts) > 1)
        rules = [{"name": each.name, "line": each.place.line} for each in dict.fromkeys(i.entry for i in instances)]
        return rules, f"{len(parts):,} constraints of " + " and ".join("{name}, line {line}".format(**r) for r in rules)

    def _likeliest(self, variable: int | None, scope: Collection[int]) -> list[int]:
        """First those that have the most of the scope, and then the smallest."""
        near = {part for each in (scope if variable is None else [variable]) for part in self._about[each]}
        parts, wanted = near if scope else range(len(self._scopes)), set(scope)
        self.work += len(parts) // 8
        return sorted(parts, key=lambda p: (-len(wanted.intersection(self._scopes[p])), len(self._scopes[p]), p))

    def _propagated(self, part: int, domains: list[Domain | None]) -> dict[int, Domain] | None:
        """What a constraint leaves of its variables' domains, or None if it fails."""
        if (key := (part, *domains)) not in self._tried:
            search = self._search_of(part)
            store, propagation, began = search.store, search.propagation, search.propagation.work
            search.begin()
            propagation.idleness[:] = propagation.rests_until[:] = 0
            is_alive = all(_narrow(search, own, domain) for own, domain in enumerate(domains) if domain is not None)
            state = is_alive and propagation.to_fixpoint(store, search.weights, self._budget.pulse, began + _MOST_WORK)
            left = {variable: store.values(own) for own, variable in enumerate(self._scopes[part])}
            self._tried[key] = left if is_alive and state != FAILED else None
            self.work += propagation.work - began + 20 * len(left) + 100
        return self._tried[key]

    def _search_of(self, part: int) -> Search:
        if part not in self._alone:
            network = network_of(self._parts.requiring([part]), self._strength, self._budget)
            self._alone[part] = search_of(network, Strategy(self._strength, "input", "min", False), 0, 0)
            self.work += 1_000
        return self._alone[part]


def _narrow(search: Search, variable: int, domain: Domain) -> bool:
    store = search.store
    if not store.within(variable, domain[0], domain[-1]):
        return False
    holes = without(store.values(variable), domain) if store.narrow[variable] else ()
    return all(store.remove(variable, value) for value in holes)


def without(domain: Domain, others: Domain) -> Domain:
    """Of a range that loses both ends, the part above is left out: `lost_from` gives both."""
    return next(iter(lost_from(domain, others)), ())


def lost_from(before: Domain, after: Domain) -> list[Domain]:
    """The values that only the first has, in at most two pieces."""
    if isinstance(before, range) and isinstance(after, range):
        ends = range(before.start, min(after.start, before.stop)), range(max(after.stop, before.start), before.stop)
        return [end for end in ends if end]
    if isinstance(before, range) and len(before) > _MOST_WORK:
        return lost_from(before, range(after[0], after[-1] + 1)) if after else [before]
    kept = after if isinstance(after, range) else set(after)
    return [lost] if (lost := tuple(value for value in before if value not in kept)) else []
