"""Bounds the work of one evaluation, and lets a time limit or Ctrl-C end it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import TypeVar

from modeling import limits
from modeling.errors import SpecError

T = TypeVar("T")

# A step is about the work of one turn of a loop.
ITEMS_A_STEP = 8
"""That a builtin runs over."""
COPIES_A_STEP = 128
STEPS_A_TERM = 20
"""To make something that depends on decision variables, such as a comparison."""

_STEPS_BETWEEN_POLLS = 4096
_LONG_LOOP = 16
_STEPS_TO_JUDGE_PACE = 1_000_000
SLACK = 3  # in loops such as `for i in range(n) for j in range(i, n)`, the first turns are the longest


class Stopped(Exception):
    """Whoever asked for the evaluation no longer wants it."""


class Meter(threading.local):
    steps = 0
    next_poll = 0
    should_stop: Callable[[], bool] | None = None
    interprets = False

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
            raise SpecError(f"this would take more than {limits.EVALUATION_STEPS:,} steps to evaluate, the limit")

    def paced(self, items: Sequence[T]) -> Iterable[T]:
        """The turns of a loop. One whose pace would take it far past the limit is refused without going all the way."""
        return items if len(items) < _LONG_LOOP else self._paced(items)

    def _paced(self, items: Sequence[T]) -> Iterator[T]:
        """Stretches double in length. The quicker of the last two counts, since a turn may do work once for all."""
        turns, done, earlier = iter(items), 0, 0
        while done < len(items):
            stretch, before = max(done, 1), self.steps
            yield from islice(turns, stretch)
            done, pace = done + stretch, (self.steps - before) // stretch
            if min(pace, earlier) * done >= _STEPS_TO_JUDGE_PACE:
                self.foresee(min(pace, earlier) * (len(items) - done) // SLACK)
            earlier = pace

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
            with self.interpreting():  # machine code cannot be stopped
                yield
        finally:
            self.should_stop = before

    @contextmanager
    def interpreting(self, insists: bool = True) -> Iterator[None]:
        """Inside, and in this thread, a model's methods never run compiled rules, so they can check what those gave."""
        before, self.interprets = self.interprets, insists
        try:
            yield
        finally:
            self.interprets = before


METER = Meter()
