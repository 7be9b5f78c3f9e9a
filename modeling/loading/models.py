"""From a spec to its model."""

from __future__ import annotations

import copyreg
import warnings
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, Unpack

from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecWarning, did_you_mean
from modeling.formats.table_options import TableOptions
from modeling.loading.expectations import check_expectations
from modeling.loading.params import DataSources
from modeling.loading.reading import parse_spec, read_spec
from modeling.spec.schema import ConstraintSpec, SearchSpec, Spec
from modeling.views.painter import Painter

if TYPE_CHECKING:
    from modeling.rules.game import GameModel
    from modeling.rules.search import SearchModel

Model: TypeAlias = "ConstraintModel | SearchModel | GameModel"


def load(
    spec: str | PathLike[str] | Mapping[str, Any],
    params: Mapping[str, Any] | None = None,
    *,
    data: DataSources = None,
    data_format: str | None = None,
    **options: Unpack[TableOptions],
) -> Model:
    """The model of a spec, given as a path, a bundled name or a mapping. `params` beat `data`, which beats it."""
    _check_keywords("load", options)
    return _warned_of(model_of(read_spec(spec, params, data, data_format, options)))


def loads(
    text: str,
    params: Mapping[str, Any] | None = None,
    *,
    path: str | PathLike[str] | None = None,
    data: DataSources = None,
    data_format: str | None = None,
    **options: Unpack[TableOptions],
) -> Model:
    """Like `load`, for a spec that is given as YAML text. With `path`, it is read as if it were saved there."""
    if not isinstance(text, str):
        raise TypeError(f"expected a spec's text, not {type(text).__name__}; `modeling.load` takes a path")
    _check_keywords("loads", options)
    name = "<spec>" if path is None else Path(path)
    return _warned_of(model_of(parse_spec(text, name, params, data, data_format, options)))


def _check_keywords(function: str, options: Mapping[str, object]) -> None:
    known = ["params", "data", "data_format", *TableOptions.__annotations__]
    for name in options.keys() - set(known):
        hint = did_you_mean(name, known) or f"a spec's params go in a mapping, as in params={{'{name}': ...}}"
        raise TypeError(f"{function}() has no option '{name}'; {hint}")


def _warned_of(model: Model) -> Model:
    for warning in model.scope.warnings:
        warnings.warn(str(warning), SpecWarning, stacklevel=3)
    return model


def model_of(spec: Spec) -> Model:
    params_checked = check_expectations(spec)
    model: Model
    if isinstance(spec, ConstraintSpec):
        model = ConstraintModel(spec)
    else:
        from modeling.rules.game import GameModel  # a constraint spec starts sooner without these
        from modeling.rules.search import SearchModel

        model = SearchModel(spec) if isinstance(spec, SearchSpec) else GameModel(spec)
    copyreg.pickle(type(model), _as_its_spec)
    Painter(model.scope, spec.view)  # a mistake in the view is reported now, and not after a long search
    model.scope.constants_read |= params_checked
    model.scope.warn_of_misspelt(spec.params)
    return model


def _as_its_spec(model: Model) -> tuple[Any, ...]:
    """A model holds compiled closures, so a pickle holds its spec, data included, and builds the model anew."""
    return model_of, (model.spec,)
