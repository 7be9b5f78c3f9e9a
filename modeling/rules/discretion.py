"""Errors as a player may be shown them, in a game with hidden state. They are made only from what the player sees."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from modeling.errors import SpecError, did_you_mean
from modeling.expressions.evaluator import Names, State
from modeling.expressions.nodes import Node
from modeling.expressions.secrets import VeiledEvaluator
from modeling.meter import METER
from modeling.rules.game import GameModel
from modeling.rules.illegal import CONSIDERED_BINDINGS, IllegalMove, choices_among, tidy
from modeling.rules.model import Position
from modeling.rules.rules import Rule


@METER.interpreting()
def why_illegal_to_mover(model: GameModel, position: Position, label: str) -> IllegalMove:
    """It names the key that forbids the move only if the player could have worked that out."""
    illegal = f"'{label}' is illegal"
    if not (legal := model.actions(position)):
        return IllegalMove(f"{illegal}: the game is over")
    if legal[0].rule.is_chance:
        return IllegalMove(f"{illegal}: chance moves first")
    labels = sorted(move.label for move in legal)  # the rules' own order may follow what is hidden
    state = model.seen_by(position, position.mover).veiled()
    for reason, node in _objections(model.rules, state, label):
        return IllegalMove(f"{illegal}: {reason}", node.place, choices_among(labels))
    return IllegalMove(illegal, None, did_you_mean(label, labels), choices_among(labels))


def _objections(rules: Sequence[Rule], state: State, label: str) -> Iterator[tuple[str, Node]]:
    evaluator = VeiledEvaluator()
    for rule in rules:
        guards = [("for", "leaves it out", test) for clause in rule.clauses for test in clause.filters]
        guards += [("when", "does not hold", rule.when)] if rule.when else []
        unfiltered = evaluator.known_bindings([replace(clause, filters=()) for clause in rule.clauses])
        names: Names = {}
        with suppress(SpecError):
            for _ in islice(unfiltered(names, state), CONSIDERED_BINDINGS):
                if tidy(rule.labelled(evaluator, state, names)) == label:
                    for key, verdict, test in guards:
                        if evaluator.verdict(test, state, names) is False:
                            yield f"the `{key}` of the rule '{rule.name}' {verdict}", test


def discreet(error: SpecError) -> SpecError:
    """A fault in the rules, without the values, the position and the moves that its text would give away."""
    note = "the details would show what is hidden; `solve check` looks for such faults, and gives them in full"
    return SpecError("the rules have a fault here", error.place, note)
