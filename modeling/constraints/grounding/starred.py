"""Tables in which a star stands for any value."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial
from itertools import product
from typing import TypeAlias

import numpy as np

from modeling.constraints.flat import Table
from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.relations import fixed_leaves, same
from modeling.constraints.grounding.terms import (
    Affine,
    Condition,
    GlobalCall,
    NoEncoding,
    Strengthened,
    all_of,
    any_of,
    is_plain,
    negation,
)
from modeling.expressions.predicates import STAR, rows_of
from modeling.expressions.values import Value
from modeling.meter import METER

_MOST_GROWTH = 8  # in rows, when the stars are spelled out
_FEW_VALUES = 256

Box: TypeAlias = tuple[frozenset[Value] | None, ...]
"""The values allowed in each column, or None for any. It stands for all their combinations."""


def starred_table(encoder: Encoder, xs: Value, allowed: Value) -> Condition:
    """A plain table if that is small, and otherwise a choice among boxes."""
    items = fixed_leaves(xs)
    if (key := (id(allowed), len(items))) not in encoder.boxes:
        if not is_plain(allowed):
            raise NoEncoding
        encoder.boxes[key] = allowed, _boxes(rows_of(allowed, len(items), "the table"))
    boxes = encoder.boxes[key][1]
    is_whole = all(isinstance(item, Affine) and linear.denominator(item) == 1 for item in items)
    variables = [linear.variable_of(encoder.builder, item) for item in items] if is_whole else []

    @cache
    def test(column: int, values: frozenset[Value] | None) -> Condition:
        if values is None:
            return True
        if is_whole:
            return linear.among(encoder.builder, variables[column], (v for v in values if isinstance(v, int)))
        return any_of(same(encoder, items[column], value) for value in sorted(values, key=str))

    matches = {box: all_of(map(test, range(len(box)), box)) for box in METER.paced(boxes)}
    matches = {box: match for box, match in matches.items() if match is not False}
    some = any_of(matches.values())
    if isinstance(some, bool) or not is_whole:
        return some
    choice = Strengthened(some, partial(_supports, encoder, variables, matches))
    domains = list(map(encoder.builder.domain, variables))
    size = sum(math.prod(len(values or domain) for values, domain in zip(box, domains, strict=True)) for box in matches)
    if size > _MOST_GROWTH * len(allowed):
        return choice
    return GlobalCall(Table, partial(_spelled_out, encoder, variables, list(matches)), lambda: choice)


def _boxes(rows: Sequence[tuple[Value, ...]]) -> list[Box]:
    """Rows that differ in one column alone are merged, column by column."""
    single = cache(lambda value: None if value == STAR else frozenset([value]))
    boxes: list[Box] = [tuple(map(single, row)) for row in rows]
    for at in reversed(range(len(boxes[0]) if boxes else 0)):
        merged: dict[Box, list[frozenset[Value] | None]] = defaultdict(list)
        for box in METER.paced(boxes):
            merged[box[:at] + box[at + 1 :]].append(box[at])
        boxes = [(*rest[:at], _union(cells), *rest[at:]) for rest, cells in merged.items()]
    return boxes


def _union(cells: Sequence[frozenset[Value] | None]) -> frozenset[Value] | None:
    return None if None in cells else frozenset().union(*filter(None, cells))


def _spelled_out(encoder: Encoder, variables: Sequence[int], boxes: Sequence[Box]) -> Table:
    domains = list(map(encoder.builder.domain, variables))
    rows = {
        row
        for box in boxes
        for row in product(
            *(
                domain if cell is None else [v for v in cell if isinstance(v, int) and v in domain]
                for cell, domain in zip(box, domains, strict=True)
            )
        )
    }
    encoder.builder.grow(len(rows) * len(variables))
    return Table(encoder.builder.numbers(variables), np.array(sorted(rows), dtype=np.int64))


def _supports(encoder: Encoder, variables: Sequence[int], matches: dict[Box, Condition]) -> Condition:
    """A value needs a box that allows it. Without this, none is ruled out until only one box is left."""
    clauses = []
    for at, variable in enumerate(variables):
        domain = encoder.builder.domain(variable)
        starred = [match for box, match in matches.items() if box[at] is None]
        if not 1 < len(domain) <= _FEW_VALUES or 2 * len(starred) > len(matches):
            continue
        anything = encoder.named(any_of(starred))
        allowing = defaultdict(list)
        for box, match in matches.items():
            for value in box[at] or ():
                allowing[value].append(match)
        for value in METER.paced(domain):
            taken = linear.among(encoder.builder, variable, [value])
            clauses.append(any_of([negation(taken), anything, *allowing[value]]))
    return all_of(clauses)
