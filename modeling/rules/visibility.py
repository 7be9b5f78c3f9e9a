"""Which elements of the state each player sees."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.evaluator import Evaluator
from modeling.expressions.lookaround import BEYOND_THE_STATE
from modeling.expressions.nodes import Constant, Local, Node, reads, walk
from modeling.expressions.scope import Scope
from modeling.expressions.values import Cell, Value
from modeling.source import Text
from modeling.spec.schema import GameVariable

VIEWER, INDEX = "viewer", "index"


class Unseen(Enum):
    UNSEEN = "?"

    def __repr__(self) -> str:
        return "?"

    __str__ = __repr__


UNSEEN = Unseen.UNSEEN
"""Stands for an element that is hidden from the viewer."""


@dataclass(frozen=True, eq=False)
class Visibility:
    """The `visible` of one part of the state."""

    declaration: Declaration
    condition: Node

    @cached_property
    def reads_index(self) -> bool:
        return any(isinstance(tree, Local) and tree.name == INDEX for tree in walk(self.condition))

    @cached_property
    def indices(self) -> Sequence[Value]:
        """Of each element. With several dimensions it is a cell."""
        return [keys[0] if len(keys) == 1 else Cell(keys) for keys in self.declaration.indices()]

    def mask(self, evaluator: Evaluator, state: dict[str, Value], viewer: str) -> list[bool]:
        """Whether the viewer sees each element."""
        holds = evaluator.condition(self.condition)
        if not self.reads_index:
            return [bool(holds({VIEWER: viewer}, state))] * self.declaration.size
        return [bool(holds({VIEWER: viewer, INDEX: index}, state)) for index in self.indices]

    def masked(self, evaluator: Evaluator, state: dict[str, Value], viewer: str) -> Value:
        declaration, mask = self.declaration, self.mask(evaluator, state, viewer)
        if all(mask):
            return state[declaration.name]
        elements = zip(declaration.elements(state[declaration.name]), mask, strict=True)
        return declaration.shaped([element if is_seen else UNSEEN for element, is_seen in elements])


def parse_visibility(scope: Scope, state: Mapping[Text, GameVariable]) -> dict[str, Visibility]:
    """For the parts of the state that are not always visible."""
    found = {}
    for name, text in ((name, variable.visible) for name, variable in state.items() if variable.visible):
        frame = scope.frame([Text(VIEWER, text.start), Text(INDEX, text.start)])
        visibility = Visibility(scope.declarations[str(name)], condition := frame.expression(text))
        if used := sorted(reads(condition) & BEYOND_THE_STATE):
            raise SpecError(f"`{used[-1]}` depends on the moves, so `visible` cannot depend on it", text.start)
        if visibility.reads_index and not visibility.declaration.dimensions:
            raise SpecError(f"'{name}' has no `shape`, so it has no `index`", text.start)
        if not (isinstance(condition, Constant) and condition.value is True):
            found[str(name)] = visibility
    return found
