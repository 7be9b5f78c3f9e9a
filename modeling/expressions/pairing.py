"""Which items of several sequences belong together: those of one name where they have names, or else by position."""

from __future__ import annotations

from collections.abc import Sequence

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.blanks import check_cells
from modeling.expressions.values import (
    LEAVES,
    Column,
    Indexed,
    Keys,
    Value,
    depth_of,
    describe,
    indexed,
    items_of,
    like,
    spelled,
)


class Unordered(dict[Value, int]):
    """The names of a value that was made from sequences with different orders, so that its own means nothing."""


def is_named(value: Value) -> bool:
    return isinstance(value, Indexed) and not isinstance(value.keys, range)


def has_names(value: Value) -> bool:
    """Whether it, or any sequence within it, is keyed by names."""
    if not isinstance(value, tuple | dict):
        return False
    parts = value.values() if isinstance(value, dict) else value
    return is_named(value) or (not LEAVES.issuperset(map(type, parts)) and any(map(has_names, parts)))


def common_order(keys: Sequence[Keys | None]) -> Unordered | None:
    """The order to put sequences with these keys in, which is the first one's. None if they can stay as they are."""
    named = [own for own in keys if isinstance(own, dict)]
    if not named:
        return None
    first = named[0]
    for other in named:
        if other is not first and other.keys() != first.keys():
            raise _differing(first, other)
    # Indices such as 1..n are names too, beside a sequence that is keyed by just those numbers.
    keyed = [own for own in keys if own is not None and (isinstance(own, dict) or first.keys() == set(own))]
    if all(not isinstance(own, Unordered) and (own is first or list(own) == list(first)) for own in keyed):
        return None
    if len(keyed) < len(keys):
        message = "these sequences list their names in different orders, so one without names cannot be paired up"
        raise SpecError(
            message, None, "pick the items by name, as in `a[k] * b[k] * c[i] for i, k in enumerate(names)`"
        )
    lead = keyed[0]
    return lead if isinstance(lead, Unordered) else Unordered({key: at for at, key in enumerate(lead)})


def _differing(first: dict[Value, int], other: dict[Value, int]) -> SpecError:
    odd, lacking = next((key, b) for a, b in ((other, first), (first, other)) for key in a if key not in b)
    return SpecError(
        f"these sequences are paired by name, but only one of them has {describe(odd)}",
        None,
        f"their names are {spelled(tuple(first), 8)} and {spelled(tuple(other), 8)}",
        did_you_mean(odd, [key for key in lacking if (key in first) != (key in other)][:1000]),
        "to pair them by position, write `flatten(...)` around one",
    )


def check_records(values: Sequence[Value], keys: Sequence[Keys | None]) -> None:
    """A list of records is paired by position, which is a slip if its records bear the others' names out of order."""
    for value in values:
        records = value.records if isinstance(value, Column) else value if type(value) is tuple else ()
        if not (records and isinstance(records[0], dict) and records[0]):
            continue
        for order in (own for own in keys if isinstance(own, dict) and len(own) == len(records)):
            listed = {
                field: [record.get(field) if isinstance(record, dict) else None for record in records]
                for field, cell in records[0].items()
                if isinstance(cell, str) and cell in order
            }
            names = listed.get(field := "name" if "name" in records[0] else next(iter(records[0])), [])
            is_shuffled = all(isinstance(name, str) for name in names) and set(names) == order.keys()
            if is_shuffled and list(order) not in listed.values() and (field == "name" or list(value) != names):
                raise SpecError(
                    f"these records are for {spelled(tuple(names), 8)}, and would be paired by position"
                    f" with a sequence for {spelled(tuple(order), 8)}",
                    None,
                    f"pick the items by name, as in `x[r.{field}] for r in records`, or list both in one order",
                    "to pair them by position, write `flatten(...)` around the one with names",
                )


def positions_in(keys: Keys, order: Keys) -> list[int]:
    return [keys.index(key) if isinstance(keys, range) else keys[key] for key in order]


def paired(*values: Value) -> Sequence[Value]:
    """The values, with the items that belong together in the same position. Single values stay as they are."""
    for value in values:
        if isinstance(value, tuple):
            check_cells(value)
    if Indexed not in map(type, values):
        return values
    keys = [v.keys if isinstance(v, Indexed) else None for v in values if isinstance(v, tuple)]
    check_records(values, keys)
    order = common_order(keys)
    if order is None:
        return values
    return [
        indexed([value[at] for at in positions_in(value.keys, order)], order) if isinstance(value, Indexed) else value
        for value in values
    ]


def check_repeated(outer: Value, repeated: Value) -> None:
    """Before a sequence is repeated for each row of a deeper one: if it has the rows' names, that was hardly meant."""
    if not (is_named(repeated) and is_named(outer) and outer.keys.keys() == repeated.keys.keys()):
        return
    row = outer
    for _ in range(depth_of(outer) - depth_of(repeated)):
        row = row[0]
    if not (is_named(row) and row.keys.keys() == repeated.keys.keys()):
        raise SpecError(
            f"a sequence is paired with the last axis of an array, but its names {spelled(tuple(outer.keys), 8)}"
            " are those of an earlier axis",
            None,
            "go row by row, as in `[a[k] * b[k] for k in names]`; or to pair it by position, write `flatten(b)`",
        )


def paired_throughout(*values: Value) -> Sequence[Value]:
    """Like `paired`, on every axis."""
    if not any(map(has_names, values)):
        return values
    found = list(paired(*values))
    rows = {at: value for at, value in enumerate(found) if isinstance(value, tuple)}
    if len(rows) > 1 and len(set(map(len, rows.values()))) == 1 and all(rows.values()):
        columns = zip(*map(paired_throughout, *rows.values()), strict=True)
        for (at, row), items in zip(rows.items(), columns, strict=True):
            found[at] = like(row, items)
    return found


def same(left: Value, right: Value) -> bool:
    """Equality, where values of different sorts just differ."""
    if isinstance(left, tuple) and isinstance(right, tuple) and (has_names(left) or has_names(right)):
        left, right = paired(left, right)
        return len(left) == len(right) and all(map(same, left, right))
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(left[key], right[key]) for key in left)
    return bool(left == right)


def keyed_by_itself(column: Value, others: Sequence[Keys | None]) -> Value:
    """In a `zip` beside these keys, a mapping gives its names. So does a list of them, where the orders differ."""
    orders = {tuple(keys) for keys in others if isinstance(keys, dict)}
    if type(column) in (tuple, Column) and len(orders) > 1 and {str, int}.issuperset(map(type, column)):
        is_names = all(len(order) == len(column) and set(order) == set(column) for order in orders)
    else:
        is_names = bool(orders) and isinstance(column, dict)
    return indexed(column, {key: at for at, key in enumerate(column)}) if is_names else column


def zip_columns(*columns: Value) -> Sequence[Value]:
    keys = [column.keys for column in columns if isinstance(column, Indexed)]
    return paired(*(keyed_by_itself(column, keys) for column in columns)) if keys else columns


def rows_for(xs: Value, rows: Value) -> Value:
    """The rows of a table, each in the order of `xs`. A row may be a record."""
    if not has_names(xs):
        return rows
    records = (
        indexed(row.values(), {key: at for at, key in enumerate(row)}) if isinstance(row, dict) else row
        for row in items_of(rows)
    )
    return tuple(paired_throughout(xs, row)[1] for row in records)
