"""The pictures of a solution, of each step of a plan, and of each position of a game."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from modeling import limits
from modeling.errors import SpecError
from modeling.rules.game import GameModel
from modeling.rules.lines import read_moves, replay
from modeling.views.changes import parts_of, with_changes
from modeling.views.drawings import Grid, Picture
from solvers.api.pictures import painter, pictures
from solvers.core.inputs import is_spec
from solvers.games.base.game import FullGame
from solvers.games.base.line import Line
from solvers.report.characters import picture_lines
from solvers.report.outcomes import outcome_of
from solvers.report.states import MOST_SOLUTIONS, state_lines
from solvers.report.terminal import Terminal

if TYPE_CHECKING:
    from modeling.rules.model import Move, Position, RulesModel
    from solvers.core.result import Result, Solution

_MOST_MARKS = 1_000_000  # in all the steps of a line


class Scene(NamedTuple):
    caption: str
    pictures: list[Picture]
    player: str = ""
    """Who made the move."""
    note: str = ""
    """Whose turn it is, or how the game has ended."""


def position_lines(model: RulesModel, position: Position, terminal: Terminal) -> list[str]:
    return state_lines(model, model.values(position), terminal)


def move_lines(model: RulesModel, move: Move, terminal: Terminal) -> list[str]:
    """The position after a move, in which a terminal with colour marks it."""
    return picture_lines(move_pictures(model, move), terminal) or position_lines(model, move.after, terminal)


def solution_scenes(model: Any, solutions: Sequence[Solution]) -> list[Scene]:
    numbered = enumerate(solutions[:MOST_SOLUTIONS], 1)
    return [Scene(f"solution {number}", pictures(model, model.from_json(solution))) for number, solution in numbered]


def line_scenes(model: RulesModel, line: Sequence[Move], outcome: str = "") -> list[Scene]:
    """The start and the position after each move. Past the limit, one scene says which moves are left out."""
    scenes = [Scene("start", pictures(model, model.values(model.initial)), note=_turn(model, model.initial))]
    most = min(limits.DRAWN_STEPS, _MOST_MARKS // max(1, sum(map(_size, scenes[0].pictures))))
    skipped = range(most // 2 + 1, len(line) - most // 2 + 1) if len(line) > most + 1 else range(0)
    for number, move in enumerate(line, 1):
        if number not in skipped:
            is_next = number - 1 not in skipped
            drawn = move_pictures(model, move, scenes[-1].pictures if is_next else None)
            scenes.append(Scene(f"{number}. {move}", drawn, _player_of(model, move), _turn(model, move.after)))
        elif number == skipped[0]:
            note = f"Moves {number:,} to {skipped[-1]:,} are left out, since there are too many to draw."
            scenes.append(Scene(f"… {len(skipped):,} moves left out", [], note=note))
    if isinstance(model, GameModel):
        scenes[-1] = scenes[-1]._replace(note=outcome or _ending(model, line) or scenes[-1].note)
    return scenes


def move_pictures(model: RulesModel, move: Move, before: list[Picture] | None = None) -> list[Picture]:
    """The position after a move, with what it changed. `before` saves drawing the one before it again."""
    if before is None or (move.before.mover != move.after.mover and painter(model).reads_mover):
        # What differs only because the turn has passed, as when the board turns round, is not the move's doing.
        before = pictures(model, model.values(move.before._replace(mover=move.after.mover)))
    return with_changes(before, pictures(model, model.values(move.after)))


def _size(picture: Picture) -> int:
    drawing = picture.drawing
    return drawing.height * drawing.width if isinstance(drawing, Grid) else len(parts_of(drawing)) if drawing else 0


def _player_of(model: RulesModel, move: Move) -> str:
    if not isinstance(model, GameModel):
        return ""
    return "chance" if move.rule.is_chance else model.players[move.before.mover]


def _turn(model: RulesModel, position: Position) -> str:
    if not isinstance(model, GameModel):
        return ""
    try:
        return "chance moves next" if model.weights(position) else f"{model.players[position.mover]} to move"
    except SpecError:  # a fault beyond the end of the line must not cost the page
        return ""


def _ending(model: GameModel, moves: Sequence[Move]) -> str:
    line = Line(FullGame(model))
    for move in moves:
        line.record(0, move.after)
    try:
        return "" if line.value() is None else outcome_of(line)
    except SpecError:
        return ""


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
    scenes = line_scenes(model, line)
    asked_about = (at for at, scene in enumerate(scenes) if scene.caption.startswith(f"{len(played)}. "))
    return scenes, next(asked_about, 0)
