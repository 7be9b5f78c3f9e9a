"""What a saved result holds, before it is held against any spec."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from modeling.source import Place
from modeling.spec.files import read_source
from modeling.versions import check_version
from solvers.core.figures import plain_number

RESULT_VERSION = 1


class _Solution(dict[str, Any]):
    """It has been taken from its result, so a variable named `status` is not mistaken for a field."""


def read_json(path: Path) -> tuple[object, Place]:
    source = read_source(path)
    try:
        return json.loads(source.text, parse_float=_number), Place(source, 0)
    except json.JSONDecodeError as error:
        raise SpecError(f"this is not JSON: {error.msg.lower()}", Place(source, error.pos)) from None
    except (ValueError, RecursionError):
        raise SpecError("this holds a number too long, or lists too deep, to read", Place(source, 0)) from None


def _number(text: str) -> float:
    """Other programs write 3 as 3.0."""
    return plain_number(float(text))


def solution_in(given: str | os.PathLike[str] | Mapping[str, Any]) -> Mapping[str, Any]:
    """Of a result's fields, or of the file that holds them. A solution alone will also do."""
    if isinstance(given, _Solution):
        return given
    content, place = (given, None) if isinstance(given, Mapping) else read_json(Path(given))
    if isinstance(content, Mapping) and (
        isinstance(content.get("solution"), Mapping) or {"status", "version"} <= set(content)
    ):
        check_version("this result", content.get("version", 1), RESULT_VERSION, place)
        content = content.get("solution")
    if not isinstance(content, Mapping):
        raise SpecError("this holds no `solution`", place, "save a result that has one solution, as JSON")
    return _Solution({name: value.tolist() if hasattr(value, "tolist") else value for name, value in content.items()})
