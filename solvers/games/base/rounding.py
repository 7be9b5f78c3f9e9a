"""A kernel for means over chance."""

_ROUNDING = 1e-12


def cancelled(mean: float, least: float) -> float:
    """0 where gains and losses cancel but for rounding, which would break a tie. No term was below `least`."""
    return 0.0 if abs(mean) < -least * _ROUNDING else mean
