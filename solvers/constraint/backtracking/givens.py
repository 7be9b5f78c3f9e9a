"""One network for many sets of data. Puzzles of one kind differ only in their givens, the values fixed at the start.

Presolving and posting take longer than such a search does. So they are done without the givens, and the outcome is
kept for the next model with the same constraints. It is put back as it began, so no answer depends on an earlier one.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from modeling.constraints.flat import Clauses, Constraint, FlatModel, Linear, Lookup
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.pacing import Pacer
from solvers.constraint.backtracking.posting import network_of
from solvers.constraint.backtracking.search import Search, search_of
from solvers.constraint.job import Job
from solvers.constraint.presolve import presolve
from solvers.native.snapshots import Snapshot
from solvers.native.twins import forced

_MOST_VARIABLES = 2000
_MOST_KEPT = 4
_MOST_BYTES = 2**22  # of each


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
    givens, blocks = _givens(flat) if job.goal == "first" and len(flat.low) <= _MOST_VARIABLES else ({}, [])
    if not givens:
        yield _compile(flat, job, strategy)
        return
    others = [constraint for constraint in flat.constraints if constraint not in blocks]
    key = (strategy, job.seed, forced(), *_contents(flat, others))
    if kept := _kept.pop(key, None):  # while it is out, another thread makes its own
        blank, start = kept
        start.restore()
    else:
        blank = _compile(replace(flat, constraints=others), job, strategy)
        start = Snapshot(blank.search)
    blank.pacer.budget = job.budget
    blank.search.give(givens)
    yield blank._replace(flat=replace(blank.flat, constraints=[*blank.flat.constraints, *blocks]))
    if start.bytes <= _MOST_BYTES:
        _kept[key] = blank, start
        for oldest in list(_kept)[:-_MOST_KEPT]:
            _kept.pop(oldest, None)


def _compile(flat: FlatModel, job: Job, strategy: Strategy) -> Compiled:
    flat = presolve(flat)
    search = search_of(network_of(flat, strategy.inference, job.budget), strategy, job.seed, batch=1)
    return Compiled(search, Pacer(search, job.budget), flat)


def _givens(flat: FlatModel) -> tuple[dict[int, int], list[Constraint]]:
    """The values, and the blocks that say no more than those. There are none where two disagree."""
    pairs: set[tuple[int, int]] = set()
    blocks: list[Constraint] = []
    for block in flat.constraints:
        if isinstance(block, Linear) and block.relation == "==" and block.variables.shape[1] == 1:
            if set(block.coefficients.ravel().tolist()) == {1}:
                pairs.update(zip(block.variables.ravel().tolist(), block.bounds.tolist(), strict=True))
                blocks.append(block)
        elif isinstance(block, Clauses) and block.literals.shape[1] == 1:
            pairs.update((max(each, ~each), int(each >= 0)) for each in block.literals.ravel().tolist())
            blocks.append(block)
    givens = dict(pairs)
    return (givens, blocks) if len(givens) == len(pairs) else ({}, [])


def _contents(flat: FlatModel, constraints: Sequence[Constraint]) -> list[Hashable]:
    """Equal for two models only if they are the same."""
    parts = [flat.decisions, flat.objective, tuple(flat.hints.items()), flat.low, flat.high, tuple(flat.listed)]
    parts += flat.listed.values()
    for target, definition in flat.definitions.items():
        parts += (target, (definition.inputs, *definition.table.items()) if isinstance(definition, Lookup) else definition)
    for constraint in constraints:
        parts += (type(constraint), *vars(constraint).values())
    return [(part.shape, part.tobytes()) if type(part) is np.ndarray else part for part in parts]
