"""Learning an agent."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Unpack

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.api.running import Resources, supervised
from solvers.core.inputs import kind_of
from solvers.core.question import RESOURCES, Question
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.training import Course, Training, run_course


def train(
    model: Any,
    learner: str | None = None,
    *,
    games: int,
    out: str | Path,
    examples: Sequence[str | Path] = (),
    resume: str | Path | None = None,
    opponent: str | None = None,
    test_games: int = 100,
    **resources: Unpack[Resources],
) -> Training:
    """Learn an agent for a loaded game spec, and save it in `out`. The arguments are those of `solve train`."""
    if kind_of(model) != "game" or not isinstance(model, GameModel):
        raise SpecError("training is for a spec of `kind: game`")
    if games < 0 or test_games < 0:
        raise SpecError("a number of games cannot be negative")
    paths = [Path(path) for path in ([examples] if isinstance(examples, str | Path) else examples)]
    course = Course(learner, games, Path(out), paths, Path(resume) if resume else None, opponent, test_games)
    question = Question.of("train", resources, RESOURCES)
    budget = question.spending()
    return supervised(budget, lambda: run_course(GameJob(Line.after(model), budget, seed=question.seed), course))
