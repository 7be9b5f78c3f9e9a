"""Reading a part of a value, and making a copy with that part replaced."""

from __future__ import annotations

from collections.abc import Sequence

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.blanks import Sparse
from modeling.expressions.pairing import check_repeated, is_named, paired
from modeling.expressions.values import (
    Cell,
    Column,
    FromEnd,
    Indexed,
    Undefined,
    Value,
    column,
    depth_of,
    describe,
    gathered,
    indexed,
    is_array,
    keys_of,
    like,
    spelled,
    whole,
)

_BY_POSITION = (tuple, Column)


def spread(keys: Sequence[Value]) -> list[Value]:
    """The keys with each cell written out, so that `a[cell]` is `a[r, c]`."""
    return [part for key in keys for part in (key if isinstance(key, tuple) else [key])]


def position(sequence: Sequence[Value], key: Value) -> int:
    if type(key) is int and type(sequence) in _BY_POSITION and 0 <= key < len(sequence):
        return key
    keys = keys_of(sequence)
    if isinstance(keys, range):
        at = whole(key, "this index") - keys.start
        if 0 <= at < len(keys):
            return at
    elif not isinstance(key, dict) and key in keys:
        return keys[key]
    if isinstance(key, FromEnd) and -key <= len(keys):
        return len(keys) + key
    if not isinstance(keys, range):
        raise Undefined(f"{describe(key)} is not among the indices {spelled(tuple(keys), 8)}", None, _close(key, keys))
    extent = f"the indices are {keys.start}..{keys.stop - 1}" if keys else "the sequence is empty"
    hint = "only a literal negative index counts from the end" if key < 0 and not isinstance(key, FromEnd) else ""
    raise Undefined(f"index {key} is out of range: {extent}", None, hint)


def _close(key: Value, keys: Value) -> str:
    return did_you_mean(key, keys) if isinstance(key, str) and len(keys) < 1000 else ""


def positions(sequence: Sequence[Value], part: slice) -> slice:
    """The slice in positions. As in Python, it may reach past the end."""
    keys = keys_of(sequence)

    def bound(key: Value) -> int | None:
        if key is None or (isinstance(key, FromEnd) and key not in keys):
            return key
        if not isinstance(keys, range):
            return position(sequence, key)
        at = whole(key, "a slice's bound") - keys.start
        if at < 0:
            hint = "only a literal negative index counts from the end"
            raise Undefined(f"the bound {key} is out of range: the indices start at {keys.start}", None, hint)
        return at

    step = 1 if part.step is None else whole(part.step, "a slice's step")
    if step == 0:
        raise Undefined("a slice's step cannot be 0")
    return slice(bound(part.start), bound(part.stop), step)


def item(base: Value, key: Value) -> Value:
    if isinstance(base, dict):
        if isinstance(key, (dict, slice)) or key not in base:
            if isinstance(base, Sparse) and isinstance(key, str | int) and key in base.blanks:
                base.blanks[key].refuse()
            message = f"{describe(key)} is not among the keys {spelled(tuple(base), 8)}"
            raise Undefined(message, None, _close(key, base))
        return base[key]
    check_indexable(base)
    if isinstance(key, slice) and key == slice(None) and is_named(base):
        return base
    return base[positions(base, key) if isinstance(key, slice) else position(base, key)]


def check_indexable(base: Value) -> None:
    if not isinstance(base, (tuple, str)):
        raise SpecError(f"{describe(base)} cannot be indexed", None, "are there more indices than dimensions?")


def index(base: Value, *keys: Value) -> Value:
    for at, key in enumerate(keys):
        if type(key) is int and type(base) in _BY_POSITION and 0 <= key < len(base):
            base = base[key]
        elif isinstance(key, tuple):
            base = index(base, *key)
        elif isinstance(key, slice):
            rows, rest = base[key] if type(base) is tuple and _is_forward(key) else item(base, key), keys[at + 1 :]
            return sliced_like(base, key, [index(row, *rest) for row in rows]) if rest else rows
        else:
            base = item(base, key)
    return base


def _is_forward(part: slice) -> bool:
    """Whether it means what it does in Python, as the commonest slices do."""
    start, stop = part.start, part.stop
    is_start_plain = start is None or (type(start) is int and start >= 0)
    return is_start_plain and part.step is None and (stop is None or (type(stop) is int and stop >= 0))


def sliced_like(base: Value, part: slice, items: Sequence[Value]) -> Value:
    """A dimension that is taken whole keeps its indices."""
    return like(base, items) if isinstance(base, Indexed) and part == slice(None) else tuple(items)


def field(base: Value, name: str) -> Value:
    """`record.name`, or that column of a list or mapping of records."""
    if isinstance(base, dict) and name not in base and base and all(isinstance(r, dict) for r in base.values()):
        return indexed([field(record, name) for record in base.values()], {key: at for at, key in enumerate(base)})
    if isinstance(base, dict) or (isinstance(base, Indexed) and name in base.keys):
        return item(base, name)
    if is_array(base):
        items = [field(record, name) for record in base]
        return column(items, base) if type(base) is tuple and base and isinstance(base[0], dict) else like(base, items)
    raise SpecError(f"{describe(base)} is not a record, so it has no `.{name}`")


def replaced(base: Value, keys: Sequence[Value], value: Value) -> Value:
    """A copy of the base in which the part that the spread keys pick has this value."""
    if not keys:
        return conformed(base, value)
    key, rest = keys[0], keys[1:]
    if isinstance(base, dict):
        return {**base, key: replaced(item(base, key), rest, value)}
    if not isinstance(base, tuple):
        raise SpecError(f"{describe(base)} has no parts to assign to")
    items = list(base)
    if isinstance(key, slice):
        chosen = range(len(base))[positions(base, key)]
        for at, part in zip(chosen, conformed(index(base, *keys), value), strict=True):
            items[at] = replaced(items[at], rest, part)
    else:
        at = position(base, key)
        items[at] = replaced(items[at], rest, value)
    return like(base, items)


def conformed(old: Value, new: Value) -> Value:
    """The new value in the shape and with the indices of the old one. One value, or one row, fills an array."""
    if not is_array(old):
        return Cell(gathered(new)) if isinstance(new, tuple) else new
    if isinstance(new, dict) and isinstance(old, Indexed):
        return like(old, [conformed(part, item(new, key)) for key, part in zip(old.keys, old, strict=True)])
    if not isinstance(new, tuple) or depth_of(new) < depth_of(old):
        check_repeated(old, new)
        return like(old, [conformed(part, new) for part in old])
    _, new = paired(old, new)
    if len(new) != len(old):
        raise SpecError(f"expected {len(old)} values, but {describe(new)} has {len(new)}")
    return like(old, map(conformed, old, new))
