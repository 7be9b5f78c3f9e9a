"""Tests of what a puzzle's spec claims: that its heuristics never overestimate, and that it knows the way back."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.rules.lines import reached_by, spelled_line, whereabouts
from modeling.rules.model import Move, Position
from modeling.rules.sample import Sample
from modeling.rules.search import SearchModel
from modeling.source import Text


@dataclass(frozen=True)
class Claim:
    text: str
    """Such as "the heuristic 'gaps' is consistent"."""
    tested: int
    """How many positions it was tried on."""
    counterexample: SpecError | None
    required: bool = True
    """Whether answers can be wrong without it. A* only works harder under an inconsistent heuristic."""


def exceeds(a: float, b: float) -> bool:
    """Whether a is greater by more than rounding can explain."""
    return a > b and not math.isclose(a, b, rel_tol=1e-12, abs_tol=1e-12)


def tested_claims(sample: Sample) -> Iterator[Claim]:
    model = sample.model
    for name, heuristic in model.heuristics.items():
        yield from _heuristic_claims(sample, name, heuristic)
    if model.backward:
        text = "every move is reversible" if model.spec.reversible else "`backward` undoes exactly the moves"
        moves = (move for moves in sample.moves.values() for move in moves)
        yield Claim(text, len(sample.moves), false_way_back(model, moves))


def _heuristic_claims(sample: Sample, name: str, heuristic: Node) -> Iterator[Claim]:
    model, ways = sample.model, sample.ways_home()
    h = cache(partial(model.number_of, heuristic, role="a heuristic"))

    def refuted(message: str, position: Position, *notes: str) -> SpecError:
        place, where = model.spec.heuristics[Text(name)].start, whereabouts(model, sample.line_to(position), position)
        return SpecError(f"the heuristic '{name}' {message}", place, *where, *notes)

    def overestimates() -> Iterator[SpecError]:
        for at, (cost, move) in ways.items():
            if exceeds(h(position := sample.positions[at]), cost):
                plan = []
                while move:
                    plan.append(move)
                    move = ways[model.key(move.after)][1]
                note = f"the plan: {spelled_line(plan)}" if plan else "this position is a goal"
                yield refuted(f"is not admissible: it gives {h(position)}, but a plan costs {cost}", position, note)

    def sudden_drops() -> Iterator[SpecError]:
        for moves in sample.moves.values():
            for move in moves:
                if model.key(move.after) in sample.moves and exceeds(h(move.before), move.amount + h(move.after)):
                    drop = f"from {h(move.before)} to {h(move.after)} over '{move}', which costs {move.amount}"
                    yield refuted(f"is not consistent: it falls {drop}", move.before)

    yield Claim(f"the heuristic '{name}' is admissible", len(ways), next(overestimates(), None))
    yield Claim(f"the heuristic '{name}' is consistent", len(sample.moves), next(sudden_drops(), None), required=False)


def false_way_back(model: SearchModel, moves: Iterable[Move]) -> SpecError | None:
    """A counterexample to `reversible` or `backward`, among these moves and the ways back from where they lead."""
    forward, backward = cache(model.actions), cache(model.backward_moves)
    claim = "`reversible` is false" if model.spec.reversible else "`backward` is wrong"
    for move in moves:
        with reached_by(model, None, move.after):
            ways_back = backward(move.after)
        if not _undone(model, move, ways_back):
            undoing = "move" if model.spec.reversible else "backward move"
            return _refuted(model, move, f"{claim}: no {undoing} undoes '{move}' at its cost of {move.amount}")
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
