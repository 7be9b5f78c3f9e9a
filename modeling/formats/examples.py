"""What the values in a param's default say of the types in its table."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from modeling.formats.headers import Likes


def all_are(values: Sequence[Any], kind: type) -> bool:
    return bool(values) and all(isinstance(value, kind) for value in values)


def like_of(values: Iterable[Any]) -> Any:
    """A value of their type, if they are all text, all truth values or all numbers."""
    values = list(values)
    if all_are(values, str) or all_are(values, bool):
        return values[0]
    return 0 if values and not any(isinstance(value, str | tuple | dict) for value in values) else None


def likes_by_column(examples: list[tuple[Any, ...]]) -> Likes:
    like = like_of(value for example in examples for value in example)
    likes = [] if like is not None else [like_of(column) for column in zip(*examples, strict=False)]
    return lambda column: likes[column] if column < len(likes) else like


def likes_by_field(examples: list[dict[Any, Any]], fields: Iterable[Any]) -> dict[Any, Any]:
    """For a field that holds lists, it is a list of one item."""

    def like(values: list[Any]) -> Any:
        return (like_of(item for value in values for item in value),) if all_are(values, tuple) else like_of(values)

    return {field: like([example[field] for example in examples if field in example]) for field in fields}
