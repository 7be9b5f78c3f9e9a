"""A spec's params, as a page shows them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from modeling.expressions.values import spelled

_BRIEF, _LONGEST = 90, 600  # characters
_BRIEF_ITEMS, _ITEMS = 16, 40


class Param(NamedTuple):
    name: str
    text: str
    is_brief: bool
    """One value or a short list, which stands under the title. The rest is data, to look up."""


def params_of(params: Mapping[Any, Any]) -> list[Param]:
    found = []
    for name, value in params.items():
        text = _written(value, _LONGEST)
        parts = value if isinstance(value, tuple | list) else [value]
        is_flat = not any(isinstance(part, tuple | list | dict) for part in parts)
        is_brief = is_flat and len(parts) <= _BRIEF_ITEMS and len(text) <= _BRIEF and "\n" not in text
        found.append(Param(str(name), text if len(text) <= _LONGEST else f"{text[:_LONGEST]} …", is_brief))
    return found


def _written(value: Any, room: int) -> str:
    """As YAML would have it. It stops a little past `room`, however large the value is."""
    if not isinstance(value, tuple | list | dict):
        return (
            value[: room + 1]
            if isinstance(value, str)
            else str(value).lower()
            if isinstance(value, bool)
            else spelled(value, 1)
        )
    items: list[str] = []
    for item in islice(value, _ITEMS):
        if room < 0:
            break
        items.append(f"{item}: {_written(value[item], room)}" if isinstance(value, dict) else _written(item, room))
        room -= len(items[-1]) + 2
    inside = ", ".join(items + [f"… {len(value) - len(items):,} more"] * (len(items) < len(value)))
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"
