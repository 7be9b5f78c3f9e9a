"""Takes the rounding error out of each operation on floats, so that `3 * 0.1` is the very float that `0.3` is.

Equal numbers then have equal bits, and comparisons, keys, domains and labels need no tolerance of their own.
`solvers.native.rules.decimals` does the same steps in machine code.
"""

from __future__ import annotations

from typing import Any

ROUNDING = 2.0**-50
"""More than an operation can be off by, as a share of the size of its numbers."""
MOST_PARTS = 2.0**42
"""With more parts in a number than this, one that is no whole count of them would too often pass for one."""
DECIMAL_PARTS = (1e9, 1e6, 1e4, 1e2)
"""What a unit is cut into. The size of the numbers decides how finely."""
COMMON_PARTS = 72072000.0
"""For thirds, sevenths and so on, of units or hundredths: 100 times the least multiple of 1 to 16."""


def settled(value: float, size: float) -> float:
    """The short decimal or simple fraction that the value is but for rounding, or else the value."""
    for decimal_parts in DECIMAL_PARTS:
        if size < MOST_PARTS / decimal_parts:
            break
    for parts in (decimal_parts, COMMON_PARTS):
        if size < MOST_PARTS / parts and abs((near := round(value * parts) / parts) - value) <= size * ROUNDING:
            return near
    return value


def corrected(symbol: str, left: Any, right: Any, result: float) -> float:
    """What an operator gives, from what it gave in floating point."""
    if symbol == "/" and isinstance(left, int) and isinstance(right, int):
        return result  # already the nearest float
    a, b = float(left), float(right)
    if symbol in ("//", "%"):
        times = settled(a / b, abs(a / b))
        if abs(times) < MOST_PARTS and times.is_integer():
            return times if symbol == "//" else 0.0
        if symbol == "//":
            return result
    if symbol in ("+", "-", "%"):
        return settled(result, abs(a) + abs(b))
    return settled(result, abs(result) * (1 + abs(b)) if symbol == "**" else abs(result))
