"""The error that every mistake in a spec, a data file or an option raises."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from typing import Self

from modeling.source import Place

_EXCERPT_WIDTH = 100
_MESSAGE_LENGTH = 480
_NOTE_LENGTH = 320
_NOTES_LENGTH = 720
_LINES = 16


class SpecError(Exception):
    """A mistake in what the user wrote. It prints as `FILE:LINE:COLUMN: message`, the line, a caret and the notes."""

    def __init__(self, message: str, place: Place | None = None, *notes: str) -> None:
        self.message = shortened(message, _MESSAGE_LENGTH)
        super().__init__(self.message)
        self.place = place
        self.notes = [note for note in notes if note]

    def at(self, place: Place) -> Self:
        """Give the error a place, unless it has a more exact one already."""
        self.place = self.place or place
        return self

    def __str__(self) -> str:
        """No longer than a screen."""
        message = shortened(printable(self.message), _MESSAGE_LENGTH)
        lines = [f"{self.place}: {message}", *_excerpt(self.place)] if self.place else [message]
        if self.notes:
            notes = (f"  {shortened(printable(note), _NOTE_LENGTH)}" for note in self.notes)
            lines.append(shortened("\n".join(notes), _NOTES_LENGTH))
        lines = printable("\n".join(lines)).split("\n")
        return "\n".join(lines if len(lines) <= _LINES else [*lines[: _LINES - 4], "  ...", *lines[-3:]])


class SpecWarning(UserWarning):
    """Something in a spec that is legal, but seldom what was meant. `load` and `loads` issue these."""


def shortened(text: str, most: int) -> str:
    """The start and the end of a long text, which say more than its middle."""
    return text if len(text) <= most else f"{text[: most * 2 // 3 - 5]} ... {text[-(most // 3) :]}"


def _excerpt(place: Place) -> list[str]:
    skipped = max(0, place.column - _EXCERPT_WIDTH * 3 // 4) if len(place.line_text) > _EXCERPT_WIDTH else 0
    shown = place.line_text[skipped : skipped + _EXCERPT_WIDTH].replace("\t", " ")
    return [f"    {shown}", f"    {' ' * (place.column - 1 - skipped)}^"]


def printable(text: str) -> str:
    """The text with control characters spelled out, so that it cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else c.encode("unicode_escape").decode() for c in text)


def did_you_mean(word: object, choices: Iterable[object], cutoff: float = 0.6) -> str:
    """A note that names the closest choice, or nothing when none is close."""
    spellings = {str(choice)[:200].casefold(): choice for choice in choices}
    closest = difflib.get_close_matches(str(word)[:200].casefold(), spellings, n=1, cutoff=cutoff)
    return f"did you mean '{spellings[closest[0]]}'?" if closest else ""
