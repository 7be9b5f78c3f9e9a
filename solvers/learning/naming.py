"""Finds the agent that a text names: `random`, a backend, an agent of the spec or a trained file.

Options follow a colon: `alphabeta:depth=4`. Specs and trained files name agents too, so no text here can name Python.
"""

from __future__ import annotations

import os
import re
from pathlib import Path

from modeling.confinement import may_read
from modeling.errors import SpecError
from modeling.expressions.lookaround import hindsight
from modeling.rules.agents import DeclaredAgent
from solvers.core.backends import BACKENDS
from solvers.core.registry import canonical
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import built_in
from solvers.games.agents.policy import PolicyAgent
from solvers.games.agents.spec_agent import SpecAgent
from solvers.games.agents.user_evaluation import UserEvaluation
from solvers.games.base.game import FullGame


def agent_named(text: str, rules: FullGame, evaluation: UserEvaluation | None = None) -> Agent:
    """A spec's agent hides a backend of the same name."""
    name, _, settings = (part.strip() for part in text.partition(":"))
    if rules.model and (declared := rules.model.agents.get(name)):
        try:
            return SpecAgent(text, rules.model, declared, _searcher(text, declared, rules, settings, evaluation))
        except SpecError as error:
            raise error.at(declared.name.start) from None
    if file := re.fullmatch(r"(.+\.json)(?::(.*))?", text, re.IGNORECASE):
        return _trained(text, Path(file[1]), rules, file[2] or "", evaluation)
    is_file = may_read(Path(name)) and os.path.isfile(name)  # noqa: PTH113 (it never raises)
    if is_file and name not in (*BACKENDS, "random", "human"):
        return _trained(text, Path(name), rules, settings, evaluation)
    return built_in(text, rules, evaluation)


def _searcher(
    name: str, declared: DeclaredAgent, rules: FullGame, overrides: str, evaluation: UserEvaluation | None
) -> Agent | None:
    engine, _, own = (declared.backend or "").partition(":")
    settings = [own, declared.settings, overrides]
    if declared.extend and hindsight(declared.extend) > 2:
        settings.append("table=false")  # a score above the horizon would depend on how its position was reached
    text, searcher = ",".join(filter(None, settings)), None
    if declared.trained:
        searcher = _trained(name, declared.trained, rules, text, evaluation)
    elif declared.backend:
        searcher = built_in(f"{engine}:{text}".rstrip(":"), rules, evaluation)
    elif overrides or evaluation:
        raise SpecError(f"{declared.name} does not search, so it takes no options")
    if searcher and (declared.extend or declared.prefer) and not _can_extend(engine, rules):
        raise SpecError("only alphabeta can be combined with `extend` or `prefer`")
    return searcher


def _can_extend(engine: str, rules: FullGame) -> bool:
    """A trained agent names no engine, and searches with alpha-beta unless there is chance."""
    backend = BACKENDS.get(canonical(engine))
    return bool(backend and backend.extends) if engine else not rules.has_chance


def _trained(name: str, path: Path, rules: FullGame, settings: str, evaluation: UserEvaluation | None) -> Agent:
    from solvers.games.agents.policy_file import is_policy_file, load_policy

    if is_policy_file(path):
        if settings or evaluation:
            raise SpecError(f"{path} is a policy, which does not search, so it takes no options")
        return PolicyAgent(name, load_policy(path), rules)
    from solvers.learning.agent import trained_agent

    if evaluation:
        raise SpecError(f"{name} plays by what it has learned, so it takes no evaluation")
    return trained_agent(name, path, rules, settings)
