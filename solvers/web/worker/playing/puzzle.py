"""A puzzle that is being tried by hand."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import solvers
from modeling.rules.model import Move
from modeling.views.changes import with_changes
from modeling.views.drawings import Picture
from solvers.api.pictures import board_pictures
from solvers.core.budget import Budget
from solvers.core.figures import counted, figure
from solvers.web.messages import Message
from solvers.web.worker.playing.base import Sitting

_HINT_SECONDS = 20


class Puzzle(Sitting):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self._model, self._attempt = model, solvers.attempt(model)

    def position(self) -> tuple[Sequence[Move], list[Picture]]:
        attempt, drawn = self._attempt, self._attempt.pictures()
        if attempt.moves:
            drawn = with_changes(board_pictures(self._model, self._model.values(attempt.moves[-1].before)), drawn)
        return [] if attempt.is_solved else attempt.legal, drawn

    def log(self) -> Sequence[tuple[str, Move]]:
        return [("", move) for move in self._attempt.moves]

    def standing(self) -> Message:
        attempt = self._attempt
        cost = f", cost {figure(attempt.cost)}" * (attempt.cost != len(attempt.moves))
        status, tone = ("Your move", "") if self.offered else ("Stuck", "lost")
        status, tone = ("Solved", "won") if attempt.is_solved else (status, tone)
        detail = counted(len(attempt.moves), "move") + cost if attempt.moves else ""
        fixed, progress = {"seats": {}, "waits": False}, dict.fromkeys(("has_begun", "can_undo"), bool(attempt.moves))
        return {"status": status, "tone": tone, "detail": detail, **progress, **fixed}

    def change(self, deed: str, move: Move | None, budget: Budget) -> None:
        self._attempt.play(move) if move else self._attempt.undo()

    def hint(self, budget: Budget) -> tuple[str | None, str]:
        budget.allow_at_most(_HINT_SECONDS)
        result = self._attempt.hint(budget=budget)
        if not result.plan:
            is_proved = result.status == "unsatisfiable"
            return None, "the goal cannot be reached from here" if is_proved else "no plan was found in the time"
        best = "on a cheapest plan" if result.status == "optimal" else "on the plan that was found"
        return str(result.plan[0]), f"try {result.plan[0]}: {counted(len(result.plan), 'move')} to go {best}"
