"""Ctrl-C, in whatever phase it comes: the first stops the budget, and a second quits at once."""

import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_ECHO_SECONDS = 0.2  # a wrapper such as `timeout` or `uv run` can deliver one signal twice


class CtrlC:
    def __init__(self) -> None:
        self._heard_at: float | None = None
        self._listener: Callable[[], object] = lambda: None
        self._is_raised = False

    def listen(self) -> None:
        """Take over the signals, except any that the process was told to ignore."""
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            signal.signal(signal.SIGINT, self._hear)
        for number in signal.Signals:
            if number.name in ("SIGTERM", "SIGHUP") and signal.getsignal(number) is not signal.SIG_IGN:
                signal.signal(number, lambda number, _: sys.exit(128 + number))  # unwinding removes drafts of files

    def tell(self, listener: Callable[[], object]) -> None:
        """Call the listener at Ctrl-C, or now if that came during the imports."""
        self._listener = listener
        if self._heard_at is not None:
            listener()

    @contextmanager
    def raised(self) -> Iterator[None]:
        """Inside, Ctrl-C raises `KeyboardInterrupt` as usual, which is what ends a wait for input."""
        self._is_raised = True
        try:
            yield
        finally:
            self._is_raised = False

    def _hear(self, *_: object) -> None:
        now = time.monotonic()
        self._heard_at = self._heard_at or now
        self._listener()
        if self._is_raised or now > self._heard_at + _ECHO_SECONDS:
            raise KeyboardInterrupt


CTRL_C = CtrlC()
