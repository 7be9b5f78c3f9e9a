"""Reading a part of a value, and making a copy with a part replaced, as `modeling.expressions.indexing` does."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from modeling.errors import SpecError
from modeling.expressions import indexing as plain
from modeling.expressions.values import Cell, FromEnd, Value, indexed
from solvers.native.rules import code, pairing
from solvers.native.rules.code import NotLowered
from solvers.native.rules.control import repeat, shifted
from solvers.native.rules.flow import Result, branch, by_sort, mapped, remade
from solvers.native.rules.inference import as_run, example, item_type, join, stored, type_of
from solvers.native.rules.lookups import MANY, position_among
from solvers.native.rules.numbers import (
    Number,
    absolute,
    assumed,
    bounds,
    equals,
    greatest,
    is_below,
    least,
    pick,
    require,
)
from solvers.native.rules.operators import FEW, depth, is_array, is_sequence, same
from solvers.native.rules.types import Lists, ints
from solvers.native.rules.values import SHORT, Choice, Run, choose, is_constant, item_at, possibilities, tabulate, whole


def fixed_items(sequence: Value) -> tuple[Value, ...]:
    run = as_run(sequence)
    if not isinstance(run.length, int):
        raise NotLowered("the length of this sequence must not depend on the state")
    return tuple(map(run.item, range(run.length)))


def spread(keys: Sequence[Value]) -> list[Value]:
    """The keys with each cell written out."""
    return [part for key in keys for part in (spread(fixed_items(key)) if is_sequence(key) else [key])]


def place_among(keys: Mapping[Value, Value], key: Value) -> Number:
    """The position of a key, or -1."""
    places = {each: at for at, each in enumerate(keys)}
    if isinstance(key, Choice) or possibilities(key) <= FEW:
        return tabulate(lambda each: -1 if isinstance(each, dict | slice) else places.get(each, -1), key)
    if (found := position_among(key, tuple(keys))) is not None:
        return found
    return assumed(sum(same(key, each) * (at + 1) for each, at in places.items()) - 1, -1, len(places) - 1)


def offset_of(run: Run, key: Value) -> Number:
    """The position that a key stands for, which may be out of range."""
    if run.keys is None or isinstance(run.keys, range):
        return whole(key) - (run.keys.start if run.keys else 0)
    return place_among(run.keys, key)


def _counts_from_end(run: Run, key: Value) -> bool:
    return isinstance(key, FromEnd) and key not in (run.keys or ())


def position(run: Run, key: Value) -> Number:
    at = run.length + int(key) if _counts_from_end(run, key) else offset_of(run, key)
    require(is_below(at, run.length))
    return assumed(at, 0, run.most - 1)


def count_from(start: Number, stop: Number, step: Number) -> Number:
    """`len(range(start, stop, step))`."""
    distance = pick(step < 0, start - stop, stop - start)
    return greatest(distance if absolute(step) == 1 else (distance - 1) // absolute(step) + 1, 0)


def _span(run: Run, part: slice) -> tuple[Number, Number, Number]:
    """The first position of a slice, its step and its length."""
    step = 1 if part.step is None else whole(part.step)
    require(step)
    is_backward = step < 0
    first, last = 0 - is_backward, run.length - is_backward

    def bound(key: Value, default: Number) -> Number:
        if key is None:
            return default
        if _counts_from_end(run, key):
            return greatest(run.length + int(key), first)
        require((at := offset_of(run, key)) >= 0)
        return least(assumed(at, 0, 2**63), last)

    start = bound(part.start, pick(is_backward, last, first))
    stop = bound(part.stop, pick(is_backward, first, last))
    return start, step, assumed(count_from(start, stop, step), 0, run.most)


def _sliced(run: Run, part: slice) -> Run:
    if isinstance(run.keys, dict) and part == slice(None):
        return run
    start, step, length = _span(run, part)
    memory = (shifted(run.memory[0], start * run.memory[1].size), run.memory[1]) if run.memory and step == 1 else None
    return Run(length, lambda at: item_at(run, start + at * step), None, memory, run.is_stable)


@by_sort
def item(base: Value, key: Value) -> Value:
    if is_constant(key) and (isinstance(base, tuple | str | dict | Choice)):
        return _plainly(base, key)
    if isinstance(base, dict):
        values = as_run(tuple(base.values()))
        return values.item(position(values, place_among(base, key)))
    sample = example(base) if not isinstance(base, Run | tuple) else ()
    if isinstance(sample, dict) and possibilities((base, key)) > 16 * FEW:
        return _searched(base, key)
    if isinstance(sample, dict) or (isinstance(sample, str) and isinstance(key, slice)):
        return tabulate(plain.item, base, key)
    run = as_run(base)
    return _sliced(run, key) if isinstance(key, slice) else run.item(position(run, key))


def _searched(mappings: Choice, key: Value) -> Value:
    """Many mappings, as in a graph, are not tabulated against every key. If all are short, the one is gone through."""
    if max(map(len, mappings.options)) >= MANY:
        pairs = [(at, each) for at, mapping in enumerate(mappings.options) for each in mapping]
        if (place := position_among((mappings.index, key), pairs)) is not None:
            require(place >= 0)
            return choose(place, [value for mapping in mappings.options for value in mapping.values()])
    keys, found = as_run(mappings), Result()
    values = as_run(tabulate(lambda mapping: tuple(mapping.values()), mappings))

    def search() -> None:
        repeat(keys.length, lambda at: found.give_if(same(keys.item(at), key), item_at(values, at)))
        code.fault()

    return found.of(search)


def _plainly(base: Value, key: Value) -> Value:
    """The interpreter picks from a tuple or a mapping without looking at the items, so they may be staged."""
    if isinstance(base, Choice):
        return tabulate(plain.item, base, key)
    try:
        return plain.item(base, key)
    except SpecError:
        code.fault()


@by_sort
def index(base: Value, *keys: Value) -> Value:
    keys = tuple(spread(keys))
    for at, key in enumerate(keys):
        if isinstance(key, slice) and at + 1 < len(keys):
            rows = item(base, key) if key != slice(None) or isinstance(base, Cell) else base
            return mapped(rows, partial(_within_row, keys[at + 1 :]))
        base = item(base, key)
    return base


def _within_row(keys: Sequence[Value], row: Value) -> Value:
    return index(row, *keys)


@by_sort
def field(base: Value, name: str) -> Value:
    if isinstance(base, Choice) or is_constant(base):
        return tabulate(plain.field, base, name)
    if isinstance(base, dict) and name not in base and all(isinstance(example(r), dict) for r in base.values()):
        return indexed([field(record, name) for record in base.values()], {key: at for at, key in enumerate(base)})
    if isinstance(base, dict) or (is_array(base) and name in (as_run(base).keys or ())):
        return item(base, name)
    return mapped(base, lambda record: field(record, name)) if is_array(base) else code.fault()


@by_sort
def replaced(base: Value, keys: Sequence[Value], value: Value) -> Value:
    """A copy of the base in which the part that the spread keys pick has this value."""
    if not keys:
        return conformed(base, value)
    if is_constant((base, tuple(keys), value)) or (isinstance(base, Choice) and isinstance(base.options[0], dict)):
        return tabulate(plain.replaced, base, tuple(keys), value)
    key, rest = keys[0], keys[1:]
    if isinstance(base, dict):
        changed = replaced(tuple(base.values()), [place_among(base, key), *rest], value)
        return dict(zip(base, fixed_items(changed), strict=True))
    run = as_run(base) if is_sequence(base) else code.fault()
    if not isinstance(key, slice):
        new = replaced(run.item(place := position(run, key)), rest, value)
        return _with_item(base, place, new)
    start, step, length = _span(run, key)
    parts = as_run(conformed(index(base, *keys), value))

    def part(at: Number, old: Value) -> Value:
        nth = (at - start) // step
        is_chosen = equals((at - start) % step, 0) & is_below(nth, length)
        return branch(is_chosen, lambda: replaced(old, rest, item_at(parts, nth)), lambda: old)

    return remade(base, part)


def _with_item(base: Value, place: Number, new: Value) -> Value:
    if isinstance(base, Cell) or (isinstance(base, tuple) and len(base) <= SHORT):
        return remade(base, lambda at, old: branch(equals(at, place), lambda: new, lambda: old))
    run = as_run(base)
    copy = stored(base, Lists(join(item_type(run), type_of(new)), ints(*bounds(run.length)), run.keys))
    address, kind = copy.memory
    kind.store(shifted(address, place * kind.size), new)
    return replace(copy, is_stable=True)


@by_sort
def conformed(old: Value, new: Value) -> Value:
    """The new value in the shape and with the indices of the old one. One value, or one row, fills an array."""
    if not is_array(old):
        if isinstance(new, Choice):
            return tabulate(plain.conformed, 0, new) if is_sequence(new) else new
        return Cell(fixed_items(new)) if is_sequence(new) else new
    shape = as_run(old)
    if shape.keys and not is_sequence(new) and isinstance(example(new), dict):
        parts = zip(shape.keys, fixed_items(old), strict=True)
        return indexed([conformed(part, item(new, key)) for key, part in parts], shape.keys)
    if not is_sequence(new) or depth(new) < depth(old):
        pairing.check_repeated(old, new)
        return mapped(old, lambda part: conformed(part, new))
    run = as_run(new := pairing.paired(old, new)[1])
    require(equals(run.length, shape.length))
    if isinstance(new, Run) and depth(old) == depth(new) == 1:
        return replace(new, length=shape.length, keys=shape.keys)
    return remade(old, lambda at, part: conformed(part, item_at(run, at)))
