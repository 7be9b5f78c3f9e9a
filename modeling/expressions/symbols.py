"""Refuses to compare a variable with text from the data that no variable can hold, such as `Red` for `red`.

The parser wraps the data's side in a check. It runs only when the comparison does, so a guard can keep such text away.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.values import Value, items_of, spelled
from modeling.source import Place, Text

if TYPE_CHECKING:
    from modeling.expressions.scope import Scope

HOLDABLE = "holdable"
Reading: TypeAlias = Literal["values", "letters", "collection", "transitions"]
"""How the data is compared: whole, with a part of a symbol, on the right of `in`, or as the arcs of `regular`."""


def texts_in(value: Value) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        if not set(map(type, parts)) <= {int, bool, float}:
            for part in parts:
                yield from texts_in(part)


def _keys_in(value: Value) -> Iterator[str]:
    if isinstance(value, dict):
        yield from texts_in(tuple(value))
    if isinstance(value, tuple | dict):
        parts = value.values() if isinstance(value, dict) else value
        if not set(map(type, parts)) <= {int, bool, float, str}:
            for part in parts:
                yield from _keys_in(part)


class Symbols:
    def __init__(self, scope: Scope, params: Mapping[Text, Value]) -> None:
        self._scope, self._params = scope, params
        self.expected: set[str] = set()
        """Text that the spec itself compares data with, such as a mark for a blank."""
        self._accepted: set[str] = set()

    @cached_property
    def in_data(self) -> dict[Text, set[str]]:
        """The text in each param that has any."""
        texts = {name: {*texts_in(value), *_keys_in(value)} for name, value in self._params.items()}
        return {name: own for name, own in texts.items() if own}

    @cached_property
    def held(self) -> dict[str, None]:
        domains = [own.domain.values for own in self._scope.declarations.values() if not own.domain.is_integer]
        players = (*self._scope.constants["players"], "draw") if self._scope.is_game else ()
        return dict.fromkeys(texts_in((*domains, players)))

    def check(self, text: str, reading: Reading) -> None:
        if text in self._accepted or (reading == "letters" and any(text in symbol for symbol in self.held)):
            return
        if text in self.held or text in self.expected or (param := self._param_with(text)) is None:
            self._accepted.add(text)
            return
        values = f"the variables hold {spelled(tuple(self.held), 8)}" if self.held else "no variable holds text"
        raise SpecError(
            f"no variable can hold {text[:60]!r}, which comes from {_source(param, text)}",
            None,
            did_you_mean(text, list(self.held)[:1000]) or values,
            f"mend the data; or if it stands for no value, first test for it, as in `v != {text[:60]!r}`",
        )

    def _param_with(self, text: str) -> Text | None:
        """One that has the text as a value, or else within a text that `words` or `grid` may have split."""
        read = {name: own for name, own in self.in_data.items() if name in self._scope.constants_read}
        whole = (name for name, own in read.items() if text in own)
        within = (name for name, own in read.items() if text and any(text in t or text in t.lower() for t in own))
        return next(whole, None) or next(within, None)


def _source(param: Text, text: str) -> str:
    source, name = param.start.source, f"the param '{param}'"
    if not source.text or source.name.startswith("-p "):
        return name
    patterns = (rf"(?<![\w-]){re.escape(text)}(?![\w-])", re.escape(text)) if text else ()
    found = next(filter(None, (re.compile(p).search(source.text, param.start.offset) for p in patterns)), None)
    return f"{name} ({source.name}, line {(Place(source, found.start()) if found else param.start).line})"


def compared_parts(value: Value, reading: Reading) -> Value:
    if reading == "transitions" and isinstance(value, tuple):
        return tuple(arc[1] for arc in value if isinstance(arc, tuple) and len(arc) == 3)
    if reading == "collection" and isinstance(value, str | dict):
        return () if isinstance(value, str) else items_of(value)  # as in `letter in 'aeiou'`
    return value


def holdable(value: Value, symbols: Symbols, reading: Reading) -> Value:
    """The value, once its text is checked."""
    if isinstance(value, str | tuple | dict):
        for text in texts_in(compared_parts(value, reading)):
            symbols.check(text, reading)
    return value
