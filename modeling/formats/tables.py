"""A table as the value of a param. The param's default says what shape to expect."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from modeling.errors import SpecError, did_you_mean
from modeling.formats import headers
from modeling.formats.examples import all_are, like_of, likes_by_column, likes_by_field
from modeling.formats.frames import read_frame
from modeling.formats.headers import Shape, header_and_body, loosely
from modeling.formats.rows import Row, listed_items, read_delimited
from modeling.formats.sheets import Sheet, is_number, is_text
from modeling.formats.symbols import Symbols
from modeling.formats.table_options import Frame, Layout, Table
from modeling.formats.totals import without_totals
from modeling.source import Place, Text
from modeling.spec.files import read_source
from modeling.spec.schema import Spec


def read_tables(
    params: dict[Text, Any], defaults: dict[Text, Any], layouts: dict[str, Layout], spec: Spec | None
) -> dict[Text, tuple[Text, Any]]:
    """For each param that holds a `Table` or a `Frame`: its name, placed in the file, and its value."""
    tables = [name for name, value in params.items() if isinstance(value, Table | Frame)]
    symbols = Symbols(spec, [defaults[name] if name in tables else value for name, value in params.items()])
    found = {}
    # Lists of names and keyed tables come first: they spell the names that the rows of the others refer to.
    for name in sorted(tables, key=lambda name: not _holds_names(defaults[name])):
        if isinstance(params[name], Frame):
            found[name] = name, read_frame(params[name].table, name, defaults[name], symbols)
        else:
            found[name] = _read(params[name], name, defaults[name], layouts[name], symbols)
        symbols.add(found[name][1])
    return found


def _holds_names(default: Any) -> bool:
    return isinstance(default, tuple | dict) and all_are(list(default), str)


def _read(table: Table, name: str, default: Any, layout: Layout, symbols: Symbols) -> tuple[Text, Any]:
    path = table.path
    if not isinstance(default, tuple | dict):
        raise SpecError(f"{path}: the file holds a table, but the param '{name}' is a single value")
    if table.is_workbook:
        from modeling.formats.workbooks import read_workbook  # openpyxl is slow to import

        rows, separator = read_workbook(path, name, layout), ""
    else:
        rows, separator = read_delimited(read_source(path), layout.decimal)
    if not (rows := [row for row in rows if row.number > (layout.skip_rows or 0)]):
        raise SpecError(f"{path}: the table is empty")
    sheet = Sheet(name, headers.without_margin(rows), separator, layout, symbols)
    return Text(name, Place(rows[0].start.source, 0)), _shaped(sheet, default)


def _shaped(sheet: Sheet, default: tuple[Any, ...] | dict[Any, Any]) -> Any:
    """Records, a mapping, a matrix or a list, whichever the default is."""
    if isinstance(default, dict):
        return _mapping(sheet, default)
    examples = list(default)
    if all_are(examples, dict):
        header, rows = _named_columns(sheet, _without_labels(sheet), examples, first=0)
    elif examples and not all_are(examples, tuple):
        return _list(sheet, like_of(examples))
    else:
        top, rows = header_and_body(sheet, sheet.rows, likes_by_column(examples), Shape(examples))
        if examples or not top or headers.has_corner(top, rows):
            return _matrix(sheet, top, rows, examples)
        header = top
    return tuple(_records(sheet, header, without_totals(sheet, rows), examples, first=0))


def _without_labels(sheet: Sheet) -> list[Row]:
    """The rows, for a shape that has no place for row labels."""
    rows = [row.since(1) for row in sheet.rows if row.cells[1:]] if sheet.layout.row_labels else []
    return rows or sheet.rows


def _named_columns(sheet: Sheet, rows: list[Row], examples: list[Any], first: int) -> tuple[Row, list[Row]]:
    """The header and the body. The header is the first row with the most of the default's field names."""
    fields = list(dict.fromkeys(str(field) for example in examples for field in example))
    wanted = set(map(loosely, fields))
    matches = [len(wanted.intersection(map(loosely, row.cells[first:] + row.cells[:1]))) for row in rows[:50]]
    index, titles = matches.index(max(matches)), headers.titles_of(rows)
    if sheet.layout.header is False and (matches[index] < len(wanted) or all(map(is_number, fields))):
        return replace(rows[0], cells=[""] * first + fields), rows[len(titles) :]
    if not matches[index] or all(map(is_number, fields)):
        index = len(titles)
        if first and not header_and_body(sheet, rows[index:], lambda _: None, Shape())[0]:
            raise sheet.doubt(rows[index], 0, "start a header", "header")
    header = rows[index]
    for row in rows[:index]:
        is_full = len(row.cells) == len(header.cells) and all(row.cells) and not headers.is_comment(row)
        if is_full and (len(row.cells) > 2 or any(map(is_number, row.cells))):
            note = f"move it below the header, or give {sheet.layout.option('skip_rows', header.number - 1)}"
            raise row.error(0, "this row looks like data, but it stands above the header", note)
    return header, [row for row in rows[index + 1 :] if row.cells != header.cells]


