"""One budget for every backend: time, nodes, memory and Ctrl-C."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from modeling.arrays import Ints
from modeling.meter import METER, Stopped
from solvers.core.primitives import read_afresh

T = TypeVar("T")

DEFAULT_MEMORY_MB = 2048
NO_LIMIT = 2**62
RULES_SECONDS = 3.0
"""Enough to compile most rules. Without it, runs under a short time limit would never get them into the cache."""
_STOP, _NODES, _NODE_LIMIT = range(3)
_HEARTBEAT_SECONDS = 0.05
_STACK_BYTES = 64 * 2**20  # engines recurse once for each move of a long game; Windows refuses 256 MiB
_starting = threading.Lock()  # the size of new stacks is one setting for the whole process


@dataclass
class Pulse:
    """The part of a budget that kernels see. It is an array, so other threads read and write it while they run."""

    cells: Ints = field(default_factory=lambda: np.array([0, 0, NO_LIMIT], dtype=np.int64))

    def tick(self) -> bool:
        """Count a node, and say whether to stop."""
        self.add(1)
        return self.stopped()

    def add(self, nodes: int) -> None:
        self.cells[_NODES] += nodes

    def nodes(self) -> int:
        return int(self.cells[_NODES])

    def stopped(self) -> bool:
        return read_afresh(self.cells, _STOP) != 0 or self.nodes() > int(self.cells[_NODE_LIMIT])


class Budget:
    """What a job may spend. Work asks `exhausted()` or its `pulse`, and then returns the best that it has."""

    def __init__(
        self, seconds: float | None = None, memory_mb: int = DEFAULT_MEMORY_MB, pulse: Pulse | None = None
    ) -> None:
        self.seconds = seconds
        self.memory_bytes = memory_mb * 2**20
        self.pulse = pulse or Pulse()
        self.interrupted = False
        self.counts_compiling = True
        """Whether compiling uses up `seconds`."""
        self.compile_seconds = 0.0
        self.activity = "searching"
        self.note: str | Callable[[], str] = ""
        """The best so far, in a few words, for the progress bar. A function is called only if the bar is shown."""
        self.fraction: float | None = None
        """How much of the work is done, where the backend can tell."""
        self.remarks: dict[str, None] = {}
        """Why the job took a slower way than usual, for the note of its result."""
        self.ran_plainly: set[Any] = set()
        """What `Twin` knows of each kernel that has run as Python here."""
        self.on_progress: Callable[[Budget], object] | None = None
        """Called now and then, from the thread that supervises."""
        self._started = time.perf_counter()
        self._listeners: list[Callable[[], object]] = []
        self._portions: list[Budget] = []
        self._alarm: threading.Event | None = None
        """Wakes the thread that supervises."""

    def allow_at_most(self, seconds: float) -> None:
        """For work that would never end by itself. A time limit that was given stays."""
        if self.seconds is None:
            self.seconds = self.elapsed() + seconds

    def elapsed(self) -> float:
        return time.perf_counter() - self._started

    def search_seconds(self) -> float:
        return self.elapsed() - self.compile_seconds

    def exhausted(self) -> bool:
        spent = self.elapsed() if self.counts_compiling else self.search_seconds() * (self.activity == "searching")
        if self.seconds is not None and spent >= self.seconds:
            self.pulse.cells[_STOP] = 1
        return self.pulse.stopped()

    def stop(self) -> None:
        self.pulse.cells[_STOP] = 1
        for portion in list(self._portions):
            portion.interrupted = self.interrupted
            portion.stop()
        for listener in list(self._listeners):
            listener()

    def interrupt(self) -> None:
        self.interrupted = True
        self.stop()

    def why_stopped(self) -> str:
        return "interrupted" if self.interrupted else "the time limit was reached"

    def remark(self, text: str) -> None:
        self.remarks[text] = None

    def unsaid(self, note: str | None) -> list[str]:
        """The remarks that a result's note lacks."""
        return [text for text in list(self.remarks) if text not in (note or "")]

    def noted(self, note: str | None) -> str | None:
        return "; ".join(filter(None, [note, *self.unsaid(note)])) or None

    def innermost(self) -> Budget:
        """The portion that is being spent now."""
        return next((portion.innermost() for portion in self._portions[-1:]), self)

    def how_it_goes(self) -> tuple[str, str, float]:
        """For a progress bar: the activity, figures in words, and the share that is done, or 0 if that is unknown."""
        part = self.innermost()
        shares = [part.fraction or 0, *(each.elapsed() / each.seconds for each in (self, part) if each.seconds)]
        nodes = f"{part.pulse.nodes():,} nodes" if part.pulse.nodes() else ""
        notes = [note() if callable(note) else note for note in (self.note, part.note)]
        facts = [f"{self.elapsed():.0f} s", nodes, *dict.fromkeys(notes)]
        return part.activity, ", ".join(filter(None, facts)), self.fraction or max(shares)

    @contextmanager
    def on_stop(self, listener: Callable[[], object]) -> Iterator[None]:
        """Call the listener, from another thread and again and again, once the budget has run out."""
        self._listeners.append(listener)
        try:
            yield
        finally:
            self._listeners.remove(listener)

    @contextmanager
    def compiling(self, activity: str = "compiling") -> Iterator[None]:
        """Book the time inside to `compile_seconds`, not to the search."""
        before, booked, began = self.activity, self.compile_seconds, time.perf_counter()
        self.activity = activity
        try:
            yield
        finally:
            self.activity, self.compile_seconds = before, booked + time.perf_counter() - began

    @contextmanager
    def node_limit(self, nodes: int) -> Iterator[None]:
        """Inside, the budget also runs out after so many more nodes."""
        before = int(self.pulse.cells[_NODE_LIMIT])
        self.pulse.cells[_NODE_LIMIT] = min(before, self.pulse.nodes() + nodes)
        try:
            yield
        finally:
            self.pulse.cells[_NODE_LIMIT] = before

    @contextmanager
    def portion(
        self, seconds: float | None = None, counts_compiling: bool = True, pulse: Pulse | None = None
    ) -> Iterator[Budget]:
        """A budget for one part of the job, with its own clock and counts, that also ends when this one does.

        It may use again the `pulse` of an earlier one that had no clock and was not stopped.
        """
        portion = Budget(seconds, self.memory_bytes // 2**20, pulse)
        portion.pulse.cells[_NODES] = 0
        portion.counts_compiling, portion._alarm = counts_compiling, self._alarm
        self._portions.append(portion)
        if self._alarm and seconds is not None and seconds < _HEARTBEAT_SECONDS:
            self._alarm.set()
        if self.exhausted():
            self.stop()
        try:
            yield portion
        finally:
            self._portions.remove(portion)
            self.pulse.add(portion.pulse.nodes())
            self.compile_seconds += portion.compile_seconds
            self.remarks |= portion.remarks
            self.ran_plainly |= portion.ran_plainly

    def supervise(self, work: Callable[[], T]) -> T:
        """Do the work in a thread, so that this one can watch the clock and hear Ctrl-C while native code runs."""
        outer, alarm = self._alarm, threading.Event()
        self._alarm = alarm
        outcome = in_thread(work)
        outcome.add_done_callback(lambda _: alarm.set())
        while not outcome.done():
            try:
                alarm.wait(self._quiet_seconds())
                alarm.clear()
                self._enforce()
                if self.on_progress:
                    self.on_progress(self)
            except KeyboardInterrupt:
                if self.interrupted:
                    raise
                self.interrupt()
        self._alarm = outer
        return outcome.result()

    def abandoning(self, work: Callable[[], T], at_least: float = 0) -> T:
        """Do work that has no best so far. If the budget runs out first, leave it behind and raise `Stopped`.

        A time limit, unlike Ctrl-C, lets it have `at_least` so many seconds.
        """
        due = self.elapsed() + at_least

        def is_late() -> bool:
            return self.exhausted() and (self.interrupted or self.elapsed() >= due)

        def stoppable() -> T:
            with METER.stopping_when(is_late):
                return work()

        outcome = in_thread(stoppable)
        while not wait([outcome], _HEARTBEAT_SECONDS).done:
            if is_late():
                raise Stopped
        return outcome.result()

    def _quiet_seconds(self) -> float:
        """Until the next heartbeat, or until a clock runs out before that."""
        left = (self.seconds or 0) - (self.elapsed() if self.counts_compiling else self.search_seconds())
        own = min(left, _HEARTBEAT_SECONDS) if left > 0 else _HEARTBEAT_SECONDS
        return min([own, *(portion._quiet_seconds() for portion in list(self._portions))])

    def _enforce(self) -> None:
        self.exhausted()
        if self.pulse.cells[_STOP]:
            self.stop()
        for portion in list(self._portions):
            portion._enforce()


@contextmanager
def deep_stacks() -> Iterator[None]:
    """Threads that start inside have stacks that engines can recurse on."""
    with _starting:
        usual = threading.stack_size(_STACK_BYTES)
        try:
            yield
        finally:
            threading.stack_size(usual)


def in_thread(work: Callable[[], T]) -> Future[T]:
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            with METER.interpreting():  # the interpreter has the last word on every answer
                outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    with deep_stacks():
        threading.Thread(target=run, daemon=True).start()
    return outcome
