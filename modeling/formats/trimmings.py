"""What surrounds the data in a sheet: margins, titles, headings, labels and totals."""

from __future__ import annotations

import math
import re
from collections.abc import Collection
from itertools import dropwhile
from typing import Any

from modeling.formats.sheets import Row, Sheet, is_number, is_text

_TOTAL = re.compile(r"((grand |sub)?totals?|sum):?", re.IGNORECASE)
_TOTAL_OR_NAME = re.compile(r"|.*\b(tota\w+|sum|summe|somme|suma|gesamt)\b.*", re.IGNORECASE)
_SPOILT_NUMBER = re.compile(r"n/?a|nan|null|none|#[A-Z/0]+[!?]?|\W+|\W*[0-9][0-9.,\s]*(\W*|[a-z]{1,3})", re.IGNORECASE)
_USUAL_PAIRS = (["from", "to"], ["source", "target"], ["key", "value"])


def loosely(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).casefold())


def without_margin(rows: list[Row]) -> list[Row]:
    """Without the empty columns on the left, which a title may still use."""
    body = without_titles(rows)
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in body)
    return [Row(row.start, row.cells[margin:]) for row in body] if margin else rows


def without_titles(rows: list[Row]) -> list[Row]:
    """Without the opening rows that are a comment or a single piece of text."""

    def is_title(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        return (len(filled) == 1 and is_text(filled[0])) or _is_comment(row)

    return list(dropwhile(is_title, rows)) or rows


def _is_comment(row: Row) -> bool:
    return row[0].startswith("# ")


def keyed_rows(rows: list[Row], name: str, like: Any, keys: Collection[Any]) -> list[Row]:
    """The rows that hold a key and its values, which are like `like`. The keys are the default's.

    A key without values looks like a title, so one that stands directly above the data is never dropped on a guess.
    """
    body = without_titles(rows)
    top = body[0]
    if not top[0] or is_named_header(body, name) or (is_heading(top, 1, like) and not any(map(is_number, top.cells))):
        return body[1:]
    known = {*keys, *(cell for row in body for cell in row.cells[1:])}
    for row in reversed(rows[: len(rows) - len(body)]):
        if _is_comment(row) or row.start.source.text.count("\n", row.start.offset, body[0].start.offset) > 1:
            break
        if row[0] not in known:
            note = "put an empty row below a title; move a key that has no values further down"
            raise row.error(0, f"'{row[0][:40]}' could be a title, or a key without a value", note)
        body = [row, *body]
    return body


def has_header(rows: list[Row]) -> bool:
    names = set(rows[0].cells)
    return len(rows) > 1 and all(map(is_text, names)) and not any(names & set(row.cells) for row in rows[1:])


def usual_headings(name: str) -> set[str]:
    return {"name", "names", loosely(name), loosely(name).removesuffix("s")}


def is_named_header(rows: list[Row], name: str) -> bool:
    """A header over text is known only by its words. Shorter ones are as likely to be symbols."""
    words = [loosely(cell) for cell in rows[0].cells]
    is_usual = words in _USUAL_PAIRS or any(len(word) > 2 for word in usual_headings(name).intersection(words))
    return is_usual and has_header(rows)


def is_label(row: Row, column: int, like: Any) -> bool:
    """Whether text stands where a number is expected."""
    return like is not None and not isinstance(like, str) and is_text(row[column])


def is_heading(row: Row, column: int, like: Any) -> bool:
    """The same, unless the text is a number gone wrong, such as `7 kg` or `#N/A`."""
    return is_label(row, column, like) and not _SPOILT_NUMBER.fullmatch(row[column])


def has_corner(rows: list[Row], like: Any) -> bool:
    """Whether the first row and the first column name the others, even with numbers."""
    headings, labels = rows[0].cells[1:], [row[0] for row in rows[1:]]
    if is_label(rows[0], 0, like) and labels and sorted(headings) == sorted(labels):
        return True
    return not rows[0][0] and bool(labels) and all(headings + labels) and len(set(headings)) == len(headings)


def check_order(header: Row, rows: list[Row]) -> None:
    """A matrix is read by position, so sorting its rows alone would change what it says."""
    headings, labels = header.cells[1:], [row[0] for row in rows]
    if headings != labels and sorted(headings) == sorted(labels):
        row, heading = next((row, heading) for row, heading in zip(rows, headings, strict=True) if row[0] != heading)
        note = "put the rows in the order of the columns"
        raise row.error(0, f"this row is for '{row[0]}', but the column in its position is for '{heading}'", note)


def check_no_column_of_totals(header: Row) -> None:
    if len(header.cells) > 2 and _TOTAL.fullmatch(header.cells[-1]):
        message = "this looks like a column of totals, not of data"
        raise header.error(len(header.cells) - 1, message, "delete the column, or rename it")


def check_no_row_of_totals(sheet: Sheet, rows: list[Row], default: Any) -> None:
    *above, last = rows
    numeric = [column for column, cell in enumerate(last.cells) if is_number(cell)]
    if not numeric or (last[0] and last[0] in str(default)):
        return
    if _TOTAL.fullmatch(last[0]) or (_TOTAL_OR_NAME.fullmatch(last[0]) and _adds_up(sheet, above, last, numeric)):
        raise last.error(0, "this looks like a row of totals, not of data", "delete the row, or rename it")


def _adds_up(sheet: Sheet, above: list[Row], last: Row, columns: list[int]) -> bool:
    for column in columns:
        parts = [sheet.value(row, column, 0) for row in above if is_number(row[column])]
        if len(parts) < 2 or not math.isclose(sum(parts), sheet.value(last, column, 0)):
            return False
    return True
