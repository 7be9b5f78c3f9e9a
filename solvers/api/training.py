"""Learning an agent."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Unpack

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from modeling.spelling import option
from solvers.api.agents import agent_of
from solvers.api.game_jobs import prepared, timed, with_clock
from solvers.api.running import Resources
from solvers.core.inputs import kind_of
from solvers.core.question import instance_of, path, whole
from solvers.learning.schedules import MOST_GAMES
from solvers.learning.training import Course, Training, run_course


def train(
    model: Any,
    learner: str | None = None,
    *,
    games: int | None = None,
    out: str | Path | None = None,
    examples: Any = (),
    resume: str | Path | None = None,
    opponent: Any = None,
    test_games: int = 100,
    spec: str | None = None,
    **resources: Unpack[Resources],
) -> Training:
    """Learn an agent for a loaded game spec, and save it in `out`. The arguments are those of `solve train`.

    With `spec`, the words that name the model on a command line, the file records the command that makes it.
    """
    if kind_of(model) != "game" or not isinstance(model, GameModel):
        raise SpecError("training is for a spec of `kind: game`")
    instance_of("a name", str | None)("learner", learner)
    job, question = prepared("train", model, resources)
    is_evaluation = opponent is None or (isinstance(opponent, str) and opponent in ("", *model.evaluations))
    rival = None if is_evaluation else agent_of(opponent, job.rules)
    is_several = isinstance(examples, Iterable) and not isinstance(examples, str)
    course = Course(
        learner,
        None if games is None else whole(0, MOST_GAMES)("games", games),
        new_file(model) if out is None and not resume else path("out", resume if out is None else out),
        [path("examples", each) for each in (examples if is_several else [examples])],
        path("resume", resume) if resume else None,
        rival.name if rival else opponent,
        whole(0, 2**31)("test_games", test_games),
        spec,
        rival,
    )
    return timed(job, question, lambda: run_course(with_clock(job, None), course))


def new_file(model: GameModel) -> Path:
    """A name that the user did not choose never replaces a file."""
    stem = re.sub(r"\W+", "-", str(model.spec.name or Path(model.spec.place.source.name).stem).lower())[:60]
    file = Path(f"{stem.strip('-') or 'game'}-agent.json")
    if os.path.lexists(file):
        ways = f"go on from it with {option('resume', str(file))}, or name a file with {option('out')}"
        raise SpecError(f"{file} exists already", None, ways)
    return file
