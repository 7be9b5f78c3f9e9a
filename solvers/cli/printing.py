"""Standard output, standard error and the exit status."""

from __future__ import annotations

import os
import sys
from enum import IntEnum
from typing import TextIO

from modeling.errors import printable
from solvers.report.terminal import Styled, Terminal


class Status(IntEnum):
    ANSWERED = 0
    FAILED = 1
    """A solution fails its check, or backends disagree."""
    MISTAKE = 2
    UNKNOWN = 3
    INTERRUPTED = 130
    CLOSED_PIPE = 141


def terminal() -> Terminal:
    return Terminal.of(sys.stdout)


def say(*lines: str) -> None:
    try:
        sys.stdout.write("".join(f"{line if isinstance(line, Styled) else printable(line)}\n" for line in lines))
        sys.stdout.flush()
    except OSError as error:
        error.filename = "cannot write the output"
        raise


def warn(message: str) -> None:
    try:
        print(printable(message), file=sys.stderr, flush=True)
    except OSError:  # the answer and the exit status can still be given
        discard(sys.stderr)


def discard(stream: TextIO) -> None:
    """Drop what is written to a stream that has failed, or the flush at exit would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
