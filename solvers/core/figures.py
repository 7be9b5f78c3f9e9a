"""What the terminal and the pages share: how numbers are written, and how squares and pieces look."""

from __future__ import annotations

import math
from typing import Any

LIGHT_SQUARE, DARK_SQUARE = "#f0dcb8", "#c09a6b"

DISCS = {"●": "●", "○": "●", "◉": "◉", "◎": "◉"}
"""The glyphs that are drawn as discs in their mark's colour, and the solid form of each."""


def plain_number(number: float) -> float:
    """3.0 as 3. Engines compute in floats, and results give whole numbers as integers."""
    return int(number) if number % 1 == 0 else number


def without_infinities(data: Any) -> Any:
    """JSON has no such numbers, so they become the texts that Python's `float` and JavaScript's `Number` read."""
    if isinstance(data, float):
        return ("Infinity" if data > 0 else "-Infinity") if math.isinf(data) else None if math.isnan(data) else data
    if isinstance(data, dict):
        return {key: without_infinities(value) for key, value in data.items()}
    return list(map(without_infinities, data)) if isinstance(data, list | tuple) else data


def figure(number: float) -> str:
    if isinstance(number, int) or number.is_integer():
        return f"{int(number):,}"
    return f"{number:,.9g}".replace("inf", "∞")


def figures(amounts: float | list[float]) -> str:
    """An objective, or several in order of priority."""
    return " then ".join(map(figure, amounts if isinstance(amounts, list) else [amounts]))


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:,.2f} s"


def in_seconds(seconds: float) -> str:
    """To about three digits, for times that are to be compared at a glance."""
    return f"{seconds:,.{min(5, max(2, 2 - math.floor(math.log10(seconds or 1))))}f} s"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def ticks(low: float, high: float, most: int) -> list[float]:
    """Round values for an axis, at most so many steps apart from first to last."""
    least = (high - low) / most
    if high - low >= 1:
        least = max(least, 1)
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]
