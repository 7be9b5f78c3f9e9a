"""Portable Draughts Notation: records of games, whose moves are written as the squares that they pass."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from modeling.errors import SpecError
from modeling.source import Place, Source
from modeling.spec.files import read_source

_SQUARE = r"(?:[a-h][1-8]|\d{1,3})"
_DASH = "[-\u2010-\u2015\u2212]"
_TOKEN = re.compile(
    rf"""(?P<tag>\[\s*(?P<name>\w+)\s*["“](?P<value>[^\n]*?)["”]\s*\])
    | (?P<remark>\{{[^{{}}]*\}} | ^%.* | ;.* | \$\d+ | [!?]+ | \d+\ ?(?:\.+|…) | \.+ | [,\x1a\ufeff])
    | (?P<open>\() | (?P<close>\))
    | (?P<result>(?:(?:1/2|½)\ ?{_DASH}\ ?(?:1/2|½) | 1/2 | \*
        | [012]\ ?{_DASH}\ ?0 | 0\ ?{_DASH}\ ?[12] | 1{_DASH}1)(?!\d))
    | (?P<move>{_SQUARE}(?:\ *(?:{_DASH}|[x:\u00d7])\s*{_SQUARE})+(?!\d)\*?)
    | (?P<stray>\[[^\n]{{0,200}} | [^\s(){{}}]+ | \S)""",
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)


class Written(NamedTuple):
    text: str
    place: Place


@dataclass
class Record:
    number: int
    """In its file, from 1."""
    tags: dict[str, str] = field(default_factory=dict)
    """By name, in lower case."""
    moves: list[Written] = field(default_factory=list)
    fault: SpecError | None = None
    """Why the moves cannot be trusted."""

    @property
    def title(self) -> str:
        players = " v. ".join(self.tags[side] for side in ("black", "white") if side in self.tags)
        known = ", ".join(filter(None, [self.tags.get("event"), players]))
        return f"game {self.number}" + f" ({known})" * bool(known)


def squares(text: str) -> tuple[str, ...]:
    """Those that a move or a label names, whatever stands between them."""
    return tuple(square.lstrip("0") for square in re.findall(_SQUARE, text.lower()))


def read_pdn(path: Path) -> list[Record]:
    """The main line of each game."""
    records = list(_records(read_source(path)))
    if not records:
        raise SpecError(f"{path}: found no games", None, "a PDN file is text, with moves such as 1. 11-15")
    return records


def _records(source: Source) -> Iterator[Record]:
    record, variations = Record(1), list[Place]()
    for token in _TOKEN.finditer(source.text):
        kind, place = token.lastgroup, Place(source, token.start())
        if kind == "tag" and record.fault and not record.tags:
            record, variations = Record(record.number), []  # that was a heading, or a note on the last game
        elif record.moves and (kind == "tag" or (kind == "result" and not variations)):
            yield _closed(record, variations)
            record, variations = Record(record.number + 1), []
        if kind == "tag":
            record.tags[token["name"].lower()] = token["value"].replace('\\"', '"')
            if token["name"].lower() == "fen":
                record.fault = SpecError("it starts from a set-up position", place)
        elif kind == "result" and record.tags and not variations:
            record = Record(record.number + 1)
        elif kind == "open":
            variations.append(place)
        elif kind == "close" and variations:
            variations.pop()
        elif kind == "move" and not variations:
            record.moves.append(Written(token[0], place))
        elif kind in ("close", "stray") and not variations:
            record.fault = record.fault or SpecError(f"'{token[0][:20]}' is not a move", place)
    if record.moves:
        yield _closed(record, variations)


def _closed(record: Record, variations: list[Place]) -> Record:
    if variations:
        record.fault = record.fault or SpecError("a variation is never closed", variations[0])
    return record
