"""A solver in a process of its own."""

from __future__ import annotations

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import IO

from solvers.core.budget import Budget

_GRACE_SECONDS = 2


@dataclass(frozen=True)
class Child:
    input: IO[bytes]
    output: IO[bytes]
    errors: IO[bytes]

    def last_words(self) -> str:
        self.errors.seek(0)
        return " ".join(self.errors.read().decode(errors="replace").split())[-300:]


@contextmanager
def child(command: Sequence[str], budget: Budget) -> Iterator[Child]:
    """It is ended when the budget runs out, which closes its output, and on leaving."""
    with tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors)
        assert process.stdin
        assert process.stdout
        try:
            with budget.on_stop(process.terminate):
                yield Child(process.stdin, process.stdout, errors)
        finally:
            process.terminate()  # unlike killing, this lets it end its own children
            try:
                process.communicate(timeout=_GRACE_SECONDS)
            except (subprocess.TimeoutExpired, OSError):
                process.kill()
                process.wait()
            for pipe in (process.stdin, process.stdout):
                with suppress(OSError):
                    pipe.close()
