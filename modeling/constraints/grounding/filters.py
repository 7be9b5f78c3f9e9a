"""Sequences whose items are there only when decisions say so."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import either
from modeling.constraints.grounding.numeric import numeric
from modeling.constraints.grounding.relations import leaves, ordered, same
from modeling.constraints.grounding.terms import Affine, Condition, all_of, negation
from modeling.expressions.values import Value
from modeling.meter import METER

Items: TypeAlias = Sequence[tuple[Condition, Value]]


def is_whole(items: Items) -> bool:
    return all(present is True for present, _ in items)


def numbers_in(encoder: Encoder, value: Value) -> list[tuple[Condition, Affine]]:
    return [(present, encoder.under([present], numeric, encoder, item)) for present, item in leaves(value)]


def counts(encoder: Encoder, items: Items) -> list[Affine]:
    """How many are present before each item, and last of all their number."""
    steps = [encoder.indicator(present) for present, _ in items]
    return list(accumulate(steps, lambda a, b: linear.combination([(1, a), (1, b)]), initial=Affine({})))


def closed_up(encoder: Encoder, items: Items) -> list[tuple[Condition, Value]]:
    """The same sequence with its gaps at the end, so that each item stands at its own index."""
    if is_whole(items):
        return list(items)
    before = [linear.unit(linear.variable_of(encoder.builder, count)) for count in counts(encoder, items)]
    found = []
    for at in METER.paced(range(len(items))):
        item = items[-1][1]
        for (present, candidate), count in zip(items[at:-1], before[at:], strict=False):
            item = either(encoder, all_of([present, same(encoder, count, at)]), candidate, item)
        found.append((ordered(encoder, ">", before[-1], at), item))
    return found


def of_length(encoder: Encoder, items: Items, length: int) -> tuple[Value, ...]:
    """The items that are present. It is undefined unless there are so many."""
    encoder.undefined_when(negation(same(encoder, counts(encoder, items)[-1], length)))
    found = [item for _, item in closed_up(encoder, items)] or [0]
    return tuple(found[min(at, len(found) - 1)] for at in range(length))
