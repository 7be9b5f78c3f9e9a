"""From a flat model to its mask table, by evaluating each constraint at every pair of values."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from typing import Any

import numpy as np

from modeling.constraints import flat as forms
from modeling.constraints.flat import FlatModel, Ints
from solvers.constraint.masks.table import MOST_LANES, MOST_VALUES, MaskTable
from solvers.constraint.presolve.ties import ties_of

_MOST_OPTIONS = 4096
_MOST_PLACES = 8192  # items times the options of the largest, for the variables alone
_MOST_ROWS = 20_000  # and definitions
_BINARY = (forms.Linear, forms.Clauses, forms.Member, forms.Table)


def table_of(flat: FlatModel) -> MaskTable | None:
    """The table of a presolved model, or None if it has an objective, is large, or is not binary."""
    if flat.objective is not None or not 0 < flat.decisions <= _MOST_OPTIONS or len(flat.definitions) > _MOST_ROWS:
        return None
    if not all(isinstance(constraint, (*_BINARY, forms.AllDifferent)) for constraint in flat.constraints):
        return None
    root, offset = (each[: flat.decisions] for each in ties_of(flat))
    roots, source = np.unique(root, return_inverse=True)
    domains = [flat.domain(variable) for variable in roots.tolist()]
    sizes = [len(domain) for domain in domains]
    if len(sizes) > MOST_LANES or max(sizes) > min(MOST_VALUES, _MOST_PLACES // len(sizes)):
        return None
    if sum(sizes) > _MOST_OPTIONS:
        return None
    builder = _Builder(flat, domains, source, offset)
    if not builder.fits():
        return None
    for constraint in flat.constraints:
        builder.add(constraint)
    return builder.table()


def _rows(constraint: forms.Constraint) -> list[list[int]]:
    """The variables of each part of a constraint that is tabulated as one."""
    match constraint:
        case forms.Linear():
            return list(constraint.variables.tolist())
        case forms.Clauses(literals):
            return list(np.maximum(literals, ~literals).tolist())
        case forms.Table():
            return [constraint.variables.tolist()]
        case forms.Member():
            return [[constraint.variable]]
    return []


class _Builder:
    def __init__(self, flat: FlatModel, domains: Sequence[Sequence[int]], source: Ints, offset: Ints) -> None:
        self._flat, self._source, self._offset = flat, source, offset
        self._domains = [np.array(domain, dtype=np.int64) for domain in domains]
        self._variable = np.repeat(np.arange(len(domains)), [len(domain) for domain in domains])
        self._options = [np.flatnonzero(self._variable == variable) for variable in range(len(domains))]
        self._compatible = (self._variable[:, None] != self._variable) | np.eye(len(self._variable), dtype=bool)
        self._all_different: list[tuple[Ints, Ints, int]] = []
        self._scopes = [frozenset([v] if len(domains[v]) > 1 else []) for v in source.tolist()]
        self._scopes += [frozenset()] * (len(flat.low) - flat.decisions)
        """The variables of the table that each of the model's depends on: only three are noted."""
        for target, definition in flat.definitions.items():
            self._scopes[target] = frozenset(self._scope(definition.inputs)[:3])

    def fits(self) -> bool:
        constraints = self._flat.constraints
        blocks = [c.bounds if isinstance(c, forms.Linear) else getattr(c, "literals", [c]) for c in constraints]
        terms = (v for c in constraints if isinstance(c, forms.AllDifferent) for v in c.variables.tolist())
        return (
            sum(map(len, blocks)) <= _MOST_ROWS
            and all(len(self._scope(row)) <= 2 for constraint in constraints for row in _rows(constraint))
            and all(len(self._scopes[variable]) <= 1 for variable in terms)
        )

    def add(self, constraint: forms.Constraint) -> None:
        match constraint:
            case forms.Linear(variables, coefficients, relation, bounds):
                for row, factors, bound in zip(variables.tolist(), coefficients, bounds, strict=True):
                    self._require(row, _compared, factors, relation, bound)
            case forms.Clauses(literals):
                for row, signed in zip(_rows(constraint), literals, strict=True):
                    self._require(row, _some_true, signed)
            case forms.Member(variable, values):
                self._require([variable], _among, values[:, None])
            case forms.Table(variables, rows):
                self._require(variables.tolist(), _among, rows)
            case forms.AllDifferent(variables, offsets):
                self._require_different(variables.tolist(), offsets.tolist())

    def table(self) -> MaskTable:
        possible = self._compatible.diagonal()
        items = [options[possible[options]] for options in self._options]
        for options, values, terms in self._all_different:
            options, values = options[possible[options]], values[possible[options]]
            supplied = np.unique(values)
            if len(supplied) == terms <= MOST_VALUES and len(items) + terms <= 2 * MOST_LANES:
                items += [options[values == value] for value in supplied]
        renumbered = np.cumsum(possible) - 1
        grid = np.full((len(items), max(map(len, items))), -1)
        for row, options in zip(grid, items, strict=True):
            row[: len(options)] = renumbered[options]
        variable, value = self._variable[possible], np.concatenate(self._domains)[possible]
        compatible = self._compatible[possible][:, possible]
        return MaskTable(variable, value, compatible, grid, len(self._domains), self._source, self._offset)

    def _require(self, variables: list[int], test: Callable[..., Any], *parameters: object) -> None:
        scope = self._scope(variables) or [0]
        holds = test(self._values(variables, scope), *parameters)
        first, second = self._options[scope[0]], self._options[scope[-1]]
        if len(scope) == 1:
            self._compatible[first, first] &= holds
        else:
            block = slice(first[0], first[-1] + 1), slice(second[0], second[-1] + 1)
            self._compatible[block] &= holds
            self._compatible.T[block] &= holds

    def _require_different(self, variables: list[int], offsets: list[int]) -> None:
        owners = [self._scope([variable]) or [0] for variable in variables]
        terms = [self._options[owner] for (owner,) in owners]
        taken = [self._values([v], owner)[0] + by for v, owner, by in zip(variables, owners, offsets, strict=True)]
        options = np.concatenate(terms)
        values = np.concatenate([np.broadcast_to(each, len(term)) for each, term in zip(taken, terms, strict=True)])
        order = np.argsort(values)
        options, values = options[order], values[order]
        for gap in range(1, len(values)):
            clashes = np.flatnonzero(values[gap:] == values[:-gap])
            if not len(clashes):
                break
            first, second = options[clashes], options[clashes + gap]
            self._compatible[first, second] = self._compatible[second, first] = False
        self._all_different.append((options, values, len(variables)))

    def _scope(self, variables: Iterable[int]) -> list[int]:
        return sorted(frozenset().union(*(self._scopes[variable] for variable in variables)))

    def _values(self, variables: list[int], scope: list[int]) -> list[Any]:
        """The model's variables at every combination of values in the scope, as arrays that broadcast together."""
        flat, needed = self._flat, list(variables)
        seen = set(needed)
        for variable in needed:  # the list grows by the definitions' inputs
            inputs = set(flat.definitions[variable].inputs) - seen if variable in flat.definitions else set()
            needed += inputs
            seen |= inputs
        values: dict[int, Any] = {}
        for variable in sorted(seen):
            if variable < flat.decisions:
                source = self._source[variable]
                domain = self._domains[source] + self._offset[variable]
                values[variable] = domain[:, None] if len(scope) == 2 and source == scope[0] else domain
            elif variable in flat.definitions:
                values[variable] = _evaluated(flat.definitions[variable], values)
            else:
                values[variable] = flat.low[variable : variable + 1]
        return [values[variable] for variable in variables]


