"""Lines of play: reading them, replaying them, and naming the one that led to a fault."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NoReturn

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.expressions.values import flattened
from modeling.meter import METER
from modeling.rules.encoding import WHOLE_STATE
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove, conceivable_labels, tidy, why_illegal
from modeling.rules.model import Move, Position, RulesModel, as_number
from modeling.rules.search import SearchModel

_SHOWN_MOVES = 400


def positions(model: RulesModel, line: Iterable[Move]) -> list[Position]:
    """The start, and the position after each move."""
    return [model.initial, *(move.after for move in line)]


@METER.interpreting()
def find_move(model: RulesModel, position: Position, label: str) -> Move:
    """The legal move with this label or alias, or an `IllegalMove` that says what forbids it."""
    for move in model.called(label, model.actions(position)):
        return move
    raise why_illegal(model, position, tidy(label))


def replay(model: RulesModel, labels: Iterable[str]) -> list[Move]:
    line: list[Move] = []
    for label in labels:
        line.append(_continued(model, line, label))
    return line


@METER.interpreting()
def read_moves(model: RulesModel, text: str) -> list[Move]:
    """The moves that a text names, from the start. Spaces or commas part them, and the longest legal label wins."""
    line: list[Move] = []
    rest = tidy(text)
    while rest := rest.lstrip(", "):
        position = line[-1].after if line else model.initial
        with reached_by(model, line):
            label = _longest(
                rest, [tidy(name) for move in model.actions(position) for name in (move.label, *move.aliases)]
            )
        label = label or _longest(rest, conceivable_labels(model, position)) or _first_of(rest)
        line.append(_continued(model, line, label))
        rest = rest[len(label) :]
    return line


def _longest(text: str, labels: Iterable[str]) -> str:
    fitting = (label for label in labels if text.startswith(label) and text[len(label) :][:1] in ("", " ", ","))
    return max(fitting, key=len, default="")


def _first_of(text: str) -> str:
    return re.split("," if "," in text else " ", text)[0]


def _is_drawn(model: GameModel, history: Sequence[Position]) -> bool:
    return model.outcome(history) != model.value(history[-1])


def _continued(model: RulesModel, line: Sequence[Move], label: str) -> Move:
    position = line[-1].after if line else model.initial
    with reached_by(model, line):
        if isinstance(model, GameModel) and model.repetition and _is_drawn(model, positions(model, line)):
            raise IllegalMove(f"'{label}' is illegal: the game is already drawn by repetition")
        return find_move(model, position, label)


@METER.interpreting()
def check_plan(model: SearchModel, labels: Sequence[str]) -> float:
    """The cost of a plan, or an `IllegalMove` for one that breaks a rule or misses the goal.

    Several moves may share a label, so every reading is followed, and the cheapest that reaches the goal counts.
    """
    readings: dict[Position, float] = {model.initial: 0}
    done: list[str] = []
    for label in labels:
        earlier, readings = readings, {}
        for position, cost in earlier.items():
            with reached_by(model, done, position):
                for move in model.called(label, model.actions(position)):
                    readings[move.after] = min(cost + move.amount, readings.get(move.after, math.inf))
        if not readings:
            with reached_by(model, done, position):
                raise why_illegal(model, position, tidy(label))
        done.append(label)
    if costs := [cost for position, cost in readings.items() if model.is_goal(position)]:
        return min(costs)
    raise IllegalMove("the plan does not reach the goal", None, f"it ends at {model.describe(next(iter(readings)))}")


@contextmanager
def reached_by(
    model: RulesModel, line: Sequence[Move | str] | None, position: Position | None = None
) -> Iterator[None]:
    """Tell an error inside where it happened: after this line, if that is known, and so in this position."""
    try:
        yield
    except SpecError as error:
        position = position or (line[-1].after if line and isinstance(line[-1], Move) else model.initial)
        error.notes += whereabouts(model, line, None if isinstance(error, IllegalMove) else position)
        raise


def whereabouts(model: RulesModel, line: Sequence[Move | str] | None, position: Position | None) -> list[str]:
    """An error's notes on a position and on the line that leads there, as far as they are given."""
    notes = [] if position is None else [f"in the position {model.describe(position)}"]
    if line is not None:
        notes.append(f"after the moves: {spelled_line(line)}" if line else "at the start")
    return notes


def spelled_line(line: Sequence[Move | str]) -> str:
    """The labels, as `--moves` takes them."""
    shown = ", ".join(map(str, line[-_SHOWN_MOVES:]))
    return shown if len(line) <= _SHOWN_MOVES else f"({len(line) - _SHOWN_MOVES:,} moves), {shown}"


@METER.interpreting()
def examine(model: RulesModel, position: Position, *formulas: Node, earlier: Sequence[Position] = ()) -> Sequence[Move]:
    """Evaluate the moves, labels and formulas of a position, so that any fault is raised, and give the moves."""
    if isinstance(model, SearchModel):
        model.is_goal(position)
    moves = model.actions(position)
    for move in moves:
        _ = move.label, move.aliases
    if isinstance(model, GameModel) and model.visibility:
        for player in range(len(model.players)):
            model.seen_by(position, player)
    for formula in formulas:
        if isinstance(model, GameModel):
            numbers_of(model, formula, [*earlier, position])
        else:
            model.number_of(formula, position, "an estimate")
    return moves


def gives_array(model: GameModel, formula: Node) -> bool:
    arrays = model.all_features, *model.features.values(), *model.for_all_players.values()
    return formula in arrays or formula.text == WHOLE_STATE


def numbers_of(model: GameModel, formula: Node, history: Sequence[Position]) -> list[float]:
    """What a formula gives at the end of a line. An array is flattened."""
    if formula is model.all_features:
        return [number for feature in model.features.values() for number in numbers_of(model, feature, history)]
    value = model.value_after(formula, history)
    if gives_array(model, formula):
        return [as_number(item, formula, "a feature") for item in flattened((value,))]
    return [as_number(value, formula, "an estimate")]


@METER.interpreting()
def raise_fault(model: RulesModel, visited: Sequence[Position], *formulas: Node) -> NoReturn:
    """Raise the interpreter's error for a fault that a search met in the last of these positions, or one move on.

    The moves are named if the positions follow one another from the start.
    """
    line, last = _linking(model, visited) if visited[0] == model.initial else None, visited[-1]
    with reached_by(model, line, last):
        moves = examine(model, last, *formulas, earlier=visited[:-1])
    for move in moves:
        with reached_by(model, None if line is None else [*line, move], move.after):
            examine(model, move.after, *formulas, earlier=visited)
    if isinstance(model, SearchModel):
        with reached_by(model, line, last):
            model.backward_moves(last)
    raise RuntimeError(f"native code faulted where the interpreter does not, in {model.describe(last)}")


def _linking(model: RulesModel, visited: Sequence[Position]) -> list[Move] | None:
    line: list[Move] = []
    for before, after in pairwise(visited):
        with reached_by(model, line):
            move = next((move for move in model.actions(before) if move.after == after), None)
        if move is None:
            return None
        line.append(move)
    return line
