"""From the page's draft to a model, and from errors and pictures back to what the page shows."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

import modeling
from modeling.errors import SpecError, printable, shortened
from modeling.loading.params import parse_params
from modeling.views.drawings import Picture
from solvers.core.budget import Budget
from solvers.web.messages import Draft, Message, Problem

_LONGEST_NOTE = 400


class Request(NamedTuple):
    budget: Budget
    """The page's stop button interrupts it."""
    report: Callable[[Message], None]


def load(draft: Draft, point: Mapping[str, Any] | None = None) -> Any:
    """`point` has params that replace the form's, for a sweep."""
    params = parse_params(f"{name}={text}" for name, text in draft["params"].items()) | dict(point or {})
    data_format = draft["data_format"] if draft["data"] else None
    return modeling.loads(draft["text"], params, path=draft["path"], data=draft["data"], data_format=data_format)


def problem_of(error: SpecError, draft: Draft | None, severity: str = "error") -> Problem:
    message, place = printable(error.message), error.place
    notes = tuple(shortened(printable(note), _LONGEST_NOTE) for note in error.notes)
    if not place:
        return Problem(message, notes, severity=severity)
    if draft and place.source.name == str(Path(draft["path"])):
        return Problem(message, notes, place.line, place.column, severity)
    if place.source.name.startswith("-p "):
        return Problem(message, notes, severity=severity, param=place.source.name.removeprefix("-p "))
    return Problem(f"{Path(place.source.name).name}, line {place.line}: {message}", notes, severity=severity)


def figures(pictures: Iterable[Picture], targets: bool = False) -> list[Message]:
    from solvers.report.svg import svg

    return [
        {"title": printable(title), "svg": svg(drawing, targets=targets) if drawing else ""}
        for title, drawing in pictures
    ]
