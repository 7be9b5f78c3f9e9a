"""A CSV or TSV file as the value of a param. The param's default says what shape to expect."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.formats.sheets import Row, Sheet, is_number, is_text
from modeling.source import Place, Source

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.IGNORECASE)


def read_table(source: Source, name: str, default: Any) -> Any:
    """Records, a mapping, a matrix or a list, whichever the default is."""
    sheet = Sheet(source)
    if not sheet.rows:
        raise SpecError("the file has only empty cells", Place(source, 0))
    if not isinstance(default, tuple | dict):
        raise SpecError(f"the file holds a table, but the param '{name}' is a single value", Place(source, 0))
    rows = _without_margin(sheet.rows)
    examples = list(default.values() if isinstance(default, dict) else default)
    last = rows[-1]
    if _TOTAL.fullmatch(last[0]) and any(map(is_number, last.cells)) and last[0] not in str(default):
        raise last.error(0, "this looks like a row of totals, not of data", "delete the row, or rename it")
    if isinstance(default, dict):
        return _mapping(sheet, rows, default)
    if _all(examples, dict) or (not examples and _has_header(_without_titles(rows))):
        header, rows = _header_and_body(rows, examples)
        return tuple(_records(sheet, header, rows, examples, first=0))
    if _all(examples, tuple) or not examples:
        return _matrix(sheet, rows, examples)
    return _list(sheet, rows, name, _like(examples))


def _all(values: Sequence[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _like(values: Iterable[Any]) -> Any:
    """One of the values, if they are all text or all numbers."""
    values = list(values)
    is_uniform = _all(values, str) or not any(isinstance(value, str | tuple | dict) for value in values)
    return values[0] if values and is_uniform else None


def _loosely(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).casefold())


def _without_margin(rows: list[Row]) -> list[Row]:
    """Without the empty columns on the left, which a title may still use."""
    body = _without_titles(rows)
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in body)
    return [Row(row.start, row.cells[margin:]) for row in body] if margin else rows


def _without_titles(rows: list[Row]) -> list[Row]:
    """Without the opening rows that are a comment or a single piece of text."""

    def is_title(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        return (len(filled) == 1 and is_text(filled[0])) or row[0].startswith("# ")

    return list(dropwhile(is_title, rows)) or rows


def _has_header(rows: list[Row]) -> bool:
    names = set(rows[0].cells)
    return len(rows) > 1 and all(map(is_text, names)) and not any(names & set(row.cells) for row in rows[1:])


def _header_and_body(rows: list[Row], examples: list[dict[Any, Any]]) -> tuple[Row, list[Row]]:
    """The header is the first row with the most of the names that the default's records have."""
    wanted = {_loosely(field) for example in examples for field in example}
    top = rows[:50]
    header = max(top, key=lambda row: len(wanted.intersection(map(_loosely, row.cells))))
    if wanted.isdisjoint(map(_loosely, header.cells)):
        header = _without_titles(top)[0]
    return header, [row for row in rows if row.start.offset > header.start.offset and row.cells != header.cells]


def _records(sheet: Sheet, header: Row, rows: list[Row], examples: list[Any], first: int) -> list[dict[Any, Any]]:
    """A record for each row, from its columns since `first`."""
    known = {_loosely(field): field for example in examples for field in example}
    columns: dict[Any, int] = {}
    for column, name in enumerate(header.cells[first:], first):
        field = known.get(_loosely(name), int(name) if re.fullmatch("[0-9]{1,18}", name) else name)
        if field in columns:
            raise header.error(column, f"the column '{name}' is repeated")
        if name:
            columns[field] = column
    required = [] if first else [field for field in known.values() if all(field in example for example in examples)]
    for field in required:
        if field not in columns:
            close = did_you_mean(field, columns).replace("did you mean", "is it")
            raise header.error(
                0, f"the header has no column '{field}'", close or f"expected {', '.join(map(str, required))}"
            )
    columns = {field: columns[field] for field in known.values() if field in columns} | columns  # the default's order
    likes = {field: _like(example[field] for example in examples if field in example) for field in columns}
    lists = {
        field: _like(item for example in examples for item in example.get(field, ()))
        for field in columns
        if _all([example[field] for example in examples if field in example], tuple)
    }
    for row in rows:
        if len(row.cells) > len(header.cells):
            note = f"a cell that holds '{sheet.separator}' needs quotes"
            raise row.error(len(header.cells), "this row has more cells than the header", note)
    return [
        {
            field: _listed(sheet, row[at], row, lists[field]) if field in lists else sheet.value(row, at, likes[field])
            for field, at in columns.items()
            if row[at] or field in required or field in lists
        }
        for row in rows
    ]


