"""Disequalities `x != y + c` that hold among several variables become one all-different constraint with offsets."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import AllDifferent, Constraint, FlatModel, Linear
from solvers.constraint.presolve.ties import differences

_MOST_ROWS = 500_000
_WORK = 2_000_000  # tests of whether two terms differ
_WORK_OF_A_CLIQUE = 50
_LOOKAHEAD = 4
_STRIDE = 2**34  # the term `x[v] + offset` is the number `v * _STRIDE + offset`


def with_cliques(flat: FlatModel) -> FlatModel:
    blocks = {c: differences(c) for c in flat.constraints if isinstance(c, Linear) and c.relation == "!="}
    if not 3 <= sum(len(rows) for rows, _ in blocks.values()) <= _MOST_ROWS:
        return flat
    graph = _Graph(np.concatenate([edges for _, edges in blocks.values()]))
    constraints: list[Constraint] = [AllDifferent(*np.array(clique).T.copy()) for clique in graph.cover()]
    for constraint in flat.constraints:
        if isinstance(constraint, Linear) and constraint in blocks:
            rows, edges = blocks[constraint]
            kept = np.ones(len(constraint.bounds), dtype=bool)
            kept[rows] = graph.are_uncovered(edges)
            if kept.any():
                constraints.append(constraint.taken(kept))
        else:
            constraints.append(constraint)
    return replace(flat, constraints=constraints)


def _parts(term: int) -> tuple[int, int]:
    variable, offset = divmod(term + _STRIDE // 2, _STRIDE)
    return variable, offset - _STRIDE // 2


class _Graph:
    """For each variable, the terms that it must differ from."""

    def __init__(self, edges: Ints) -> None:
        x, y, gap = edges.T
        variables, terms = np.concatenate([x, y]), np.concatenate([y * _STRIDE + gap, x * _STRIDE - gap])
        order = np.argsort(variables)
        known, starts = np.unique(variables[order], return_index=True)
        groups = zip(known.tolist(), np.split(terms[order], starts[1:]), strict=True)
        self._neighbours = {variable: set(group.tolist()) for variable, group in groups}
        self._uncovered = {variable: set(group) for variable, group in self._neighbours.items()}
        self._work = 0

    def are_uncovered(self, edges: Ints) -> list[bool]:
        x, y, gap = edges.T
        return [term in self._uncovered[v] for v, term in zip(x.tolist(), (y * _STRIDE + gap).tolist(), strict=True)]

    def cover(self) -> list[list[tuple[int, int]]]:
        """Grow a clique from each edge that none covers yet, and keep those that replace as many rows as their size."""
        cliques: list[list[tuple[int, int]]] = []
        for variable, uncovered in self._uncovered.items():
            for term in sorted(uncovered):
                if self._work > _WORK:
                    return cliques
                if term in uncovered and term > variable * _STRIDE:
                    terms = self._grown(variable, term)
                    members = [_parts(each) for each in terms]
                    fresh = [self._uncovered[v].intersection([t - offset for t in terms]) for v, offset in members]
                    self._work += _WORK_OF_A_CLIQUE + len(terms) ** 2
                    if sum(map(len, fresh)) >= 2 * len(terms):
                        cliques.append(sorted(members))
                        for (v, _), covered in zip(members, fresh, strict=True):
                            self._uncovered[v] -= covered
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
