"""The positions that a spec declares under `starts`, numbered from 1."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from modeling.errors import SpecError
from modeling.meter import METER
from modeling.rules.game import GameModel
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line


class Starts(Sequence[Any]):
    """They are the first moves of the model's `setup`, so a machine lists them, and keeps them in its slot 0."""

    def __init__(self, job: GameJob, setup: GameModel) -> None:
        self._job = GameJob(Line(FullGame(setup)), job.budget)
        self.machine = self._job.machines.new(2)
        self.machine.load(setup.initial, 0)
        with self.explaining(), METER.stopping_when(job.budget.exhausted):
            self._count = self.machine.moves(0)
        if self._count == 0:
            raise SpecError("`starts` gives no position", next(iter(setup.spec.moves)).start)

    @staticmethod
    def of(job: GameJob) -> Starts | None:
        """None if there are none, or if the job is about some other position."""
        model = job.rules.model
        return Starts(job, model.setup) if model and model.setup and job.line.states == [model.initial] else None

    def explaining(self) -> AbstractContextManager[None]:
        return self._job.machines.explaining(self.machine, list)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: Any) -> Any:
        with self.explaining():
            self.machine.play(0, range(self._count)[index], 1)
        return self.machine.read(1)


def numbered_start(job: GameJob, number: int) -> Any:
    starts = Starts.of(job) or ()
    if not 1 <= number <= len(starts):
        known = f"they are numbered from 1 to {len(starts):,}" if starts else "this game declares no `starts`"
        raise SpecError(f"there is no start {number}", None, known)
    return starts[number - 1]
