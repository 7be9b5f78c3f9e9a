"""The game or puzzle that this process holds."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from modeling.errors import SpecError
from modeling.rules.discretion import discreet
from solvers.web.messages import Draft, Message
from solvers.web.worker.drafts import Request, load
from solvers.web.worker.playing.base import Sitting
from solvers.web.worker.playing.game import Game
from solvers.web.worker.playing.puzzle import Puzzle

_held: list[tuple[Sitting, Any]] = []


@contextmanager
def _discreetly(model: Any) -> Iterator[None]:
    """A fault in the rules tells the position in which it arose."""
    try:
        yield
    except SpecError as error:
        if model.kind == "game" and model.traits.hidden:
            raise discreet(error) from None
        raise


def sit(request: Request, draft: Draft, seats: dict[str, str], seconds: float) -> Message:
    model = load(draft)
    if model.kind == "constraints":
        raise SpecError("only games and puzzles are played by hand")
    sitting = Game(model, seats, seconds, request.budget) if model.kind == "game" else Puzzle(model)
    _held[:] = [(sitting, model)]
    with _discreetly(model):
        return sitting.view()


def act(request: Request, draft: Draft, deed: str, **which: int) -> Message:
    """`deed` is move, step, undo, hint, turn or reveal."""
    [(sitting, model)] = _held
    with _discreetly(model):
        return sitting.act(deed, request.budget, **which)
