"""Specs that a reader writes on behalf of a user's file, and whose errors point into that file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from modeling.source import Place, Text
from modeling.spec.nodes import Entries
from modeling.spec.schema import ConstraintSpec


class _Generated(Text):
    """Text that is not in its source: every part of it points at what it was made from."""

    def place(self, index: int = 0) -> Place:
        return self.start

    def part(self, begin: int, end: int | None = None) -> Text:
        return _Generated(self[begin:end].strip(), self.start)


def placed(node: Any, place: Place) -> Any:
    """A part of a spec, with this place given to all that has none."""
    if isinstance(node, Text | Entries):
        return node
    if isinstance(node, dict):
        return Entries(place, {placed(key, place): placed(value, place) for key, value in node.items()})
    return [placed(item, place) for item in node] if isinstance(node, list) else _Generated(node, place)


def generated_spec(place: Place, params: dict[str, Any], **sections: Any) -> ConstraintSpec:
    """A spec named after its file. The params are plain data already."""
    document = {"kind": "constraints", "name": Path(place.source.name).name, **sections}
    spec = ConstraintSpec.model_validate(placed(document, place))
    return spec.model_copy(update={"params": {placed(name, place): value for name, value in params.items()}})
