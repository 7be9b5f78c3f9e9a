"""The symbols that a spec knows, so that a table may write them in any letter case."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel

from modeling.spec.fields import Listed
from modeling.spec.schema import Spec

_QUOTED = re.compile(r"""(['"])(.*?)\1""")
_NOT_RULES = ("name", "about", "kind", "params", "view", "agents")


class Symbols:
    """Spellings, found by their letters."""

    def __init__(self, spec: Spec | None, params: Iterable[Any]) -> None:
        self.in_rules = tuple(_in_data((*getattr(spec, "players", ()), *_in_rules(spec))))
        """The players, the listed values, and the quoted text in expressions."""
        self._spellings: dict[str, set[str]] = {}
        for value in (self.in_rules, *params):
            self.add(value)

    def add(self, data: Any) -> None:
        for symbol in _in_data(data):
            self._spellings.setdefault(symbol.casefold(), set()).add(symbol)

    def __contains__(self, text: str) -> bool:
        return text.casefold() in self._spellings

    def meanings(self, text: str) -> list[str]:
        """The text itself if it is a symbol, or else those that differ from it only in letter case."""
        spellings = self._spellings.get(text.casefold(), ())
        return [text] if text in spellings else sorted(spellings)


def _in_rules(part: Any) -> Iterator[Any]:
    if isinstance(part, Listed):
        yield part.values
    elif isinstance(part, str):
        yield from (text for _, text in _QUOTED.findall(part))
    elif isinstance(part, BaseModel):
        yield from _in_rules(tuple(value for key, value in part if key not in _NOT_RULES))
    elif isinstance(part, tuple | dict):
        for item in part.values() if isinstance(part, dict) else part:
            yield from _in_rules(item)


def _in_data(data: Any, is_row: bool = False) -> Iterator[str]:
    """The text in plain data, apart from the names of a record's fields."""
    if isinstance(data, str):
        yield str(data)
    elif isinstance(data, dict):
        if not is_row:
            yield from _in_data(tuple(data))
        for value in data.values():
            yield from _in_data(value, is_row=True)
    elif isinstance(data, tuple) and not set(map(type, data)) <= {int}:
        for item in data:
            yield from _in_data(item, is_row=True)
