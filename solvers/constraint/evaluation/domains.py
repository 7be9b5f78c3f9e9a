"""Domains, whose values are numbered by rank."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from modeling.arrays import Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.evaluation.arrays import Indices, joined, last_at_most, starts_of


@dataclass(frozen=True)
class Domains:
    low: Ints
    high: Ints
    first: Indices
    """Where each variable's values start in `listed`. Only a domain with holes has any."""
    listed: Ints

    def size(self, variable: int) -> int:
        count = int(self.first[variable + 1]) - int(self.first[variable])
        return count if count else int(self.high[variable]) - int(self.low[variable]) + 1

    def value(self, variable: int, rank: int) -> int:
        if self.first[variable] == self.first[variable + 1]:
            return int(self.low[variable]) + rank
        return int(self.listed[int(self.first[variable]) + rank])

    def rank(self, variable: int, value: int) -> int:
        start, end = int(self.first[variable]), int(self.first[variable + 1])
        if start == end:
            return value - int(self.low[variable])
        return last_at_most(self.listed, start, end, value) - start


def domains_of(model: FlatModel) -> Domains:
    with_holes = sorted(model.listed)
    first = np.zeros(len(model.low) + 1, dtype=np.int32)  # zeros take no memory until they are written
    if with_holes:
        first[with_holes] = [len(model.listed[v]) for v in with_holes]
        first = starts_of(first[:-1])
    listed = joined([model.listed[v] for v in with_holes])
    return Domains(np.ascontiguousarray(model.low), np.ascontiguousarray(model.high), first, listed)
