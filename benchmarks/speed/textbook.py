"""The alpha-beta that a student writes. Both sides run it, so it needs only the standard library."""

import math
import time
from typing import Any

from benchmarks.speed.worker import Measurement


def measured_alphabeta(game: Any, depth: int) -> Measurement:
    """A position at the horizon is worth 0, so that both sides search the same tree. The time is the processor's."""
    nodes = 0

    def alphabeta(state: Any, depth: int, alpha: float, beta: float) -> float:
        nonlocal nodes
        nodes += 1
        value = game.value(state)
        if value is not None or depth == 0:
            return value or 0
        maximising = game.mover(state) == 0
        for action in game.actions(state):
            value = alphabeta(game.result(state, action), depth - 1, alpha, beta)
            alpha, beta = (max(alpha, value), beta) if maximising else (alpha, min(beta, value))
            if alpha >= beta:
                break
        return alpha if maximising else beta

    began = time.process_time()
    value = alphabeta(game.initial, depth, -math.inf, math.inf)
    return Measurement(time.process_time() - began, value, units=nodes, note=f"{nodes:,} nodes")
