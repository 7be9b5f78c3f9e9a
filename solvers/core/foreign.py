"""The user's own functions and objects: what to call them, how to call them, and how to report what they raise."""

from __future__ import annotations

import inspect
import sysconfig
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from modeling.errors import SpecError
from modeling.meter import Stopped

_STATE_NAMES = ("state", "position", "board")
_LIBRARIES = ("stdlib", "purelib")


class UserCodeError(SpecError):
    """The user's own Python raised an exception, which is this one's `__cause__`."""


def name_of(given: object) -> str:
    """For a result or a message: text itself, an object's `name`, or else the name of the function or class."""
    if isinstance(given, str):
        return given
    if isinstance(given, partial):
        return name_of(given.func)
    names = (getattr(given, attribute, None) for attribute in ("name", "__name__"))
    return next((name for name in names if name and isinstance(name, str)), type(given).__name__)


def function_of(given: Any, *methods: str) -> Callable[..., Any] | None:
    """The first of these methods that it has, or else itself if it can be called. A class is made into an object."""
    if isinstance(given, type):
        with blamed(f"{given.__name__}()"):
            given = given()
    return next(filter(callable, [*(getattr(given, method, None) for method in methods), given]), None)


def parameters_of(function: Callable[..., Any]) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except ValueError:  # some builtins do not say
        return {}


def with_model(function: Callable[..., Any], model: object) -> Callable[[Any], Any]:
    """`f(model, state)` or `f(state)` as a function of the state. Textbooks also write `f(state, model)`."""
    parameters = parameters_of(function).values()
    needed = [each.name for each in parameters if each.default is each.empty and each.kind < each.VAR_POSITIONAL]
    if len(needed) < 2:
        return function
    return (lambda state: function(state, model)) if needed[0] in _STATE_NAMES else partial(function, model)


def offering(function: Callable[..., Any], **offered: object) -> Callable[..., Any]:
    """The function, given those of the keywords that it has parameters for. In place of None it keeps its default."""
    wanted = parameters_of(function)
    given = {
        name: value
        for name, value in offered.items()
        if name in wanted and (value is not None or wanted[name].default is inspect.Parameter.empty)
    }
    return partial(function, **given)


@contextmanager
def blamed(doer: str, *ours: type[Exception]) -> Iterator[None]:
    """Inside, an exception is the user's code's doing, unless it is a mistake in the spec or one of `ours`."""
    not_theirs: tuple[type[Exception], ...] = (SpecError, Stopped, *ours)
    try:
        yield
    except not_theirs:
        raise
    except (Exception, SystemExit) as error:
        raise failure(doer, error) from error


def failure(doer: str, error: BaseException) -> UserCodeError:
    """The exception in one line, after the last line of the user's own that it passed through."""
    said = error.msg if isinstance(error, SyntaxError) else error.message if isinstance(error, SpecError) else error
    what = ": ".join(filter(None, (type(error).__name__, str(said))))
    failed = UserCodeError(f"{_where(error)}{doer} raised {what}")
    failed.__cause__ = error
    return failed


def _where(error: BaseException) -> str:
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}: "
    root = Path(__file__).parents[2]
    not_theirs = ("<frozen", str(root / "solvers"), str(root / "modeling"), *map(sysconfig.get_path, _LIBRARIES))
    lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((f"{file}:{line}: " for file, line in reversed(lines) if not file.startswith(not_theirs)), "")
