"""Where things were written: files, places in them, and text that remembers its place."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """A file, or the value of an option, under the name that messages call it by."""

    name: str
    text: str = field(repr=False)


@dataclass(frozen=True)
class Place:
    """A character of a source. Lines and columns count from 1."""

    source: Source
    offset: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.offset) + 1

    @property
    def column(self) -> int:
        return self.offset - self.source.text.rfind("\n", 0, self.offset)

    @property
    def line_text(self) -> str:
        return self.source.text[self.offset - self.column + 1 :].partition("\n")[0]

    def __str__(self) -> str:
        return f"{self.source.name}:{self.line}:{self.column}"


@dataclass(frozen=True)
class Listing(Place):
    """The place of a rule that stands for many written items, which its `number` counts from 1."""

    lines: tuple[int, ...] = field(repr=False, compare=False)


class Text(str):
    """A string that knows where it starts in its source, past any quote or block header."""

    start: Place

    def __new__(cls, value: str, start: Place | None = None) -> Text:
        text = super().__new__(cls, value)
        text.start = start or Place(Source("<expression>", value), 0)
        return text

    def place(self, index: int = 0) -> Place:
        """The place of `self[index]`. Folding and quoting only drop characters, so matching in order finds it."""
        written, found = self.start.source.text, self.start.offset
        cursor = found
        for character in self[: index + 1]:
            if not character.isspace() and (match := written.find(character, cursor)) >= 0:
                found, cursor = match, match + 1
        return Place(self.start.source, found)

    @property
    def is_written(self) -> bool:
        """Whether it stands in its source. A reader's text for another format points at one place throughout."""
        return len(self) < 2 or self.place(0) != self.place(min(len(self) - 1, 80))

    def part(self, begin: int, end: int | None = None) -> Text:
        """`self[begin:end]` without the spaces around it."""
        piece = self[begin:end]
        return Text(piece.strip(), self.place(begin + len(piece) - len(piece.lstrip())))
