"""A progress bar on standard error, for long work on a terminal."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

    from solvers.core.budget import Budget

_QUIET_SECONDS = 0.7


class ProgressBar:
    """Appears once the work has proved long, and leaves nothing behind."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else None
        self._bar: Progress | None = None

    def show(self, budget: Budget) -> None:
        if self._due is None or time.monotonic() < self._due:
            return
        self._due = time.monotonic() + 0.1
        self._bar = self._bar or _started()
        task = self._bar.tasks[0]
        task.description, task.fields["facts"], task.completed = budget.how_it_goes()
        task.total = 1 if task.completed else None
        self._bar.refresh()

    def close(self) -> None:
        if self._bar:
            self._bar.stop()


def _started() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, ProgressColumn, Task
    from rich.text import Text

    from modeling.errors import printable

    class Facts(ProgressColumn):
        def render(self, task: Task) -> Text:
            return Text(printable(f"{task.description}: {task.fields['facts']}"), no_wrap=True)

    console = Console(stderr=True)
    bar = Progress(BarColumn(24), Facts(), console=console, transient=True, auto_refresh=False, redirect_stdout=False)
    bar.add_task("", total=None, facts="")
    bar.start()
    return bar
