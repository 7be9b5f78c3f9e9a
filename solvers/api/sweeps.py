"""One spec at several values of its params."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, TypeAlias

from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.loading.models import load, model_of
from modeling.loading.params import overridden
from solvers.core.inputs import is_spec

Sweep: TypeAlias = Mapping[str, Iterable[Any]]
Loader: TypeAlias = Callable[[Any, Mapping[str, Any]], Any]
"""Gives a subject's model at a point of the sweep."""


def sweep_points(sweep: Sweep | None) -> list[dict[str, Any]]:
    """Every combination. Without a sweep there is one point, which changes nothing."""
    if not isinstance(sweep, Mapping | None):
        raise TypeError(f"a sweep maps the names of params to their values, and cannot be {type(sweep).__name__}")
    values = {name: _swept(name, given) for name, given in (sweep or {}).items()}
    return [dict(zip(values, point, strict=True)) for point in product(*values.values())]


def _swept(name: str, values: object) -> Sequence[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise SpecError(f"the sweep of '{name}' needs one value or more, in a list or a range, not {values!r}")
    return listed


def point_in(model: Any, point: Mapping[str, Any]) -> dict[str, Any]:
    """The point's values as the model has read them."""
    return {name: to_json(model.spec.params[name]) for name in point}


def model_at(subject: Any, point: Mapping[str, Any]) -> Any:
    if isinstance(subject, str | os.PathLike | Mapping):
        return load(subject, point)
    if point and not is_spec(subject):
        raise SpecError("a sweep changes params, so it needs a spec and not a Python class")
    if not point:
        return subject
    return model_of(subject.spec.model_copy(update={"params": overridden(subject.spec.params, point, (), None)}))
