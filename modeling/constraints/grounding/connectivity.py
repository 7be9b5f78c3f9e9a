"""Reachability in a graph whose arcs depend on decisions, by vertex elimination.

Taking a node out joins its neighbours wherever a path led through it. Every step is a plain definition, and the
number of steps grows with the graph's treewidth, not with the length of its paths.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from heapq import heapify, heappop, heappush
from itertools import permutations

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.filters import closed_up
from modeling.constraints.grounding.relations import fixed_leaves, present_items, same, truth
from modeling.constraints.grounding.terms import (
    Condition,
    Filtered,
    NoEncoding,
    Term,
    all_of,
    any_of,
    has_open_shape,
    is_plain,
    negation,
)
from modeling.expressions import grids, indexing
from modeling.expressions.predicates import edges_among
from modeling.expressions.values import Cell, Value, is_array, walked
from modeling.meter import METER, STEPS_A_TERM

Ways = Mapping[tuple[int, int], list[Condition]]
"""For two nodes, the conditions of which any gives an arc from the first to the second."""


def _eliminated(encoder: Encoder, size: int, arcs: Ways, kept: int = -1) -> Iterator[tuple[int, dict[int, Condition]]]:
    """Each node, least degree first, and when each remaining one reaches it through nodes that are already gone."""
    ways: defaultdict[tuple[int, int], list[Condition]] = defaultdict(list, arcs)
    neighbours: dict[int, set[int]] = {node: set() for node in range(size)}
    for a, b in arcs:
        if a != b:
            neighbours[a].add(b)
            neighbours[b].add(a)
    queue = [(len(near), node) for node, near in neighbours.items()]
    heapify(queue)
    while queue:
        degree, node = heappop(queue)
        if node == kept or node not in neighbours or degree != len(neighbours[node]):
            continue
        near = sorted(neighbours.pop(node))
        METER.charge(STEPS_A_TERM * len(near) ** 2 // 4)
        into = {other: encoder.named(any_of(ways.pop((other, node), []))) for other in near}
        out = {other: encoder.named(any_of(ways.pop((node, other), []))) for other in near}
        for a, b in permutations(near, 2):
            ways[a, b].append(all_of([into[a], out[b]]))
        for other in near:
            neighbours[other] = neighbours[other].union(near) - {node, other}
            heappush(queue, (len(neighbours[other]), other))
        yield node, into


def connected(encoder: Encoder, chosen: Value, edges: Value = None) -> Condition:
    """Each piece has one node that goes last."""
    if isinstance(chosen, Filtered) and not any(is_array(item) or has_open_shape(item) for _, item in chosen.items):
        items = closed_up(encoder, chosen.items)
        chosen = tuple(all_of([present, truth(encoder, item)]) for present, item in items)
        exists = [present for present, _ in items]
    else:
        exists = [True] * len(fixed_leaves(chosen))
    is_in = [encoder.named(truth(encoder, item)) for item in fixed_leaves(chosen)]
    given = [(True, None)] if edges is None else present_items(edges)
    if not all(is_plain(edge) for _, edge in given):
        raise NoEncoding
    pairs = edges_among(chosen, None if edges is None else tuple(edge for _, edge in given))
    arcs: defaultdict[tuple[int, int], list[Condition]] = defaultdict(list)
    for at, (a, b) in enumerate(pairs):
        present = edges is None or given[at][0]
        if edges is not None:
            encoder.undefined_when(all_of([present, negation(exists[max(a, b)])]))
        for arc in ((a, b), (b, a)):
            arcs[arc].append(all_of([present, is_in[a], is_in[b]]))
    steps = _eliminated(encoder, len(is_in), arcs)
    lasts = [all_of([is_in[node], negation(any_of(links.values()))]) for node, links in steps]
    return linear.compared(encoder.builder, linear.combination(((1, encoder.indicator(x)) for x in lasts), -1), "<=")


def region(encoder: Encoder, array: Value, cell: Value, steps: Value) -> Value:
    if isinstance(array, Term) or has_open_shape((array, cell)) or not is_plain(steps):
        raise NoEncoding
    if not is_plain(cell):
        return tabulated(encoder, lambda plain: region(encoder, array, plain, steps), cell)
    held = indexing.index(array, cell)
    found = [Cell(cell) if isinstance(cell, tuple) else cell]
    numbers, is_alike = {found[0]: 0}, [encoder.named(True)]
    arcs: dict[tuple[int, int], list[Condition]] = {}
    for at, place in enumerate(found):
        for step in walked(steps) if is_alike[at] is not False else ():
            if grids.inside(array, near := grids.shifted(place, step)):
                if near not in numbers:
                    numbers[near] = len(found)
                    found.append(near)
                    is_alike.append(encoder.named(same(encoder, indexing.index(array, near), held)))
                arcs[at, numbers[near]] = [all_of([is_alike[at], is_alike[numbers[near]]])]
    reached: dict[int, Condition] = {0: True}
    for node, links in reversed(list(_eliminated(encoder, len(found), arcs, kept=0))):
        reached[node] = encoder.named(any_of(all_of([reached[other], link]) for other, link in links.items()))
    return Filtered([(reached[at], place) for place, at in sorted(numbers.items()) if reached[at] is not False])
