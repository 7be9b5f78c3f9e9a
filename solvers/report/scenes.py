"""The pictures of a solution, of each step of a plan, and of each position of a game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from modeling.errors import SpecError
from modeling.expressions.evaluator import State
from modeling.rules.lines import read_moves, replay
from modeling.views.drawings import Picture
from solvers.api.pictures import painter, pictures
from solvers.core.inputs import is_spec
from solvers.report.characters import picture_lines
from solvers.report.terminal import Terminal

if TYPE_CHECKING:
    from modeling.rules.model import Move, Position, RulesModel
    from solvers.core.result import Result, Solution

MOST_SCENES = 400


class Scene(NamedTuple):
    caption: str
    pictures: list[Picture]


def state_lines(model: Any, state: State, terminal: Terminal) -> list[str]:
    if lines := picture_lines(pictures(model, state), terminal):
        return lines
    return picture_lines(painter(model).listing(state), terminal)


def position_lines(model: RulesModel, position: Position, terminal: Terminal) -> list[str]:
    return state_lines(model, model.values(position), terminal)


def solution_scenes(model: Any, solutions: Sequence[Solution]) -> list[Scene]:
    numbered = enumerate(solutions[:MOST_SCENES], 1)
    return [Scene(f"solution {number}", pictures(model, model.from_json(solution))) for number, solution in numbered]


def line_scenes(model: RulesModel, line: Sequence[Move]) -> list[Scene]:
    """The start and the position after each move. Of a very long line, the middle is left out."""
    steps = [("start", model.initial), *((f"{number}. {move}", move.after) for number, move in enumerate(line, 1))]
    if len(steps) > MOST_SCENES:
        steps[MOST_SCENES // 2 : -MOST_SCENES // 2] = []
    return [Scene(caption, pictures(model, model.values(position))) for caption, position in steps]


def opening(result: Result) -> list[Move]:
    """The moves that led to the position that a game's result is about."""
    moves = result.question.moves
    return read_moves(result.model, moves) if isinstance(moves, str) else replay(result.model, map(str, moves))


def result_scenes(result: Result) -> tuple[list[Scene], int]:
    """The scenes of a result, and which to show first. A user's own class has none."""
    model = result.model
    if not is_spec(model):
        return [], 0
    if model.kind == "constraints":
        return solution_scenes(model, result.solutions or list(filter(None, [result.solution]))), 0
    played = opening(result) if model.kind == "game" else []
    ahead = result.plan or result.line or ([] if result.move is None else [result.move])
    try:
        line = replay(model, map(str, [*played, *ahead]))
    except SpecError:  # moves that share a label, or a whole turn under one, cannot be followed by their labels
        line = played
    return line_scenes(model, line), min(len(played), MOST_SCENES - 1)
