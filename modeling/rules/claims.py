"""Tests of what a puzzle's spec claims: that its heuristics never overestimate, and that it knows the way back."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial

from modeling.errors import SpecError
from modeling.rules.lines import reached_by, spelled_line, whereabouts
from modeling.rules.model import Move, Position
from modeling.rules.rules import Rule
from modeling.rules.sample import Sample, Ways
from modeling.rules.search import SearchModel
from modeling.source import Text

ROUNDING = 1e-12

Estimates = Mapping[Hashable, float]
Mover = Callable[[Sequence[Rule], Position], Sequence[Move]]


@dataclass(frozen=True)
class Claim:
    text: str
    """Such as "the heuristic 'gaps' is consistent"."""
    tested: int = 0
    """How many positions it was tried on."""
    holds: bool | None = None
    """True only if those are all that the start leads to. None while it is undecided."""
    counterexample: SpecError | None = None
    required: bool = True
    """Whether a search can go wrong without it. A* only works harder under an inconsistent heuristic."""


def exceeds(a: float, b: float) -> bool:
    """Whether a is greater by more than rounding can explain."""
    are_exact = isinstance(a, int) and isinstance(b, int)
    return a > b and (are_exact or not math.isclose(a, b, rel_tol=ROUNDING, abs_tol=ROUNDING))


class Claims:
    """What is known of each claim, as a sample grows. A verdict is never taken back."""

    def __init__(self, sample: Sample) -> None:
        self._sample, self._model = sample, sample.model
        self._known: dict[str, Claim] = {}
        self.merged_state = self._model.unkeyed_influences(*self._model.heuristics.values())
        """State that matters but is `in_key: false`. With any, no exploration sees every position."""

    def __iter__(self) -> Iterator[Claim]:
        for name in self._model.heuristics:
            yield from (self.admissible(name), self.consistent(name))
        if self._model.backward:
            yield self.way_back()

    def admissible(self, name: str) -> Claim:
        return self._latest(Claim(f"the heuristic '{name}' is admissible"))

    def consistent(self, name: str) -> Claim:
        return self._latest(Claim(f"the heuristic '{name}' is consistent", required=False))

    def way_back(self) -> Claim:
        reversible = self._model.spec.reversible
        return self._latest(Claim("every move is reversible" if reversible else "`backward` undoes exactly the moves"))

    def are_settled(self) -> bool:
        """Whether there is no more to learn, once every position has been seen."""
        return bool(self.merged_state) or all(claim.holds is not None for claim in self)

    def record(self, claim: Claim, tested: int, counterexample: SpecError | None, is_exhaustive: bool) -> None:
        if (claim := self._latest(claim)).holds is None:
            holds = False if counterexample else True if is_exhaustive and not self.merged_state else None
            tested = max(tested, claim.tested)
            self._known[claim.text] = replace(claim, tested=tested, holds=holds, counterexample=counterexample)

    def test_heuristics(self) -> None:
        sample = self._sample
        ways = sample.ways_home() if self._model.heuristics else {}
        for column, name in enumerate(self._model.heuristics):
            h = {at: estimates[column] for at, estimates in sample.estimates.items()}
            overestimate, drop = self._overestimates(name, h, ways), self._sudden_drops(name, h)
            self.record(self.admissible(name), len(h), next(overestimate, None), sample.exhaustive)
            self.record(self.consistent(name), len(h), next(drop, None), sample.exhaustive)

    def test_way_back(self, seconds: float) -> None:
        sample, deadline = self._sample, time.monotonic() + seconds
        if not self._model.backward or self.way_back().holds is not None:
            return
        moves_from = cache(self._model.moves_by)
        for tested, (at, moves) in enumerate(sample.moves.items(), 1):
            counterexample = false_way_back(self._model, moves, sample.positions[at], moves_from)
            self.record(self.way_back(), tested, counterexample, sample.exhaustive and tested == len(sample.moves))
            if counterexample or time.monotonic() > deadline:
                return

    def _latest(self, claim: Claim) -> Claim:
        return self._known.get(claim.text, claim)

    def _overestimates(self, name: str, h: Estimates, ways: Ways) -> Iterator[SpecError]:
        for at, (cost, move) in ways.items():
            if exceeds(h[at], cost):
                plan = []
                while move:
                    plan.append(move)
                    move = ways[self._model.key(move.after)][1]
                note = f"the plan: {spelled_line(plan)}" if plan else "this position is a goal"
                yield self._refuted(name, f"is not admissible: it gives {h[at]}, but a plan costs {cost}", at, note)

    def _sudden_drops(self, name: str, h: Estimates) -> Iterator[SpecError]:
        for at, moves in self._sample.moves.items():
            for move in moves:
                if (to := self._model.key(move.after)) in h and exceeds(h[at], move.amount + h[to]):
                    drop = f"from {h[at]} to {h[to]} over '{move}', which costs {move.amount}"
                    yield self._refuted(name, f"is not consistent: it falls {drop}", at)

    def _refuted(self, name: str, message: str, at: Hashable, *notes: str) -> SpecError:
        model, position = self._model, self._sample.positions[at]
        where = whereabouts(model, self._sample.line_to(position), position)
        written = model.spec.heuristics.get(Text(name))  # the user's own function is not in the spec
        return SpecError(f"the heuristic '{name}' {message}", written.start if written else None, *where, *notes)


def false_way_back(
    model: SearchModel, moves: Iterable[Move], position: Position, moves_from: Mover | None = None
) -> SpecError | None:
    """A counterexample to `reversible` or `backward`, among these moves from a position and its ways back."""
    moves_from = moves_from or model.moves_by
    forward, backward = partial(moves_from, tuple(model.rules)), partial(moves_from, tuple(model.backward))
    claim = "`reversible` is false" if model.spec.reversible else "`backward` is wrong"
    for move in moves:
        with reached_by(model, None, move.after):
            ways_back = backward(move.after)
        if not _undone(model, move, ways_back):
            undoing = "move" if model.spec.reversible else "backward move"
            return _refuted(model, move, f"{claim}: no {undoing} undoes '{move}' at its cost of {move.amount}")
    with reached_by(model, None, position):
        ways_back = () if model.spec.reversible else backward(position)
    for back in ways_back:
        with suppress(SpecError):  # the start may not lead to this position, so its moves need not work
            if not _undone(model, back, forward(back.after)):
                return _refuted(model, back, f"{claim}: no move undoes '{back}' at its cost of {back.amount}")
    return None


def _undone(model: SearchModel, move: Move, replies: Iterable[Move]) -> bool:
    """A dearer move beside a cheaper one to the same position never matters, so the reply may also cost less."""
    origin = model.key(move.before)
    return any(model.key(reply.after) == origin and not exceeds(reply.amount, move.amount) for reply in replies)


def _refuted(model: SearchModel, move: Move, message: str) -> SpecError:
    ends = f"from {model.describe(move.before)}", f"to {model.describe(move.after)}"
    return SpecError(message, move.rule.name.start, *ends)
