"""Text for a terminal. Whatever is not `Styled` counts as users' text, and has its control characters spelled out."""

from __future__ import annotations

import os
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TextIO

from modeling.errors import printable

_PIPE_WIDTH = 120


class Styled(str):
    """Text that is safe to print as it is, and how many columns it takes."""

    width: int

    def __new__(cls, text: str, width: int) -> Styled:
        styled = super().__new__(cls, text)
        styled.width = width
        return styled


def safe(text: str) -> Styled:
    """The text on one line, unable to steer a terminal."""
    if isinstance(text, Styled):
        return text
    text = printable(text).replace("\n", " ")
    if text.isascii():
        return Styled(text, len(text))
    from rich.cells import cell_len

    return Styled(text, cell_len(text))


def joined(*parts: str, between: str = "") -> Styled:
    pieces = [safe(part) for part in parts]
    return Styled(between.join(pieces), sum(piece.width for piece in pieces) + len(between) * max(len(pieces) - 1, 0))


def padded(text: str, width: int, align: str = "<") -> Styled:
    """The text in so many columns. `align` is `<`, `^` or `>`."""
    spare = max(width - safe(text).width, 0)
    before = {"<": 0, "^": (spare + 1) // 2, ">": spare}[align]
    return joined(" " * before, text, " " * (spare - before))


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most so many columns, broken at spaces, or within a word that is longer than a line."""
    lines: list[str] = []
    used = width
    for gap, word in re.findall("( *)([^ ]+)", safe(text)):
        if used + len(gap) + (needed := safe(word).width) <= width:
            lines[-1], used = lines[-1] + gap + word, used + len(gap) + needed
            continue
        lines.append("")
        used = 0
        for piece in [word] if needed <= width else word:
            if used and used + safe(piece).width > width:
                lines.append("")
                used = 0
            lines[-1], used = lines[-1] + piece, used + safe(piece).width
    return lines


def aligned(rows: Sequence[Sequence[str]], aligns: str = "") -> list[Styled]:
    """The rows as a table. `aligns` has a character for each column, as for `padded`."""
    widths = [max(safe(cell).width for cell in column) for column in zip(*rows, strict=True)]
    aligns = aligns.ljust(len(widths), "<")
    lines = [joined(*map(padded, row, widths, aligns), between="  ") for row in rows]
    return [Styled(line.rstrip(), line.width - len(line) + len(line.rstrip())) for line in lines]


@dataclass(frozen=True)
class Terminal:
    width: int = _PIPE_WIDTH
    has_colour: bool = False

    @classmethod
    def of(cls, stream: TextIO) -> Terminal:
        if not stream.isatty():
            return cls()
        is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
        return cls(shutil.get_terminal_size().columns, not is_plain)

    def styled(self, text: str, style: str) -> Styled:
        """`style` is in Rich's words, as in `bold #ff0000 on white`."""
        text = safe(text)
        if not (self.has_colour and style):
            return text
        from rich.color import ColorSystem
        from rich.style import Style

        return Styled(Style.parse(style).render(text, color_system=ColorSystem.EIGHT_BIT), text.width)
