"""Drawing lots, for kernels and for Python alike."""

from modeling.arrays import Floats
from solvers.core.primitives import Random


def draw_weighted(weights: Floats, random: Random) -> int:
    """An index, in proportion to its weight. One of weight 0 is never drawn, however the sum is rounded."""
    total, drawn = 0.0, 0
    for weight in weights:
        total += float(weight)
    left = random.uniform() * total
    for i in range(len(weights)):
        if left >= 0 and weights[i] > 0:
            drawn = i
        left -= float(weights[i])
    return drawn


def in_proportion(weights: Floats, shares: Floats) -> None:
    """Of the positive weights, or equal if there are none. Applied to regrets, this is regret matching."""
    total = 0.0
    for weight in weights:
        total += max(float(weight), 0.0)
    for i in range(len(weights)):
        shares[i] = max(float(weights[i]), 0.0) / total if total > 0 else 1 / len(weights)
