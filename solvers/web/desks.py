"""What the server keeps of each open spec, so that a reload finds the forms, the job and the game as they were."""

from __future__ import annotations

import asyncio
import time
from dataclasses import dataclass, field
from typing import Any

from nicegui import Event, background_tasks

from solvers.web.folder import Folder, SpecFile
from solvers.web.messages import Draft, Failure, Message, Problem
from solvers.web.workers import Worker, Workers

_MOST_SITTINGS = 4  # each holds a process
_MOVE_SECONDS = 0.45  # so that the eye can follow a quick agent


@dataclass
class Job:
    """The latest solve, count or the like."""

    workers: Workers
    action: str = ""
    draft: Draft | None = None
    progress: Message = field(default_factory=dict)
    answer: Message | None = None
    problem: Problem | None = None
    worker: Worker | None = None
    """While it runs."""
    was_stopped: bool = False
    changed: Event[[]] = field(default_factory=Event)
    progressed: Event[[Message]] = field(default_factory=Event)

    def start(self, action: str, draft: Draft, form: Message) -> None:
        if not self.worker:
            self.action, self.draft, self.worker = action, draft, self.workers.take()
            self.progress, self.answer, self.problem = {}, None, None
            background_tasks.create(self._run(self.worker, dict(form)))
            self.changed.emit()

    def stop(self) -> None:
        if self.worker:
            self.worker.stop()

    async def _run(self, worker: Worker, form: Message) -> None:
        try:
            with self.workers.borrowed(worker):
                self.answer = await worker.ask("run", self._hear, draft=self.draft, action=self.action, form=form)
        except Failure as failure:
            self.problem = failure.problem
        finally:
            self.worker, self.was_stopped = None, worker.is_stopped
            self.changed.emit()

    def _hear(self, progress: Message) -> None:
        self.progress |= progress
        self.progressed.emit(progress)


@dataclass
class Sitting:
    """A game or a puzzle in progress. The position stays in its worker, which gives out only a `view` of it."""

    workers: Workers
    draft: Draft | None = None
    seats: dict[str, str] = field(default_factory=dict)
    seconds: float = 1.0
    view: Message | None = None
    problem: Problem | None = None
    doing: str = ""
    """The request that is under way."""
    is_paused: bool = False
    worker: Worker | None = None
    used: float = 0
    changed: Event[[]] = field(default_factory=Event)
    _task: asyncio.Task[None] | None = None

    def begin(self, draft: Draft) -> None:
        if self._task and self.doing:
            self.leave()
        self.draft = draft
        self.worker = self.worker if self.worker and not self.worker.is_ended else self.workers.take()
        self._start("begin", "sit", seats=self.seats, seconds=self.seconds)

    def act(self, deed: str, **arguments: Any) -> None:
        if self.worker and self.view and not self.doing:
            self._start(deed, "act", deed=deed, **arguments)

    def stop(self) -> None:
        if self.worker and self.doing:
            self.is_paused = True
            self.worker.stop()

    def leave(self) -> None:
        if self._task:
            self._task.cancel()
        if self.worker:
            self.worker.end()
        self.worker, self.view, self.draft, self.doing = None, None, None, ""

    def _start(self, doing: str, task: str, **arguments: Any) -> None:
        assert self.worker
        self.doing, self.problem, self.is_paused, self.used = doing, None, False, time.monotonic()
        self._task = background_tasks.create(self._run(self.worker, task, arguments))
        self.changed.emit()

    async def _run(self, worker: Worker, task: str, arguments: Message) -> None:
        """The request, and then the moves of the agents and of chance. They wait while no page is watching."""
        try:
            self.view = view = await worker.ask(task, draft=self.draft, **arguments)
            while view["waits"] and not self.is_paused:
                self.doing, due = "step", time.monotonic() + _MOVE_SECONDS
                self.changed.emit()
                view = await worker.ask("act", draft=self.draft, deed="step")
                await asyncio.sleep(due - time.monotonic())
                self.view, self.is_paused = view, self.is_paused or not self.changed.callbacks
        except Failure as failure:
            self.problem, self.is_paused = failure.problem, True
            if worker.is_ended or task == "sit":
                self.view = None
        self.doing = ""
        self.changed.emit()


@dataclass
class Desk:
    job: Job
    sitting: Sitting
    params: dict[str, str] = field(default_factory=dict)
    """Those that differ from the spec's."""
    data: list[str] = field(default_factory=list)
    data_format: str | None = None
    form: Message = field(default_factory=dict)
    tab: str = ""


class Workbench:
    def __init__(self, folder: Folder) -> None:
        self.folder, self.workers = folder, Workers(folder.root)
        self.desks: dict[SpecFile, Desk] = {}
        self.miniatures: dict[tuple[SpecFile, str], Message] = {}

    def desk(self, file: SpecFile) -> Desk:
        """Games that no page shows, and that have lain longest, make room for this one's."""
        desk = self.desks.setdefault(file, Desk(Job(self.workers), Sitting(self.workers)))
        others = [other.sitting for other in self.desks.values() if other is not desk and other.sitting.worker]
        unwatched = [sitting for sitting in others if not sitting.changed.callbacks]
        unwatched.sort(key=lambda sitting: (bool(sitting.view and sitting.view["has_begun"]), sitting.used))
        for sitting in unwatched[: max(0, len(others) + 1 - _MOST_SITTINGS)]:
            sitting.leave()
        return desk
