"""The builtins on text."""

from __future__ import annotations

import re

from modeling.errors import SpecError
from modeling.expressions.sequences import nested
from modeling.expressions.values import NUMBERS, Value, check_text, describe, spelled, whole

_WHOLE = re.compile(r"-?[0-9]{1,18}")


def _text(value: Value, function: str) -> str:
    if not isinstance(value, str):
        hint = "quote a param that is all digits" if isinstance(value, int) else ""
        raise SpecError(f"`{function}` needs text, not {describe(value)}", None, hint)
    return value


def words(text: Value) -> tuple[str, ...]:
    return tuple(_text(text, "words").split())


def lower(text: Value) -> str:
    return _text(text, "lower").lower()


def _cell(written: str) -> Value:
    return int(written) if _WHOLE.fullmatch(written) else written


def grid(text: Value, rows: Value = None, columns: Value = None) -> tuple[Value, ...]:
    if rows is None and columns is None:
        return tuple(tuple(map(_cell, row)) for row in _text(text, "grid").strip("\r\n").splitlines())
    height, width = whole(rows, "the number of rows"), whole(columns or 0, "the number of columns")
    pieces = _text(text, "grid").split()
    written = pieces if len(pieces) == height * width else "".join(pieces)
    if len(written) != height * width or height < 0:
        raise SpecError(f"a grid of {height} by {width} needs {height * width} cells, but the text has {len(written)}")
    return nested(tuple(map(_cell, written)), [height, width])


def fen_grid(text: Value) -> tuple[Value, ...]:
    rows = [re.sub("[0-9]{1,2}", lambda gap: "." * int(gap[0]), row) for row in _text(text, "fen_grid").split("/")]
    if len(widths := {len(row) for row in rows}) > 1:
        raise SpecError(f"the rows of {text[:100]!r} differ in length: {spelled(tuple(sorted(widths)))}")
    return tuple(map(tuple, rows))


def formatted(value: Value, style: str = "") -> str:
    """One `{value:style}` of an f-string."""
    if value is None:
        raise SpecError(f"cannot show {describe(value)}")
    if not style:
        return spelled(value)
    for width in re.findall("[0-9]{1,20}", style):
        check_text(int(width))
    shown = value if isinstance(value, int) else float(value) if isinstance(value, NUMBERS) else spelled(value)
    try:
        return format(shown, style)
    except (ValueError, OverflowError):
        raise SpecError(f"the format {style!r} does not suit {describe(value)}") from None


def joined(*parts: str) -> str:
    check_text(sum(map(len, parts)))
    return "".join(parts)
