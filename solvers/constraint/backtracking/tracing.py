"""A record of the first branches of a search, from which its tree is drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from modeling.arrays import Ints
from solvers.constraint.backtracking.decisions import AT_MOST, EQUAL, UNEQUAL
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.path import RELATION, VALUE, VARIABLE, Path
from solvers.core.trace import Trace, TraceNode

ONWARD, FAILURE, SOLUTION = range(3)
COLUMNS = 5
_SIGNS = (" = ", " ≠ ", " ≤ ", " > ")


@dataclass
class Recorder:
    rows: Ints
    """The depth, decision and ending of each branch. Its parent is the last one before it that is one less deep."""
    taken: int = 0

    def note_branch(self, path: Path) -> None:
        if self.taken < len(self.rows):
            row, step = self.rows[self.taken], path.steps[path.depth - 1]
            row[0], row[1], row[2], row[3], row[4] = path.depth, step[VARIABLE], step[RELATION], step[VALUE], ONWARD
        self.taken += 1

    def note_ending(self, ending: int) -> None:
        if 0 < self.taken <= len(self.rows):
            self.rows[self.taken - 1, COLUMNS - 1] = ending

    def copy_to(self, trace: Trace, network: Network, describe: Callable[[int, int], str]) -> None:
        ancestors = [trace.add(TraceNode(None, "start"))]
        for depth, variable, relation, value, ending in self.rows[: self.taken].tolist():
            del ancestors[depth:]
            if relation == UNEQUAL and ending == ONWARD and not network.cascades:
                ancestors.append(ancestors[-1])  # the textbook draws the values of a variable side by side
                continue
            if variable < network.flat.decisions:
                node = TraceNode(ancestors[-1], describe(variable, value).replace(" = ", _SIGNS[relation], 1))
                node.state = {variable: value} if relation == EQUAL else None
            else:
                swapped = (relation in (EQUAL, AT_MOST)) == (value == 1)
                node = TraceNode(ancestors[-1], _order_of_tasks(network, variable, swapped, describe))
            if ending != ONWARD:
                node.mark = "failed" if ending == FAILURE else "solution"
            ancestors.append(trace.add(node))
        trace.truncated |= self.taken > len(self.rows)


def _order_of_tasks(network: Network, ordering: int, swapped: bool, describe: Callable[[int, int], str]) -> str:
    names = [
        describe(start, network.low[start]).partition(" = ")[0] if start < network.flat.decisions else "a task"
        for start in network.inputs[ordering][::2]
    ]
    return " before ".join(reversed(names) if swapped else names)
