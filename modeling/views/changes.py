"""What a move did, found by comparing the pictures before and after it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from modeling.views.drawings import Chart, Drawing, Graph, Grid, Lines, Picture, Table


def with_changes(before: Sequence[Picture], after: Sequence[Picture]) -> list[Picture]:
    """The later pictures, with whatever differs from the earlier ones in their drawings' `changed`."""
    if len(before) != len(after):
        return list(after)
    return [new._replace(drawing=_compared(old.drawing, new.drawing)) for old, new in zip(before, after, strict=True)]


def _compared(old: Drawing | None, new: Drawing | None) -> Drawing | None:
    if old is None or new is None or type(old) is not type(new):
        return new
    were, are = parts_of(old), parts_of(new)
    changed = frozenset(place for place in are if were.get(place) != are[place])
    if not isinstance(new, Grid):
        return new._replace(changed=changed)
    if new.cards:  # those that close up, or make room for a new one, have not been played
        slid = {(r, c) for r, c in changed if are[r, c] in (were.get((r, c - 1)), were.get((r, c + 1)))}
        return new._replace(changed=changed - slid)
    filled, emptied = are.keys() - were.keys(), were.keys() - are.keys()
    is_placed = len(filled) == 1 and not emptied
    return new._replace(changed=changed | emptied, affected=changed - filled if is_placed else frozenset())


def parts_of(drawing: Drawing) -> Mapping[Any, object]:
    """Each cell, bar, node or line, by its place."""
    match drawing:
        case Grid():
            return drawing.marks
        case Table():
            return {(r, c): mark for r, row in enumerate(drawing.cells) for c, mark in enumerate(row)}
        case Chart():
            return dict(enumerate(drawing.bars))
        case Graph():
            return dict(enumerate(drawing.nodes))
        case Lines():
            return dict(enumerate(drawing.lines))
