"""A record of the first branches of a search, from which its tree is drawn."""

from collections.abc import Callable
from dataclasses import dataclass

from modeling.constraints.flat import Ints
from solvers.constraint.backtracking.path import RELATION, VALUE, VARIABLE, Path
from solvers.trace import Trace, TraceNode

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

    def copy_to(self, trace: Trace, describe: Callable[[int, int], str], skipped: int | None) -> None:
        """Branches with the `skipped` relation are left out, and their children move up."""
        ancestors = [trace.add(TraceNode(None, "start"))]
        for depth, variable, relation, value, ending in self.rows[: self.taken].tolist():
            del ancestors[depth:]
            if relation == skipped and ending == ONWARD:
                ancestors.append(ancestors[-1])
                continue
            label = describe(variable, value).replace(" = ", _SIGNS[relation], 1)
            node = TraceNode(ancestors[-1], label)
            if ending != ONWARD:
                node.mark = "failed" if ending == FAILURE else "solution"
            ancestors.append(trace.add(node))
        trace.truncated |= self.taken > len(self.rows)
