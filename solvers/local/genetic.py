"""A genetic algorithm: tournament selection, two-point crossover and mutation. The fittest always survives."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from modeling.arrays import Ints
from modeling.errors import SpecError
from solvers.constraint.evaluation import wiring
from solvers.constraint.job import Job, Outcome
from solvers.core.budget import DEFAULT_MEMORY_MB, NO_LIMIT
from solvers.core.primitives import Random
from solvers.local.landscape import Genomes, LocalOptions
from solvers.local.models import search_model

NATIVE = wiring.NATIVE


class Options(LocalOptions):
    population: int = Field(default=100, ge=2)
    """The individuals in a generation."""
    tournament: int = Field(default=4, ge=1, le=1000)
    """A parent is the fittest of so many individuals, drawn at random."""
    crossover: float = Field(default=0.7, ge=0, le=1)
    """The chance that a child has two parents."""
    mutation: float = Field(default=0.7, ge=0, le=1)
    """The chance that a child then makes one random move."""
    stagnation: int = Field(default=200, ge=1, le=NO_LIMIT)
    """After so many generations without a fitter individual, start a new population."""


@dataclass
class Evolution:
    """Two generations take turns in the two halves of `genomes` and `costs`. A step gives birth to one individual."""

    space: Genomes
    random: Random
    genomes: Ints
    costs: NDArray[np.float64]
    size: int
    tournament: int
    crossover: float
    mutation: float
    stagnation: int
    parents: int = 0
    """Where the parents' half starts."""
    born: int = 0
    fittest: int = 0
    stale: int = 0
    is_founding: bool = True

    def step(self) -> bool:
        if self.is_founding and self.born == 0:
            self.space.restart()
        elif self.is_founding:
            self.space.scatter()
        elif self.born > 0:
            self.breed()
        child = self.size - self.parents + self.born
        self.costs[child] = self.space.cost()
        self.space.save(self.genomes[child])
        if self.born > 0 and self.costs[child] < self.costs[self.fittest]:
            self.stale = 0
        if self.born == 0 or self.costs[child] <= self.costs[self.fittest]:
            self.fittest = child
        self.born += 1
        if self.born == self.size:
            self.next_generation()
        return not self.space.is_done()

    def breed(self) -> None:
        self.space.load(self.genomes[self.select()])
        if self.random.uniform() < self.crossover:
            father = self.genomes[self.select()]
            one, other = self.random.below(len(father) + 1), self.random.below(len(father) + 1)
            for part in range(min(one, other), max(one, other)):
                if self.space.is_done():
                    return
                self.space.inherit(part, int(father[part]))
        if self.random.uniform() < self.mutation:
            self.space.wander()

    def select(self) -> int:
        winner = self.parents + self.random.below(self.size)
        for _ in range(self.tournament - 1):
            rival = self.parents + self.random.below(self.size)
            if self.costs[rival] < self.costs[winner]:
                winner = rival
        return winner

    def next_generation(self) -> None:
        self.parents, self.born = self.size - self.parents, 0
        self.is_founding = self.stale >= self.stagnation
        self.stale = 0 if self.is_founding else self.stale + 1
        self.space.load(self.genomes[self.fittest])  # the first child, or what the restart learns from


def algorithm(space: Genomes, options: Options, random: Random, memory: int = DEFAULT_MEMORY_MB * 2**20) -> Evolution:
    rows = 2 * options.population
    if (needed := rows * (space.parts() + 1) * 8) > memory:
        raise SpecError(
            f"a population of {options.population:,} needs {needed >> 20:,} MB, and the limit is {memory >> 20:,} MB",
            None,
            "use a smaller population, or min-conflicts",
        )
    genomes, costs = np.zeros((rows, space.parts()), dtype=np.int64), np.zeros(rows)
    settings = options.population, options.tournament, options.crossover, options.mutation, options.stagnation
    return Evolution(space, random, genomes, costs, *settings)


def run(job: Job, options: Options) -> Outcome:
    return search_model(
        job, options, lambda space: algorithm(space, options, space.moves.random, job.budget.memory_bytes)
    )
