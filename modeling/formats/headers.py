"""What stands above and beside the data of a table: margins, titles, a header and row labels.

Each is left out when an option or the file says that it is no data, and refused while that is in doubt.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Any

from modeling.formats.rows import Row
from modeling.formats.sheets import Sheet, are_numbered_alike, is_text

Likes = Callable[[int], Any]
"""For each column, a value of the type that it should hold, or None."""

_NO_VALUE = re.compile(r"n[./]?a\.?|nan|nil|null|none|inf|tb[acd]|unknown|missing|#.*|\W*", re.IGNORECASE)
_IN_PLACE_OF_A_NUMBER = re.compile(
    r"(on |off |day )?(absent|away|off|out|sick|ill|leave|holiday|vacation|closed|cancell?ed|pending|empty|blank)"
    r"|(not|no) \w+|un(available|limited)|sold out|zero|one|two|three|four|five|six|seven|eight|nine|ten",
    re.IGNORECASE,
)
_YEARS, _ABOUT_YEARS = range(1900, 2101), range(1500, 2501)
_USUAL_PAIRS = (["from", "to"], ["source", "target"], ["key", "value"])
_ID = re.compile(r"(.*_)?(id|no|nr|number|index|#)\.?")


class Shape:
    """What the rows of a param's default show of a table's outline."""

    def __init__(self, examples: Sequence[tuple[Any, ...]] = ()) -> None:
        widths = set(map(len, examples))
        self.width = widths.pop() if len(widths) == 1 < len(examples) else 0
        """Of every row, or 0 if rows may differ."""
        self.is_square = self.width == len(examples) > 1
        self._has_zero_diagonal = self.is_square and all(row[at] == 0 for at, row in enumerate(examples))
        self._is_narrow = all(len(row) == 2 for row in examples)

    def fits(self, rows: list[Row]) -> bool:
        """Whether the rows have the default's outline as they stand, so that 1, 2, 3 along an edge is data."""
        width = len(rows[0].cells)
        if width > 3 and is_numbering(rows[0].cells[1:]) and rows[0].cells[1:] == [row[0] for row in rows[1:]]:
            return False
        if self._has_zero_diagonal and len(rows) > 2 and all(row[at] == "0" for at, row in enumerate(rows)):
            return True
        if self.is_square and len(rows) == width:  # a board of the default's size, or one of numbered tiles
            return width == self.width or {cell for row in rows for cell in row.cells} >= set(
                map(str, range(1, width**2))
            )
        return self._is_narrow and not self.is_square and width == 2


def loosely(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).casefold())


def is_word(cell: str) -> bool:
    """Whether text is surely no number gone wrong, as `O5`, `7 kg`, `x` and `n/a` may be."""
    return not (re.search("[0-9]", cell) or _NO_VALUE.fullmatch(cell) or (len(cell) < 2 and cell.isascii()))


def names_param(sheet: Sheet, cell: str) -> bool:
    """Whether the cell is `name` or the param's name, perhaps with a unit. Shorter ones may well be symbols."""
    word, param = loosely(re.sub(r"\s*[(\[].*|:$", "", cell)), loosely(sheet.param)
    return len(word) > 2 and (word in ("name", "names", param, param.removesuffix("s")) or word.endswith("_name"))


def _heads_ids(cell: str) -> bool:
    return not cell or bool(_ID.fullmatch(loosely(cell)))


def is_comment(row: Row) -> bool:
    return bool(re.match(r"# .*\w\w", row[0]))


