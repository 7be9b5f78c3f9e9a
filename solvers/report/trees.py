"""A trace, as the data that the page's tree explorer reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from modeling.constraints.model import value_of
from modeling.errors import SpecError, printable
from modeling.expressions.declarations import Unset
from modeling.views.drawings import Drawing, Grid, Picture
from solvers.api.pictures import painter, pictures
from solvers.core.figures import figure
from solvers.core.inputs import is_spec, kind_of
from solvers.core.result import Result
from solvers.core.trace import TraceNode
from solvers.report.svg import svg

_PICTURE_BYTES = 3 * 2**20
_MOST_VARIABLES = 400


class _Gallery:
    """Draws each node's state, keeping one copy of each drawing, until the page would grow too heavy."""

    def __init__(self, model: Any, nodes: Sequence[TraceNode]) -> None:
        self.model, self.nodes = model, nodes
        self.drawn: dict[tuple[str, ...], int] = {}
        self.fits_in_nodes = True
        self._room = _PICTURE_BYTES if is_spec(model) and any(node.state for node in nodes) else 0

    def number_of(self, node: TraceNode) -> int | None:
        if self._room <= 0 or not (drawings := [p.drawing for p in self._pictures(node) if p.drawing]):
            return None
        self.fits_in_nodes &= _is_simple(drawings[0])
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


def _is_simple(drawing: Drawing) -> bool:
    """Whether it can still be read at the size of a node."""
    return isinstance(drawing, Grid) and drawing.height * drawing.width <= 64 and len(drawing.marks) <= 24


def tree_data(result: Result) -> dict[str, Any]:
    assert result.trace
    model, nodes = result.model, result.trace.nodes
    depths: list[int] = []
    for node in nodes:
        depths.append(0 if node.parent is None else depths[node.parent] + 1)
    gallery = _Gallery(model, nodes)
    drawn = {number: gallery.number_of(nodes[number]) for number in sorted(range(len(nodes)), key=depths.__getitem__)}
    parents = {node.parent for node in nodes}
    has_chance = is_spec(model) and model.kind == "game" and bool(model.chance)

    def entry(number: int, node: TraceNode) -> dict[str, Any]:
        facts = _facts(node, number in parents)
        if has_chance and node.state and model.weights(node.state):
            facts["mover"] = "chance"
        shown = {"label": printable(str(node.label)), "facts": list(facts.items()), "picture": drawn[number]}
        return {"parent": node.parent, "depth": depths[number], "mark": node.mark, **shown}

    return {
        "nodes": [entry(number, node) for number, node in enumerate(nodes)],
        "pictures": list(gallery.drawn),
        "thumbnails": gallery.fits_in_nodes and bool(gallery.drawn),
        "truncated": result.trace.truncated,
        "players": list(map(printable, getattr(model, "players", ()))),
        "has_chance": has_chance,
        "kind": kind_of(model),
    }


def _written(value: float | str) -> str:
    return printable(value) if isinstance(value, str) else figure(round(value, 3 if abs(value) < 10 else 1))


def _facts(node: TraceNode, has_children: bool) -> dict[str, str]:
    """A value that a search finds outside its window is only a bound."""
    facts = {name: _written(value) for name, value in node.facts.items()}
    if {"g", "h"} <= facts.keys():
        facts["f"] = _written(float(node.facts["g"]) + float(node.facts["h"]))
    if has_children and {"value", "alpha", "beta"} <= facts.keys():
        value, alpha, beta = (float(node.facts[name]) for name in ("value", "alpha", "beta"))
        facts["value"] = ("≤ " if value <= alpha else "≥ " if value >= beta else "") + facts["value"]
    return facts
