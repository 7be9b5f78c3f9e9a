"""Looking for mistakes in the rules of a puzzle or a game, and testing what a puzzle claims."""

from __future__ import annotations

from modeling.meter import METER, Stopped
from modeling.rules.checks import Survey
from modeling.rules.game import GameModel
from modeling.rules.search import SearchModel
from solvers.checking.games import check_game
from solvers.checking.puzzles import check_puzzle
from solvers.core.budget import Budget


def check_rules(model: SearchModel | GameModel, budget: Budget, seed: int = 0) -> Survey:
    """What exploring finds, to the end where the budget allows. Only then can a claim be found to hold.

    A rule that fails raises its `SpecError`. A budget that ends before the first position raises `Stopped`.
    """
    with METER.stopping_when(budget.exhausted):
        survey = check_game(model, budget, seed) if isinstance(model, GameModel) else check_puzzle(model, budget, seed)
    if budget.exhausted() and not survey.positions:
        raise Stopped
    if budget.exhausted() and (not survey.exhaustive or any(claim.holds is None for claim in survey.claims)):
        survey.note = budget.why_stopped()
    return survey
