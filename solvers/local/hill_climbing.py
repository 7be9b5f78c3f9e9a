"""Hill climbing, with sideways moves and random restarts."""

from __future__ import annotations

from dataclasses import dataclass

from pydantic import Field

from solvers.constraint.evaluation import wiring
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import NO_LIMIT
from solvers.core.primitives import Random
from solvers.local.landscape import BestMove, Landscape, LocalOptions
from solvers.local.models import search_model

NATIVE = wiring.NATIVE


class Options(LocalOptions):
    sideways: int = Field(default=100, ge=0, le=NO_LIMIT)
    """How many moves in a row may leave the cost as it is."""
    restarts: int | None = Field(default=None, ge=0, le=NO_LIMIT)
    """How often to start again when stuck. By default there is no limit."""
    breadth: int = Field(default=2000, ge=1, le=NO_LIMIT)
    """How many neighbours to compare before the best improvement so far will do."""


@dataclass
class HillClimbing:
    landscape: Landscape
    best: BestMove
    breadth: int
    most_sideways: int
    runs_left: int
    sideways: int = 0
    is_stuck: bool = True

    def step(self) -> bool:
        landscape, best = self.landscape, self.best
        if self.is_stuck:
            landscape.restart()
            self.runs_left -= 1
            self.sideways = 0
        here = landscape.cost()
        self.survey(here)
        self.sideways = 0 if best.cost < here else self.sideways + 1
        self.is_stuck = best.seen == 0 or best.cost > here or self.sideways > self.most_sideways
        if not self.is_stuck:
            landscape.make(best.part, best.move)
        return not landscape.is_done() and (self.runs_left > 0 or not self.is_stuck)

    def survey(self, here: float) -> None:
        parts = self.landscape.parts()
        first = self.best.random.below(parts)
        self.best.forget()
        for offset in range(parts):
            self.best.look(self.landscape, (first + offset) % parts)
            if self.landscape.is_done() or (self.best.cost < here and self.best.seen >= self.breadth):
                return


def algorithm(landscape: Landscape, options: Options, random: Random) -> HillClimbing:
    runs = NO_LIMIT if options.restarts is None else options.restarts + 1
    return HillClimbing(landscape, BestMove(random), options.breadth, options.sideways, runs)


def run(job: Job, options: Options) -> Outcome:
    return search_model(job, options, lambda assignment: algorithm(assignment, options, assignment.moves.random))
