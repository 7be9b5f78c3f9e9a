"""Trying a spec's rules out, to find their faults before a search does."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random

from modeling.errors import SpecError
from modeling.meter import METER, Stopped
from modeling.rules.claims import Claim
from modeling.rules.game import GameModel
from modeling.rules.lines import examine, reached_by
from modeling.rules.model import Move, Position, RulesModel
from modeling.rules.sample import Sample

_MOST_GAMES = 1000
_LONGEST_GAME = 5000
_SUSPECT_GAME = 2000


@dataclass
class Survey:
    """What has been found so far."""

    positions: int = 0
    """How many were examined."""
    warnings: list[SpecError] = field(default_factory=list)
    exhaustive: bool = False
    """They are all that the start leads to."""
    games: int | None = None
    """How many random games were played to their end."""
    claims: list[Claim] = field(default_factory=list)
    note: str | None = None
    """Why it stopped short."""

    @property
    def faults(self) -> list[SpecError]:
        return [claim.counterexample for claim in self.claims if claim.counterexample and claim.required]


def survey_of(sample: Sample, claims: Iterable[Claim]) -> Survey:
    warnings = [*sample.faults_past_goals[:1], *_shared_labels(sample.model, sample.moves.values())]
    warnings += [claim.counterexample for claim in claims if claim.counterexample and not claim.required]
    return Survey(len(sample.moves), warnings, sample.exhaustive, claims=list(claims))


def play_random_games(model: GameModel, random: Random, seconds: float) -> Survey:
    """A fault is raised, with the moves that led to it. `Stopped` only ends the play."""
    deadline = time.monotonic() + seconds
    positions = games = 0
    shared: list[SpecError] = []
    off_scale: list[SpecError] = []
    longest: list[Move] = []
    with suppress(Stopped):
        for _ in range(_MOST_GAMES):
            position, occurrences = model.initial, Counter([model.key(model.initial)])
            line: list[Move] = []
            while len(line) < _LONGEST_GAME and time.monotonic() < deadline:
                METER.poll()
                with reached_by(model, line):
                    moves = examine(model, position, *model.evaluations.values(), *model.features.values())
                positions += 1
                shared = shared or _shared_labels(model, [moves])
                if not moves or occurrences[model.key(position)] == model.repetition:
                    games += 1
                    break
                off_scale = off_scale or _off_scale(model, position)
                line += random.choices(moves, [move.amount for move in moves])
                position = line[-1].after
                occurrences[model.key(position)] += 1
                longest = max(longest, line, key=len)
    endless = [_endless(model, longest)] if not games and len(longest) >= _SUSPECT_GAME else []
    return Survey(positions, [*shared, *off_scale, *endless], games=games)


def _off_scale(model: GameModel, position: Position) -> list[SpecError]:
    """Chance averages estimates with results, so one past 1 would be preferred to a win."""
    for name, node in model.evaluations.items() if model.chance and all(e.winner for e in model.endings) else ():
        if abs(estimate := model.number_of(node, position, "an evaluation")) > 1:
            message = f"the evaluation '{name}' gives {estimate:g}, which outranks a win"
            where = f"in the position {model.describe(position)}"
            return [SpecError(message, node.place, "in a game with `chance`, keep it between -1 and 1", where)]
    return []


def _endless(model: GameModel, line: Sequence[Move]) -> SpecError:
    message = f"no random game came to an end, and one went on for {len(line):,} moves"
    if all(move.rule.is_chance for move in line[-_SUSPECT_GAME // 2 :]):
        note = "chance moves whenever one of its rules gives a move, so each needs a `when`"
        return SpecError(message, line[-1].rule.name.start, note)
    return SpecError(message, model.endings[0].when.place if model.endings else model.spec.place)


def _shared_labels(model: RulesModel, choices: Iterable[Sequence[Move]]) -> list[SpecError]:
    """A warning for the first two moves that nobody could tell apart."""
    for moves in choices:
        results = {move.label: move.after for move in moves}
        for move in moves:
            if results[move.label] != move.after:
                where = f"in the position {model.describe(move.before)}"
                return [SpecError(f"two different moves have the label '{move}'", move.rule.name.start, where)]
    return []
