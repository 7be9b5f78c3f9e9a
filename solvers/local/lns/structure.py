"""Which decisions of a flat model belong together."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import fields
from functools import cached_property
from itertools import islice
from typing import TypeAlias

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat
from modeling.constraints.flat import FlatModel
from solvers.constraint.broadcasting import evaluated

Terms: TypeAlias = dict[int, int]
"""A weight for each variable."""

_WIDEST_SCOPE = 200  # a constraint on more says little about which belong together
_MOST_SCOPES = 50_000


class Structure:
    def __init__(self, model: FlatModel) -> None:
        self.model = model
        self._functions: dict[int, Ints] = {}
        self._sources: dict[int, frozenset[int]] = {}
        for target, definition in model.definitions.items():
            self._sources[target] = self.sources(definition.inputs)
        assert model.objective is not None
        self.costs = weighted_terms(model, {model.objective: 1})[0]
        """The objective as a weighted sum, in which no term is a sum itself."""

    @cached_property
    def neighbours(self) -> dict[int, list[tuple[int, ...]]]:
        """For a decision, the decisions of each constraint or cost that it is in."""
        found = defaultdict(list)
        rows = [*islice(_scopes(self.model), _MOST_SCOPES), *([term] for term in self.costs)]
        for scope in dict.fromkeys(map(self.sources, rows)):
            listed = tuple(sorted(scope))
            for decision in listed if 1 < len(listed) <= _WIDEST_SCOPE else ():
                found[decision].append(listed)
        return found

    def function(self, variable: int) -> Ints:
        """A variable's value at each value of the one decision that settles it."""
        if variable not in self._functions:
            if variable < self.model.decisions:
                values = np.array(self.model.domain(variable))
            elif definition := self.model.definitions.get(variable):
                values = np.asarray(evaluated(definition, list(map(self.function, definition.inputs))))
            else:
                values = self.model.low[variable, np.newaxis]
            self._functions[variable] = values
        return self._functions[variable]

    def rows(self, widest: float = math.inf) -> Iterator[tuple[Terms, flat.Relation, int]]:
        """The linear constraints with at most so many terms."""
        for block in self.model.constraints:
            if isinstance(block, flat.Linear) and block.variables.shape[1] <= widest:
                columns = block.variables.tolist(), block.coefficients.tolist(), block.bounds.tolist()
                for variables, weights, bound in zip(*columns, strict=True):
                    yield dict(zip(variables, weights, strict=True)), block.relation, bound

    def sources_of(self, variable: int) -> Collection[int]:
        return (variable,) if variable < self.model.decisions else self._sources.get(variable, ())

    def sources(self, literals: Iterable[int]) -> frozenset[int]:
        """The decisions that these depend on. Of very many, only some are given."""
        found: set[int] = set()
        for literal in literals:
            found.update(self.sources_of(max(literal, ~literal)))
            if len(found) > _WIDEST_SCOPE:
                break
        return frozenset(found)


def weighted_terms(model: FlatModel, weights: dict[int, int]) -> tuple[dict[int, int], int]:
    """A weighted sum with the helpers that are sums or constants written out: its terms, and its constant."""
    terms: dict[int, int] = defaultdict(int)
    pending, constant = list(weights.items()), 0
    while pending:
        variable, weight = pending.pop()
        definition = model.definitions.get(variable)
        if isinstance(definition, flat.Sum):
            pending += [(v, weight * c) for v, c in zip(definition.inputs, definition.coefficients, strict=True)]
            constant += weight * definition.constant
        elif definition is None and variable >= model.decisions:
            constant += weight * int(model.low[variable])
        else:
            terms[variable] += weight
    return {variable: weight for variable, weight in terms.items() if weight}, constant


def _scopes(model: FlatModel) -> Iterator[list[int]]:
    for constraint in model.constraints:
        if isinstance(constraint, flat.Linear):
            yield from constraint.variables[:_MOST_SCOPES].tolist()
        elif isinstance(constraint, flat.Clauses):
            yield from constraint.literals[:_MOST_SCOPES].tolist()
        elif not isinstance(constraint, flat.Member):
            yield np.ravel(getattr(constraint, fields(constraint)[0].name)).tolist()  # a global's chief variables
