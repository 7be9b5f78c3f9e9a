"""Why a move is illegal: the rule that would give it, and the key of that rule that forbids it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.evaluator import Names
from modeling.expressions.execution import assigner
from modeling.expressions.nodes import Clause, Node
from modeling.expressions.values import items_of
from modeling.meter import METER
from modeling.rules.game import GameModel
from modeling.rules.model import Move, Position, RulesModel
from modeling.rules.rules import Rule

CONSIDERED_BINDINGS = 20_000
_SHOWN_LABELS = 30


class IllegalMove(SpecError):
    """A move or a plan that the rules forbid, as opposed to a fault in the rules."""


class _Candidate(NamedTuple):
    label: str
    rule: Rule
    bindings: Names
    broken: tuple[Node, ...]
    """The filters of `for` that do not hold."""


def tidy(label: str) -> str:
    return " ".join(label.split())


def choices_among(labels: Sequence[str]) -> str:
    listed = ", ".join([*labels[:_SHOWN_LABELS], "..."] if len(labels) > _SHOWN_LABELS else labels)
    return f"the legal moves are: {listed}" if labels else "there is no legal move"


def conceivable_labels(model: RulesModel, position: Position) -> list[str]:
    return [candidate.label for candidate in _candidates(model, position)]


@METER.interpreting()
def why_illegal(model: RulesModel, position: Position, label: str) -> IllegalMove:
    if isinstance(model, GameModel) and (ending := model.ending(position)):
        return IllegalMove(f"'{label}' is illegal: the game is over, by this `end` rule", ending.when.place)
    legal = model.actions(position)
    labels = [move.label for move in legal]
    choices = choices_among(labels)
    matches = [candidate for candidate in _candidates(model, position) if candidate.label == label]
    if not matches:
        message = f"'{label}' is illegal: no rule's `for` gives such a move here"
        return IllegalMove(message, None, did_you_mean(label, labels), choices)
    nearest = min(matches, key=lambda candidate: len(candidate.broken))
    reason, node = _objection(model, position, nearest, legal)
    return IllegalMove(f"'{label}' is illegal: {reason}", node.place if node else nearest.rule.name.start, choices)


def _objection(
    model: RulesModel, position: Position, candidate: _Candidate, legal: Sequence[Move]
) -> tuple[str, Node | None]:
    rule = candidate.rule
    if legal and legal[0].rule.is_chance and not rule.is_chance:
        return f"chance moves first, by the rule '{legal[0].rule.name}'", legal[0].rule.when
    if candidate.broken:
        return f"the `for` of the rule '{rule.name}' leaves it out", candidate.broken[0]
    outcome = model.attempt(rule, candidate.bindings, position)
    if isinstance(outcome, Move):
        rival = legal[0]
        reason = f"its `priority` in the rule '{rule.name}' is {outcome.priority}, and that of '{rival}' is higher"
        return f"{reason}, {rival.priority}", rule.priority or rival.rule.priority
    if outcome == "weight":
        return f"the rule '{rule.name}' gives it a `weight` of 0", rule.amount
    return f"the `{outcome}` of the rule '{rule.name}' does not hold", rule.when if outcome == "when" else rule.ensure


def _candidates(model: RulesModel, position: Position) -> Iterator[_Candidate]:
    """The moves that there would be with no filters or guards. Unguarded, a rule may fail, which is no fault."""
    for rule in (*model.rules, *(model.chance if isinstance(model, GameModel) else ())):
        for bindings, broken in islice(_bindings(model, position, rule.clauses, {}, ()), CONSIDERED_BINDINGS):
            with suppress(SpecError):
                for name in (model.label(rule, bindings, position), *model.aliases(rule, bindings, position)):
                    yield _Candidate(tidy(name), rule, bindings, broken)


def _bindings(
    model: RulesModel, position: Position, clauses: Sequence[Clause], names: Names, broken: tuple[Node, ...]
) -> Iterator[tuple[Names, tuple[Node, ...]]]:
    if not clauses:
        yield names, broken
        return
    clause = clauses[0]
    bind = assigner(model.scope.evaluator, clause.target)
    with suppress(SpecError):
        for item in items_of(model.value_of(clause.sequence, position, dict(names))):
            bind(inner := dict(names), {}, item)
            failed = [test for test in clause.filters if not _holds(model, position, test, inner)]
            yield from _bindings(model, position, clauses[1:], inner, (*broken, *failed))


def _holds(model: RulesModel, position: Position, test: Node, names: Names) -> bool:
    try:
        return bool(model.value_of(test, position, dict(names)))
    except SpecError:
        return False
