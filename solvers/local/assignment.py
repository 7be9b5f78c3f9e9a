"""The complete assignments of a flat model, as a space for local search."""

from __future__ import annotations

from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.evaluation.network import Network
from solvers.core.budget import Pulse
from solvers.core.primitives import copy_into
from solvers.local import starts
from solvers.local.moves import Moves
from solvers.local.objective import Objective

_MOST_CHOICES = 1024
_EASING, _TIGHTENING = 0.5, 1.3  # of the objective's pressure, after a run that ends with conflicts and without


@dataclass
class Assignment:
    """A `Landscape` and `Genomes`."""

    network: Network
    moves: Moves
    objective: Objective
    pulse: Pulse
    hinted: Ints
    """The decisions that the first run starts from, or none."""
    best: Ints
    best_excess: int = -1
    """How far the best solution's objective lies above its floor, and -1 until there is a solution."""
    restarts: int = -1

    def cost(self) -> float:
        self.pulse.add(1)
        network, objective = self.network, self.objective
        network.settle()
        excess = objective.excess(network.values)
        if network.conflicts() == 0 and (self.best_excess < 0 or excess < self.best_excess):
            self.best_excess = excess
            copy_into(self.best, network.values[: len(self.best)])
        return float(network.penalty()) + objective.cost(network.values)

    def is_done(self) -> bool:
        return self.best_excess == 0 or (self.restarts >= 0 and self.parts() == 0) or self.pulse.stopped()

    def restart(self) -> None:
        if self.restarts >= 0:
            self.network.settle()
            self.objective.press(_EASING if self.network.conflicts() else _TIGHTENING)
        self.start_run(1)

    def start_run(self, draws: int) -> None:
        self.restarts += 1
        if self.restarts == 0 and len(self.hinted):
            copy_into(self.network.values, self.hinted)
        else:
            starts.scatter(self.moves, draws, self.pulse)
        self.network.recount()

    def parts(self) -> int:
        return len(self.moves.variables)

    def wander(self) -> bool:
        if self.parts() == 0:
            return False
        part = self.moves.random.below(self.parts())
        self.moves.make(part, self.moves.draw(part))
        return True

    def choices(self, part: int) -> int:
        return min(self.moves.count(part), _MOST_CHOICES)

    def move(self, part: int, choice: int) -> int:
        return choice if self.moves.count(part) <= _MOST_CHOICES else self.moves.draw(part)

    def make(self, part: int, move: int) -> None:
        self.moves.make(part, move)

    def undo(self) -> None:
        self.moves.undo()

    def scatter(self) -> None:
        starts.scatter(self.moves, 1, self.pulse)
        self.network.recount()

    def load(self, genome: Ints) -> None:
        for part in range(len(genome)):
            self.network.assign(int(self.moves.variables[part]), int(genome[part]))

    def save(self, genome: Ints) -> None:
        for part in range(len(genome)):
            genome[part] = self.moves.value(part)

    def inherit(self, part: int, gene: int) -> None:
        self.moves.adopt(part, gene)
