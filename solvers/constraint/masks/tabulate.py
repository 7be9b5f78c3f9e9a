"""From a flat model to its mask table, by evaluating each constraint at every pair of values."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from modeling.arrays import Ints
from modeling.constraints import flat as forms
from modeling.constraints.flat import FlatModel
from solvers.constraint.broadcasting import compared, evaluated, some_true
from solvers.constraint.masks.table import MOST_LANES, MOST_VALUES, MaskTable
from solvers.constraint.presolve.ties import ties_of

_MOST_OPTIONS = 4096
_MOST_PLACES = 8192  # items times the options of the largest, for the variables alone
_MOST_ROWS = 20_000  # and definitions
_MOST_CELLS = 20_000_000  # combinations of values, over all definitions and rows
_SLOW_CELL = 100  # what one costs where NumPy cannot evaluate it
_SLOW = (forms.Extremum, forms.Element, forms.Lookup, forms.Table)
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
    rows = sum(len(c.bounds if isinstance(c, forms.Linear) else getattr(c, "literals", [c])) for c in flat.constraints)
    if sum(sizes) > _MOST_OPTIONS or rows > _MOST_ROWS:
        return None
    builder = _Builder(flat, domains, source, offset)
    return builder.table() if builder.fits() else None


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
        self._scopes = [[v] if len(domains[v]) > 1 else [] for v in source.tolist()]
        """The variables of the table that each of the model's depends on. Three stand for any more."""
        self._scopes += [[]] * (len(flat.low) - flat.decisions)
        for target, definition in flat.definitions.items():
            self._scopes[target] = self._scope(definition.inputs)[:3]
        self._known: list[Any] = [self._domains[v] + by for v, by in zip(source, offset, strict=True)]
        """Each variable's values, with an axis for each variable of its scope."""
        self._known += list(flat.low[flat.decisions :, None])

    def fits(self) -> bool:
        flat = self._flat
        rows = [(each, self._scope(row)) for each in flat.constraints for row in _rows(each)]
        helpers = [(each, self._scopes[v]) for v, each in flat.definitions.items() if len(self._scopes[v]) <= 2]
        terms = (v for each in flat.constraints if isinstance(each, forms.AllDifferent) for v in each.variables)
        if any(len(scope) > 2 for _, scope in rows) or any(len(self._scopes[variable]) > 1 for variable in terms):
            return False
        cells = sum(
            math.prod(len(self._domains[v]) for v in scope) * (_SLOW_CELL if isinstance(each, _SLOW) else 1)
            for each, scope in (*rows, *helpers)
        )
        return cells <= _MOST_CELLS

    def _add(self, constraint: forms.Constraint) -> None:
        match constraint:
            case forms.Linear(variables, coefficients, relation, bounds):
                for row, factors, bound in zip(variables.tolist(), coefficients, bounds, strict=True):
                    self._require(row, compared, factors, relation, bound)
            case forms.Clauses(literals):
                for row, signed in zip(_rows(constraint), literals, strict=True):
                    self._require(row, some_true, signed)
            case forms.Member(variable, values):
                self._require([variable], _among, values[:, None])
            case forms.Table(variables, rows):
                self._require(variables.tolist(), _among, rows)
            case forms.AllDifferent(variables, offsets):
                self._require_different(variables.tolist(), offsets.tolist())

    def table(self) -> MaskTable:
        for target, definition in self._flat.definitions.items():
            if len(scope := self._scopes[target]) <= 2:
                self._known[target] = evaluated(definition, self._values(definition.inputs, scope))
        for constraint in self._flat.constraints:
            self._add(constraint)
        for decision, source in enumerate(self._source):  # one that follows another has a domain of its own
            allowed = self._flat.domain(decision)
            options = self._options[source]
            self._compatible[options, options] &= [value in allowed for value in self._known[decision].tolist()]
        possible = self._compatible.diagonal()
        items = [options[possible[options]] for options in self._options]
        for options, values, terms in self._all_different:
            options, values = options[possible[options]], values[possible[options]]
            supplied = sorted(set(values.tolist()))  # `np.unique` would first import all of `np.ma`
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
        owners = [self._scopes[variable] or [0] for variable in variables]
        terms = [self._options[owner] for (owner,) in owners]
        taken = [self._known[variable] + offset for variable, offset in zip(variables, offsets, strict=True)]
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
        return sorted({each for variable in variables for each in self._scopes[variable]})

    def _values(self, variables: Iterable[int], scope: list[int]) -> list[Any]:
        """The model's variables at every combination of values in the scope, as arrays that broadcast together."""
        along_rows = scope[:1] if len(scope) == 2 else None
        return [self._known[v][:, None] if self._scopes[v] == along_rows else self._known[v] for v in variables]


def _among(values: list[Any], rows: Ints) -> Any:
    allowed = set(map(tuple, rows.tolist()))
    return np.vectorize(lambda *given: given in allowed, otypes=[bool])(*values)