def _records(sheet: Sheet, header: Row, rows: list[Row], examples: list[Any], first: int) -> list[dict[Any, Any]]:
    """A record for each row, from its columns since `first`."""
    known = {loosely(field): field for example in examples for field in example}
    columns: dict[Any, int] = {}
    for column, name in enumerate(header.cells[first:], first):
        field = known.get(loosely(name), int(name) if re.fullmatch("[0-9]{1,18}", name) else name)
        if first and field == name and name not in known.values():  # the headings of a matrix are symbols
            field = sheet.value(header, column, "")
        if field in columns:
            raise header.error(column, f"the column '{name}' is repeated")
        if name:
            columns[field] = column
        elif column and (stray := next((row for row in rows if row[column]), None)):
            raise stray.error(column, "this cell's column has no heading", "give the column a heading, or delete it")
    required = [] if first else [field for field in known.values() if all(field in example for example in examples)]
    for field in required:
        if field not in columns:
            close = did_you_mean(field, columns).replace("did you mean", "is it")
            note = f"expected {', '.join(map(str, required))}"
            bare = (
                f"if the file has just these, in this order, and no header, give {sheet.layout.option('header', 'no')}"
            )
            raise header.error(0, f"the header has no column '{field}'", *([close] if close else [note, bare]))
    columns = {field: columns[field] for field in known.values() if field in columns} | columns  # the default's order
    likes = likes_by_field(examples, columns)
    for row in rows:
        if len(row.cells) > len(header.cells):
            note = f"a cell that holds '{sheet.separator}' needs quotes"
            raise row.error(len(header.cells), "this row has more cells than the header", note)
    return [
        {
            field: _cell(sheet, row, at, likes[field])
            for field, at in columns.items()
            if row[at] or field in required or isinstance(likes[field], tuple)
        }
        for row in rows
    ]


def _cell(sheet: Sheet, row: Row, column: int, like: Any) -> Any:
    if not isinstance(like, tuple):
        return sheet.value(row, column, like)
    items = listed_items(row[column])
    return tuple(sheet.value(replace(row, cells=[*row.cells[:column], item]), column, like[0]) for item in items)


def _mapping(sheet: Sheet, default: dict[Any, Any]) -> dict[Any, Any]:
    """The first column holds the keys."""
    examples, key_like, rows = list(default.values()), like_of(default), _without_labels(sheet)
    has_records = all_are(examples, dict) or (not examples and len(rows[-1].cells) > 2)
    rows, values = (_keyed_records if has_records else _keyed_values)(sheet, rows, default)
    mapping = {}
    for row, value in zip(rows, values, strict=True):
        if not row[0]:
            raise row.error(0, "this row has no key")
        if (key := sheet.value(row, 0, key_like)) in mapping:
            raise row.error(0, f"the key '{key}' is repeated")
        mapping[key] = value
    return mapping


def _keyed_records(sheet: Sheet, rows: list[Row], default: dict[Any, Any]) -> tuple[list[Row], Sequence[Any]]:
    examples = list(default.values())
    fields = {loosely(field) for example in examples for field in example} - set(map(loosely, default))
    header, rows = _named_columns(sheet, rows, examples, first=1)
    if loosely(header[0]) in fields:
        others = [column for column, cell in enumerate(header.cells) if loosely(cell) not in fields]
        if len(others) != 1:
            raise header.error(0, f"the first column holds the keys of '{sheet.param}'", "move their column here")
        header, *rows = (row.led_by(others[0]) for row in (header, *rows))
    rows = without_totals(sheet, rows, header, across=not fields)
    _check_keys(sheet, rows, default)
    for row in rows:
        if len(row.cells) == 1 and fields and all(any(v != () for v in example.values()) for example in examples):
            raise row.error(0, f"'{row[0][:40]}' has no values", "fill the row in, or delete it")
    return rows, _records(sheet, header, rows, examples, first=1)


