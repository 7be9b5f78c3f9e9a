"""Counting, as a weighted sum over subproblems that can be counted anywhere and in any order."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from random import Random

import numpy as np

from modeling.arrays import Ints
from solvers.constraint.job import Job
from solvers.constraint.masks.lanes import Lanes
from solvers.constraint.masks.sampling import probe
from solvers.constraint.masks.search import Search
from solvers.constraint.masks.symmetry import orbit_cases
from solvers.constraint.masks.table import Flags, MaskTable
from solvers.constraint.masks.vector import VectorLanes, quickest, vectorised
from solvers.constraint.subproblems import Subproblem
from solvers.core.budget import Budget
from solvers.scaling.pieces import Piece, Tally
from solvers.scaling.summing import summed

_NODES_IN_A_PIECE = 4_000_000
_SPLITTING_WORK = 20_000_000  # pieces, times the options and the items that making each one looks at
_LONG_JOB_FACTOR = 10  # how much more a count may spend on it for a cluster or a checkpoint
_PROBE_STATES = 128
_SYMMETRIC_PIECES = 100  # more are worth making while the largest still has symmetry
_NODE_OVERHEAD_BYTES = 48  # what a node costs apart from its vector


def count(table: MaskTable, job: Job, group: Callable[[], Ints | None]) -> tuple[Tally, bool]:
    """The tally, and whether it is complete. The group is asked for only if the job proves large."""
    scale, budget = job.scale, job.budget
    if (live := table.narrowed()) is None:
        return Tally(), True
    if not scale.needs_pieces:
        search = Search(Lanes(table, live, dual=True), budget)
        while not (search.is_finished() or budget.exhausted() or (search.is_large() and search.lanes.depth)):
            search.step()
        if search.is_finished() or budget.exhausted():
            budget.pulse.add(search.tally.nodes)
            return search.tally, search.is_finished()
    work = _SPLITTING_WORK * (_LONG_JOB_FACTOR if scale.needs_pieces else 1)
    most = work // (len(table.value) * len(table.items) + 1)
    dual, nodes = _better_branching(table, live, budget)
    pieces = min(nodes // _NODES_IN_A_PIECE, most)
    return summed(
        count_subproblem,
        (table, dual),
        lambda: split(table, group(), pieces, dual, budget),
        job.fingerprint,
        scale,
        budget,
    )


def split(table: MaskTable, group: Ints | None, pieces: int, dual: bool, budget: Budget) -> list[Piece]:
    """Split a count into about so many pieces, always the largest part next."""
    heap: list[tuple[float, int, Flags, Ints, int]] = []
    serial = itertools.count()

    def add(options: Flags, symmetries: Ints, weight: int) -> None:
        if (live := table.narrowed(options)) is not None:
            size = np.log(np.bincount(table.variable[live])).sum()
            heapq.heappush(heap, (-round(size, 6), next(serial), live, symmetries, weight))

    add(table.compatible.diagonal(), np.arange(len(table.value))[None] if group is None else group, 1)
    while heap and not budget.exhausted():
        size, _, live, symmetries, weight = heap[0]
        if not size or len(heap) >= pieces + (_SYMMETRIC_PIECES if pieces and len(symmetries) > 1 else 0):
            break
        heapq.heappop(heap)
        for options, keeping, alike in _cases(table, live, symmetries, dual):
            add(options, keeping, weight * alike)
    return [Piece(weight, table.conditions_for(live)) for _, _, live, _, weight in sorted(heap)]


def count_subproblem(shared: tuple[MaskTable, bool], subproblem: Subproblem, budget: Budget) -> Tally:
    table, dual = shared
    if (live := table.narrowed(table.meeting(subproblem))) is None:
        return Tally()
    search = Search(Lanes(table, live, dual), budget)
    if isinstance(vector := vectorised(search.lanes, budget), VectorLanes):
        search.tally = Tally(*vector.count())
    else:
        while not (search.is_finished() or budget.exhausted()):
            search.step()
    budget.pulse.add(search.tally.nodes)
    return search.tally


def _better_branching(table: MaskTable, live: Flags, budget: Budget) -> tuple[bool, Fraction]:
    """Whether the dual lanes save more nodes than they cost, and the size of the tree that is chosen."""

    def cost(dual: bool) -> tuple[Fraction, bool, Fraction]:
        lanes = Lanes(table, live, dual)
        nodes = probe(lanes, quickest(lanes, budget).expand, _PROBE_STATES, Random(0)).nodes
        return nodes * (lanes.root.nbytes + _NODE_OVERHEAD_BYTES), dual, nodes

    return min(map(cost, {False, len(table.items) > table.variables}))[1:]


def _cases(table: MaskTable, live: Flags, group: Ints, dual: bool) -> Iterator[tuple[Flags, Ints, int]]:
    held = table.held(live)
    item = min(table.open_items(live, dual), key=held.sum(axis=1).__getitem__)
    options = table.items[item, held[item]].tolist()
    if len(group) > 1:
        return orbit_cases(table, live, group, options[0])
    return ((live & table.compatible[option], group, 1) for option in options)
