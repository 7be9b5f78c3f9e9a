"""The neighbourhood of routes: anneals them on their own graph, and proposes the best to the whole model."""

from __future__ import annotations

from copy import deepcopy

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Floats, Ints
from modeling.constraints import flat
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.local.lns.arcs import Arcs, Dimension
from solvers.local.lns.proposing import Proposer
from solvers.local.lns.structure import Structure
from solvers.local.lns.subproblems import Subproblem
from solvers.local.lns.tours import ABSENT, UNLINKED, Annealer, Graph, Ring, anneal

_FEWEST_NODES, _MOST_NODES = 8, 2_000
_WORK_OF_A_NODE = 15  # in a step, counted in the propagators' steps
_FIRST_STEPS_A_NODE = 100
_COLDEST = 0.01  # of the temperature at which a run starts


class Routing(Proposer):
    name = "routes"

    def __init__(
        self, arcs: Arcs, graph: Graph, penalty: float, model: flat.FlatModel, seed: int, budget: Budget
    ) -> None:
        ring, (nodes, movable) = _anchors_alone(graph), graph.nearest.shape
        annealer = Annealer(graph, deepcopy(ring), deepcopy(ring), ring, np.zeros(nodes, np.int64), Random(seed))
        super().__init__(anneal, annealer, _WORK_OF_A_NODE * nodes, _FIRST_STEPS_A_NODE * movable, _COLDEST, budget)
        self._arcs, self._model, self._penalty = arcs, model, penalty

    def temperature(self) -> float:
        """The mean cost of calling at a node."""
        best, graph = self.annealer.best, self.annealer.graph
        nodes = np.flatnonzero(graph.is_movable & (best.successors != ABSENT))
        before, after = best.predecessors[nodes], best.successors[nodes]
        detours = np.abs(graph.costs[before, nodes] + graph.costs[nodes, after] - graph.costs[before, after])
        usual = detours[detours < self._penalty / 2]
        return max(float(usual.mean()) if len(usual) else 0.0, 1.0)

    def subproblem(self) -> Subproblem | None:
        successors = self.annealer.best.successors
        arcs, values = self._arcs, np.zeros(self._model.decisions, np.int64)
        for tail, decision in enumerate(arcs.decisions):
            head = tail if successors[tail] == ABSENT else min(int(successors[tail]), arcs.nodes - 1)
            if head not in arcs.ranks[tail]:
                return None
            values[decision] = self._model.domain(decision)[arcs.ranks[tail][head]]
        return Subproblem(values, np.array(arcs.decisions))


def routing_of(structure: Structure, seed: int, budget: Budget) -> Routing | None:
    """None unless the model can be read as one graph."""
    tours = [each for each in structure.model.constraints if isinstance(each, flat.Tour)]
    if len(tours) != 1 or not _FEWEST_NODES <= len(tours[0].successors) <= _MOST_NODES:
        return None
    arcs = Arcs(structure, tours[0])
    if not arcs.is_readable:
        return None
    costs, dimensions = arcs.costs(), arcs.dimensions()
    if arcs.depot is None:
        originals, is_movable = np.arange(arcs.nodes), ~_depots(costs, dimensions)
    else:
        originals = np.minimum(np.arange(arcs.depot + max(arcs.most_routes(), 1)), arcs.depot)
        is_movable = originals != arcs.depot
    if is_movable.all() or not is_movable.any():
        return None
    pairs = np.ix_(originals, originals)
    costs, is_missing = costs[pairs], np.isinf(costs[pairs])
    penalty = 4 * np.abs(np.where(is_missing, 0, costs)).max(axis=1).sum() + 1
    costs[is_missing] = penalty
    costs[np.diag_indices_from(costs)] *= np.where(is_missing.diagonal(), 3, 1)  # worse than two missing arcs
    distances, movable = np.minimum(costs, costs.T), np.flatnonzero(is_movable)
    np.fill_diagonal(distances, -np.inf)

    def stacked(parts: list[Ints], *shape: int) -> Ints:
        return np.array(parts, np.int64).reshape(len(parts), *shape)

    graph = Graph(
        costs,
        stacked([dimension.transits[pairs] for dimension in dimensions], *costs.shape),
        stacked([dimension.opens[originals] for dimension in dimensions], len(costs)),
        stacked([dimension.closes[originals] for dimension in dimensions], len(costs)),
        np.ascontiguousarray(movable[np.argsort(distances[:, movable], axis=1, kind="stable")]),
        is_movable,
    )
    return Routing(arcs, graph, float(penalty), structure.model, seed, budget)


def _depots(costs: Floats, dimensions: list[Dimension]) -> NDArray[np.bool_]:
    """Of one circuit: a node that has to be visited and at which every dimension starts afresh, and its copies."""
    is_fresh = np.isinf(costs.diagonal())
    for dimension in dimensions:
        is_fresh &= (dimension.transits == UNLINKED).all(axis=0) | (dimension.opens == dimension.closes)
    first = int(is_fresh.argmax())
    if not dimensions:
        is_fresh[first + 1 :] = False
    depots: NDArray[np.bool_] = is_fresh & (costs[:, ~is_fresh] == costs[first, ~is_fresh]).all(axis=1)
    return depots


def _anchors_alone(graph: Graph) -> Ring:
    """The ring of the nodes that never move."""
    anchors = np.flatnonzero(~graph.is_movable)
    successors, predecessors = np.full((2, len(graph.costs)), ABSENT)
    successors[anchors], predecessors[anchors] = np.roll(anchors, -1), np.roll(anchors, 1)
    links = graph.costs[anchors, successors[anchors]].sum() if len(anchors) > 1 else 0
    cost = links + graph.costs.diagonal()[graph.is_movable].sum()
    return Ring(successors, predecessors, graph.opens.copy(), graph.closes.copy(), float(cost))
