"""The error that every mistake in a spec, a data file or an option raises."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Self

from modeling.source import Place

_EXCERPT_WIDTH = 100


class SpecError(Exception):
    """A mistake in what the user wrote. It prints as `FILE:LINE:COLUMN: message`, the line, a caret and the notes."""

    def __init__(self, message: str, place: Place | None = None, *notes: str) -> None:
        super().__init__(message)
        self.message = message
        self.place = place
        self.notes = [note for note in notes if note]

    def at(self, place: Place) -> Self:
        """Give the error a place, unless it has a more exact one already."""
        self.place = self.place or place
        return self

    def __str__(self) -> str:
        lines = [f"{self.place}: {self.message}", *_excerpt(self.place)] if self.place else [self.message]
        return "\n".join(printable(line) for line in [*lines, *(f"  {note}" for note in self.notes)])


def _excerpt(place: Place) -> list[str]:
    skipped = max(0, place.column - _EXCERPT_WIDTH * 3 // 4) if len(place.line_text) > _EXCERPT_WIDTH else 0
    shown = place.line_text[skipped : skipped + _EXCERPT_WIDTH].replace("\t", " ")
    return [f"    {shown}", f"    {' ' * (place.column - 1 - skipped)}^"]


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def did_you_mean(word: object, choices: Iterable[object]) -> str:
    """A note that names the closest choice, or nothing when none is close."""
    spellings = {str(choice).casefold(): choice for choice in choices}
    closest = difflib.get_close_matches(str(word).casefold(), spellings, n=1)
    return f"did you mean '{spellings[closest[0]]}'?" if closest else ""
