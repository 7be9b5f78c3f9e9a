"""The whole row of a backend that is not ours, from as much as its author gave."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from modeling.errors import SpecError, did_you_mean
from solvers.core.backends import Backend, Optimality
from solvers.core.foreign import blamed, function_of, name_of, parameters_of
from solvers.core.inputs import Input, Kind

_DRIVER = "solvers.bridges.own.driver"
_METHODS = ("solve", "search", "choose")
_INPUTS: dict[Kind, tuple[Input, ...]] = {
    "constraints": ("constraints",),
    "search": ("puzzle", "problem"),
    "game": ("game",),
}
_PROTOCOLS = {"constraints": ("NATIVE", "run"), "search": ("search",), "game": ("search",)}


def own_backend(given: Any) -> Backend:
    """From a row, or from a bare function or object, which then proves nothing."""
    row = given if isinstance(given, Backend) else Backend(name_of(given), given)
    if row.takes:
        return row
    _check_declarations(row)
    kinds = [row.kind] if row.kind else list(_INPUTS)
    row = replace(
        row,
        takes={each: _DRIVER for kind in kinds for each in _INPUTS[kind]},
        optimal="yes" if row.optimal is True else row.optimal or "no",
    )
    if row.low_level:
        return _with_engine(row)
    wanted = parameters_of(function := plain_function(row))
    return replace(
        row,
        summary=row.summary or (function.__doc__ or "").strip().partition("\n")[0],
        counts=True,
        uses_heuristic=True,
        prunes_by_heuristic=True,
        uses_depth="depth" in wanted,
    )


def plain_function(row: Backend) -> Callable[..., Any]:
    with blamed(f"loading the backend {row.name}"):
        engine = row.load()
    if not (function := function_of(engine, *_METHODS)):
        hint = "; `compare` takes several" * isinstance(engine, list | tuple)
        expected = "a name, a function, an object with a method `solve`, or a solvers.Backend"
        raise TypeError(f"a backend is {expected}, not {type(engine).__name__}{hint}")
    return function


def _with_engine(row: Backend) -> Backend:
    if not row.kind:
        raise SpecError(f"the backend {row.name} is `low_level`, so it needs a `kind`")
    with blamed(f"loading the backend {row.name}"):
        engine = row.engine() if isinstance(row.engine, type) else row.load()
    if missing := [f"`{name}`" for name in _PROTOCOLS[row.kind] if not hasattr(engine, name)]:
        raise SpecError(f"the engine of the backend {row.name} needs {' and '.join(missing)}")
    return replace(row, engine=engine)


def _check_declarations(row: Backend) -> None:
    if not isinstance(row.name, str):
        raise TypeError(f"a Backend's first argument is its name, not {type(row.name).__name__}")
    choices: dict[str, tuple[object, ...]] = {
        "kind": (*_INPUTS, None),
        "complete": (True, False),
        "optimal": (True, False, *get_args(Optimality)),
    }
    for key, allowed in choices.items():
        if (value := getattr(row, key)) not in allowed:
            message = f"`{key}` of the backend {row.name} is one of {', '.join(map(repr, allowed))}, not {value!r}"
            raise SpecError(message, None, did_you_mean(value, allowed))
