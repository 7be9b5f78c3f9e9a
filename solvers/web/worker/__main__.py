"""Reads requests from standard input, and writes progress and answers to standard output."""

from __future__ import annotations

import json
import os
import signal
import sys
import threading
import traceback
import warnings
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from modeling.confinement import confined_to
from modeling.errors import SpecError, SpecWarning
from modeling.meter import Stopped
from modeling.spec.bundled import BUNDLED
from modeling.spelling import options_spelled
from solvers.core.budget import Budget
from solvers.web.messages import Message, Problem, caption, encoded
from solvers.web.worker.drafts import Request, problem_of

_MODULES = {
    "describe": "descriptions",
    "miniature": "descriptions",
    "run": "jobs",
    "sit": "playing",
    "act": "playing",
}


def _listen(source: BinaryIO, requests: SimpleQueue[tuple[Message, Budget]]) -> None:
    """The input closes when the server dies, however that happens. This process and its children then end too."""
    budget = Budget()
    try:
        for message in map(json.loads, source):
            if message["task"] == "stop":
                budget.interrupt()
            else:
                requests.put((message, budget := Budget()))
    finally:
        if sys.platform != "win32" and os.getpgrp() == os.getpid():
            os.killpg(0, signal.SIGKILL)
        os._exit(0)


def _reply(task: str, request: Request, arguments: Message) -> Message:
    try:
        module = import_module(f"{__package__}.{_MODULES[task]}")
        return {"answer": getattr(module, task)(request, **arguments)}
    except SpecError as error:
        return {"problem": problem_of(error, arguments.get("draft"))}
    except Stopped:
        return {"problem": Problem(f"{request.budget.why_stopped()} before there was an answer", severity="warning")}
    except MemoryError:
        return {"problem": Problem("out of memory")}
    except Exception as error:  # its text may quote a position, so only the terminal gets that
        traceback.print_exc()
        return {"problem": Problem(f"this failed with {type(error).__name__}; the terminal has the details")}


def _as_field(name: str, value: object) -> str:
    return f"“{caption(name)}”" if value is None or value is True else f"“{caption(name)}: {value}”"


def main() -> None:
    source, sink = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # whatever a solver prints must not pass for a message
    requests: SimpleQueue[tuple[Message, Budget]] = SimpleQueue()
    threading.Thread(target=_listen, args=(source, requests), daemon=True).start()
    warnings.simplefilter("ignore", SpecWarning)  # the editor shows them

    def send(message: Message) -> None:
        sink.write(encoded(message))
        sink.flush()

    with confined_to(Path.cwd(), BUNDLED), options_spelled(_as_field):
        while True:
            message, budget = requests.get()
            send(_reply(message.pop("task"), Request(budget, lambda progress: send({"progress": progress})), message))


if __name__ == "__main__":
    main()
