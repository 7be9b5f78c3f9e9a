"""Spreads independent tasks over threads, which run side by side while they are in native code."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

from modeling.expressions.meter import METER, Stopped
from solvers.budget import Budget

Task = TypeVar("Task")


def spread(work: Callable[[Iterator[Task], Budget], None], tasks: Iterable[Task], budget: Budget, workers: int) -> None:
    """Call `work` once for each worker, with a budget of its own and its share of the tasks, drawn as it asks."""
    remaining, lock = iter(tasks), threading.Lock()

    def draw() -> Task | None:
        with lock:
            return None if budget.exhausted() else next(remaining, None)

    def run() -> None:
        with budget.portion() as own, METER.stopping_when(own.exhausted), suppress(Stopped):
            own.memory_bytes //= workers
            try:
                work(iter(draw, None), own)
            except Exception:
                budget.stop()
                raise

    if workers == 1:
        return run()
    with ThreadPoolExecutor(workers) as pool:
        for running in [pool.submit(run) for _ in range(workers)]:
            running.result()
    return None
