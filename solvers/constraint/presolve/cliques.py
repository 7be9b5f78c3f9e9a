"""Disequalities `x != y + c` that hold among several variables become one all-different constraint with offsets."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

import numpy as np

from modeling.constraints.flat import AllDifferent, Constraint, FlatModel, Linear
from solvers.constraint.presolve.ties import differences

_MOST_ROWS = 500_000
_WORK = 2_000_000  # tests of whether two terms differ
_LOOKAHEAD = 4
_STRIDE = 2**34  # the term `x[v] + offset` is the number `v * _STRIDE + offset`


def with_cliques(flat: FlatModel) -> FlatModel:
    blocks = {c: differences(c) for c in flat.constraints if isinstance(c, Linear) and c.relation == "!="}
    if not 3 <= sum(len(rows) for rows, _ in blocks.values()) <= _MOST_ROWS:
        return flat
    graph = _Graph([(x, y * _STRIDE + gap) for _, edges in blocks.values() for x, y, gap in edges.tolist()])
    constraints: list[Constraint] = [AllDifferent(*np.array(clique).T.copy()) for clique in graph.cover()]
    for constraint in flat.constraints:
        if isinstance(constraint, Linear) and constraint in blocks:
            rows, edges = blocks[constraint]
            kept = np.ones(len(constraint.bounds), dtype=bool)
            kept[rows] = [y * _STRIDE + gap not in graph.covered[x] for x, y, gap in edges.tolist()]
            if kept.any():
                parts = constraint.variables[kept], constraint.coefficients[kept]
                constraints.append(Linear(*parts, "!=", constraint.bounds[kept]))
        else:
            constraints.append(constraint)
    return replace(flat, constraints=constraints)


def _parts(term: int) -> tuple[int, int]:
    variable, offset = divmod(term + _STRIDE // 2, _STRIDE)
    return variable, offset - _STRIDE // 2


class _Graph:
    """For each variable, the terms that it must differ from."""

    def __init__(self, edges: list[tuple[int, int]]) -> None:
        self._edges = edges
        self._work = 0
        self._neighbours: dict[int, set[int]] = defaultdict(set)
        self.covered: dict[int, set[int]] = defaultdict(set)
        for variable, term in edges:
            other, offset = _parts(term)
            self._neighbours[variable].add(term)
            self._neighbours[other].add(variable * _STRIDE - offset)

    def cover(self) -> list[list[tuple[int, int]]]:
        """Grow a clique from each edge that none covers yet, and keep those that replace as many rows as their size."""
        cliques = []
        for variable, term in self._edges:
            if self._work > _WORK:
                break
            if term not in self.covered[variable]:
                terms = self._grown(variable, term)
                members = [_parts(each) for each in terms]
                fresh = [{each - offset for each in terms} - self.covered[v] - {v * _STRIDE} for v, offset in members]
                self._work += len(terms) ** 2
                if sum(map(len, fresh)) >= 2 * len(terms):
                    cliques.append(sorted(members))
                    for (v, _), others in zip(members, fresh, strict=True):
                        self.covered[v] |= others
        return cliques

    def _grown(self, variable: int, term: int) -> list[int]:
        clique = [variable * _STRIDE, term]
        candidates = self._differing(term, sorted(self._neighbours[variable]))
        while candidates:
            # The third term settles which clique this is, so several are tried for it.
            tried = candidates[: _LOOKAHEAD if len(clique) == 2 else 1]
            term, candidates = max(
                ((each, self._differing(each, candidates)) for each in tried), key=lambda p: len(p[1])
            )
            clique.append(term)
        return clique

    def _differing(self, term: int, candidates: list[int]) -> list[int]:
        variable, offset = _parts(term)
        neighbours = self._neighbours[variable]
        self._work += len(candidates)
        return [each for each in candidates if each - offset in neighbours]
