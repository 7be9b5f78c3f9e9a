"""What the game commands share: loading, and calling the API."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from typer import Option

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.cli.common import Common
from solvers.cli.printing import Status, warn
from solvers.core.result import Result
from solvers.native.twins import compiler_note

MoveTime = Annotated[
    float | None,
    Option(
        metavar="SECONDS", help="The most that a move may take. By default 10 for an agent in Python, and else none."
    ),
]
Openings = Annotated[
    int | None,
    Option(metavar="MOVES", min=0, help="Begin with so many random moves. By default, only if games would repeat."),
]
Samples = Annotated[
    int | None,
    Option(metavar="N", help="How often to ask an agent in each information set. By default, for some seconds."),
]


def load_game(common: Common, spec: str) -> GameModel:
    model = common.load(spec)
    if not isinstance(model, GameModel):
        raise SpecError(f"this command is for `kind: game`, and {spec} is `kind: {model.kind}`")
    return model


@contextmanager
def working(common: Common, shows_progress: bool = True) -> Iterator[None]:
    """Around a call of the API."""
    with common.progress(shows_progress):
        yield
    if note := compiler_note(common.budget):
        warn(f"note: {note}")


def status_of(result: Result) -> Status:
    return Status.ANSWERED if result.complete else Status.UNKNOWN
