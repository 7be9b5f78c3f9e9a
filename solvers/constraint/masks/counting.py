"""Counting, as a weighted sum over subproblems that can be counted anywhere and in any order."""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from modeling.constraints.flat import Ints
from solvers.budget import Budget
from solvers.constraint.masks.lanes import Lanes
from solvers.constraint.masks.search import Search, Tally, estimated_nodes
from solvers.constraint.masks.symmetry import orbit_cases
from solvers.constraint.masks.table import Flags, MaskTable
from solvers.constraint.masks.vector import VectorLanes
from solvers.native.twins import forced

_NODES_IN_A_PIECE = 4_000_000
_SPLITTING_WORK = 20_000_000  # pieces, times the options and the items that making each one looks at
_SYMMETRIC_PIECES = 100  # more are worth making while the largest still has symmetry
_NODE_OVERHEAD_BYTES = 48  # what a node costs apart from its vector


class Subproblem(NamedTuple):
    """The solutions that use only some options. It stands for `weight` symmetric subproblems."""

    live: bytes
    """A bit for each option."""
    weight: int
    dual: bool


def count(table: MaskTable, budget: Budget, workers: int, group: Callable[[], Ints | None]) -> tuple[Tally, bool]:
    """The tally, and whether it is complete. The group is asked for only if the job proves large."""
    live = table.narrowed(np.ones(len(table.value), dtype=bool))
    if live is None:
        return Tally(), True
    search = Search(Lanes(table, live, dual=True), budget)
    while not (search.is_finished() or budget.exhausted() or (search.is_large() and search.lanes.depth)):
        search.step()
    if search.is_finished() or budget.exhausted():
        budget.pulse.add(search.tally.nodes)
        return search.tally, search.is_finished()

    total, pieces = Tally(), subproblems(table, group(), budget)
    with ThreadPoolExecutor(workers) as pool:
        tallies = pool.map(lambda piece: count_subproblem(table, piece, budget), pieces)
        for done, (piece, tally) in enumerate(zip(pieces, tallies, strict=True), start=1):
            total.add(tally, piece.weight)
            budget.pulse.add(tally.nodes)
            budget.fraction, budget.note = done / len(pieces), f"{total.solutions:,} solutions"
    return total, not budget.pulse.stopped()


def subproblems(table: MaskTable, group: Ints | None, budget: Budget, pieces: int | None = None) -> list[Subproblem]:
    """Split a count, always the largest part next. The result depends only on the table, the group and `pieces`."""
    everything = np.ones(len(table.value), dtype=bool)
    if (root := table.narrowed(everything)) is None:
        return []
    dual, nodes = _better_branching(table, root)
    pieces = pieces or int(min(nodes / _NODES_IN_A_PIECE, _SPLITTING_WORK / len(root) / len(table.items)))
    heap: list[tuple[float, int, Flags, Ints, int]] = []
    serial = itertools.count()

    def add(options: Flags, symmetries: Ints, weight: int) -> None:
        if (live := table.narrowed(options)) is not None:
            size = np.log(np.bincount(table.variable[live])).sum()
            heapq.heappush(heap, (-round(size, 6), next(serial), live, symmetries, weight))

    add(root, np.arange(len(root))[None] if group is None else group, 1)
    while heap and not budget.exhausted():
        size, _, live, symmetries, weight = heap[0]
        if not size or len(heap) >= pieces + (_SYMMETRIC_PIECES if pieces and len(symmetries) > 1 else 0):
            break
        heapq.heappop(heap)
        for options, keeping, alike in _cases(table, live, symmetries, dual):
            add(options, keeping, weight * alike)
    return [Subproblem(np.packbits(live).tobytes(), weight, dual) for _, _, live, _, weight in sorted(heap)]


def count_subproblem(table: MaskTable, subproblem: Subproblem, budget: Budget) -> Tally:
    """Not yet weighted, and only a part if the budget's pulse has stopped."""
    if budget.exhausted():
        return Tally()
    live = np.unpackbits(np.frombuffer(subproblem.live, np.uint8), count=len(table.value)).astype(bool)
    lanes = Lanes(table, live, subproblem.dual)
    if lanes.depth and forced() != "plain":
        return Tally(*VectorLanes(lanes, budget).count())
    search = Search(lanes, budget)
    while not (search.is_finished() or budget.exhausted()):
        search.step()
    return search.tally


def _better_branching(table: MaskTable, live: Flags) -> tuple[bool, float]:
    """Whether the dual lanes save more nodes than they cost, and the size of the tree that is chosen."""

    def cost(dual: bool) -> tuple[float, bool, float]:
        lanes = Lanes(table, live, dual)
        nodes = estimated_nodes(lanes)
        return nodes * (lanes.root.nbytes + _NODE_OVERHEAD_BYTES), dual, nodes

    return min(map(cost, {False, len(table.items) > table.variables}))[1:]


def _cases(table: MaskTable, live: Flags, group: Ints, dual: bool) -> Iterator[tuple[Flags, Ints, int]]:
    held = table.held(live)
    item = min(table.open_items(live, dual), key=held.sum(axis=1).__getitem__)
    options = table.items[item, held[item]].tolist()
    if len(group) > 1:
        return orbit_cases(table, live, group, options[0])
    return ((live & table.compatible[option], group, 1) for option in options)
