"""Many scenes in little room: successive positions share most of their shapes, so each shape is stored once."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypedDict

from modeling.views.drawings import Chart, Picture
from solvers.report.scenes import Scene


class Reel(TypedDict):
    lines: list[str]
    scenes: list[list[int]]
    """Each scene's HTML, as positions in `lines`."""


def reel(scenes: Sequence[Scene], render: Callable[[Scene], str]) -> Reel:
    numbers: dict[str, int] = {}
    pages = (str(render(scene)) for scene in _on_common_axes(scenes))
    spelt = [[numbers.setdefault(line.strip(), len(numbers)) for line in page.split("\n")] for page in pages]
    return {"lines": list(numbers), "scenes": spelt}


def _on_common_axes(scenes: Sequence[Scene]) -> list[Scene]:
    """A bar that stays as it is should keep its length from one step to the next."""
    spans: dict[int, tuple[float, float]] = {}
    for scene in scenes:
        for at, picture in enumerate(scene.pictures):
            if isinstance(picture.drawing, Chart):
                ends = (*picture.drawing.extent, *spans.get(at, ()))
                spans[at] = min(ends), max(ends)

    def spanned(at: int, picture: Picture) -> Picture:
        drawing = picture.drawing
        return picture._replace(drawing=drawing._replace(span=spans[at])) if isinstance(drawing, Chart) else picture

    return [scene._replace(pictures=[spanned(*each) for each in enumerate(scene.pictures)]) for scene in scenes]