def _evaluated(definition: forms.Definition, values: dict[int, Any]) -> Any:
    inputs = [values[variable] for variable in definition.inputs]
    match definition:
        case forms.Sum() | forms.Product() | forms.Quotient() | forms.Absolute():
            return definition.value(values)
        case forms.Comparison(_, coefficients, relation, bound):
            return _compared(inputs, coefficients, relation, bound) * 1
        case forms.Disjunction(literals):
            return _some_true(inputs, literals) * 1

    def value(*given: int) -> int:
        return definition.value(dict(zip(definition.inputs, given, strict=True)))

    return np.vectorize(value, otypes=[np.int64])(*inputs)


def _compared(values: list[Any], coefficients: Iterable[int], relation: forms.Relation, bound: int) -> Any:
    return forms.related(sum(c * each for c, each in zip(coefficients, values, strict=True)), relation, bound)


def _some_true(values: list[Any], literals: Iterable[int]) -> Any:
    truths = [each == (literal >= 0) for each, literal in zip(values, literals, strict=True)]
    return reduce(np.logical_or, truths, np.array([False]))


def _among(values: list[Any], rows: Ints) -> Any:
    allowed = set(map(tuple, rows.tolist()))
    return np.vectorize(lambda *given: given in allowed, otypes=[bool])(*values)
