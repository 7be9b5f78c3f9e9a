"""Plus and minus infinity, which only the `value` of a finished game may be."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_SPELLED = re.compile(r"([-+]?)(\.?inf|infinity|∞)", re.IGNORECASE)
_IS_ALLOWED = ContextVar("infinity is allowed", default=False)


def infinity_in(value: object) -> float | None:
    """The infinity that the value is, or spells as `inf`, `-.inf`, `Infinity` or `∞`."""
    if isinstance(value, str):
        return float(f"{match[1]}inf") if (match := _SPELLED.fullmatch(value)) else None
    return float(value) if isinstance(value, float) and math.isinf(value) else None


def holds_infinity(data: object) -> bool:
    if isinstance(data, dict | tuple):
        return any(map(holds_infinity, data.values() if isinstance(data, dict) else data))
    return infinity_in(data) is not None


@contextmanager
def reading_for(kind: object) -> Iterator[None]:
    """Inside, the readers of data take an infinity if the spec is a game."""
    token = _IS_ALLOWED.set(kind == "game")
    try:
        yield
    finally:
        _IS_ALLOWED.reset(token)


def allowed_infinity(written: str) -> float | None:
    return infinity_in(written) if _IS_ALLOWED.get() else None
