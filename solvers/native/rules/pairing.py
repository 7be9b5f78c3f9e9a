"""Puts sequences that are keyed by names in one order, as `modeling.expressions.pairing` does."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from modeling.errors import SpecError
from modeling.expressions import pairing as plain
from modeling.expressions.values import Keys, Value, indexed
from solvers.native.rules import code
from solvers.native.rules.code import NotLowered
from solvers.native.rules.flow import by_sort
from solvers.native.rules.inference import as_run, example
from solvers.native.rules.values import Choice, Run, choose, is_constant, item_at, own_keys


def _is_sequence(value: Value) -> bool:
    return isinstance(value.options[0] if isinstance(value, Choice) else value, tuple | Run)


def _keys(value: Value) -> Keys | None:
    return value.keys if isinstance(value, Run) else own_keys(value.options[0] if isinstance(value, Choice) else value)


def are_listed(*values: Value) -> bool:
    """Whether names are involved, and the interpreter can be asked about every case."""
    if not all(isinstance(value, Choice) or is_constant(value) for value in values):
        return False
    return any(plain.has_names(value.options if isinstance(value, Choice) else value) for value in values)


def paired(*values: Value) -> Sequence[Value]:
    """For values that `by_sort` has seen."""
    try:
        keys = [_keys(value) for value in values if _is_sequence(value)]
        plain.check_records(list(filter(is_constant, values)), keys)
        order = plain.common_order(keys)
    except SpecError:
        code.fault()
    return values if order is None else [_reordered(value, order) for value in values]


def check_repeated(outer: Value, repeated: Value) -> None:
    if _keys(outer) and _keys(repeated):
        try:
            plain.check_repeated(example(outer), example(repeated))
        except SpecError:
            code.fault()


def _reordered(value: Value, order: Keys) -> Value:
    if (keys := _keys(value)) is None:
        return value
    places = plain.positions_in(keys, order)
    if isinstance(value, tuple):
        return indexed([value[at] for at in places], order)
    run = as_run(value)
    return Run(len(places), lambda at: item_at(run, choose(at, places)), order, None, run.is_stable)


def _items(value: Value) -> list[Value]:
    if not isinstance((run := as_run(value)).length, int):
        raise NotLowered("the length of this sequence must not depend on the state")
    return list(map(run.item, range(run.length)))


def _paired_throughout(*values: Value) -> Sequence[Value]:
    found = list(paired(*values))
    rows = {at: value for at, value in enumerate(found) if _is_sequence(value)}
    if len(rows) > 1 and any(plain.has_names(item) for row in rows.values() for item in example(row)):
        items = list(map(_items, rows.values()))
        if len(set(map(len, items))) == 1:
            for at, column in zip(rows, zip(*map(_paired_throughout, *items), strict=True), strict=True):
                found[at] = column
    return found


def _zip(*columns: Value) -> Sequence[Value]:
    keys = list(map(_keys, columns))
    if any(keys) and any(isinstance(c, Choice) and isinstance(c.options[0], dict) for c in columns):
        raise NotLowered("the names that `zip` pairs must not depend on the state")
    return paired(*(plain.keyed_by_itself(column, keys) for column in columns))


def _table(xs: Value, rows: Value) -> Sequence[Value]:
    if not plain.has_names(example(xs)):
        return xs, rows
    if not is_constant(rows):
        if any(isinstance(example(row), dict) for row in _items(rows)):
            raise NotLowered("the records of a table must not depend on the state")
        return xs, tuple(_paired_throughout(xs, row)[1] for row in _items(rows))
    try:
        return xs, plain.rows_for(example(xs), rows)
    except SpecError:
        code.fault()


_ARRANGERS: dict[str, Callable[..., Sequence[Value]]] = {
    "zip": _zip,
    "table": _table,
    **dict.fromkeys(["lex_le", "no_overlap", "no_overlap_2d", "cumulative"], _paired_throughout),
}


def by_name(name: str, lowered: Callable[..., Value]) -> Callable[..., Value]:
    """The builtin, with its parallel arguments put in one order first."""
    arrange = _ARRANGERS.get(name)
    return by_sort(lambda *arguments: lowered(*arrange(*arguments))) if arrange else lowered
