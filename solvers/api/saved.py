"""Reading a saved result."""

from __future__ import annotations

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from modeling.source import Place
from modeling.spec.files import read_source
from modeling.versions import check_version
from solvers.core.result import RESULT_VERSION, plain_number

Saved = Mapping[str, Any]

_ANSWERS = {"constraints": ("solution", "solutions"), "search": ("plan",), "game": ("line", "move", "games")}
_LISTS = ("solutions", "plan", "line", "games", "broken")
_NUMBERS = ("count", "cost", "value", "wins", "draws", "losses")


def read_saved(path: Path, kind: str) -> Saved:
    """What `--json` printed."""
    source = read_source(path)
    try:
        content = json.loads(source.text, parse_float=_number)
    except json.JSONDecodeError as error:
        raise SpecError(f"this is not JSON: {error.msg.lower()}", Place(source, error.pos)) from None
    except (ValueError, RecursionError):
        raise SpecError("this holds a number too long, or lists too deep, to read", Place(source, 0)) from None
    return as_saved(content, kind, Place(source, 0))


def as_saved(content: object, kind: str, place: Place | None = None) -> Saved:
    """The fields of a result. A solution alone, or a list of moves alone, will also do."""
    answers = _ANSWERS[kind]
    saved = content if isinstance(content, Mapping) and {"status", *answers} & content.keys() else {answers[0]: content}
    check_version("this result", saved.get("version", 1), RESULT_VERSION, place)
    for key in _LISTS:
        if not isinstance(saved.get(key) or [], list | tuple):
            raise SpecError(f"`{key}` should be a list", place)
    for key in _NUMBERS:
        if type(saved.get(key) or 0) not in (int, float):
            raise SpecError(f"`{key}` should be a number", place)
    has_answer = any(saved.get(key) is not None for key in (*answers, "count", "value"))
    if not has_answer and saved.get("status") != "unsatisfiable":
        raise SpecError(f"this holds no `{answers[0]}` to check", place)
    return saved


def _number(text: str) -> float:
    """Other programs write 3 as 3.0."""
    return plain_number(float(text))
