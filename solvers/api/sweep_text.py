"""Reading a sweep that is written as `NAME=VALUES`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from modeling import limits
from modeling.errors import SpecError
from modeling.loading.params import parse_params
from modeling.spelling import option

_RANGE = re.compile(r"(-?[0-9]{1,18}) *\.\. *(-?[0-9]{1,18})")


def parse_sweep(settings: Iterable[str] | None) -> dict[str, list[Any]]:
    """Each value is read as `-p` would read it."""
    sweep: dict[str, list[Any]] = {}
    for setting in settings or ():
        name, _, written = map(str.strip, setting.partition("="))
        if not (name and written.strip(", ")):
            raise SpecError(f"{option('sweep')} takes NAME=VALUES, as in n=4..12 or n=8,16,32, not '{setting}'")
        values = sweep.setdefault(name, [])
        for value in (value for piece in _pieces(written) for value in _values(piece)):
            values.append(parse_params([f"{name}={value}"])[name])
            if math.prod(map(len, sweep.values())) > limits.SWEEP_POINTS:
                raise SpecError(f"{option('sweep')} has more points than the limit of {limits.SWEEP_POINTS:,}")
    return sweep


def _pieces(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    pieces = [""]
    depth = 0
    for character in text:
        depth += (character in "[{") - (character in "]}")
        if character == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]


def _values(piece: str) -> Iterator[object]:
    if not (ends := _RANGE.fullmatch(piece)):
        return iter([piece])
    low, high = map(int, ends.groups())
    if low > high:
        raise SpecError(f"{option('sweep')}: the range {piece} is empty", None, f"write {high}..{low}")
    return iter(range(low, high + 1))
