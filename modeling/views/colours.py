"""From the values of a view's `colour` to colours."""

from __future__ import annotations

import colorsys
import re

from modeling.expressions.values import Value, spelled
from modeling.views.drawings import Colour

NAMED = {
    "blue": "#3f74c4",
    "orange": "#f29b38",
    "green": "#3d9460",
    "red": "#d9453d",
    "purple": "#8e63c1",
    "yellow": "#f4d03f",
    "cyan": "#5cc8d7",
    "pink": "#f0a0c4",
    "brown": "#96654a",
    "grey": "#aab0b8",
    "gray": "#aab0b8",
    "black": "#22252a",
    "white": "#fafaf7",
}
_SERIES = tuple(dict.fromkeys(NAMED.values()))[:10]
_GOLDEN_ANGLE = 0.381966  # of a turn: hues this far apart never repeat, and stay spread out


def nth_colour(number: int) -> str:
    if 0 <= number < len(_SERIES):
        return _SERIES[number]
    channels = colorsys.hls_to_rgb(number * _GOLDEN_ANGLE % 1, (0.42, 0.58, 0.72)[number % 3], 0.55)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()


def is_colour(name: str) -> bool:
    """Whether it names a colour, rather than something that is given one."""
    return name.lower() in NAMED or bool(re.fullmatch("#[0-9a-fA-F]{6}", name))


class Palette:
    """Gives each value a colour, and the same one every time, so that the steps of a plan or game match."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def colour(self, value: Value) -> Colour | None:
        name = spelled(value)
        if value is False or not name:
            return None
        if is_colour(name):
            return Colour(name, NAMED.get(name.lower(), name))
        number = value if type(value) is int else self._numbers.setdefault(name, len(self._numbers))
        return Colour(name, nth_colour(number))
