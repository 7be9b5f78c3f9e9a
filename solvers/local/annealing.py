"""Simulated annealing. Each run cools geometrically, and is a little longer than the one before."""

from __future__ import annotations

import math
from dataclasses import dataclass

from pydantic import Field

from solvers.constraint.evaluation import wiring
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import NO_LIMIT
from solvers.core.primitives import Random
from solvers.local.landscape import Landscape, LocalOptions
from solvers.local.models import search_model

NATIVE = wiring.NATIVE

_SAMPLED_MOVES = 100
_FIRST_STEPS, _FIRST_STEPS_PER_PART = 500, 50
_GROWTH = 1.25


class Options(LocalOptions):
    start: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The temperature at the start of a run. By default, the mean change in cost that a move makes."""
    end: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The temperature at its end. By default, a tenth of the least change."""
    steps: int | None = Field(default=None, ge=1, le=NO_LIMIT)
    """The moves tried in each run. By default, runs start short and grow."""


@dataclass
class Schedule:
    """A setting of 0 is worked out for each run."""

    start: float
    end: float
    steps: int
    length: int = 0
    steps_left: int = 0
    temperature: float = 0.0
    cooling: float = 0.0

    def plan(self, landscape: Landscape, here: float) -> None:
        total, least, count = 0.0, math.inf, 0
        for _ in range(_SAMPLED_MOVES):
            if not landscape.is_done() and landscape.wander():
                change = abs(landscape.cost() - here)
                landscape.undo()
                if 0 < change < math.inf:
                    total, least, count = total + change, min(least, change), count + 1
        if count == 0:
            total, least, count = 1.0, 1.0, 1
        self.temperature = self.start if self.start else max(total / count, self.end)
        end = self.end if self.end else min(least, self.temperature) / 10
        shortest = _FIRST_STEPS + _FIRST_STEPS_PER_PART * landscape.parts()
        self.length = self.steps if self.steps else max(shortest, int(self.length * _GROWTH))
        self.steps_left = self.length
        self.cooling = math.exp((math.log(end) - math.log(self.temperature)) / self.length)


@dataclass
class Annealing:
    landscape: Landscape
    schedule: Schedule
    random: Random
    cost: float = 0.0

    def step(self) -> bool:
        landscape, schedule = self.landscape, self.schedule
        if schedule.steps_left > 0 and landscape.wander():
            cost = landscape.cost()
            if cost <= self.cost or self.random.uniform() < math.exp((self.cost - cost) / schedule.temperature):
                self.cost = cost
            else:
                landscape.undo()
            schedule.temperature *= schedule.cooling
            schedule.steps_left -= 1
        else:
            if schedule.steps_left > 0:  # a dead end says nothing for longer runs
                schedule.length = 0
            landscape.restart()
            self.cost = landscape.cost()
            schedule.plan(landscape, self.cost)
        return not landscape.is_done()


def algorithm(landscape: Landscape, options: Options, random: Random) -> Annealing:
    return Annealing(landscape, Schedule(options.start or 0.0, options.end or 0.0, options.steps or 0), random)


def run(job: Job, options: Options) -> Outcome:
    return search_model(job, options, lambda assignment: algorithm(assignment, options, assignment.moves.random))
