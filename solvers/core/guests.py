"""A thread for the user's own code, which cannot be relied on to watch the clock."""

from __future__ import annotations

import ctypes
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

from modeling.meter import Stopped
from solvers.core.budget import Budget, deep_stacks

T = TypeVar("T")

GRACE_SECONDS = 1.0
"""Enough for our own code, which only calls the user's, to wind up."""
_HEARTBEAT_SECONDS = 0.02
_HALTING_SECONDS = 0.3


class _Halt(BaseException):
    """No `except Exception` catches it."""


class Guest:
    """It does one piece of work at a time, while the caller waits. Leaving its `with` block ends the thread."""

    def __init__(self, budget: Budget, grace: float = 0) -> None:
        """Work that heeds the budget gets `grace` seconds more, in which to return the best that it has."""
        self._budget, self._grace = budget, grace
        self._orders: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)

    def __enter__(self) -> Self:
        with deep_stacks():
            self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._orders.put(None)
        self._thread.join(_HEARTBEAT_SECONDS)

    def do(self, work: Callable[[], T]) -> T:
        """What the work gives or raises. If the budget runs out first, the work is halted, and `Stopped` is raised."""
        outcome: Future[T] = Future()
        self._orders.put((work, outcome))
        late_since = None
        while not wait([outcome], _HEARTBEAT_SECONDS).done:
            if self._budget.exhausted():
                late_since = late_since or time.monotonic()
                if time.monotonic() - late_since >= self._grace:
                    self._halt()
                    raise Stopped
        return outcome.result()

    def _serve(self) -> None:
        with suppress(_Halt):
            for work, outcome in iter(self._orders.get, None):
                try:
                    outcome.set_result(work())
                except _Halt:
                    return
                except BaseException as error:
                    outcome.set_exception(error)

    def _halt(self) -> None:
        """A loop that was merely left behind would slow all later work. A call into C ends only when it returns."""
        self._orders.put(None)
        deadline = time.monotonic() + _HALTING_SECONDS
        while self._thread.is_alive() and time.monotonic() < deadline:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self._thread.ident or 0), ctypes.py_object(_Halt))
            self._thread.join(_HALTING_SECONDS / 3)
