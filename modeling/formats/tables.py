"""A CSV or TSV file as the value of a param. The param's default says what shape to expect."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from itertools import dropwhile
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.formats import trimmings
from modeling.formats.sheets import Row, Sheet, is_number
from modeling.formats.trimmings import is_heading, is_label, loosely, without_titles
from modeling.source import Place, Source


def read_table(source: Source, name: str, default: Any) -> Any:
    """Records, a mapping, a matrix or a list, whichever the default is."""
    sheet = Sheet(source)
    if not sheet.rows:
        raise SpecError("the file has only empty cells", Place(source, 0))
    if not isinstance(default, tuple | dict):
        raise SpecError(f"the file holds a table, but the param '{name}' is a single value", Place(source, 0))
    rows = trimmings.without_margin(sheet.rows)
    examples = list(default.values() if isinstance(default, dict) else default)
    trimmings.check_no_row_of_totals(sheet, rows, default)
    if isinstance(default, dict):
        return _mapping(sheet, rows, name, default)
    if _all(examples, dict) or (not examples and trimmings.has_header(without_titles(rows))):
        header, rows = _header_and_body(rows, examples)
        return tuple(_records(sheet, header, rows, examples, first=0))
    if _all(examples, tuple) or not examples:
        return _matrix(sheet, rows, name, examples)
    return _list(sheet, rows, name, _like(examples))


def _all(values: Sequence[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def _like(values: Iterable[Any]) -> Any:
    """One of the values, if they are all text or all numbers."""
    values = list(values)
    is_uniform = _all(values, str) or not any(isinstance(value, str | tuple | dict) for value in values)
    return values[0] if values and is_uniform else None


def _header_and_body(rows: list[Row], examples: list[dict[Any, Any]]) -> tuple[Row, list[Row]]:
    """The header is the first row with the most of the names that the default's records have."""
    wanted = {loosely(field) for example in examples for field in example}
    top = rows[:50]
    header = max(top, key=lambda row: len(wanted.intersection(map(loosely, row.cells))))
    if wanted.isdisjoint(map(loosely, header.cells)):
        header = without_titles(top)[0]
    return header, [row for row in rows if row.start.offset > header.start.offset and row.cells != header.cells]


def _records(sheet: Sheet, header: Row, rows: list[Row], examples: list[Any], first: int) -> list[dict[Any, Any]]:
    """A record for each row, from its columns since `first`."""
    known = {loosely(field): field for example in examples for field in example}
    columns: dict[Any, int] = {}
    for column, name in enumerate(header.cells[first:], first):
        field = known.get(loosely(name), int(name) if re.fullmatch("[0-9]{1,18}", name) else name)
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


def _mapping(sheet: Sheet, rows: list[Row], name: str, default: dict[Any, Any]) -> dict[Any, Any]:
    """The first column holds the keys."""
    examples = list(default.values())
    body = without_titles(rows)
    values: Sequence[Any]
    if _all(examples, dict) or (not examples and len(body[0].cells) > 2):
        header, rows = _header_and_body(body, examples)
        values = _records(sheet, header, rows, examples, first=1)
    elif _all(examples, tuple):
        like = _like(value for example in examples for value in example)
        rows = trimmings.keyed_rows(rows, name, like, default)
        values = [tuple(sheet.value(row, c, like) for c in range(1, len(row.cells))) for row in rows]
    else:
        like = _like(examples)
        wide = next((row for row in body if len(row.cells) > 2), None)
        if len(body) == 2 and len(body[0].cells) > 1 and all(cell in default for cell in body[0].cells):
            wide = wide or (body[0] if is_heading(body[0], 1, like) else None)
        if wide:
            raise wide.error(len(wide.cells[:3]) - 1, "expected two columns, and in each row a key and its value")
        rows = trimmings.keyed_rows(rows, name, like, default)
        values = [sheet.value(row, 1, like) for row in rows]
    mapping, like = {}, _like(default)
    for row, value in zip(rows, values, strict=True):
        if (key := sheet.value(row, 0, like)) in mapping:
            raise row.error(0, f"the key '{key}' is repeated")
        mapping[key] = value
    return mapping


def _matrix(sheet: Sheet, rows: list[Row], name: str, examples: list[tuple[Any, ...]]) -> tuple[Any, ...]:
    """Rows, which may differ in length. Headings and labels are dropped where the default has numbers."""
    like = _like(value for example in examples for value in example)
    likes = [] if like is not None else [_like(column) for column in zip(*examples, strict=False)]
    if not isinstance(like, str) or len(set(map(len, examples))) == 1 < len(examples[0]):
        rows = without_titles(rows)

    def like_in(column: int) -> Any:
        return likes[column] if column < len(likes) else like

    top, width = rows[0], max(len(row.cells) for row in rows)
    if width == 1 and is_label(top, 0, like_in(0)) and all(map(is_number, rows[-1][0].split())) and " " in top[0]:
        raise top.error(0, "these cells are parted by spaces", "part them with commas, semicolons or tabs")
    has_corner = trimmings.has_corner(rows, like_in(0))
    has_headings = any(is_label(top, column, like_in(column)) for column in range(len(top.cells)))
    if has_corner or trimmings.is_named_header(rows, name) or (has_headings and not any(map(is_number, top.cells))):
        rows = rows[1:]
        trimmings.check_order(top, rows)
        if like is not None:
            trimmings.check_no_column_of_totals(top)
    if len(examples) > 1 and len(set(map(len, examples))) == 1:
        _check_rectangle(rows)
    has_labels = width > 1 and all(is_label(row, 0, like_in(0)) for row in rows)
    first = int(has_corner or has_labels)
    return tuple(tuple(sheet.value(row, c, like_in(c - first)) for c in range(first, len(row.cells))) for row in rows)


def _check_rectangle(rows: list[Row]) -> None:
    width = max((len(row.cells) for row in rows), default=0)
    if short := next((row for row in rows if len(row.cells) < width), None):
        notes = "an empty cell is not read as 0", "rows may differ in length only where those of the param's default do"
        raise short.error(width, f"this row ends at column {len(short.cells)}, and another has {width} cells", *notes)


def _list(sheet: Sheet, rows: list[Row], name: str, like: Any) -> tuple[Any, ...]:
    """One row or one column. A heading over text is known only by being `name` or the param's name."""
    headings = trimmings.usual_headings(name)
    named = [index for index, row in enumerate(rows[:10]) if len(row.cells) == 1 and loosely(row[0]) in headings]
    rows = (
        rows[named[0] + 1 :] if named else list(dropwhile(lambda row: is_heading(row, 0, like), rows[:-1])) + rows[-1:]
    )
    if len(rows) > 1 and (wide := next((row for row in rows if len(row.cells) > 1), None)):
        raise wide.error(1, f"the param '{name}' is a list, so the file should have one row or one column")
    return tuple(sheet.value(row, column, like) for row in rows for column in range(len(row.cells)))
