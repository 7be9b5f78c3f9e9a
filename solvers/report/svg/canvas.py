"""Shapes and text, on a sheet that grows to hold them."""

from __future__ import annotations

import html
import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from modeling.errors import printable
from modeling.views.drawings import Colour, Mark

INK, FAINT, RULE, PAPER, ACCENT = "#1d2430", "#667085", "#d0d5dd", "#ffffff", "#2f5fb3"
FONT = 14
EXTENT = 760
LEAST_FONT = 11
CHANGED: dict[str, Any] = {"class": "changed", "fill": "#ffd83d", "fill_opacity": 0.45}
RING: dict[str, Any] = {"class": "changed", "fill": "none", "stroke": "#f5a800", "stroke_width": 3}
UNDER_RING: dict[str, Any] = {"fill": "none", "stroke": INK, "stroke_width": 6}  # a mark may have the colour of a ring
HALO: dict[str, Any] = {"stroke": PAPER, "stroke_width": 4, "paint_order": "stroke", "stroke_linejoin": "round"}

_MARGIN = 4
_MONOSPACE = 0.61
_WIDTHS = {
    **dict.fromkeys(" ijlI.,:;'|/\\J", 0.34),
    **dict.fromkeys("frt()[]-!", 0.42),
    **dict.fromkeys("mwMW%@", 1.0),
    **dict.fromkeys("#&+<=>^~", 0.84),
}

Point = tuple[float, float]


def _letter_width(letter: str) -> float:
    if unicodedata.category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if unicodedata.east_asian_width(letter) in "WF":
        return 1.3 if unicodedata.category(letter) == "So" else 1.02  # an emoji, or an ideograph
    if (plain := unicodedata.normalize("NFD", letter)[0]).isascii():
        return _WIDTHS.get(plain, 0.78 if plain.isupper() else 0.64)
    return 0.8 if letter.islower() else 1.05


@lru_cache(maxsize=4096)
def text_width(text: str, size: float = FONT, bold: bool = False) -> float:
    """The reader's font is unknown, so this errs on the wide side of DejaVu Sans, the widest in common use."""
    return sum(map(_letter_width, printable(text))) * size * (1.14 if bold else 1)


def widest(texts: Iterable[str], size: float = FONT, bold: bool = False) -> float:
    return max((text_width(text, size, bold) for text in texts), default=0)


def monospace_width(text: str) -> float:
    return FONT * sum(_MONOSPACE if letter.isascii() else _letter_width(letter) for letter in printable(text))


def ink_on(colour: Colour | None, otherwise: str = INK) -> str:
    return otherwise if colour is None else PAPER if colour.is_dark else INK


def path_through(points: Iterable[Sequence[float]]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in points)


def _escaped(text: str) -> str:
    """The one way that users' text enters a drawing."""
    return html.escape(printable(text)).replace("\n", " ")


def _tag(name: str, inside: str, attributes: dict[str, Any]) -> str:
    values = {key: f"{value:.2f}" if isinstance(value, float) else value for key, value in attributes.items()}
    written = "".join(f' {key.replace("_", "-")}="{value}"' for key, value in values.items())
    return f"<{name}{written}>{inside}</{name}>"


class Canvas:
    """Text and rectangles make room for themselves. Other shapes do so by `cover`."""

    def __init__(self, has_targets: bool = False) -> None:
        self.has_targets = has_targets
        self._shapes: list[str] = []
        self._targets: list[str] = []
        self._left = self._top = self._right = self._bottom = 0.0
        self._least_scale = 0.0

    def cover(self, left: float, top: float, right: float, bottom: float) -> None:
        self._left, self._top = min(self._left, left), min(self._top, top)
        self._right, self._bottom = max(self._right, right), max(self._bottom, bottom)

    def keep(self, size: float, least: float) -> None:
        """Something of this size must not be shown smaller than that."""
        self._least_scale = max(self._least_scale, min(1, least / size))

    def shape(self, name: str, tooltip: str = "", /, **attributes: Any) -> None:
        self._shapes.append(_tag(name, tooltip and _tag("title", _escaped(tooltip), {}), attributes))

    def rect(self, x: float, y: float, width: float, height: float, tooltip: str = "", /, **style: Any) -> None:
        self.cover(x, y, x + width, y + height)
        self.shape("rect", tooltip, x=x, y=y, width=width, height=height, **style)

    def target(self, at: int | tuple[int, int], name: str, tooltip: str = "", /, **attributes: Any) -> None:
        if self.has_targets:
            marks = {"class": "cell", "data_at": f"{at[0]},{at[1]}" if isinstance(at, tuple) else at}
            title = tooltip and _tag("title", _escaped(tooltip), {})
            self._targets.append(_tag(name, title, marks | attributes | {"fill": "transparent"}))

    def text(
        self,
        text: str,
        x: float,
        y: float,
        size: float = FONT,
        anchor: str = "middle",
        bold: bool = False,
        **style: Any,
    ) -> None:
        """`y` is the middle of the line."""
        if not text:
            return
        width = text_width(text, size, bold)
        left = x - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
        if "font_family" not in style:
            self.cover(left, y - 0.7 * size, left + width, y + 0.7 * size)
        self.keep(size, LEAST_FONT)
        style |= {"font_size": size} if size != FONT else {}
        style |= {"text_anchor": anchor} if anchor != "middle" else {}
        style |= {"font_weight": 700} if bold else {}
        self._shapes.append(_tag("text", _escaped(text), {"x": x, "y": y, "dy": ".35em", **style}))

    def label(self, mark: Mark, x: float, y: float, size: float = FONT, ink: str = INK) -> None:
        """A mark's text, on its own colour."""
        self.text(mark.text, x, y, size, bold=mark.bold, fill=ink_on(mark.colour, ink))

    def key(self, entries: Iterable[tuple[str, str]], width: float) -> None:
        """Names and their colours, in rows below all that is drawn so far."""
        x, y = 0.0, self._bottom + 18
        for name, rgb in entries:
            needed = text_width(name, 13) + 20
            if x and x + needed > width:
                x, y = 0.0, y + 22
            self.rect(x, y - 7, 14, 14, rx=3, fill=rgb, stroke="#00000040", **{"class": "swatch"})
            self.text(name, x + 20, y, 13, "start")
            x += needed + 16

    def svg(self) -> str:
        left, top = math.floor(self._left) - _MARGIN, math.floor(self._top) - _MARGIN
        width, height = math.ceil(self._right) + _MARGIN - left, math.ceil(self._bottom) + _MARGIN - top
        least = math.ceil(width * self._least_scale)
        attributes = {
            "xmlns": "http://www.w3.org/2000/svg",
            "viewBox": f"{left} {top} {width} {height}",
            "width": width,
            "height": height,
            "style": f"--least:{least}px;--width:{width}px;--aspect:{width / height:.3f}",
            "font_family": "system-ui, sans-serif",
            "font_size": FONT,
            "text_anchor": "middle",
            "fill": INK,
        }
        return _tag("svg", "\n".join(["", *self._shapes, *self._targets, ""]), attributes)
