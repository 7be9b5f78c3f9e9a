"""A YAML document as a tree of strings, lists and dicts that know where they were written."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from modeling.source import Place, Text

_NULLS = ("", "~", "null", "Null", "NULL")


class Scalar(Text):
    """A scalar as written. Whether it is a number or text is for its reader to say."""

    style: str  # a quote, `|` or `>`; empty when plain
    opening: int  # the offset of its quote, block header or first character
    end: int


class Items(list[Any]):
    """A YAML list."""

    def __init__(self, start: Place) -> None:
        self.start = start


class Entries(dict[Any, Any]):
    """A YAML mapping, whose keys are scalars."""

    def __init__(self, start: Place, entries: Mapping[Any, Any] | None = None) -> None:
        super().__init__(entries or {})
        self.start = start


def is_null(node: object) -> bool:
    return node is None or (isinstance(node, Scalar) and not node.style and node in _NULLS)


def place_of(node: object) -> Place | None:
    return node.start if isinstance(node, Text | Items | Entries) else None


def describe(node: object) -> str:
    """What a message calls the node."""
    if is_null(node):
        return "nothing"
    if isinstance(node, dict):
        return "a mapping"
    return "a list" if isinstance(node, list | tuple) else f"'{str(node)[:40].strip()}'"
