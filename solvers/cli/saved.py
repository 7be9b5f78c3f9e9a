"""Reading a saved result, and holding it against a spec."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from modeling.constraints.checker import Checker
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.rules.illegal import IllegalMove
from modeling.rules.lines import check_plan, read_moves, replay
from modeling.source import Place
from modeling.spec.files import read_source
from modeling.versions import check_version
from solvers.constraint.findings import broken_as_json
from solvers.games.line import Line
from solvers.result import RESULT_VERSION, plain_number

if TYPE_CHECKING:
    from modeling.rules.game import GameModel
    from modeling.rules.search import SearchModel

Saved = dict[str, Any]


def read_saved(path: Path, kind: str) -> Saved:
    """What `--json` printed. A solution alone, or a list of moves alone, will also do."""
    source = read_source(path)
    try:
        saved = json.loads(source.text, parse_float=_number)
    except json.JSONDecodeError as error:
        raise SpecError(f"this is not JSON: {error.msg.lower()}", Place(source, error.pos)) from None
    except (ValueError, RecursionError):
        raise SpecError("this holds a number too long, or lists too deep, to read", Place(source, 0)) from None
    wanted = {"constraints": ("solution", "solutions"), "search": ("plan",), "game": ("line", "move", "games")}[kind]
    if not isinstance(saved, dict) or not {"status", *wanted} & saved.keys():
        saved = {wanted[0]: saved}
    check_version("this result", saved.get("version", 1), RESULT_VERSION, Place(source, 0))
    if all(saved.get(key) is None for key in wanted) or saved.get("solutions") == []:
        raise SpecError(f"this holds no `{wanted[0]}` to check", Place(source, 0))
    for key in ("solutions", "plan", "line", "games"):
        if not isinstance(saved.get(key) or [], list):
            raise SpecError(f"`{key}` should be a list", Place(source, 0))
    return saved


def solution_faults(model: ConstraintModel, saved: Saved, found: dict[str, Any]) -> Iterator[str]:
    """Also notes in `found` the objective, and the soft constraints that are broken."""
    checker, solutions = Checker(model), saved.get("solutions")
    for number, solution in enumerate(solutions or [saved["solution"]], 1):
        which = f"solution {number}: " if solutions else ""
        try:
            assignment = model.from_json(solution)
        except SpecError as error:
            yield " ".join([which + error.message, *(f"({note})" for note in error.notes)])
            continue
        verdict = checker.verdict(assignment)
        yield from (which + complaint for complaint in verdict.complaints)
        if verdict.objective is not None and not solutions:
            found["objective"] = to_json(verdict.objective)
            found["broken"] = broken_as_json(verdict)
            yield from _misstated("objective", saved, found)


def plan_faults(model: SearchModel, saved: Saved, found: dict[str, Any]) -> Iterator[str]:
    try:
        found["cost"] = check_plan(model, list(map(str, saved["plan"])))
        yield from _misstated("cost", saved, found)
    except IllegalMove as error:
        yield str(error)


def line_faults(model: GameModel, saved: Saved, moves: str) -> Iterator[str]:
    opening = read_moves(model, moves)
    try:
        replay(model, map(str, [*opening, *(saved.get("line") or filter(None, [saved.get("move")]))]))
    except IllegalMove as error:
        yield str(error)


def game_faults(model: GameModel, saved: Saved) -> Iterator[str]:
    """Of the games that `match` or `play` has saved: each is legal, and ends as it says."""
    for number, game in enumerate(saved["games"], 1):
        if not isinstance(game, dict) or not isinstance(game.get("moves"), list):
            raise SpecError(f"game {number} should have a list of `moves`")
        try:
            value = Line.after(model, game["moves"]).value()
        except IllegalMove as error:
            yield f"game {number}: {error}"
        else:
            if value != game.get("value", value):
                yield f"game {number}: the file gives the value as {game['value']}, but it is {value}"


def _number(text: str) -> float:
    """Other programs write 3 as 3.0."""
    return plain_number(float(text))


def _misstated(name: str, saved: Saved, found: dict[str, Any]) -> Iterator[str]:
    stated, actual = saved.get(name, found[name]), found[name]
    if stated != actual and not (isinstance(stated, float) and math.isclose(stated, actual)):
        yield f"the file gives the {name} as {stated}, but it is {actual}"
