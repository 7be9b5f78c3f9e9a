"""Indexing by terms, and the builtins on grids that hold them."""

from __future__ import annotations

from collections.abc import Sequence

from modeling.constraints.grounding import linear
from modeling.constraints.grounding.cases import tabulated
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.filters import of_length
from modeling.constraints.grounding.merging import dependent, either
from modeling.constraints.grounding.numeric import clamped
from modeling.constraints.grounding.relations import same, truth
from modeling.constraints.grounding.terms import (
    Affine,
    Choice,
    Condition,
    Filtered,
    NoEncoding,
    Term,
    all_of,
    any_of,
    has_open_shape,
    is_plain,
    may_be_sequence,
    negation,
)
from modeling.errors import SpecError, did_you_mean
from modeling.expressions import arithmetic, grids, indexing
from modeling.expressions.values import Value, depth_of, is_array, items_of, keys_of, like

_MOST_SPELLINGS = 100


def index(encoder: Encoder, base: Value, *written: Value) -> Value:
    keys = indexing.spread(written)
    while keys and not isinstance(base, Term) and not isinstance(keys[0], Term | slice):
        base = indexing.item(base, keys.pop(0))
    if not keys:
        return base
    if isinstance(base, Term):
        return tabulated(encoder, indexing.index, base, *keys)
    if all(map(is_plain, keys)):
        return indexing.index(base, *keys)
    return tabulated(encoder, lambda *plain: indexing.index(base, *plain), *_narrowed(encoder, [base], keys))


def _narrowed(encoder: Encoder, level: Sequence[Value], keys: Sequence[Value]) -> list[Value]:
    """Keys that range far outside the array are clamped to just outside it, which leaves few cases."""
    narrowed = []
    for key in keys:
        rows = [row for row in level if isinstance(row, tuple | str | dict)]
        if isinstance(key, Affine) and linear.denominator(key) == 1:
            low, high = linear.bounds(encoder.builder, key)
            known = [k for row in rows for k in _extremes(row)]
            if known and high - low > 2 * (max(known) - min(known)) + 16:
                key = clamped(encoder.builder, key, min(known) - 1, max(known) + 1)
        elif isinstance(key, Choice):
            _check_spelling(rows, key)
        narrowed.append(key)
        if len(narrowed) < len(keys):
            level = [part for row in rows for part in (row.values() if isinstance(row, dict) else row)]
    return narrowed


def _check_spelling(rows: Sequence[Value], key: Choice) -> None:
    """A key `Red` leaves `cost[x]` undefined for `red`, which would rule that value out without a word."""
    symbols = {value for value in key.values.values() if isinstance(value, str)}
    for row in rows:
        names = row if isinstance(row, dict) else keys_of(row)
        if isinstance(names, range) or not (missing := sorted(symbols.difference(names))):
            continue
        for name in [name for name in names if isinstance(name, str) and name not in symbols][:_MOST_SPELLINGS]:
            is_numbered = any(map(str.isdigit, name))  # `room11` is no misspelling of `room1`
            if note := did_you_mean(name.strip(), missing[:_MOST_SPELLINGS], 1 if is_numbered else 0.85):
                raise SpecError(f"the data has the key {name!r}, which this index can never be", None, note)


def _extremes(row: Value) -> list[int]:
    keys = row if isinstance(row, dict) else keys_of(row)
    return [*keys[:1], *keys[-1:]] if isinstance(keys, range) else [key for key in keys if isinstance(key, int)]


