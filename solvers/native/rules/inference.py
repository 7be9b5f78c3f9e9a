"""The types of values. A spec declares none: where values meet, after a branch or in a sequence, theirs are joined."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

from modeling import limits
from modeling.expressions.values import Cell, Value
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered
from solvers.native.rules.numbers import (
    GREATEST,
    LEAST,
    Int,
    Number,
    Real,
    Staged,
    bounds,
    integer,
)
from solvers.native.rules.types import NOTHING, Choices, Ints, Lists, Reals, Tuples, Type, choices, ints, tuples
from solvers.native.rules.values import (
    Choice,
    Run,
    are_alike,
    are_integers,
    is_constant,
    own_keys,
    parts_of,
    rebuilt,
    run_of,
)


def type_of(value: Value) -> Type:
    match value:
        case Int() | int():
            return ints(*bounds(value))
        case Real(is_whole=is_whole):
            return Reals(bounds(is_whole)[1] == 1)
        case Choice():
            return type_of_options(value.options)
        case Run():
            return Lists(item_type(value), ints(*bounds(value.length)), value.keys)
    return type_of_options([value]) if is_constant(value) else tuples(value, map(type_of, parts_of(value)))


def item_type(run: Run) -> Type:
    if run.memory:
        return run.memory[1]
    found: Type = NOTHING
    if run.most > 0:
        with code.aside():
            found = type_of(run.item(integer("undef", 0, run.most - 1)))
    return found


def type_of_options(options: Sequence[Value]) -> Type:
    if options and are_integers(options):
        return ints(int(min(options)), int(max(options)))
    if options and are_alike(options):
        return tuples(options[0], map(type_of_options, zip(*options, strict=True)))
    return choices(options)


def example(value: Value) -> Value:
    """A constant of the same sort and depth, and of the same shape where that is fixed."""
    if isinstance(value, Choice):
        return value.options[0]
    if isinstance(value, Staged):
        return type_of(value).example
    return value if is_constant(value) else rebuilt(value, map(example, parts_of(value)))


def joined(kinds: Iterable[Type]) -> Type:
    return reduce(join, kinds, NOTHING)


def join(a: Type, b: Type) -> Type:
    """A type that holds the members of both."""
    if a == b or NOTHING in (a, b):
        return b if a == NOTHING else a
    if isinstance(a, Ints) and isinstance(b, Ints):
        return ints(min(a.low, b.low), max(a.high, b.high), max(a.size, b.size))
    if isinstance(a, Choices) and isinstance(b, Choices):
        return choices(a.options + b.options, max(a.size, b.size))
    if _is_numeric(a) and _is_numeric(b):
        return Reals(_has_integers(a) or _has_integers(b))
    if isinstance(a, Tuples) and (items := _items_like(a, b)):
        form = b if isinstance(b, Tuples) and b.form[0] is Cell else a
        return replace(form, items=tuple(map(join, a.items, items)))
    if isinstance(b, Tuples) and _items_like(b, a):
        return join(b, a)
    if (left := as_lists(a)) and (right := as_lists(b)) and left.keys == right.keys:
        length = ints(min(left.length.low, right.length.low), max(left.length.high, right.length.high))
        return Lists(join(left.item, right.item), length, left.keys)
    return choices([*members(a), *members(b)], a.size if isinstance(a, Choices) else 1)


def _items_like(model: Tuples, kind: Type) -> Sequence[Type]:
    """The types of its items, if all its members have the model's indices."""
    if isinstance(kind, Choices) and len(kind.options) == 1 and isinstance(record := kind.options[0], dict):
        kind = tuples(record, map(type_of, record.values()))
    if isinstance(kind, Lists) and model.form[0] is Cell and kind.length.low == kind.length.high == len(model.items):
        return [kind.item] * len(model.items)
    if not isinstance(kind, Tuples) or (kind.form[0] is dict) != (model.form[0] is dict):
        return ()
    return kind.items if kind.form[1] == model.form[1] else ()


def _is_numeric(kind: Type) -> bool:
    if isinstance(kind, Choices):
        return all(isinstance(option, int | float) for option in kind.options)
    return isinstance(kind, Ints | Reals)


def _has_integers(kind: Type) -> bool:
    if isinstance(kind, Choices):
        return any(isinstance(option, int) for option in kind.options)
    return not isinstance(kind, Reals) or kind.has_integers


def as_lists(kind: Type) -> Lists | None:
    """The type as one of sequences, if all its members are sequences with the same sort of indices."""
    if isinstance(kind, Tuples) and kind.form[0] is not dict:
        return Lists(joined(kind.items), ints(len(kind.items), len(kind.items)), own_keys(kind.template))
    if isinstance(kind, Choices) and kind.options:
        rows = kind.options
        if all(isinstance(row, tuple) and own_keys(row) == own_keys(rows[0]) for row in rows):
            item = type_of_options([item for row in rows for item in row])
            return Lists(item, ints(min(map(len, rows)), max(map(len, rows))), own_keys(rows[0]))
    return kind if isinstance(kind, Lists) else None


def members(kind: Type) -> Sequence[Value]:
    if isinstance(kind, Choices):
        return kind.options
    if isinstance(kind, Ints) and kind.high - kind.low < limits.NATIVE_TABLE:
        return range(kind.low, kind.high + 1)
    if isinstance(kind, Tuples):
        columns = list(map(members, kind.items))
        if math.prod(map(len, columns)) <= limits.NATIVE_TABLE:
            return [rebuilt(kind.template, parts) for parts in product(*columns)]
    raise NotLowered("values of different sorts meet here, and there are too many of them to list")


def widened(old: Type, new: Type, turns: int = 0) -> Type:
    """The new type, with each range that is still growing let run to the end of the integers.

    A sequence that is still growing gets room to go on at that pace for so many turns.
    """
    if isinstance(old, Ints) and isinstance(new, Ints):
        return ints(LEAST if new.low < old.low else new.low, GREATEST if new.high > old.high else new.high, new.size)
    if isinstance(old, Tuples) and isinstance(new, Tuples):
        return replace(new, items=tuple(widened(a, b, turns) for a, b in zip(old.items, new.items, strict=True)))
    if isinstance(old, Lists) and isinstance(new, Lists):
        shortest = 0 if new.length.low < old.length.low else new.length.low
        longest = new.length.high + turns * (new.length.high - old.length.high)
        return Lists(widened(old.item, new.item, turns), ints(shortest, min(longest, GREATEST)), new.keys)
    return new


def stored(value: Value, kind: Type) -> Value:
    """A copy of the value on the stack."""
    kind.store(address := code.reserve(kind.size), value)
    return kind.load(address)


def as_run(value: Value) -> Run:
    """What a loop over the value sees. Staged items go to memory when one is picked at run time."""
    if not isinstance(value, tuple) or is_constant(value):
        return run_of(value)

    def item(position: Number) -> Value:
        if not isinstance(position, Int):
            return value[position]
        kind = Lists(joined(map(type_of, value)), ints(len(value), len(value)))
        return stored(value, kind).item(position)

    return Run(len(value), item, own_keys(value))
