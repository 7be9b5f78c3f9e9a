"""What the server and its workers say to each other, as lines of JSON."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias, TypedDict

from solvers.core.question import DECLARATIONS, Declaration

Message: TypeAlias = dict[str, Any]

PERSON, COMPUTER = "human", "auto"
"""In a seat: someone who clicks, and the engine that suits the game."""

_NOT_ON_A_FORM = ("count", "all", "log", "cluster")  # a button; without end; for a terminal; on the network


class Draft(TypedDict):
    """A spec as the page has it, saved or not."""

    path: str
    text: str
    params: dict[str, str]
    data: list[str]
    data_format: str | None


class Problem(NamedTuple):
    """A mistake or a warning. `line` and `column` are in the draft, and 0 if it lies elsewhere."""

    message: str
    notes: tuple[str, ...] = ()
    line: int = 0
    column: int = 0
    severity: str = "error"
    param: str = ""


class Failure(Exception):
    """A request that a worker did not answer."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem.message)
        self.problem = problem


def problems_in(listed: Iterable[Sequence[Any]]) -> list[Problem]:
    return [Problem(*fields) for fields in listed]


def encoded(message: Message) -> bytes:
    return json.dumps(message).encode() + b"\n"


def options_for(kind: str) -> dict[str, Declaration]:
    """Those of a question that the page may set. None of them names a file or an address."""
    return {
        name: declared
        for name, declared in DECLARATIONS.items()
        if declared.help and declared.only_for in (None, kind) and name not in _NOT_ON_A_FORM
        if declared.written_as in (bool, int, float, str)
    }


def caption(option: str) -> str:
    return option.replace("_", " ").capitalize()
