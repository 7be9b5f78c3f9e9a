"""Tracing a random conflict back to a decision that could mend it."""

from __future__ import annotations

from dataclasses import dataclass

from solvers.constraint.evaluation.arrays import last_at_most
from solvers.local.moves import Moves

_GUESSES = 32
_DESCENTS = 8


@dataclass
class Blame:
    """The conflict last traced is the broken constraint `node` or, when that is -1, the clashes of `variable`."""

    moves: Moves
    node: int = -1
    variable: int = 0
    scanned: int = 0

    def conflicted_part(self) -> int:
        """Any part will do when there is no conflict, or the descents meet only fixed variables."""
        network, random = self.moves.network, self.moves.random
        for _ in range(_DESCENTS if network.conflicts() else 0):
            drawn = random.below(network.conflicts())
            if drawn < network.violations.count:
                self.node = int(network.violations.broken[drawn])
                part = self.part_behind(self.random_input(self.node))
            else:
                self.node, self.variable = -1, self.clashing_variable()
                part = self.part_behind(self.variable)
            if part >= 0:
                return part
        return random.below(len(self.moves.variables))

    def part_behind(self, variable: int) -> int:
        """Go down through the helpers' definitions, by random inputs. At a constant, this gives -1."""
        targets = self.moves.network.targets
        while variable >= len(self.moves.part_of):
            node = last_at_most(targets, 0, len(targets), variable)
            if len(targets) == 0 or targets[node] != variable:
                return -1
            variable = self.random_input(node)
        return int(self.moves.part_of[variable]) if variable >= 0 else -1

    def random_input(self, node: int) -> int:
        nodes = self.moves.network.nodes
        first, end = int(nodes.first_input[node]), int(nodes.first_input[node + 1])
        return int(nodes.inputs[first + self.moves.random.below(end - first)]) if first < end else -1

    def clashing_variable(self) -> int:
        """Guess while clashes are common. Once they are rare, one scan over the variables finds them all in turn."""
        network = self.moves.network
        for _ in range(_GUESSES):
            variable = self.moves.random.below(len(network.values))
            if network.counters.crowded(variable, network.step(variable), 2):
                return variable
        while True:
            self.scanned = self.scanned + 1 if self.scanned + 1 < len(network.values) else 0
            if network.counters.crowded(self.scanned, network.step(self.scanned), 2):
                return self.scanned

    def add_weight(self) -> None:
        network = self.moves.network
        if self.node >= 0:
            network.violations.set_weight(self.node, int(network.violations.weights[self.node]) + 1)
        else:
            network.counters.add_weight(self.variable, network.step(self.variable))

    def clear_weights(self) -> None:
        """The network has to be recounted afterwards."""
        network = self.moves.network
        network.counters.extra_weight[:] = 0
        for node in range(len(network.nodes.kinds)):
            network.violations.set_weight(node, 1)
