"""Run a kernel as plain Python while its job is small, and as machine code once the job proves large."""

from __future__ import annotations

import os
import textwrap
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any, Generic, TypeVar, TypeVarTuple

from solvers.core.budget import Budget
from solvers.core.primitives import Array
from solvers.native.layout import Frame, Kind, PlainOnly, kinds_of

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

_POLL_SECONDS = 0.02
_GIST_WIDTH = 160


@dataclass(eq=False)
class _History:
    """What this process has done with one kernel at one combination of argument types."""

    kinds: tuple[Kind, ...]
    plain_nodes: int = 0
    order: Future[Any] | None = None


_histories: dict[tuple[object, tuple[Kind, ...]], _History] = {}
_ordering = threading.Lock()


def forced() -> str | None:
    """`plain` or `native`, when the environment insists on one twin."""
    return os.environ.get("QUEENSIDE_KERNELS")


def fall_back(budget: Budget, error: BaseException) -> None:
    """Note that an engine failed to compile, so that its plain twin can run. If native code is forced, raise."""
    if forced() == "native":
        raise error
    budget.remark(f"the engine ran as plain Python, far more slowly, since it did not compile ({gist(error)})")


def gist(error: BaseException) -> str:
    """The cause in a few words. A compiler's report may be pages long, and ends with it."""
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return textwrap.shorten(next((line for line in lines[::-1] if "Error: " in line), lines[-1]), _GIST_WIDTH)


def compiler_note(budget: Budget) -> str:
    """What to tell someone whose time ran out before the machine code was ready, and otherwise nothing."""
    is_pending = any(history.order and not history.order.done() for history in list(_histories.values()))
    is_to_blame = is_pending and budget.exhausted() and not budget.interrupted
    return "the engine was still being compiled, and runs are faster once it is in the cache" if is_to_blame else ""


def would_run_faster(budget: Budget) -> bool:
    """Whether a kernel that ran as Python on this budget has machine code by now."""
    return any(each.order and each.order.done() and not each.order.exception() for each in budget.ran_plainly)


def _ordered(kernel: Callable[..., object], kinds: Sequence[Kind]) -> Future[Any]:
    try:
        from solvers.native.kernels import order

        return order(kernel, kinds)
    except (ImportError, OSError, RuntimeError) as error:  # LLVM is missing, or will not load here
        failed: Future[Any] = Future()
        failed.set_exception(error)
        return failed


class Twin(Generic[*Arguments, Result]):
    """Calls a kernel, plainly until it has counted `patience` nodes on the budget's pulse in this process."""

    def __init__(
        self, kernel: Callable[[*Arguments], Result], budget: Budget, patience: int = 10_000, keeps_frames: bool = False
    ) -> None:
        self._kernel = kernel
        self.budget = budget
        self._patience = patience
        self._keeps_frames = keeps_frames
        self.is_native = False
        """Whether the last call ran as machine code."""
        self._code: Callable[[Any], Result]
        self._frame: Frame | None = None
        """That of the last native call, since many short ones are made on the same bundles."""

    def step(self, *arguments: *Arguments) -> Result:
        """Call a kernel that returns often, without ever waiting for the compiler."""
        if self._refills(arguments):
            return self._code(self._frame)
        history = self._history(arguments)
        if history and (forced() == "native" or (self._is_due(history) and self._order(history).done())):
            return self._natively(history, arguments)
        return self._plainly(history, arguments)

    def is_ready(self, *arguments: *Arguments) -> bool:
        """Order the machine code, and say whether `step` would now run it. The kernel is not called."""
        history = self._history(arguments)
        if history is None:
            return False
        return forced() == "native" or (self._order(history).done() and not self._order(history).exception())

    def attempt(
        self, *arguments: *Arguments, reset: Callable[[], object] = lambda: None, restore: Sequence[Array] = ()
    ) -> Result:
        """Call plainly and, if patience runs out on the way, `reset`, `restore` the arrays and go again natively."""
        if self._refills(arguments):
            return self._code(self._frame)
        history = self._history(arguments)
        if not history:
            return self._plainly(history, arguments)
        if forced() != "native" and not self._is_due(history):
            pulse, saved = self.budget.pulse, [array.copy() for array in restore]
            before = pulse.nodes()
            with self.budget.node_limit(self._patience - history.plain_nodes):
                result = self._plainly(history, arguments)
                cut_short = pulse.stopped()
            if not cut_short or self.budget.exhausted():
                return result
            pulse.add(before - pulse.nodes())
            reset()
            for array, copy in zip(restore, saved, strict=True):
                array[:] = copy
        self._keeps_frames = True
        return self._natively(history, arguments)

    def native(self, *arguments: *Arguments) -> Result:
        """Call natively, waiting for the compiler unless the budget runs out first."""
        if self._refills(arguments):
            return self._code(self._frame)
        history = self._history(arguments)
        return self._natively(history, arguments) if history else self._plainly(history, arguments)

    def sized(self, is_large: bool) -> Callable[[*Arguments], Result]:
        """For work whose size is known beforehand."""
        return self.native if is_large or forced() else self._kernel

    def _refills(self, arguments: tuple[*Arguments]) -> bool:
        if self._frame and not self._frame.refill(arguments):
            self._frame = None
        return self._frame is not None

    def _history(self, arguments: tuple[*Arguments]) -> _History | None:
        """None for a call that has to stay plain."""
        if forced() == "plain":
            return None
        try:
            kinds = kinds_of(self._kernel, arguments)
        except PlainOnly:
            return None
        return _histories.setdefault((self._kernel, kinds), _History(kinds))

    def _is_due(self, history: _History) -> bool:
        return history.order is not None or history.plain_nodes >= self._patience

    def _order(self, history: _History) -> Future[Any]:
        if history.order is None:
            with self.budget.compiling(), _ordering:
                from solvers.native.cache import why_unused

                history.order = history.order or _ordered(self._kernel, history.kinds)
                if note := why_unused():
                    self.budget.remark(note)
        return history.order

    def _plainly(self, history: _History | None, arguments: tuple[*Arguments]) -> Result:
        self.is_native = False
        before = self.budget.pulse.nodes()
        result = self._kernel(*arguments)
        if history:
            history.plain_nodes += self.budget.pulse.nodes() - before
            self.budget.ran_plainly.add(history)
        return result

    def _natively(self, history: _History, arguments: tuple[*Arguments]) -> Result:
        order = self._order(history)
        if not order.done():
            with self.budget.compiling():
                while not order.done() and not self.budget.exhausted():
                    wait([order], _POLL_SECONDS)
        if not order.done():
            return self._plainly(history, arguments)
        if error := order.exception():
            fall_back(self.budget, error)
            return self._plainly(history, arguments)
        self.is_native = True
        code: Callable[[Frame], Result] = order.result()
        self._code, frame = code, Frame(history.kinds, arguments)
        self._frame = frame if self._keeps_frames else None  # a frame keeps outgrown arrays alive
        return code(frame)
