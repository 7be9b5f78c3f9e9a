"""A backend in which the four algorithms take turns, so that one compilation covers them all."""

from dataclasses import dataclass

from solvers.local import annealing, genetic, hill_climbing, min_conflicts
from solvers.local.landscape import LocalOptions
from solvers.local.models import search_model

Options = LocalOptions


@dataclass
class Relay:
    repairing: min_conflicts.MinConflicts
    climbing: hill_climbing.HillClimbing
    cooling: annealing.Annealing
    breeding: genetic.Evolution

    def step(self) -> bool:
        return self.repairing.step() and self.climbing.step() and self.cooling.step() and self.breeding.step()


def run(job, options):
    def relay(assignment):
        random = assignment.moves.random
        return Relay(
            min_conflicts.algorithm(assignment, min_conflicts.Options()),
            hill_climbing.algorithm(assignment, hill_climbing.Options(), random),
            annealing.algorithm(assignment, annealing.Options(), random),
            genetic.algorithm(assignment, genetic.Options(population=3), random),
        )

    return search_model(job, options, relay)
