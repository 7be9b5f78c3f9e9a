"""Looks for mistakes in a spec, or verifies a result."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, get_args

from modeling.constraints.flat import Global
from modeling.constraints.grounding import ground
from modeling.constraints.model import ConstraintModel
from modeling.constraints.symmetry import generators_of
from modeling.expressions.meter import METER
from modeling.loading import Model
from modeling.rules.checks import Survey
from modeling.rules.lines import positions, read_moves
from modeling.views.painter import Painter
from solvers.auditing import Check, audit
from solvers.budget import Budget
from solvers.checking import check_rules
from solvers.report.figures import counted
from solvers.saved import Saved


def examine(model: Model, saved: Saved | None, moves: str | Sequence[Any], seed: int, budget: Budget) -> Check:
    budget.activity = "checking"
    with METER.stopping_when(budget.exhausted):
        if isinstance(model, ConstraintModel):
            grounded = _grounded(model)  # also first, since a mistake in the spec must not pass for one in a solution
            return grounded if saved is None else audit(model, saved, [], budget)
        opening = list(map(str, read_moves(model, moves) if isinstance(moves, str) else moves))
        if saved is not None:
            return audit(model, saved, opening, budget)
        Painter(model.scope, model.spec.view).pictures(model.values(positions(model, opening)[-1]))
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