def _listed(sheet: Sheet, cell: str, row: Row, like: Any) -> tuple[Any, ...]:
    """A cell that holds a list, such as a task's predecessors."""
    items = Row(row.start, [item.strip() for item in re.split("[,;|\n]", cell) if item.strip()])
    return tuple(sheet.value(items, at, like) for at in range(len(items.cells)))


def _mapping(sheet: Sheet, rows: list[Row], default: dict[Any, Any]) -> dict[Any, Any]:
    """The first column holds the keys."""
    examples = list(default.values())
    rows = _without_titles(rows)
    values: Sequence[Any]
    if _all(examples, dict) or (not examples and len(rows[0].cells) > 2):
        header, rows = _header_and_body(rows, examples)
        values = _records(sheet, header, rows, examples, first=1)
    elif _all(examples, tuple):
        like = _like(value for example in examples for value in example)
        rows = rows[_is_heading(rows[0], 1, like) or not rows[0][0] :]
        values = [tuple(sheet.value(row, c, like) for c in range(1, len(row.cells))) for row in rows]
    else:
        like = _like(examples)
        rows = rows[_is_heading(rows[0], 1, like) :]
        if wide := next((row for row in rows if len(row.cells) > 2), None):
            raise wide.error(2, "expected two columns: a key and its value")
        values = [sheet.value(row, 1, like) for row in rows]
    mapping, like = {}, _like(default)
    for row, value in zip(rows, values, strict=True):
        if (key := sheet.value(row, 0, like)) in mapping:
            raise row.error(0, f"the key '{key}' is repeated")
        mapping[key] = value
    return mapping


def _is_heading(row: Row, column: int, like: Any) -> bool:
    """Whether text stands where a number is expected."""
    return like is not None and not isinstance(like, str) and is_text(row[column])


def _matrix(sheet: Sheet, rows: list[Row], examples: list[tuple[Any, ...]]) -> tuple[tuple[Any, ...], ...]:
    """Rows, which may differ in length. Headings and labels are dropped where the default has numbers."""
    like = _like(value for example in examples for value in example)
    likes = [] if like is not None else [_like(column) for column in zip(*examples, strict=False)]
    if not isinstance(like, str) or len(set(map(len, examples))) == 1 < len(examples[0]):
        rows = _without_titles(rows)

    def like_in(column: int) -> Any:
        return likes[column] if column < len(likes) else like

    top = rows[0]
    has_corner = not top[0] and len(rows) > 1
    numeric = [column for column in range(len(top.cells)) if _is_heading(top, column, like_in(column))]
    rows = rows[has_corner or (bool(numeric) and not any(map(is_number, top.cells))) :]
    is_rectangle = len(examples) > 1 and len(set(map(len, examples))) == 1
    width = max((len(row.cells) for row in rows), default=0)
    if is_rectangle and (short := next((row for row in rows if len(row.cells) < width), None)):
        note = "rows may differ in length only where those of the param's default do"
        raise short.error(width, f"this row has {len(short.cells)} cells, and another has {width}", note)
    first = int(bool(rows) and (has_corner or all(_is_heading(row, 0, like_in(0)) for row in rows)))
    return tuple(tuple(sheet.value(row, c, like_in(c - first)) for c in range(first, len(row.cells))) for row in rows)


def _list(sheet: Sheet, rows: list[Row], name: str, like: Any) -> tuple[Any, ...]:
    """One row or one column. A heading over text is known only by being `name` or the param's name."""
    headings = {"name", "names", _loosely(name), _loosely(name).removesuffix("s")}
    named = [index for index, row in enumerate(rows[:10]) if len(row.cells) == 1 and _loosely(row[0]) in headings]
    rows = (
        rows[named[0] + 1 :] if named else list(dropwhile(lambda row: _is_heading(row, 0, like), rows[:-1])) + rows[-1:]
    )
    if len(rows) > 1 and (wide := next((row for row in rows if len(row.cells) > 1), None)):
        raise wide.error(1, f"the param '{name}' is a list, so the file should have one row or one column")
    return tuple(sheet.value(row, column, like) for row in rows for column in range(len(row.cells)))