def _keyed_values(sheet: Sheet, rows: list[Row], default: dict[Any, Any]) -> tuple[list[Row], Sequence[Any]]:
    examples, key_like = list(default.values()), like_of(default)
    has_lists = all_are(examples, tuple)
    like = like_of(value for example in examples for value in example) if has_lists else like_of(examples)
    message = "expected two columns, and in each row a key and its value"
    if len(rows) == 2 and like == 0 and len(rows[0].cells) > 1 and all(cell in default for cell in rows[0].cells):
        raise rows[0].error(1, message)
    header, rows = header_and_body(sheet, rows, lambda column: like if column else key_like, Shape())
    rows = without_totals(sheet, rows, header, across=has_lists and isinstance(key_like, str))
    _check_keys(sheet, rows, default)
    if has_lists:
        return rows, [tuple(sheet.value(row, c, like) for c in range(1, len(row.cells))) for row in rows]
    if wide := next((row for row in rows if len(row.cells) > 2), None):
        raise wide.error(2, message, _ids_note(sheet))
    return rows, [sheet.value(row, 1, like) for row in rows]


def _check_keys(sheet: Sheet, rows: list[Row], default: dict[Any, Any]) -> None:
    """Where the default is keyed by names, numbers beside a column of names may be ids."""
    may_be_ids = sheet.layout.row_labels is None and all_are(list(default), str) and bool(rows)
    if may_be_ids and all(is_number(row[0]) and is_text(row[1]) and row[2] for row in rows):
        raise sheet.doubt(rows[0], 0, "start a column of ids", "row_labels")


def _ids_note(sheet: Sheet) -> str:
    return f"if the first column holds ids or labels, give {sheet.layout.option('row_labels', 'yes')}"


def _matrix(sheet: Sheet, header: Row | None, rows: list[Row], examples: list[tuple[Any, ...]]) -> tuple[Any, ...]:
    """Rows, which may differ in length, without their labels."""
    like_in, shape = likes_by_column(examples), Shape(examples)
    is_spaced = rows and len(rows[-1].cells) == 1 and re.fullmatch(r"[-+.0-9]+( +[-+.0-9]+)+", rows[-1][0])
    if is_spaced and not isinstance(like_in(0), str):
        raise rows[0].error(0, "these cells are parted by spaces", "part them with commas, semicolons or tabs")
    rows = without_totals(sheet, rows, header, across=True)
    if header:
        headers.check_order(header, rows)
    if shape.width:
        _check_rectangle(rows)
    if headers.has_row_labels(sheet, header, rows, like_in(0), shape):
        rows = [row.since(1) for row in rows]
    return tuple(tuple(sheet.value(row, c, like_in(c)) for c in range(len(row.cells))) for row in rows)


def _check_rectangle(rows: list[Row]) -> None:
    width = max((len(row.cells) for row in rows), default=0)
    if short := next((row for row in rows if len(row.cells) < width), None):
        notes = "an empty cell is not read as 0", "rows may differ in length only where those of the param's default do"
        raise short.error(width, f"this row ends at column {len(short.cells)}, and another has {width} cells", *notes)


def _list(sheet: Sheet, like: Any) -> tuple[Any, ...]:
    """One row or one column."""
    rows = _without_labels(sheet)
    if sheet.layout.skip_rows is None:
        rows = headers.without_list_titles(sheet, rows, like)
    wide = next((row for row in rows if len(row.cells) > 1), None)
    if wide and len(rows) == 1:
        rows = [headers.without_first_heading(sheet, wide, like)]
    elif (
        wide
        and len(rows) == 2
        and len(rows[0].cells) == 1
        and (sheet.layout.header or headers.names_param(sheet, rows[0][0]))
    ):
        rows = [wide]
    elif wide:
        raise _too_wide(sheet, wide)
    else:
        rows = without_totals(sheet, header_and_body(sheet, rows, lambda _: like, Shape())[1])
    return tuple(sheet.value(row, column, like) for row in rows for column in range(len(row.cells)))


def _too_wide(sheet: Sheet, row: Row) -> SpecError:
    message = f"the param '{sheet.param}' is a list, so the file should have one row or one column"
    commas = f"if these commas are decimal marks, give {sheet.layout.option('decimal', 'comma')}"
    return row.error(1, message, _ids_note(sheet), commas if sheet.separator == "," and is_number(row[0]) else "")
