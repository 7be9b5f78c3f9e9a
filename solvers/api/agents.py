"""From what a caller gives as an agent to one that can play. Only here can an agent's text name Python."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import modeling
from modeling.errors import SpecError, did_you_mean
from modeling.loading.reading import read_spec
from modeling.rules.game import GameModel
from modeling.spec.fingerprint import rules_of
from solvers.api.engine import Engine
from solvers.api.user_code import is_reference, loaded, resolved
from solvers.core.backends import BACKENDS, Backend
from solvers.core.foreign import name_of
from solvers.core.own_backends import own_backend, plain_function
from solvers.core.question import Question
from solvers.core.refusals import check_applies
from solvers.core.registry import backend_names, canonical, find_backend
from solvers.games.agents.base import Agent
from solvers.games.agents.engine_agent import Effort, EngineAgent
from solvers.games.agents.guest_agent import GuestAgent
from solvers.games.agents.policy import Policy, PolicyAgent
from solvers.games.agents.user_agent import UserAgent
from solvers.games.agents.user_evaluation import UserEvaluation
from solvers.games.base.game import FullGame
from solvers.learning.naming import agent_named

_OTHER_SPEC = re.compile(r"(?P<file>(?:[a-z]:)?[^:]+\.ya?ml)(?::(?P<agent>.*))?", re.IGNORECASE)


def agent_of(given: Any, rules: FullGame) -> Agent:
    """A name with options, `FILE.py:NAME`, `OTHER.yaml:NAME`, an `Engine`, or the user's own function or object."""
    if isinstance(policy := getattr(given, "strategy", None), Policy):
        return PolicyAgent(f"policy of {given.agents[0]}", policy, rules)
    if isinstance(given, Engine):
        return _named(given.name, given.text, rules, given.evaluation)
    return _named(given, given, rules) if isinstance(given, str) else _own(given, name_of(given), rules)


def check_seats(agents: Sequence[Any], rules: FullGame) -> None:
    if isinstance(agents, str) or len(agents) != len(rules.players):
        given = 1 if isinstance(agents, str) else len(agents)
        message = f"the game has {len(rules.players)} seats, so it takes {len(rules.players)} agents, and not {given}"
        raise SpecError(message, None, f"give one for each of {', '.join(rules.players)}; a name may be repeated")


def runs_user_code(given: Any) -> bool:
    if isinstance(given, Engine):
        return given.evaluation is not None or runs_user_code(given.text)
    if not isinstance(given, str):
        return True
    return any(map(is_reference, re.split("[=,]", given))) or _is_plugin(given.partition(":")[0])


def _is_plugin(name: str) -> bool:
    return canonical(name) not in (*BACKENDS, "random", "human") and canonical(name) in backend_names()


def _own(given: Any, name: str, rules: FullGame, settings: str = "") -> Agent:
    """The user's function or object, or a backend's row."""
    if not isinstance(given, Backend):
        return UserAgent(given, name, rules)
    row = own_backend(given)
    check_applies(row, rules.game, Question())
    options = row.options(settings)
    return (
        EngineAgent(name, row, options, Effort.model_validate({}))
        if row.low_level
        else UserAgent(plain_function(row), name, rules)
    )


def _named(name: str, text: str, rules: FullGame, evaluation: Any = None) -> Agent:
    head, _, settings = text.partition(":")
    if head.strip() not in rules.agents:
        if is_reference(text):
            return _own(loaded(text), name, rules)
        if _is_plugin(head):
            return _own(find_backend(head)[0], name, rules, settings)
        if other := _OTHER_SPEC.fullmatch(text.strip()):
            home, entry = _same_game(other["file"], rules), other["agent"] or ""
            _check_declared(entry.partition(":")[0].strip(), other["file"], home)
            return GuestAgent(name, _named(name, entry, home, evaluation), home)
    kept = []
    for setting in settings.split(","):
        key, _, value = (part.strip() for part in setting.partition("="))
        if key == "evaluation" and is_reference(value):
            evaluation = value
        else:
            kept.append(setting)
    if evaluation is None:
        return agent_named(text, rules)
    own = UserEvaluation(resolved(evaluation), name_of(evaluation), rules)
    agent: Any = agent_named(f"{head}:{','.join(kept)}".rstrip(":"), rules, own)
    named: Agent = replace(agent, name=name)
    return named


def _same_game(file: str, rules: FullGame) -> FullGame:
    """The other spec, with the params that this game was given."""
    if not rules.model:
        raise SpecError(f"an agent of {file} plays only a spec's game, and not a class's")
    spec, declared = rules.model.spec, read_spec(file).params
    files = {spec.place.source, *(name.start.source for name in spec.state)}
    given = {
        str(name): value for name, value in spec.params.items() if name.start.source not in files and name in declared
    }
    other = modeling.load(file, given)
    if not isinstance(other, GameModel):
        raise SpecError(f"{file} is `kind: {other.kind}`, so it has no agents")
    ours, theirs = rules_of(spec), rules_of(other.spec)
    if differences := [part for part in ours if ours[part] != theirs.get(part)]:
        note = "its agents may play if it `extends` this game, and leaves the rules as they are"
        raise SpecError(f"{file} has other rules than this game: they differ in {', '.join(differences)}", None, note)
    return FullGame(other)


def _check_declared(name: str, file: str, home: FullGame) -> None:
    if name not in home.agents:
        message = f"{file} has no agent '{name}'" if name else f"say which agent of {file} plays, as in {file}:NAME"
        known = f"its agents are {', '.join(home.agents)}" if home.agents else "it declares no `agents`"
        raise SpecError(message, None, did_you_mean(name, home.agents), known)