def replaced(encoder: Encoder, base: Value, written: Sequence[Value], value: Value) -> Value:
    keys = indexing.spread(written)
    if isinstance(value, Filtered) and not has_open_shape(tuple(keys)):
        old = index(encoder, base, *keys)
        if is_array(old) and depth_of(old) == depth_of(tuple(item for _, item in value.items)):
            value = of_length(encoder, value.items, len(old))
    if has_open_shape(value):
        raise SpecError("decisions settle the shape of this value, so it can only replace a row of as many items")
    if all(map(is_plain, keys)) and not has_open_shape(index(encoder, base, *keys)):
        return indexing.replaced(base, keys, value)
    if isinstance(value, tuple) and has_open_shape(base):
        raise SpecError("decisions settle the shape of what this assigns to, so it can only take a single value")
    if has_open_shape((base, *keys)):
        return tabulated(encoder, lambda old, *at: indexing.replaced(old, indexing.spread(at), value), base, *written)
    if any(isinstance(key, slice) for key in keys) or not isinstance(base, tuple):
        return tabulated(encoder, lambda *plain: indexing.replaced(base, plain, value), *keys)
    encoder.undefined_when(negation(inside(encoder, base, tuple(keys))))
    return _where(encoder, base, keys, value, True)


def _where(encoder: Encoder, base: Value, keys: Sequence[Value], value: Value, chosen: Condition) -> Value:
    if chosen is False or not keys:
        return base if chosen is False else either(encoder, chosen, indexing.conformed(base, value), base)
    key = keys[0] if isinstance(keys[0], Term) else list(keys_of(base))[indexing.position(base, keys[0])]
    parts = zip(keys_of(base), base, strict=True)
    return like(
        base, [_where(encoder, part, keys[1:], value, all_of([chosen, same(encoder, key, k)])) for k, part in parts]
    )


def inside(encoder: Encoder, array: Value, cell: Value) -> Condition:
    keys = cell if isinstance(cell, tuple) else (cell,)
    if isinstance(array, Term) or may_be_sequence(cell):
        raise NoEncoding
    found: Condition = tabulated(encoder, lambda *plain: grids.inside(array, plain), *_narrowed(encoder, [array], keys))
    return truth(encoder, found)


def find(encoder: Encoder, array: Value, sought: Value) -> Value:
    if not isinstance(array, tuple) or (is_plain(array) and _has_few_values(encoder, sought, 2 * len(array))):
        raise NoEncoding  # a table is smaller than a chain of comparisons, and propagates better
    if has_open_shape((array, sought)):
        raise NoEncoding
    places = grids.cells(array, depth_of(sought))
    matches = [same(encoder, item, sought) for item in arithmetic.candidates(array, sought)]
    encoder.undefined_when(negation(any_of(matches)))
    found = places[-1] if places else 0
    for place, match in zip(reversed(places), reversed(matches), strict=False):
        found = either(encoder, match, place, found)
    return dependent(encoder, found)


def _has_few_values(encoder: Encoder, value: Value, most: int) -> bool:
    if isinstance(value, Affine):
        low, high = linear.bounds(encoder.builder, value)
        return (high - low) * linear.denominator(value) < most
    return isinstance(value, Choice)


def line(encoder: Encoder, array: Value, sought: Value, length: Value) -> Condition:
    if isinstance(array, Term) or isinstance(length, Term) or has_open_shape(array):
        raise NoEncoding
    holds = {cell: same(encoder, item, sought) for cell, item in grids.by_position(items_of(array))}
    return any_of(all_of(holds[cell] for cell in run) for run in grids.runs(holds, length))


def ray(encoder: Encoder, array: Value, cell: Value, step: Value, through: Value = None, limit: Value = None) -> Value:
    def from_plain(cell: Value, step: Value, limit: Value) -> Value:
        items: list[tuple[Condition, Value]] = []
        reached: Condition = True
        for place in grids.ray(array, cell, step, None, limit):
            items += [] if reached is False else [(reached, place)]
            if through is not None:
                reached = encoder.named(all_of([reached, same(encoder, indexing.index(array, place), through)]))
        return tuple(place for _, place in items) if all(present is True for present, _ in items) else Filtered(items)

    if isinstance(array, Term):
        raise NoEncoding
    return (
        from_plain(cell, step, limit)
        if is_plain((cell, step, limit))
        else tabulated(encoder, from_plain, cell, step, limit)
    )
