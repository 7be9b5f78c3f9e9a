"""Min-conflicts: start greedily, then give a conflicted variable the move that leaves the fewest conflicts.

Where no move helps, the constraint to blame gains weight (Morris's breakout method), which in time makes one help.
"""

from __future__ import annotations

from dataclasses import dataclass

from solvers.constraint.evaluation import wiring
from solvers.constraint.job import Job, Outcome
from solvers.local.assignment import Assignment
from solvers.local.blame import Blame
from solvers.local.landscape import BestMove, LocalOptions
from solvers.local.models import search_model

NATIVE = wiring.NATIVE

_GREEDY_DRAWS = 256
_FIRST_STEPS, _FIRST_STEPS_PER_PART = 200, 50
_GROWTH = 1.25
_PRESSURE_GROWTH = 1.01


class Options(LocalOptions):
    weights: bool = True
    """Raise the weight of a constraint that no move mends. Without this, the search can stick."""
    restarts: bool = True
    """Start again after a number of steps that grows each time."""


@dataclass
class MinConflicts:
    assignment: Assignment
    blame: Blame
    best: BestMove
    weights: bool
    restarts: bool
    length: int = 0
    steps_left: int = 0

    def step(self) -> bool:
        assignment, best = self.assignment, self.best
        if self.length == 0 or (self.restarts and self.steps_left == 0):
            self.restart()
        self.steps_left -= 1
        here = assignment.cost()
        if assignment.is_done():
            return False
        best.forget()
        best.look(assignment, self.blame.conflicted_part())
        if best.cost >= here and self.weights:
            self.break_out()
        if best.cost <= here:
            assignment.make(best.part, best.move)
        return not assignment.is_done()

    def break_out(self) -> None:
        """Make the local minimum dearer: by the constraint to blame or, if none is broken, by the objective."""
        self.assignment.network.settle()
        if self.assignment.network.conflicts():
            self.blame.add_weight()
        else:
            self.assignment.objective.press(_PRESSURE_GROWTH)

    def restart(self) -> None:
        if self.length:
            self.blame.clear_weights()
            self.assignment.objective.pressure = self.assignment.objective.usual_pressure
        self.assignment.start_run(_GREEDY_DRAWS)
        self.length = max(_FIRST_STEPS + _FIRST_STEPS_PER_PART * self.assignment.parts(), int(self.length * _GROWTH))
        self.steps_left = self.length


def algorithm(assignment: Assignment, options: Options) -> MinConflicts:
    moves = assignment.moves
    return MinConflicts(assignment, Blame(moves), BestMove(moves.random), options.weights, options.restarts)


def run(job: Job, options: Options) -> Outcome:
    return search_model(job, options, lambda assignment: algorithm(assignment, options))
