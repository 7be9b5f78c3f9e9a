"""What an evaluation makes of one position, term by term."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.expressions.values import Value
from modeling.rules.game import GameModel
from modeling.rules.lines import reached_by
from modeling.rules.terms import terms
from modeling.source import Text
from solvers.core.saved import RESULT_VERSION
from solvers.games.base.line import Line


@dataclass(frozen=True)
class Evaluation:
    expression: str
    total: Any
    """None if the time ran out first."""
    terms: list[dict[str, Any]] = field(default_factory=list)
    """Each has its `term` and its `value`."""
    features: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> dict[str, Any]:
        return {"version": RESULT_VERSION, **vars(self)}


def by_terms(model: GameModel, line: Line, expression: str | None) -> Evaluation:
    """Of one of the spec's evaluations, by default the first, or of any expression."""
    named = model.spec.evaluations
    name = Text(expression) if expression is not None else next(iter(named), None)
    if name is None:
        raise SpecError("this game names no evaluations", None, "give an expression after the spec")
    text = named.get(name, name)

    def value(node: Node) -> Value:
        with reached_by(model, line.actions(), line.state):
            return model.value_after(node, line.states)

    return Evaluation(
        str(name),
        value(model.scope.expression(text)),
        [{"term": spelling, "value": value(node)} for spelling, node in terms(model.scope, text)],
        {feature: value(node) for feature, node in model.features.items()},
    )
