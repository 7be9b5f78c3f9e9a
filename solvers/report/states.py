"""The values of a spec's variables or state, as a terminal shows them."""

from typing import Any

from modeling.expressions.evaluator import State
from solvers.api.pictures import painter, pictures
from solvers.report.characters import picture_lines
from solvers.report.terminal import Terminal

MOST_SOLUTIONS = 400
"""That are drawn."""


def state_lines(model: Any, state: State, terminal: Terminal) -> list[str]:
    if lines := picture_lines(pictures(model, state), terminal):
        return lines
    return picture_lines(painter(model).listing(state), terminal)