def titles_of(rows: list[Row]) -> list[Row]:
    """The opening rows that are a comment or a single piece of text, if anything else follows."""

    def is_lone(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        return (len(filled) == 1 and is_text(filled[0])) or is_comment(row)

    is_wide = any(len(row.cells) > 1 for row in rows)
    titles = list(takewhile(is_lone if is_wide else is_comment, rows))
    return titles if len(titles) < len(rows) else []


def without_margin(rows: list[Row]) -> list[Row]:
    """Without the empty columns on the left, which a title may still use."""
    margin = min(next(column for column, cell in enumerate(row.cells) if cell) for row in rows[len(titles_of(rows)) :])
    return [row.since(margin) for row in rows if row.cells[margin:]] if margin else rows


def is_set_apart(rows: list[Row], index: int) -> bool:
    """Whether more empty rows follow this row than follow the next."""
    gaps = [below.number - row.number for row, below in pairwise(rows[index : index + 3])]
    return bool(gaps) and gaps[0] > (gaps[1] if len(gaps) > 1 else 1)


def header_and_body(sheet: Sheet, rows: list[Row], like_in: Likes, shape: Shape) -> tuple[Row | None, list[Row]]:
    titles = titles_of(rows) if sheet.layout.skip_rows is None else []
    top, *below = body = rows[len(titles) :]
    has_header = sheet.layout.header
    if has_header is None and (has_header := _is_header(sheet, top, below, like_in, shape)) is None:
        raise sheet.doubt(top, 0, "start a header", "header")
    is_like_data = bool(sheet.layout.header) and _is_header(sheet, top, below, like_in, shape) is False
    if is_like_data and titles:
        return titles[-1], body  # the header that was promised is a lone cell
    if is_like_data and "header" in sheet.layout.shared:
        raise sheet.doubt(top, 0, "start a header", "header")
    if has_header:
        return top, [
            row for row in below if row.cells != top.cells or not all(map(is_text, row.cells[1:] or row.cells))
        ]
    named = {cell for row in body for cell in row.cells[1:]} if titles else ()
    for index, row in reversed(list(enumerate(titles))):
        if is_comment(row) or shape.width > 1:  # a lone cell cannot be a row of this table
            break
        if row[0] in named or row[0] in sheet.symbols:
            body = [row, *body]
        elif is_set_apart(rows, index):
            break
        else:
            raise sheet.doubt(row, 0, "a title", "skip_rows", row.number, 0)
    return None, body


def _is_header(sheet: Sheet, top: Row, below: list[Row], like_in: Likes, shape: Shape) -> bool | None:
    """None if the file does not say."""
    if not below:
        return names_param(sheet, top[0])
    if has_corner(top, below) or (
        len(top.cells) == len(below[0].cells) - 1 > 1 and top.cells == [row[0] for row in below]
    ):
        return True
    likes = [_like_or_seen(like_in(column), below, column) for column in range(len(top.cells))]
    typed = [column for column, like in enumerate(likes) if not isinstance(like, str)]
    texts = [column for column in range(len(likes)) if column not in typed]
    seen = {row[column] for row in below if row.cells != top.cells for column in texts}
    is_known = bool(texts) and all(top[column] in sheet.symbols for column in texts)
    is_named = any(names_param(sheet, cell) for cell in top.cells) or list(map(loosely, top.cells)) in _USUAL_PAIRS
    if any(top[column] in seen for column in texts):
        return False
    if headings := [top[column] for column in typed if is_text(top[column], likes[column])]:
        if len(headings) < len(typed) or any(map(_NO_VALUE.fullmatch, headings)):
            return False  # a slip, which is reported when the cell is read
        if len(likes) == 1:
            return is_named
        is_clear = len(headings) > 1 or is_word(headings[0])
        is_odd = len(headings) == 1 and top[0].istitle() and headings[0].islower() and len(likes) == 2  # Ann, absent
        is_odd |= all(map(_IN_PLACE_OF_A_NUMBER.fullmatch, headings)) or len(set(headings)) == 1 < len(headings)
        return is_named or (is_clear and (None if is_known or is_odd else True))
    if typed:
        numbers = [top[column] for column in typed]
        counts = is_numbering(numbers, is_likely=shape.is_square and len(below) == len(typed))
        counts = counts and all(len(row.cells) == len(likes) for row in below) and not shape.fits([top, *below])
        counts = counts or _stand_apart(numbers, [row[column] for row in below for column in typed])
        is_stranger = bool(texts) and len(below) > 1 and all(cell in sheet.symbols for cell in seen)
        is_suspect = counts or is_named or is_stranger or (all(top.cells[1:]) and _heads_ids(top[0]))
        return None if is_suspect and not is_known else False
    if is_named and all(map(is_text, top.cells)):
        return True
    is_like_data = len(set(top.cells)) < len(top.cells) or are_numbered_alike(top[0], below[0][0])
    return False if is_known or is_like_data else None


def _like_or_seen(like: Any, rows: list[Row], column: int) -> Any:
    """A column of labels holds text where the default has numbers, and the default may say nothing at all."""
    if like is None or (column == 0 and len(rows[0].cells) > 1):
        return "" if isinstance(like, str) or is_text(rows[0][column], like) else 0
    return like


def has_corner(top: Row, below: list[Row]) -> bool:
    """Whether the first row and the first column name the others, even with numbers."""
    headings, labels = top.cells[1:], [row[0] for row in below]
    if len(set(headings)) < len(headings) or not all(headings + labels) or not headings:
        return False
    if not any(map(is_text, headings + labels)) and not is_numbering(headings):
        return False  # as in a symmetric matrix whose diagonal is blank
    return not top[0] or (
        len(labels) > 1 and is_text(top[0]) and top[0] not in labels and sorted(headings) == sorted(labels)
    )


def is_numbering(cells: Sequence[str], is_likely: bool = False) -> bool:
    """Whether the cells count up by one, as ids do. Where ids are likely, any distinct whole numbers will do."""
    if len(cells) < 2 or not all(cell.isascii() and cell.isdigit() and len(cell) < 19 for cell in cells):
        return False
    numbers = list(map(int, cells))
    steps = {b - a for a, b in pairwise(numbers)}
    if is_likely:
        return len(set(numbers)) == len(numbers)
    return (steps == {1} and (len(numbers) > 2 or not 1 < numbers[0] < 100)) or (len(numbers) > 5 and min(steps) > 0)


def _stand_apart(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether whole numbers in order are of another sort than all the others, as years or codes beside amounts are."""
    if not all(re.fullmatch("[1-9][0-9]{2,17}", cell) for cell in cells):
        return False
    numbers = list(map(int, cells))
    if sorted(set(numbers)) not in (numbers, numbers[::-1]):
        return False
    wholes = [re.sub(r"[.,][0-9]{1,2}$|^0[.,].*|[^0-9]", "", cell) for cell in others]
    amounts = [int(whole[:20] or 0) for whole in wholes]
    dwarf_them = len(amounts) >= 2 * len(numbers) and min(numbers) > 10 * max(amounts)
    are_years = all(number in _YEARS for number in numbers)
    if len(numbers) == 1:
        return dwarf_them and are_years and numbers[0] % 50 != 0
    return dwarf_them or (are_years and sum(amount in _ABOUT_YEARS for amount in amounts) * 2 < len(amounts))


def has_row_labels(sheet: Sheet, header: Row | None, rows: list[Row], like: Any, shape: Shape) -> bool:
    """Whether the first column names the rows of a matrix."""
    if sheet.layout.row_labels is not None:
        return sheet.layout.row_labels
    if max((len(row.cells) for row in rows), default=0) < 2:
        return False
    if header and has_corner(header, rows):
        return True
    labels = [row[0] for row in rows]
    width = len(rows[0].cells)
    if like is not None and not isinstance(like, str) and all(is_text(label, like) for label in labels):
        if all(re.match(r"[^\W\d]", label) for label in labels) and (len(rows) > 1 or header or is_word(labels[0])):
            return True
        is_doubtful = True
    elif header and (len(header.cells) == width - 1 or header.cells[1:] == labels or _heads_ids(header[0])):
        is_doubtful = len(set(labels)) == len(labels)
    elif isinstance(like, str) and all(map(is_text, labels)):  # names beside a grid of symbols that recur
        inside = [cell for row in rows for cell in row.cells[1:]]
        is_doubtful = width > 2 and len(set(labels) - set(inside)) == len(rows) > 1 and len(set(inside)) < len(inside)
        is_doubtful = is_doubtful and shape.width != width
    else:
        is_doubtful = not shape.fits(rows) and is_numbering(
            labels, is_likely=shape.is_square and width == len(rows) + 1
        )
        if 0 < shape.width != width and len(rows) > 1:
            is_doubtful |= _stand_apart(labels, [cell for row in rows for cell in row.cells[1:]])
    if is_doubtful:
        raise sheet.doubt(rows[0], 0, "start a column of ids or labels", "row_labels")
    return False


def check_order(header: Row, rows: list[Row]) -> None:
    """A matrix is read by position, so sorting its rows alone would change what it says."""
    headings, labels = header.cells[1:], [row[0] for row in rows]
    if headings != labels and sorted(headings) == sorted(labels):
        row, heading = next((row, heading) for row, heading in zip(rows, headings, strict=True) if row[0] != heading)
        note = "put the rows in the order of the columns"
        raise row.error(0, f"this row is for '{row[0]}', but the column in its position is for '{heading}'", note)


def without_list_titles(sheet: Sheet, rows: list[Row], like: Any) -> list[Row]:
    """A title looks like an item, so it takes an empty row or a heading below to tell them apart."""
    rows = list(dropwhile(is_comment, rows)) or rows
    for index, (row, below) in reversed(list(enumerate(pairwise(rows[:10])))):
        above = [cell for earlier in rows[: index + 1] for cell in earlier.cells if cell]
        is_apart = is_set_apart(rows, index)
        has_heading = names_param(sheet, below[0]) and below.cells != rows[0].cells
        are_words = all(is_text(cell, like) and cell not in sheet.symbols for cell in above)
        if has_heading or (is_apart and are_words and not names_param(sheet, rows[0][0])):
            is_over_numbers = like == 0 and all(re.search(r"[^\W\d]{3}", cell) for cell in above)
            if not ((is_apart and has_heading) or is_over_numbers):
                raise sheet.doubt(row, 0, "a title", "skip_rows", row.number, 0)
            return rows[index + 1 :]
    return rows


def without_first_heading(sheet: Sheet, row: Row, like: Any) -> Row:
    """A list that is written across may have its heading on the left."""
    has_heading = sheet.layout.header
    if has_heading is None:
        has_heading = names_param(sheet, row[0])
        if not has_heading and isinstance(like, str) and row[0] not in sheet.symbols and row[1] in sheet.symbols:
            raise sheet.doubt(row, 0, "a heading", "header")
    return row.since(int(has_heading))
