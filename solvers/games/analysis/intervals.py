"""Confidence intervals for the results of games."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean

CONFIDENCE = 0.95
_NEARLY_NORMAL = 1000  # degrees of freedom


def wilson_interval(score: float, games: float, confidence: float = CONFIDENCE) -> list[float]:
    """Draws make a score vary less than it assumes, so with them it errs on the wide side."""
    weight = _normal_quantile(confidence) ** 2 / games
    centre, reach = score + weight / 2, math.sqrt(weight * (score * (1 - score) + weight / 4))
    low, high = (centre - reach) / (1 + weight), (centre + reach) / (1 + weight)
    return [max(0.0, min(low, score)), min(1.0, max(high, score))]


def score_interval(shares: Sequence[float], confidence: float = CONFIDENCE) -> list[float]:
    """Wilson's, narrowed where draws lessen the variance. That is taken with Agresti and Coull's added games."""
    square = _normal_quantile(confidence) ** 2
    games = len(shares) + square
    mean = (math.fsum(shares) + square / 2) / games
    variance = (math.fsum(share**2 for share in shares) + square / 2) / games - mean**2
    reach = math.sqrt(square * variance / games)
    low, high = wilson_interval(score := fmean(shares), len(shares), confidence)
    return [max(low, min(mean, score) - reach), min(high, max(mean, score) + reach)]


def _normal_quantile(confidence: float) -> float:
    return NormalDist().inv_cdf((1 + confidence) / 2)


def mean_interval(values: Sequence[float], confidence: float = CONFIDENCE) -> list[float] | None:
    """By Student's t. A single value has none."""
    if len(values) < 2:
        return None
    mean, freedom = fmean(values), len(values) - 1
    error = math.sqrt(math.fsum((value - mean) ** 2 for value in values) / freedom / len(values))
    reach = student_quantile(confidence, freedom) * error
    return [mean - reach, mean + reach]


def student_quantile(confidence: float, freedom: int) -> float:
    """The t for which so much of the distribution lies between -t and t."""
    freedom, low, high = min(freedom, _NEARLY_NORMAL), 0.0, math.pi / 2
    for _ in range(40):
        angle = (low + high) / 2
        low, high = (angle, high) if _student_within(angle, freedom) < confidence else (low, angle)
    return math.sqrt(freedom) * math.tan(high)


def _student_within(angle: float, freedom: int) -> float:
    """The probability that |t| is below sqrt(freedom) tan(angle), which is a finite series in the angle's cosine."""
    is_odd, total = freedom % 2, 0.0
    term = math.cos(angle) if is_odd else 1.0
    for power in range(is_odd, freedom - 1, 2):
        total += term
        term *= math.cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + math.sin(angle) * total) * 2 / math.pi if is_odd else math.sin(angle) * total
