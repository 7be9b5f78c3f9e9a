"""Compile every engine ahead, so that no job waits for one."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from typing import Any, Unpack

from modeling.errors import SpecError
from solvers.api.running import Resources
from solvers.core.budget import Budget
from solvers.core.question import RESOURCES, Question


@dataclass
class Preparation:
    folder: str
    """The cache."""
    prepared: list[str] = field(default_factory=list)
    """The backends and commands that are now ready."""
    failed: dict[str, str] = field(default_factory=dict)
    """The others that were tried, each with the cause."""
    complete: bool = False
    """Whether all are ready."""
    seconds: float = 0.0

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def prepare(**resources: Unpack[Resources]) -> Preparation:
    """Put the machine code of every engine in the cache, for this user and this kind of processor.

    It uses all cores, or `workers`. What is done before a time limit or Ctrl-C is kept.
    """
    from solvers.api.rehearsals import rehearsals
    from solvers.native.cache import usable_folder
    from solvers.scaling.executors import spread

    question = Question.of("prepare", resources, RESOURCES)
    budget, names = question.spending(), list(rehearsals())
    try:
        result = Preparation(str(usable_folder()))
    except OSError as error:
        raise SpecError(f"the cache cannot be used: {error}", None, "QUEENSIDE_CACHE names another folder") from None

    def work(drawn: Iterator[str], own: Budget) -> None:
        for name, fault in _rehearsed(drawn, own):
            result.failed.update({name: fault}) if fault else result.prepared.append(name)
            done = len(result.prepared) + len(result.failed)
            budget.fraction, budget.note = done / len(names), f"{done} of {len(names)} engines"

    budget.supervise(lambda: spread(work, names, budget, min(question.cores, len(names))))
    result.prepared.sort()
    result.complete, result.seconds = len(result.prepared) == len(names), budget.elapsed()
    return result


def _rehearsed(names: Iterator[str], budget: Budget) -> Iterator[tuple[str, str | None]]:
    """Each name with what went wrong, from a process in which even the smallest job is compiled."""
    from solvers.native.kernels import child_process

    child = child_process(
        "solvers.api.rehearsals", subprocess.PIPE, subprocess.DEVNULL, os.environ | {"QUEENSIDE_KERNELS": "native"}
    )
    assert child.stdin and child.stdout
    with suppress(BrokenPipeError), child, budget.on_stop(child.kill), budget.compiling():
        for name in names:
            os.write(child.stdin.fileno(), f"{name}\n".encode())
            if not (answer := child.stdout.readline()):
                if not budget.exhausted():
                    yield name, f"its process ended with status {child.wait()}"
                return
            yield name, json.loads(answer)
