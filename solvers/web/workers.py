"""The processes that do all the work, seen from the server."""

from __future__ import annotations

import asyncio
import json
import os
import signal
import sys
import time
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from solvers.web.messages import Failure, Message, Problem, encoded

_GRACE_SECONDS = 4.0  # after a stop, to hand in the best so far
_LONGEST_MESSAGE = 2**30
_MOST_IDLE = 2
_REUSED_SECONDS = 10.0  # longer work may have left much memory behind


class Worker:
    """It answers one request at a time, and ends by itself when the server does, since its input then closes."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._process: Process | None = None
        self._deadline: asyncio.TimerHandle | None = None
        self._is_asked = False
        self.is_stopped = False
        """Whether the latest request was told to stop."""
        self.is_ended = False

    async def ask(self, task: str, on_progress: Callable[[Message], object] | None = None, **arguments: Any) -> Any:
        self.is_stopped, self._is_asked = False, True
        try:
            self._process = self._process or await self._started()
            self._send({"task": task, **arguments})
            if self.is_stopped:
                self._send({"task": "stop"})
            assert self._process.stdout
            while not self.is_ended and (line := await self._process.stdout.readline()).endswith(b"\n"):
                match json.loads(line):
                    case {"answer": answer}:
                        return answer
                    case {"problem": problem}:
                        raise Failure(Problem(*problem))
                    case {"progress": progress} if on_progress:
                        on_progress(progress)
        except asyncio.CancelledError:
            self.end()
            raise
        finally:
            self._is_asked = False
            if self._deadline:
                self._deadline.cancel()
        was_ended = self.is_ended
        self.end()
        reason = "stopped before it had an answer" if was_ended else "the process died, perhaps for want of memory"
        raise Failure(Problem(reason, severity="warning" if was_ended else "error"))

    def stop(self) -> None:
        """Ask for the best so far. A worker that does not answer soon is ended."""
        if self._is_asked and not self.is_stopped:
            self.is_stopped = True
            self._send({"task": "stop"})
            self._deadline = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self.end)

    def end(self) -> None:
        """With any solvers that it has started."""
        self.is_ended = True
        if self._process and self._process.returncode is None:
            with suppress(OSError):
                self._process.kill() if sys.platform == "win32" else os.killpg(self._process.pid, signal.SIGKILL)

    async def close(self) -> None:
        self.end()
        if self._process:
            await self._process.wait()

    async def _started(self) -> Process:
        """Without -P, a file of the folder that is named like one of Python's modules would be run in its place."""
        paths = [str(Path(path).absolute()) for path in sys.path if Path(path).resolve() != self._folder]
        home = str(Path(__file__).parents[2])
        return await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "solvers.web.worker"),
            stdin=PIPE,
            stdout=PIPE,
            cwd=self._folder,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(paths if home in paths else [*paths, home])},
            limit=_LONGEST_MESSAGE,
            start_new_session=True,
        )

    def _send(self, message: Message) -> None:
        if self._process and self._process.stdin and not self._process.stdin.is_closing():
            self._process.stdin.write(encoded(message))


class Workers:
    """Keeps a few between requests, since importing the solvers takes longer than most jobs."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._idle: list[Worker] = []
        self._all: list[Worker] = []

    def take(self) -> Worker:
        if self._idle:
            return self._idle.pop()
        self._all = [*(worker for worker in self._all if not worker.is_ended), Worker(self._folder)]
        return self._all[-1]

    @contextmanager
    def borrowed(self, worker: Worker) -> Iterator[Worker]:
        began = time.monotonic()
        try:
            yield worker
        finally:
            is_worn = worker.is_ended or worker.is_stopped or time.monotonic() - began > _REUSED_SECONDS
            worker.end() if is_worn or len(self._idle) >= _MOST_IDLE else self._idle.append(worker)

    async def ask(self, task: str, seconds: float, **arguments: Any) -> Any:
        """For work that should be quick."""
        with self.borrowed(self.take()) as worker:
            try:
                async with asyncio.timeout(seconds):
                    return await worker.ask(task, **arguments)
            except TimeoutError:
                raise Failure(Problem(f"the spec did not load in {seconds:g} seconds", severity="warning")) from None

    async def close(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._all))
