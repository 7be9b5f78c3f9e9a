"""Looks for mistakes in a spec, or verifies a result."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack, get_args

from modeling.constraints.flat import Global
from modeling.constraints.grounding import ground
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of
from modeling.errors import SpecError
from modeling.loading.models import Model
from modeling.meter import METER, Stopped
from modeling.rules.checks import Survey
from modeling.rules.lines import positions, read_moves, replay
from modeling.rules.search import SearchModel
from modeling.spelling import option
from modeling.views.painter import Painter
from solvers.api.auditing import Check, audit
from solvers.api.running import Resources
from solvers.api.saved import Saved, as_saved, read_saved
from solvers.api.user_code import resolved
from solvers.core.budget import Budget
from solvers.core.figures import counted
from solvers.core.guests import GRACE_SECONDS, Guest
from solvers.core.inputs import is_spec, kind_of
from solvers.core.question import RESOURCES, Question
from solvers.core.result import Result


def check(
    model: Model,
    solution: object = None,
    *,
    moves: str | Sequence[Any] = (),
    heuristic: Any = None,
    **resources: Unpack[Resources],
) -> Check:
    """Look for mistakes in a loaded spec or, with `solution`, verify a result of it.

    That is a result, the path of a saved one, its JSON as a mapping, or a bare solution or list of moves.
    With `heuristic`, a name or your own function, a puzzle's check tests that one in place of all the spec's.
    """
    asked = {"moves": moves, "heuristic": heuristic}
    question = Question.of("check", {**asked, **resources}, (*asked, *RESOURCES))
    question.check_suits(kind_of(model))
    if not is_spec(model):
        raise TypeError(f"check() takes a model from modeling.load, not {type(model).__name__}")
    saved, budget = None if solution is None else _saved(solution, model.kind), question.spending()
    if saved is not None and heuristic is not None:
        raise SpecError(f"a solution is checked without any heuristic, so leave {option('heuristic')} out")

    def work() -> Check:
        if heuristic is None or not isinstance(model, SearchModel):
            return _examined(model, saved, moves, question.seed, budget)
        from solvers.search.heuristics import Guided

        guided = Guided(model, resolved(heuristic, "a heuristic", "heuristic"), budget)
        with Guest(budget, GRACE_SECONDS) as guest:
            return guest.do(lambda: _examined(guided, None, moves, question.seed, budget))

    try:
        found = budget.supervise(work)
    except Stopped:
        found = Check(model.kind, "nothing", note=budget.why_stopped(), is_finished=False)
    found.note = budget.noted(found.note)
    return found


def _saved(solution: object, kind: str) -> Saved:
    if isinstance(solution, str | os.PathLike):
        return read_saved(Path(solution), kind)
    if kind == "game":
        from solvers.games.analysis.match import Match

        solution = solution.to_json(games=True) if isinstance(solution, Match) else solution
    return as_saved(solution.to_json() if isinstance(solution, Result) else solution, kind)


def _examined(model: Model, saved: Saved | None, moves: str | Sequence[Any], seed: int, budget: Budget) -> Check:
    budget.activity = "checking"
    with METER.stopping_when(budget.exhausted):
        if isinstance(model, ConstraintModel):
            grounded = _grounded(model)  # also first, since a mistake in the spec must not pass for one in a solution
            return grounded if saved is None else audit(model, saved, [], budget)
        opening = list(map(str, read_moves(model, moves) if isinstance(moves, str) else moves))
        if saved is not None:
            return audit(model, saved, opening, budget)
        Painter(model.scope, model.spec.view).pictures(model.values(positions(model, replay(model, opening))[-1]))
        from solvers.checking import check_rules

        return _surveyed(model.kind, check_rules(model, budget, seed))


def _grounded(model: ConstraintModel) -> Check:
    ground(model, get_args(Global))
    generators_of(model)
    model.hints()
    return Check(model.kind, f"{counted(model.size, 'variable')} and {counted(len(model.entries), 'constraint')}")


def _surveyed(kind: str, survey: Survey) -> Check:
    checked = f"{'all ' * survey.exhaustive}{counted(survey.positions, 'position')}"
    return Check(
        kind,
        checked + (f" and {counted(survey.games, 'whole random game')}" if survey.games else ""),
        faults=list(map(str, survey.faults)),
        warnings=list(map(str, survey.warnings)),
        claims=[{"claim": claim.text, "holds": claim.holds, "tested": claim.tested} for claim in survey.claims],
        complete=survey.exhaustive,
        note=survey.note or None,
    )
