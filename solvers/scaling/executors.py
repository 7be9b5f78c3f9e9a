"""Threads and Dask behind one interface: a context that gives a function from a subproblem to its future."""

from __future__ import annotations

import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.spelling import option
from solvers.core.budget import Budget, deep_stacks
from solvers.scaling.pieces import Scale, Tally, Task

Item = TypeVar("Item")
Attempt: TypeAlias = tuple[Tally, bool]
"""What a task counted, and whether it came to its end."""
Submit: TypeAlias = Callable[[Any], Future[Attempt]]

_CONNECT_SECONDS = 5
_POLL_SECONDS = 1.0


def executor(task: Task, shared: object, scale: Scale, budget: Budget) -> AbstractContextManager[Submit]:
    """Leaving the context drops the tasks that have not begun."""
    if scale.cluster:
        return _cluster(task, shared, scale.cluster, budget)
    return _threads(task, shared, scale.workers, budget)


def spread(work: Callable[[Iterator[Item], Budget], None], items: Iterable[Item], budget: Budget, workers: int) -> None:
    """For work that stays on this machine: each thread calls `work` once, and draws items as it needs them."""
    remaining, lock = iter(items), threading.Lock()

    def draw() -> Item | None:
        with lock:
            return None if budget.exhausted() else next(remaining, None)

    def run() -> None:
        with share_of(budget, workers) as own:
            work(iter(draw, None), own)

    if workers == 1:
        return run()
    with _pool(workers, budget) as submit:
        for finished in as_completed([submit(run) for _ in range(workers)]):
            finished.result()
    return None


@contextmanager
def share_of(budget: Budget, workers: int) -> Iterator[Budget]:
    """A budget for one thread, since threads that tick one pulse slow each other. Running out ends the block."""
    with budget.portion() as own, METER.stopping_when(own.exhausted), suppress(Stopped):
        own.memory_bytes //= workers
        yield own


def _attempt(task: Task, shared: object, subproblem: object, budget: Budget) -> Attempt:
    tally = Tally() if budget.exhausted() else task(shared, subproblem, budget)
    return tally, not budget.pulse.stopped()


@contextmanager
def _threads(task: Task, shared: object, workers: int, budget: Budget) -> Iterator[Submit]:
    with _pool(workers, budget) as submit:
        yield lambda subproblem: submit(_attempt, task, shared, subproblem, budget)


@contextmanager
def _pool(workers: int, budget: Budget) -> Iterator[Callable[..., Future[Any]]]:
    """Threads run side by side while they are in native code. An error stops them all."""
    pool = ThreadPoolExecutor(workers)

    def submit(work: Callable[..., Any], *arguments: object) -> Future[Any]:
        with deep_stacks():  # the pool starts its threads as work comes, and a system's usual stack may be 1 MB
            return pool.submit(work, *arguments)

    try:
        yield submit
    except BaseException:
        budget.stop()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _cluster(task: Task, shared: object, address: str, budget: Budget) -> Iterator[Submit]:
    """Dask runs a lost worker's tasks again elsewhere, and each future has one result, so the sum stays exact."""
    with budget.compiling("connecting to the cluster"):
        try:
            from distributed import Client, Event
        except ImportError:
            raise SpecError(f"{option('cluster')} needs Dask", None, "pip install 'queenside[cluster]'") from None
        # Dask logs tracebacks when it loses its scheduler, which the count reports in its own words.
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
        try:
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise SpecError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        ended = Event(f"queenside-{uuid.uuid4()}", client)
        # A task's result can be made again after its worker has died, which scattered data cannot.
        held = client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        pool = client.get_executor(pure=False)
        remote = partial(_on_worker, task, _version(), ended.name)
        try:
            yield lambda subproblem: pool.submit(partial(remote, subproblem), held)
        finally:
            if client.status == "running":
                ended.set()


def _on_worker(task: Task, version: str, ended: str, subproblem: object, shared: object) -> Attempt:
    from distributed import Event

    if version != _version():
        raise RuntimeError(f"a worker has queenside {_version()}, and not {version}")
    polled = time.monotonic()

    def watch(budget: Budget) -> None:
        nonlocal polled
        if time.monotonic() > polled + _POLL_SECONDS:
            polled = time.monotonic()
            if Event(ended).is_set():
                budget.stop()

    budget = Budget()
    budget.on_progress = watch
    return budget.supervise(lambda: _attempt(task, shared, subproblem, budget))


def _version() -> str:
    from importlib.metadata import version

    return version("queenside")
