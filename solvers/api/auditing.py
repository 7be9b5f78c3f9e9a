"""Holds a saved result against a spec: replays what it shows, and works out afresh what it only claims."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from typing import Any

from modeling.constraints.checker import Checker
from modeling.constraints.model import ConstraintModel
from modeling.errors import SpecError
from modeling.expressions.values import to_json
from modeling.loading.models import Model
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove
from modeling.rules.lines import check_plan, replay
from modeling.rules.search import SearchModel
from solvers.api.agreement import agreement
from solvers.api.saved import Saved
from solvers.api.solving import answer
from solvers.constraint.collector import broken_as_json
from solvers.constraint.nearness import codes_near
from solvers.core.budget import Budget
from solvers.core.figures import counted, figure
from solvers.core.question import Question
from solvers.core.result import Result
from solvers.core.saved import RESULT_VERSION
from solvers.games.analysis.played import DRAWN, LOST, WON, forfeit_values, scored, verdict
from solvers.games.base.line import Line

CLAIM_SECONDS = 5.0
"""For working out a claim afresh, when there is no time limit."""


@dataclass
class Check:
    """What was found in a spec, or in a result of it."""

    kind: str
    checked: str
    """What was tried, in words."""
    faults: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    """Each has its `claim`, and `holds`, which is None if it was not settled."""
    complete: bool | None = None
    """Whether every position was seen."""
    note: str | None = None
    objective: Any = None
    broken: list[dict[str, Any]] | None = None
    cost: float | None = None
    is_finished: bool = True
    """False if the budget ran out before anything was checked."""

    @property
    def valid(self) -> bool | None:
        return not self.faults if self.is_finished else None

    def to_json(self) -> dict[str, Any]:
        found = {"version": RESULT_VERSION, "valid": self.valid, **vars(self), "is_finished": None}
        return {name: value for name, value in found.items() if value is not None}


def audit(model: Model, saved: Saved, opening: list[str], budget: Budget) -> Check:
    """`opening` has the moves that were played before a game was solved."""
    found = Check(model.kind, "the claim")
    if isinstance(model, ConstraintModel):
        found.faults += _solution_faults(model, saved, found)
    elif isinstance(model, SearchModel):
        found.faults += _plan_faults(model, saved, found)
    elif saved.get("games"):
        found.faults += _game_faults(model, saved, found)
    else:
        found.faults += _line_faults(model, saved, opening, found)
    if not found.faults:
        _test_claims(model, saved, opening, found, budget)
    return found


def _solution_faults(model: ConstraintModel, saved: Saved, found: Check) -> Iterator[str]:
    checker, listed = Checker(model), saved.get("solutions")
    solutions = listed or ([saved["solution"]] if saved.get("solution") is not None else [])
    if solutions:
        found.checked = counted(len(listed), "solution") if listed else "the solution"
    numbers: dict[tuple[Any, ...], int] = {}
    if saved.get("over"):  # parts of solutions, which only a fresh list can bear out
        if len({_key(model, solution) for solution in solutions}) < len(solutions):
            yield "a solution is listed twice"
        solutions = []
    for number, solution in enumerate(solutions, 1):
        which = f"solution {number}: " if listed else ""
        try:
            assignment = model.from_json(solution)
        except SpecError as error:
            yield " ".join([which + error.message, *(f"({note})" for note in error.notes)])
            continue
        verdict = checker.verdict(assignment)
        yield from (which + complaint for complaint in verdict.complaints)
        if not verdict.misfits and (first := numbers.setdefault(tuple(assignment.values()), number)) != number:
            yield f"{which}repeats solution {first}"
        if verdict.objective is not None and not listed:
            found.objective, found.broken = to_json(verdict.objective), broken_as_json(verdict)
            yield from _misstated("the objective", saved.get("objective"), found.objective)
            if saved.get("near") is not None:
                yield from _misstated("the changes", saved.get("changed"), _changes(model, saved))
            if saved.get("broken") is not None:
                yield from _misstated("the number of broken constraints", len(saved["broken"]), len(found.broken))
    if listed is not None:
        yield from _misstated("the count", saved.get("count"), len(listed), "but it lists")


def _changes(model: ConstraintModel, saved: Saved) -> int:
    before, after = (codes_near(model, Question(near=saved[field]).near) for field in ("near", "solution"))
    return sum(code != after[element] for element, code in before.items())


def _key(model: ConstraintModel, solution: object) -> frozenset[tuple[int, int | None]]:
    return frozenset(codes_near(model, solution).items() if isinstance(solution, Mapping) else ())


def _test_members(model: ConstraintModel, saved: Saved, question: Question, found: Check, budget: Budget) -> None:
    """That each listed solution is among those which the options leave."""
    missing = {_key(model, solution): number for number, solution in enumerate(saved["solutions"], 1)}
    with _time_for_a_claim(budget) as portion:

        def strike(solution: dict[str, Any]) -> None:
            missing.pop(_key(model, solution), None)
            if not missing:
                portion.stop()

        fresh = answer(model, None, replace(question, all=True, on_solution=strike), portion)
    words = "optimal" if question.optimal else "part of a solution"
    found.claims.append({"claim": f"each is {words}", "holds": not missing if fresh.complete or not missing else None})
    if missing and fresh.complete:
        found.faults.append(f"solution {min(missing.values())} is not {words}")


def _time_for_a_claim(budget: Budget) -> AbstractContextManager[Budget]:
    seconds = CLAIM_SECONDS if budget.seconds is None else 0.8 * (budget.seconds - budget.elapsed())
    return budget.portion(seconds, counts_compiling=budget.seconds is not None)


def _plan_faults(model: SearchModel, saved: Saved, found: Check) -> Iterator[str]:
    if saved.get("plan") is None:
        return
    found.checked = "the plan"
    try:
        found.cost = check_plan(model, list(map(str, saved["plan"])))
        yield from _misstated("the cost", saved.get("cost"), found.cost)
    except IllegalMove as error:
        yield str(error)


def _line_faults(model: GameModel, saved: Saved, opening: list[str], found: Check) -> Iterator[str]:
    found.checked = "the line"
    line = list(map(str, saved.get("line") or filter(None, [saved.get("move")])))
    try:
        replay(model, [*opening, *line])
    except IllegalMove as error:
        yield str(error)
    if line and str(saved.get("move", line[0])) != line[0]:
        yield f"the file gives the move as {saved['move']}, but its line starts with {line[0]}"


def _game_faults(model: GameModel, saved: Saved, found: Check) -> Iterator[str]:
    """Of the games that `match` or `play` has saved: each is legal, ends as it says, and is in the tally."""
    found.checked, verdicts = counted(len(saved["games"]), "game"), []
    for number, game in enumerate(saved["games"], 1):
        if not isinstance(game, dict) or not isinstance(game.get("moves"), list):
            raise SpecError(f"game {number} should have a list of `moves`")
        try:
            line = Line.after(model, game["moves"])
        except IllegalMove as error:
            yield f"game {number}: {error}"
            continue
        values, forfeit = scored(line.payoffs()), game.get("forfeit")
        if forfeit is not None:
            if not isinstance(forfeit, dict):
                raise SpecError(f"the `forfeit` of game {number} should have a `player` and a `reason`")
            has_choice = values is None and not line.rules.weights(line.state)
            if not has_choice or forfeit.get("player") != model.players[line.mover()]:
                yield f"game {number}: {forfeit.get('player')} is not to move at its end, and so cannot forfeit"
                continue
            values = forfeit_values(line)
        value = values and values[0]
        if value != game.get("value", value):
            yield f"game {number}: the file gives the value as {game['value']}, but it is {value}"
        for fault in _misstated("the values", game.get("values"), values and list(values)):
            yield f"game {number}: {fault}"
        verdicts.append([verdict(values, player) for player in range(len(model.players))])
    if len(verdicts) == len(saved["games"]):
        yield from _tally_faults(saved, verdicts)


def _tally_faults(saved: Saved, verdicts: list[list[int]]) -> Iterator[str]:
    """A match's wins, draws and losses are its first agent's, which only a name of its own can find in a game."""
    agents, seated = saved.get("agents"), [game.get("agents") for game in saved["games"]]
    is_listed = all(isinstance(names, list) and len(names) == len(verdicts[0]) for names in [agents, *seated])
    if agents and is_listed and all(names.count(agents[0]) == 1 for names in seated):
        own = [each[names.index(agents[0])] for each, names in zip(verdicts, seated, strict=True)]
        yield from _misstated("the draws", saved.get("draws"), own.count(DRAWN))
        yield from _misstated("the wins", saved.get("wins"), own.count(WON))
        yield from _misstated("the losses", saved.get("losses"), own.count(LOST))
    else:
        yield from _misstated("the draws", saved.get("draws"), sum(DRAWN in each for each in verdicts))


def _misstated(name: str, stated: object, actual: Any, but: str = "but it is") -> Iterator[str]:
    if isinstance(stated, list) and isinstance(actual, list) and len(stated) == len(actual):
        for one, other in zip(stated, actual, strict=True):
            yield from _misstated(name, one, other, but)
    elif (isinstance(actual, list) and stated is not None) or (
        stated not in (None, actual) and not (isinstance(stated, float) and math.isclose(stated, actual))
    ):
        yield f"the file gives {name} as {stated}, {but} {actual}"


def _test_claims(model: Model, saved: Saved, opening: list[str], found: Check, budget: Budget) -> None:
    claimed = Result(status="solved", backend="", model=model, objective=found.objective, cost=found.cost)
    questions: list[tuple[str, Question]] = []
    asked = Question()
    if isinstance(model, ConstraintModel):
        asked = Question(optimal=bool(saved.get("optimal")), over=saved.get("over"), near=saved.get("near"))
        claimed.changed = _changes(model, saved) if asked.near and saved.get("solution") else None
        if saved.get("solutions") and (asked.over or asked.optimal):
            _test_members(model, saved, asked, found, budget)
    if (count := saved.get("count")) is not None and isinstance(model, ConstraintModel):
        claimed.count, claimed.complete = count, saved.get("complete", False)
        words = f"there are {'' if claimed.complete else 'at least '}{counted(count, 'solution')}"
        if claimed.complete or saved.get("solutions") is None:
            questions = [(words, replace(asked, count=True))]
        if (
            questions and model.spec.symmetries and not (asked.over or asked.near)
        ):  # a saved count does not say whether it was of unique solutions
            questions.append((f"{words} that differ under the symmetries", replace(asked, count=True, unique=True)))
    elif saved.get("status") == "unsatisfiable" and not isinstance(model, GameModel):
        claimed.status, questions = "unsatisfiable", [("there is no solution", Question())]
    elif saved.get("status") == "optimal" and (found.objective, found.cost, claimed.changed) != (None,) * 3:
        claimed.status, questions = "optimal", [("there is no better one", Question(near=asked.near))]
    elif (value := saved.get("value")) is not None and isinstance(model, GameModel):
        claimed.value = value
        _settle(claimed, [(f"the value is {figure(value)}", Question(moves=opening))], found, budget)
        move = saved.get("move") or next(iter(saved.get("line") or ()), None)
        line = Line.after(model, opening)
        if move is not None and not found.faults and not line.rules.weights(line.state):
            questions = [(f"{move} keeps that value", Question(moves=[*opening, str(move)]))]
    if questions:
        _settle(claimed, questions, found, budget)


def _settle(claimed: Result, readings: list[tuple[str, Question]], found: Check, budget: Budget) -> None:
    """A claim is false only if every reading of it is."""
    refutations = []
    for words, question in readings:
        with _time_for_a_claim(budget) as portion:
            fresh = answer(claimed.model, None, question, portion)
        verdict = agreement([("the file", claimed), (fresh.backend, fresh)])
        if not verdict.contradictions:
            is_enough = not claimed.complete and (fresh.count or 0) >= (claimed.count or math.inf)
            is_proved = fresh.status in ("optimal", "unsatisfiable") or fresh.complete or is_enough
            found.claims.append({"claim": words, "holds": True if is_proved else None})
            return
        refutations += verdict.contradictions
    found.claims.append({"claim": readings[0][0], "holds": False})
    found.faults.append(refutations[0])
