"""A trace, as the data that the page's tree explorer reads."""

from __future__ import annotations

from typing import Any

from modeling.errors import printable
from modeling.views.drawings import Grid
from solvers.backends import kind_of
from solvers.report.figures import figure
from solvers.report.scenes import pictures
from solvers.report.svg import svg
from solvers.result import Result

_PICTURE_BYTES = 6 * 2**20
_THUMBNAIL_CELLS = 64


class _Gallery:
    """Draws each state once, until the page would grow too heavy."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.drawn: dict[tuple[str, ...], int] = {}
        self.fits_in_nodes = True
        self._room = _PICTURE_BYTES if hasattr(model, "scope") and model.kind != "constraints" else 0

    def number_of(self, state: Any) -> int | None:
        if state is None or self._room <= 0:
            return None
        drawings = [picture.drawing for picture in pictures(self.model, self.model.values(state)) if picture.drawing]
        self.fits_in_nodes &= any(isinstance(d, Grid) and d.height * d.width <= _THUMBNAIL_CELLS for d in drawings[:1])
        if (shapes := tuple(map(svg, drawings))) not in self.drawn:
            self._room -= sum(map(len, shapes))
        return self.drawn.setdefault(shapes, len(self.drawn))


def tree_data(result: Result) -> dict[str, Any]:
    assert result.trace
    gallery = _Gallery(result.model)
    nodes = [
        {
            "parent": node.parent,
            "label": printable(str(node.label)),
            "mark": node.mark,
            "facts": [[name, _written(value)] for name, value in node.facts.items()],
            "picture": gallery.number_of(node.state),
        }
        for node in result.trace.nodes
    ]
    return {
        "nodes": nodes,
        "pictures": list(gallery.drawn),
        "thumbnails": gallery.fits_in_nodes and bool(gallery.drawn),
        "truncated": result.trace.truncated,
        "players": list(map(printable, getattr(result.model, "players", ()))),
        "kind": kind_of(result.model),
    }


def _written(value: float | str) -> str:
    return printable(value) if isinstance(value, str) else figure(round(value, 3))
