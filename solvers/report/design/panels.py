"""A table that a terminal prints as it is, and that a page draws with a small chart in each row."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from modeling.views.colours import nth_colour
from solvers.report.sheets import Sheet
from solvers.report.terminal import Terminal

GREY = "#98a2b3"
_MOST_BINS = 36


class Dot(NamedTuple):
    """An estimate, and its interval. An end that is None lies beyond every scale."""

    value: float
    low: float | None
    high: float | None
    colour: str = nth_colour(0)


@dataclass(frozen=True)
class Scale:
    """One axis for all the rows of a panel, each of which has its dots."""

    title: str
    rows: Sequence[Sequence[Dot]]
    ticks: Mapping[float, str]
    even: float | None = None
    margin: float = 0
    """So much is shaded on either side of `even`."""
    has_bars: bool = False
    key: Mapping[str, str] = field(default_factory=dict)
    """The colour for each name."""

    @classmethod
    def around(
        cls,
        title: str,
        rows: Sequence[Sequence[Dot]],
        write: Callable[[float], str],
        even: float | None = None,
        margin: float = 0,
        key: Mapping[str, str] | None = None,
    ) -> Scale:
        """With round ticks that take in every dot and the margin."""
        shown = [end for row in rows for dot in row for end in dot[:3] if end is not None]
        shown += [] if even is None else [even - margin, even + margin]
        low, high = min(shown, default=0), max(shown, default=0)
        low, high = (low, high) if high - low > 1e-9 else (low - 1, high + 1)
        step = _round_step((high - low) / 4)
        steps = range(math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9) + 1)
        return cls(title, rows, {at * step: write(at * step) for at in steps}, even, margin, key=key or {})

    @classmethod
    def of_shares(cls, title: str, shares: Iterable[float]) -> Scale:
        rows = [[Dot(share, share, share)] for share in shares]
        return cls(title, rows, {0: "0%", 0.5: "50%", 1: "100%"}, has_bars=True)

    def at(self, value: float) -> float:
        """How far along, in hundredths."""
        return round(100 * (value - min(self.ticks)) / (max(self.ticks) - min(self.ticks)), 2)


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= least)


class Bin(NamedTuple):
    first: int
    label: str
    games: int


def histogram(counts: Mapping[int, int]) -> list[Bin]:
    """Bins of one width, so that each holds as many whole numbers."""
    low, high = min(counts), max(counts)
    width = -(-(high - low + 1) // min(_MOST_BINS, 2 * math.isqrt(sum(counts.values()))))
    totals = [0] * ((high - low) // width + 1)
    for number, count in counts.items():
        totals[(number - low) // width] += count
    firsts = range(low, high + 1, width)
    names = [f"{first:,}" if width == 1 else f"{first:,} to {first + width - 1:,}" for first in firsts]
    return list(map(Bin, firsts, names, totals))


@dataclass(frozen=True)
class Panel:
    title: str
    sheet: Sheet | None = None
    scale: Scale | None = None
    tints: Sequence[Sequence[float | None]] = ()
    """For each cell, how good it is from -1 to 1."""
    bins: Sequence[Bin] = ()
    remarks: Sequence[str] = ()
    is_wide: bool = True
    inner: Sequence[Panel] = ()
    """Panels that are folded away under the title."""

    def lines(self, terminal: Terminal) -> Iterator[str]:
        yield from self.sheet.lines(terminal) if self.sheet else ()


def percent(share: float) -> str:
    return f"{share:.1%}"


def round_percent(share: float) -> str:
    return f"{100 * share:.4g}%"


def amount(value: float) -> str:
    """A mean value, to a few digits."""
    return f"{value:,.{0 if abs(value) >= 1000 else 1 if abs(value) >= 100 else 2 if abs(value) >= 1 else 3}f}"


def between(ends: Sequence[float] | None, write: Callable[[float], str] = percent) -> str:
    return " to ".join(map(write, ends or ()))


def listed(names: Sequence[str], most: int = 12, comma: str = ", ") -> str:
    return comma.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
