"""Bounds the work of one evaluation, and lets a time limit or Ctrl-C end it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from modeling import limits
from modeling.errors import SpecError

_STEPS_BETWEEN_POLLS = 4096


class Stopped(Exception):
    """Whoever asked for the evaluation no longer wants it."""


class Meter(threading.local):
    steps = 0
    next_poll = 0
    should_stop: Callable[[], bool] | None = None

    def restart(self) -> None:
        self.steps, self.next_poll = 0, self.next_poll - self.steps

    def charge(self, steps: int) -> None:
        self.steps += steps
        if self.steps >= self.next_poll:
            self.next_poll = self.steps + _STEPS_BETWEEN_POLLS
            self.foresee(0)
            self.poll()

    def foresee(self, steps: int) -> None:
        if self.steps + steps > limits.EVALUATION_STEPS:
            raise SpecError(f"this takes more than {limits.EVALUATION_STEPS:,} steps to evaluate, the limit")

    def poll(self) -> None:
        if self.should_stop and self.should_stop():
            raise Stopped

    @contextmanager
    def nested(self) -> Iterator[None]:
        """Evaluations inside restart the count, which must not wipe out that of the one around them."""
        outer = self.steps
        self.restart()
        yield
        self.charge(outer + 1)

    @contextmanager
    def stopping_when(self, should_stop: Callable[[], bool] | None) -> Iterator[None]:
        """Inside, and in this thread, evaluation raises `Stopped` soon after the function says so."""
        before, self.should_stop = self.should_stop, should_stop
        try:
            yield
        finally:
            self.should_stop = before


METER = Meter()
