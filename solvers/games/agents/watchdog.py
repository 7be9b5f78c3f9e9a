"""Runs work that may never end, such as the user's own code, and ends it when it is late."""

from __future__ import annotations

import ctypes
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from modeling.meter import METER, Stopped
from solvers.core.budget import deep_stacks

T = TypeVar("T")

_POLL_SECONDS = 0.02
_HALTS = 5


class Halted(BaseException):
    """Raised inside late work. `except Exception` does not catch it."""


def watched(work: Callable[[], T], is_late: Callable[[], bool]) -> T:
    """Do the work in a thread. If it is late, halt it and raise `Stopped`."""
    outcome: Future[T] = Future()
    should_stop = METER.should_stop

    def run() -> None:
        try:
            with METER.stopping_when(should_stop):
                outcome.set_result(work())
        except BaseException as error:
            if not outcome.done():
                outcome.set_exception(error)

    thread = threading.Thread(target=run, daemon=True)
    with deep_stacks():
        thread.start()
    while not wait([outcome], _POLL_SECONDS).done:
        if is_late():
            _halt(thread)
            raise Stopped
    return outcome.result()


def _halt(thread: threading.Thread) -> None:
    """A loop that was only left behind would slow every later move. A thread that sleeps ends when it wakes."""
    for _ in range(_HALTS):
        if thread.is_alive():
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ctypes.py_object(Halted))
            thread.join(_POLL_SECONDS)
