"""Where to put the nodes of a graph that has no coordinates."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from modeling.views.drawings import Graph

_MOST_NODES = 400
_ROUNDS = 150


def positions(graph: Graph) -> NDArray[np.float64]:
    """An (x, y) for each node. A tour, or a very large graph, goes round a circle."""
    count = len(graph.nodes)
    if graph.points:
        return np.array(graph.points, dtype=np.float64)
    angles = 2 * np.pi * np.arange(count) / count
    circle = np.column_stack([np.sin(angles), np.cos(angles)])
    if graph.is_tour:
        return circle[np.argsort(list(dict.fromkeys([*(edge.tail for edge in graph.edges), *range(count)])))]
    return circle if not 2 < count <= _MOST_NODES else _least_stress(_hops(graph), circle)


def _hops(graph: Graph) -> NDArray[np.float64]:
    """Floyd and Warshall's distances. Separate parts count as just beyond one another."""
    hops = np.full((len(graph.nodes),) * 2, np.inf)
    for edge in graph.edges:
        hops[edge.tail, edge.head] = hops[edge.head, edge.tail] = 1
    np.fill_diagonal(hops, 0)
    for via in range(len(hops)):
        hops = np.minimum(hops, hops[:, [via]] + hops[[via], :])
    return np.where(np.isinf(hops), max(1, 0.8 * hops[np.isfinite(hops)].max()), hops)


def _least_stress(hops: NDArray[np.float64], circle: NDArray[np.float64]) -> NDArray[np.float64]:
    """Stress majorization, from classical scaling. A little of the circle parts nodes that have the same neighbours."""
    centring = np.eye(len(hops)) - 1 / len(hops)
    spreads, axes = np.linalg.eigh(-centring @ hops**2 @ centring / 2)
    points: NDArray[np.float64] = axes[:, [-1, -2]] * np.sqrt(np.abs(spreads[[-1, -2]])) + circle / 20
    weights = np.divide(1, hops**2, out=np.zeros_like(hops), where=hops > 0)[..., None]
    for _ in range(_ROUNDS):
        apart = points[:, None] - points
        wanted = points + hops[..., None] * apart / (np.linalg.norm(apart, axis=2, keepdims=True) + 1e-9)
        points = (weights * wanted).sum(axis=1) / weights.sum(axis=1)
    return points
