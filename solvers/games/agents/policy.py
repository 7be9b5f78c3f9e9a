"""A policy in the spec's own words: for each information set, a probability for each move. It plays as an agent."""

from __future__ import annotations

import hashlib
import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.values import spelled
from modeling.rules.visibility import UNSEEN
from modeling.spec.fingerprint import rules_of
from solvers.core.primitives import Random
from solvers.games.base.game import FullGame
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.lots import draw_weighted

_MOVER = "mover="
_FEW_FACTS = 3


class Step(NamedTuple):
    """What one move, anybody's, adds to a player's knowledge."""

    move: str | None
    """Its label, if it was the player's own."""
    facts: tuple[str, ...]
    """What the player then sees that it did not before."""


class Situation(NamedTuple):
    """An information set."""

    player: int
    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Policy:
    game: str
    rules: Mapping[str, str]
    """A digest of each part of the rules that it is for."""
    shares: Mapping[Situation, Mapping[str, float]]
    is_complete: bool
    """It has every information set. Otherwise the moves of those that it lacks are equally likely."""

    def check_fits(self, name: str, rules: FullGame) -> None:
        ours = digests_of(rules)
        if differences := [part for part in {**ours, **self.rules} if ours.get(part) != self.rules.get(part)]:
            theirs = f"it is for {self.game}" if self.game != name_of_game(rules) else ""
            note = theirs or f"they differ in {', '.join(differences)}"
            raise SpecError(f"{name} is a policy for other rules than this game's", None, note)

    def in_words(self) -> Iterator[tuple[Situation, str]]:
        """Each set in short: the player's own moves in brackets, and what it saw that could have been otherwise."""
        seen: dict[tuple[int, str | None], dict[Step, int]] = defaultdict(dict)
        paths, nodes = [], 0
        for player, steps in self.shares:
            node, path = -1 - player, []
            for step in steps:
                path.append(place := (node, step.move))
                if (node := seen[place].setdefault(step, nodes)) == nodes:
                    nodes += 1
            paths.append(path)
        common = {place: set.intersection(*(set(step.facts) for step in steps)) for place, steps in seen.items()}
        for situation, path in zip(self.shares, paths, strict=True):
            told = (_told(step, common[place]) for step, place in zip(situation.steps, path, strict=True))
            yield situation, "; ".join(filter(None, told))


def _told(step: Step, common: set[str]) -> str:
    """The `common` facts hold whatever happens at this point. A few are told if there is nothing else to tell."""
    news = [fact for fact in step.facts if fact not in common]
    if step.move is not None:
        return " ".join([f"[{step.move}]", ", ".join(news)]).rstrip()
    rest = [fact for fact in step.facts if not fact.startswith(_MOVER) and not fact.endswith(f"={UNSEEN}")]
    return ", ".join(news or (rest if len(rest) <= _FEW_FACTS else []))


class Wording:
    """Puts knowledge into words. Stored policies are looked up by them, so they must never change."""

    def __init__(self, rules: FullGame) -> None:
        self._rules = rules
        self._step = lru_cache(2**16)(self._new_step)

    def __call__(self, known: Knowledge) -> Situation:
        views = pairwise([self._rules.observation(known.start, known.player), *known.observations])
        return Situation(
            known.player, tuple(self._step(move, *view) for move, view in zip(known.own, views, strict=True))
        )

    def _new_step(self, move: str | None, before: Hashable, after: Hashable) -> Step:
        old = set(_facts(self._rules, before))
        return Step(move, tuple(fact for fact in _facts(self._rules, after) if fact not in old))


def _facts(rules: FullGame, observation: Any) -> Iterator[str]:
    mover, seen = observation
    if rules.model:
        for declaration, value in zip(rules.model.state.values(), seen, strict=True):
            for keys, element in zip(declaration.indices(), declaration.elements(value), strict=True):
                index = f"[{', '.join(map(spelled, keys))}]" if keys else ""
                shown = str(element).lower() if isinstance(element, bool) else spelled(element)
                yield f"{declaration.name}{index}={shown}"
    else:
        yield _canonical(seen)
    yield _MOVER + rules.players[mover]


def _canonical(value: Any) -> str:
    """As `repr`, but the same in every process, where the order of a set is not."""
    if isinstance(value, frozenset):
        return f"{{{', '.join(sorted(map(_canonical, value)))}}}"
    if isinstance(value, tuple):
        return f"({', '.join(map(_canonical, value))})"
    return repr(value)


def name_of_game(rules: FullGame) -> str:
    return str(rules.model.spec.name or "a game without a name") if rules.model else type(rules.game).__name__


def digests_of(rules: FullGame) -> dict[str, str]:
    """Of a class, only its name, its players and how it starts can be told."""
    start = [list(_facts(rules, rules.observation(rules.game.initial, seat))) for seat in range(len(rules.players))]
    parts = rules_of(rules.model.spec) if rules.model else {"the class": name_of_game(rules)}
    parts = {part: written for part, written in parts.items() if written is not None} | {"the start": start}
    return {part: hashlib.sha256(json.dumps(parts[part], sort_keys=True).encode()).hexdigest()[:16] for part in parts}


class PolicyAgent:
    def __init__(self, name: str, policy: Policy, rules: FullGame) -> None:
        policy.check_fits(name, rules)
        self.name, self._policy, self._wording = name, policy, Wording(rules)

    def choose(self, job: GameJob) -> Answer:
        known = job.known
        shares = self._policy.shares.get(self._wording(known))
        if shares is None and not self._policy.is_complete:
            shares = dict.fromkeys(known.legal, 1 / len(known.legal))
        if shares is None or set(shares) != set(known.legal):
            lacks = "an information set" if shares is None else f"the moves {', '.join(known.legal)}"
            raise SpecError(f"{self.name} is damaged, or is for another game: it lacks {lacks}")
        policy = [shares[label] for label in known.legal]
        return Answer(None, False, [draw_weighted(np.array(policy), Random(job.seed))], policy=policy)
