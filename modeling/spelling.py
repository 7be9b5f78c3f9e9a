"""How messages name an option: as Python's keyword, unless a front end says otherwise."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

Spelling: TypeAlias = Callable[[str, object], str]


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


_spellings: list[Spelling] = [_as_keyword]  # for the whole process, since messages are made in any thread


def option(name: str, value: object = None) -> str:
    """An option by its keyword, such as `time_limit`, and with a value if one is given."""
    return _spellings[-1](name, value)


@contextmanager
def options_spelled(spelling: Spelling) -> Iterator[None]:
    _spellings.append(spelling)
    try:
        yield
    finally:
        _spellings.pop()
