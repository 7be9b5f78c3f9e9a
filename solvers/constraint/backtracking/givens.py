"""One network for many sets of data. Puzzles of one kind differ only in their givens, the values fixed at the start.

Presolving and posting take longer than such a search does. So they are done without the givens, and the outcome is
kept for the next model with the same constraints. It is put back as it began, so no answer depends on an earlier one.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from modeling.constraints.flat import Clauses, Constraint, FlatModel, Linear, Lookup
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import Search, search_of
from solvers.constraint.job import Job
from solvers.constraint.presolve import presolve
from solvers.native.snapshots import Snapshot, bytes_of
from solvers.native.twins import forced

_MOST_VARIABLES = 2000
_MOST_KEPT = 4
_MOST_BYTES = 2**22  # of a model, and of its search at the root


class Compiled(NamedTuple):
    search: Search
    pacer: Pacer
    flat: FlatModel
    """Presolved."""


_kept: dict[Hashable, tuple[Compiled, Snapshot]] = {}


@contextmanager
def compiled(job: Job, strategy: Strategy) -> Iterator[Compiled]:
    """A search at its root, for one solution at a time."""
    flat = job.flat
    givens, others = _split(flat) if job.goal == "first" and len(flat.low) <= _MOST_VARIABLES else ({}, [])
    if not (contents := givens and _contents(flat, others)):
        yield _compile(flat, job, strategy)
        return
    key = (strategy, job.seed, forced(), *contents)
    start: Snapshot | None
    if kept := _kept.pop(key, None):  # while it is out, another thread makes its own
        blank, start = kept
        start.restore()
    else:
        blank = _compile(replace(flat, constraints=others), job, strategy)
        start = Snapshot(blank.search) if bytes_of(blank.search) <= _MOST_BYTES else None
    blank.pacer.budget = job.budget
    variables, values = np.array([list(givens), list(givens.values())], np.int64)
    if all(value in blank.flat.domain(variable) for variable, value in givens.items()):
        blank.search.give(variables, values)
    else:
        blank.search.at_dead_end = True
    rows = Linear(variables[:, None], np.ones((len(values), 1), np.int64), "==", values)
    yield blank._replace(flat=replace(blank.flat, constraints=[*blank.flat.constraints, rows]))
    if start:
        _kept[key] = blank, start
        for oldest in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(oldest, None)


def _compile(flat: FlatModel, job: Job, strategy: Strategy) -> Compiled:
    flat = presolve(flat)
    search = search_of(network_of(flat, strategy.inference, job.budget), strategy, job.seed, batch=1)
    return Compiled(search, Pacer(search, job.budget), flat)


def _split(flat: FlatModel) -> tuple[dict[int, int], list[Constraint]]:
    """The decisions that some row fixes, and all the other constraints. A row that contradicts a given is kept."""
    givens: dict[int, int] = {}
    others: list[Constraint] = []

    def is_given(variable: int, weight: int, bound: int) -> bool:
        value = bound * weight
        return variable < flat.decisions and abs(weight) == 1 and givens.setdefault(variable, value) == value

    for block in flat.constraints:
        if isinstance(block, Linear) and block.relation == "==" and block.variables.shape[1] == 1:
            columns = (column.ravel().tolist() for column in (block.variables, block.coefficients, block.bounds))
            if any(kept := [not is_given(*row) for row in zip(*columns, strict=True)]):
                others.append(block.taken(np.array(kept)))
        elif isinstance(block, Clauses) and block.literals.shape[1] == 1:
            if any(kept := [not is_given(max(v, ~v), 1, int(v >= 0)) for v in block.literals.ravel().tolist()]):
                others.append(Clauses(block.literals[kept]))
        else:
            others.append(block)
    return givens, others


def _contents(flat: FlatModel, constraints: Sequence[Constraint]) -> list[Hashable] | None:
    """Equal for two models only if they are the same. None for one that is too large to keep."""
    parts: list[Any] = [flat.decisions, flat.objective, tuple(flat.hints.items()), flat.low, flat.high]
    parts += (tuple(flat.listed), *flat.listed.values())
    for target, rule in flat.definitions.items():
        parts += (target, (rule.inputs, *rule.table.items()) if isinstance(rule, Lookup) else rule)
    for constraint in constraints:
        parts += (type(constraint), *vars(constraint).values())
    if sum(part.nbytes for part in parts if type(part) is np.ndarray) > _MOST_BYTES:
        return None
    return [(part.shape, part.tobytes()) if type(part) is np.ndarray else part for part in parts]
