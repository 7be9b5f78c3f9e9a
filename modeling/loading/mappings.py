"""A spec that is given as a Python mapping, as the document that YAML would give. A node's source is its key path."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from modeling import limits
from modeling.errors import SpecError
from modeling.source import Place, Source
from modeling.spec.nodes import Entries, Items, Scalar
from modeling.spec.values import plain_data


def document_of(spec: Mapping[Any, Any]) -> Entries:
    document: Entries = _node(spec, "spec", 0)
    return document


def _node(value: Any, path: str, depth: int) -> Any:
    if depth > limits.NESTING:
        raise SpecError(f"lists and mappings are nested deeper than the limit of {limits.NESTING}", _place(path))
    if depth == 2 and path.startswith("spec.params.") and value is not None:
        return _param(value, path)
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, Mapping):
        entries = Entries(_place(path))
        for key, part in value.items():
            if (name := _scalar(key, f"{path}.{key}")) in entries:
                raise SpecError(f"the key '{name}' is repeated", name.start)
            entries[name] = _node(part, f"{path}.{key}", depth + 1)
        return entries
    if isinstance(value, list | tuple | range):
        if len(value) > limits.DATA_VALUES:
            raise SpecError(f"this holds more than the limit of {limits.DATA_VALUES:,} values", _place(path))
        items = Items(_place(path))
        items += (_node(item, f"{path}[{at}]", depth + 1) for at, item in enumerate(value))
        return items
    return _scalar(value, path)


def _param(value: object, path: str) -> Any:
    """Data may be large, and is never the subject of a later error, so its parts get no places."""
    try:
        return plain_data(value)
    except SpecError as error:
        raise error.at(_place(path)) from None


def _scalar(value: object, path: str) -> Scalar:
    """Text counts as quoted, so that "no" and "007" stay text."""
    if not isinstance(value, str | Real | Decimal | None):
        note = "an expression is written as text, as in 'x + 1'" * callable(value)
        message = f"a spec holds text, numbers, booleans, lists and mappings, not {type(value).__name__}"
        raise SpecError(message, _place(path), note)
    text = "null" if value is None else str(value)
    scalar = Scalar(text, Place(Source(path, text), 0))
    scalar.style, scalar.opening, scalar.end = '"' * isinstance(value, str), 0, len(text)
    return scalar


def _place(path: str) -> Place:
    return Place(Source(path, path), 0)
