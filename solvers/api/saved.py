"""Reading a saved result."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from modeling.source import Place
from modeling.versions import check_version
from solvers.core.saved import RESULT_VERSION, read_json

Saved = Mapping[str, Any]

_ANSWERS = {"constraints": ("solution", "solutions"), "search": ("plan",), "game": ("line", "move", "games")}
_LISTS = ("solutions", "plan", "line", "games", "broken", "over")
_NUMBERS = ("count", "cost", "value", "wins", "draws", "losses")


def read_saved(path: Path, kind: str) -> Saved:
    """What `--json` printed."""
    content, place = read_json(path)
    return as_saved(content, kind, place)


def as_saved(content: object, kind: str, place: Place | None = None) -> Saved:
    """The fields of a result. A solution alone, or a list of moves alone, will also do."""
    answers = _ANSWERS[kind]
    saved = content if isinstance(content, Mapping) and {"status", *answers} & content.keys() else {answers[0]: content}
    check_version("this result", saved.get("version", 1), RESULT_VERSION, place)
    if saved.get("backend") == "analyse":
        note = "those of `solve match` and `solve tournament` can be replayed"
        raise SpecError("this is an analysis, which keeps its figures but no games to check", place, note)
    for key in _LISTS:
        if not isinstance(saved.get(key) or [], list | tuple):
            raise SpecError(f"`{key}` should be a list", place)
    for key in _NUMBERS:
        if type(saved.get(key) or 0) not in (int, float):
            raise SpecError(f"`{key}` should be a number", place)
    if not isinstance(saved.get("near") or {}, Mapping):
        raise SpecError("`near` should be a solution", place)
    has_answer = any(saved.get(key) is not None for key in (*answers, "count", "value"))
    if not has_answer and saved.get("status") != "unsatisfiable":
        raise SpecError(f"this holds no `{answers[0]}` to check", place)
    return saved
