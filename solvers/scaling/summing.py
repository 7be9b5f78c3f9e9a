"""Add up the pieces of a count."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import closing, suppress
from copy import deepcopy
from queue import Empty, SimpleQueue

from modeling.errors import SpecError
from solvers.core.budget import Budget
from solvers.scaling.executors import Attempt, executor
from solvers.scaling.pieces import Piece, Scale, Tally, Task

_POLL_SECONDS = 0.05
_SAVE_SECONDS = 2.0


def summed(
    task: Task, shared: object, split: Callable[[], list[Piece]], model: object, scale: Scale, budget: Budget
) -> tuple[Tally, bool]:
    """The weighted sum and whether it is complete. If it is not, it is a lower bound.

    A checkpoint belongs to the `model`, which is whatever gives the pieces their meaning.
    """
    checkpoint = None
    if scale.checkpoint:
        from solvers.scaling.checkpoint import Checkpoint

        checkpoint = Checkpoint(scale.checkpoint, model)
    resumed = checkpoint.load() if checkpoint else None
    counted, pieces = resumed or (Tally(), split())
    if budget.exhausted():
        return counted, not pieces
    left, met, saved_at = dict(enumerate(pieces)), deepcopy(counted), time.monotonic()
    try:
        with closing(_attempts(task, shared, pieces, scale, budget)) as attempts:
            for number, (tally, is_finished) in attempts:
                met.add(tally, pieces[number].weight)
                if is_finished:
                    counted.add(tally, left.pop(number).weight)
                budget.pulse.add(tally.nodes if scale.cluster else 0)  # a worker ticks a pulse of its own
                budget.fraction, budget.note = 1 - len(left) / len(pieces), f"{met.count:,} so far"
                if checkpoint and time.monotonic() > saved_at + _SAVE_SECONDS:
                    checkpoint.save(counted, left.values())
                    saved_at = time.monotonic()
    finally:
        if checkpoint:
            checkpoint.save(counted, left.values())
    return met, not left


def _attempts(
    task: Task, shared: object, pieces: list[Piece], scale: Scale, budget: Budget
) -> Generator[tuple[int, Attempt], None, None]:
    """Each piece's number and result, as they come."""
    arrived: SimpleQueue[Future[Attempt]] = SimpleQueue()
    with executor(task, shared, scale, budget) as submit:
        awaited = {submit(piece.subproblem): number for number, piece in enumerate(pieces) if not budget.exhausted()}
        for future in awaited:
            future.add_done_callback(arrived.put)
        while awaited and not budget.exhausted():
            with suppress(Empty):
                future = arrived.get(timeout=_POLL_SECONDS)
                if scale.cluster and (future.cancelled() or not isinstance(future.exception(), SpecError | None)):
                    cause = "its scheduler is gone" if future.cancelled() else repr(future.exception())
                    raise SpecError(f"the cluster at {scale.cluster} failed: {cause}")
                yield awaited.pop(future), future.result()
    for future, number in awaited.items():
        if future.done() and not future.cancelled() and not future.exception():
            yield number, future.result()
