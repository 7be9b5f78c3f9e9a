"""The degree heuristic, which picks a variable, and the least constraining value."""

from solvers.constraint.backtracking.branching import NO_VARIABLE, Branching
from solvers.constraint.backtracking.decisions import EQUAL
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.store import Store
from solvers.constraint.backtracking.textbook.constraint_graph import ConstraintGraph
from solvers.constraint.backtracking.weights import Weights
from solvers.constraint.backtracking.wording import Wording
from solvers.core.trace import alphabetical


class TextbookBranching(Branching):
    def __init__(self, usual: Branching, graph: ConstraintGraph, strategy: Strategy, words: Wording) -> None:
        super().__init__(**vars(usual))
        self._graph, self._strategy, self._words = graph, strategy, words

    def variable(self, store: Store, weights: Weights) -> int:
        """Of those with the fewest values left, the one that shares constraints with the most unassigned variables."""
        smallest = super().variable(store, weights)
        if smallest == NO_VARIABLE or self._strategy.variable != "degree":
            return smallest
        unassigned = [x for x in self.candidates.tolist() if not self.inference.is_assigned(store, x)]
        tied, among = [x for x in unassigned if store.size(x) == store.size(smallest)], set(unassigned)
        return int(max(tied, key=lambda x: len(self._graph.neighbours(x) & among)))

    def decision(self, store: Store, variable: int) -> tuple[int, int]:
        """The value that rules out the fewest values of its unassigned neighbours."""
        is_hinted = store.contains(variable, int(self.preferred[variable]))
        if self._strategy.value != "lcv" or is_hinted or variable not in self._graph.partners:
            return super().decision(store, variable)
        if not store.narrow[variable]:
            return super().decision(store, variable)
        graph = self._graph
        partners = [y for y in graph.partners[variable] if not self.inference.is_assigned(store, y)]
        left = [(graph.mask(store, y), graph.supports(variable, y)) for y in partners]

        def ruled_out(value: int) -> int:
            return sum((mask & ~supports[value]).bit_count() for mask, supports in left)

        return EQUAL, min(self._in_order(variable, list(store.values(variable))), key=ruled_out)

    def _in_order(self, variable: int, values: list[int]) -> list[int]:
        if self._strategy.ties == "alphabetical":
            return sorted(values, key=lambda code: _key(self._words.value(variable, code)))
        return values[::-1] if self._strategy.ties == "last" else values


def _key(value: object) -> list[object]:
    """Numbers keep their order."""
    return alphabetical(value) if isinstance(value, str) else []
