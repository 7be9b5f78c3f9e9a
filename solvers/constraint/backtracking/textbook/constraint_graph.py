"""Which decisions share a constraint, and which pairs of values the constraints on just two of them allow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import combinations
from typing import Any

import numpy as np

from modeling.constraints.flat import AllDifferent, Clauses, FlatModel, Linear, Member, Table
from modeling.constraints.grounding.parts import mentioned
from modeling.errors import SpecError
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.pairs import Row, allowed_pairs, rows_by_pair, rows_of
from solvers.constraint.backtracking.store import Store
from solvers.constraint.broadcasting import compared

_MOST_ROWS = 250_000


class ConstraintGraph:
    """Several constraints on the same two variables make one arc each way."""

    def __init__(self, flat: FlatModel, network: Network, order: Sequence[int]) -> None:
        if sum(map(_size, flat.constraints)) > _MOST_ROWS:
            message = f"ac3, degree and lcv take at most {_MOST_ROWS:,} constraints, with all_different as its pairs"
            raise SpecError(message, None, "leave them out, or use inference=arc")
        self._flat, self._low = flat, flat.low.tolist()
        is_narrow = flat.high - flat.low < network.widest_narrow
        self._rows = {p: rows for p, rows in rows_by_pair(flat, _rows(flat)).items() if is_narrow[[*p]].all()}
        self.partners: dict[int, list[int]] = {variable: [] for variable in order if variable < flat.decisions}
        """Each variable's neighbours by such arcs. Both go in the order that breaks ties."""
        rank = {variable: at for at, variable in enumerate(order)}
        for x, y in sorted((arc for pair in self._rows for arc in (pair, pair[::-1])), key=lambda arc: rank[arc[1]]):
            self.partners[x].append(y)
        self._scopes: dict[int, list[frozenset[int]]] = defaultdict(list)
        for scope in {network.decisions_behind(variables) for variables in _scopes(flat)}:
            for variable in scope:
                self._scopes[variable].append(scope)
        self.supports = cache(self._supports)

    def neighbours(self, x: int) -> set[int]:
        """By constraints on any number of variables."""
        return set[int]().union(*self._scopes[x]) - {x}

    def _supports(self, x: int, y: int) -> dict[int, int]:
        """For each value of x, those of y that go with it, as in `mask`."""
        allowed = allowed_pairs(self._flat, x, y, self._rows[min(x, y), max(x, y)])[0]
        places = np.array(self._flat.domain(y)) - self._low[y]
        bits = np.zeros((len(allowed), places[-1] + 1), np.bool_)
        bits[:, places] = allowed
        masks = (int.from_bytes(row.tobytes(), "little") for row in np.packbits(bits, axis=1, bitorder="little"))
        return dict(zip(self._flat.domain(x), masks, strict=True))

    def mask(self, store: Store, y: int) -> int:
        """A bit for each value that y has left."""
        return sum(1 << value - self._low[y] for value in store.values(y))


def _size(constraint: Any) -> int:
    if isinstance(constraint, AllDifferent):
        return len(constraint.variables) ** 2 // 2
    return len(constraint.bounds) if isinstance(constraint, Linear) else len(getattr(constraint, "literals", [0]))


def _scopes(flat: FlatModel) -> Iterator[Sequence[int]]:
    yield from (variables for variables, _ in rows_of(flat, _MOST_ROWS))
    yield from (list(mentioned([each])) for each in flat.constraints if not isinstance(each, Linear | Clauses))


def _rows(flat: FlatModel) -> Iterator[Row]:
    yield from rows_of(flat, _MOST_ROWS)
    for constraint in flat.constraints:
        match constraint:
            case AllDifferent(variables, offsets):
                for (x, a), (y, b) in combinations(zip(variables.tolist(), offsets.tolist(), strict=True), 2):
                    yield [x, y], partial(compared, coefficients=(1, -1), relation="!=", bound=b - a)
            case Table(variables, rows):
                yield variables.tolist(), partial(_among, rows=rows)
            case Member(variable, values):
                yield [variable], partial(_among, rows=values[:, None])


def _among(values: list[Any], rows: Any) -> Any:
    listed = set(map(tuple, rows.tolist()))
    return np.vectorize(lambda *row: row in listed, otypes=[np.bool_])(*values)
