"""Files made of lines of words."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from modeling import limits
from modeling.errors import SpecError
from modeling.source import Place, Source


@dataclass(slots=True)
class Line:
    """A line that is not blank."""

    source: Source
    offset: int
    words: list[str]

    def place(self, word: int = 0) -> Place:
        offset = self.offset
        for earlier in self.words[:word]:
            offset = self.source.text.index(earlier, offset) + len(earlier)
        return Place(self.source, self.source.text.index(self.words[word], offset))

    def error(self, message: str, word: int = 0) -> SpecError:
        return SpecError(message, self.place(word))

    def integers(self, first: int = 0) -> list[int]:
        """The words from `first` on, as whole numbers."""
        try:
            values = list(map(int, self.words[first:]))
            if max(map(abs, values), default=0) < 2**63:
                return values
        except ValueError:
            pass
        bad = next(i for i in range(first, len(self.words)) if not re.fullmatch(r"[-+]?\d{1,18}", self.words[i]))
        raise self.error(f"expected a whole number that fits in 64 bits, found '{self.words[bad][:40]}'", bad)


def lines_of(source: Source, comments: tuple[str, ...] = ()) -> Iterator[Line]:
    """The lines that are neither blank nor begin with one of these marks."""
    for match in re.finditer(r"\S.*", source.text):
        if not match[0].startswith(comments):
            yield Line(source, match.start(), match[0].split())


def check_size(values: int, what: str, place: Place | None) -> None:
    if values > limits.DATA_VALUES:
        raise SpecError(f"{what} would be more than the limit of {limits.DATA_VALUES:,} values", place)
