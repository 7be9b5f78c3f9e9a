"""The user's own functions and objects: what to call them, and how to report what they raise."""

from __future__ import annotations

import sysconfig
import traceback
from functools import partial
from pathlib import Path

from modeling.errors import SpecError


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
    not_theirs = ("<frozen", str(root / "solvers"), str(root / "modeling"), sysconfig.get_path("stdlib"))
    lines = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    return next((f"{file}:{line}: " for file, line in reversed(lines) if not file.startswith(not_theirs)), "")
