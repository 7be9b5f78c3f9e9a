"""Indexes a long sequence that `in`, `count` or `find` searches again and again. Values never change, so it is safe."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from modeling.expressions.values import Cell, Value

_LONG = 128
_SEARCHES_BEFORE_INDEXING = 8  # an array of the state is seldom searched so often
_SINGLE = int | float | str


class Index(NamedTuple):
    items: Sequence[Value]
    times: Counter[Value]
    first: dict[Value, int]


class _Searched:
    """Stands for one object, and not for all that equal it."""

    def __init__(self, collection: Value) -> None:
        self.collection, self.searches = collection, 0
        self.index: Index | None = None

    def __hash__(self) -> int:
        return id(self.collection)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Searched) and other.collection is self.collection


@lru_cache(maxsize=32)
def _remembered(searched: _Searched, for_sequences: bool) -> _Searched:
    return searched


def index_of(collection: Value, sought: Value, candidates: Callable[[Value, Value], Sequence[Value]]) -> Index | None:
    """None while it is better to go through the candidates."""
    if not isinstance(collection, tuple) or len(collection) < _LONG or not _is_plain(sought):
        return None
    searched = _remembered(_Searched(collection), isinstance(sought, tuple))
    searched.searches += 1
    if searched.searches == _SEARCHES_BEFORE_INDEXING and all(map(_is_plain, items := candidates(collection, sought))):
        searched.index = Index(items, Counter(items), {items[at]: at for at in reversed(range(len(items)))})
    return searched.index


def _is_plain(value: Value) -> bool:
    """Whether its hash tells what it equals."""
    if type(value) in (tuple, Cell):
        return all(isinstance(part, _SINGLE) for part in value)
    return isinstance(value, _SINGLE)
