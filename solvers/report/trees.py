"""A trace, as the data that the page's tree explorer reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from modeling.constraints.model import value_of
from modeling.errors import SpecError, printable
from modeling.expressions.declarations import Unset
from modeling.views.drawings import Grid, Picture
from solvers.backends import kind_of
from solvers.report.figures import figure
from solvers.report.scenes import painter, pictures
from solvers.report.svg import svg
from solvers.result import Result
from solvers.trace import TraceNode

_PICTURE_BYTES = 6 * 2**20
_THUMBNAIL_CELLS = 64
_MOST_VARIABLES = 400


class _Gallery:
    """Draws each node's state, keeping one copy of each drawing, until the page would grow too heavy."""

    def __init__(self, model: Any, nodes: Sequence[TraceNode]) -> None:
        self.model, self.nodes = model, nodes
        self.drawn: dict[tuple[str, ...], int] = {}
        self.fits_in_nodes = True
        self._room = _PICTURE_BYTES if hasattr(model, "scope") and any(node.state for node in nodes) else 0

    def number_of(self, node: TraceNode) -> int | None:
        if self._room <= 0 or not (drawings := [p.drawing for p in self._pictures(node) if p.drawing]):
            return None
        self.fits_in_nodes &= isinstance(first := drawings[0], Grid) and first.height * first.width <= _THUMBNAIL_CELLS
        if (shapes := tuple(map(svg, drawings))) not in self.drawn:
            self._room -= sum(map(len, shapes))
        return self.drawn.setdefault(shapes, len(self.drawn))

    def _pictures(self, node: TraceNode) -> list[Picture]:
        model = self.model
        if model.kind != "constraints":
            return pictures(model, model.values(node.state)) if node.state else []
        try:
            return (
                painter(model).pictures(self._assigned(node), is_partial=True) if model.size <= _MOST_VARIABLES else []
            )
        except SpecError:
            return []

    def _assigned(self, node: TraceNode) -> dict[str, Any]:
        """A node of a constraint search holds the codes that it assigns, over those of its ancestors."""
        codes = dict(node.state or {})
        while node.parent is not None:
            node = self.nodes[node.parent]
            codes = dict(node.state or {}) | codes
        values = {}
        for name, variable in self.model.variables.items():
            own = range(self.model.starts[name], self.model.starts[name] + variable.size)
            values[name] = variable.shaped(
                [value_of(variable.domain, codes[at]) if at in codes else Unset(name) for at in own]
            )
        return values


def tree_data(result: Result) -> dict[str, Any]:
    assert result.trace
    gallery = _Gallery(result.model, result.trace.nodes)
    parents = {node.parent for node in result.trace.nodes}
    nodes = [
        {
            "parent": node.parent,
            "label": printable(str(node.label)),
            "mark": node.mark,
            "facts": list(_facts(node, number in parents).items()),
            "picture": gallery.number_of(node),
        }
        for number, node in enumerate(result.trace.nodes)
    ]
    return {
        "nodes": nodes,
        "pictures": list(gallery.drawn),
        "thumbnails": gallery.fits_in_nodes and bool(gallery.drawn),
        "truncated": result.trace.truncated,
        "players": list(map(printable, getattr(result.model, "players", ()))),
        "kind": kind_of(result.model),
    }


def _facts(node: TraceNode, has_children: bool) -> dict[str, str]:
    """A value that a search finds outside its window is only a bound."""
    facts = {name: printable(v) if isinstance(v, str) else figure(round(v, 3)) for name, v in node.facts.items()}
    if has_children and {"value", "alpha", "beta"} <= facts.keys():
        value, alpha, beta = (float(node.facts[name]) for name in ("value", "alpha", "beta"))
        facts["value"] = ("≤ " if value <= alpha else "≥ " if value >= beta else "") + facts["value"]
    return facts
