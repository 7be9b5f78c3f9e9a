"""Which elements of the state each player sees."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial

from modeling.errors import SpecError
from modeling.expressions.declarations import Declaration
from modeling.expressions.evaluator import Evaluator
from modeling.expressions.lookaround import BEYOND_THE_STATE
from modeling.expressions.nodes import Constant, Local, Node, reads, walk
from modeling.expressions.scope import Scope
from modeling.expressions.secrets import MARK, Secret, VeiledEvaluator
from modeling.expressions.values import Cell, Value
from modeling.source import Text
from modeling.spec.schema import GameVariable

VIEWER, INDEX = "viewer", "index"


class Unseen(Enum):
    UNSEEN = MARK

    def __repr__(self) -> str:
        return MARK

    __str__ = __repr__


UNSEEN = Unseen.UNSEEN
"""Stands for an element that is hidden from the viewer."""


@dataclass(frozen=True, eq=False)
class Visibility:
    """The `visible` of one part of the state."""

    declaration: Declaration
    condition: Node

    @cached_property
    def reads(self) -> frozenset[str]:
        return reads(self.condition)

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


class Seen(dict[str, Value]):
    """The state by name as one player sees it, with `UNSEEN` for each hidden element. It holds nothing else of it."""

    def __init__(
        self, values: Mapping[str, Value], viewer: str, turn: Mapping[str, str], visibility: Mapping[str, Visibility]
    ) -> None:
        super().__init__(values)
        self.viewer, self._turn, self._visibility = viewer, turn, visibility

    def __reduce__(self) -> tuple[object, ...]:
        return dict, (dict(self),)

    def veiled(self) -> dict[str, Value]:
        """As a `VeiledEvaluator` takes it."""
        evaluator, plain = VeiledEvaluator(), self._with(lambda visibility, at: Secret())

        def rules_out(visibility: Visibility, at: int, value: Value) -> bool:
            """A hidden element cannot have a value with which it would be seen, as a card in the viewer's own hand."""
            declaration = visibility.declaration
            if value not in declaration.domain or declaration.name not in visibility.reads:
                return value not in declaration.domain
            elements = list(declaration.elements(plain[declaration.name]))
            elements[at] = value
            supposed = plain | {str(declaration.name): declaration.shaped(elements)}
            names = {VIEWER: self.viewer} | ({INDEX: visibility.indices[at]} if visibility.reads_index else {})
            return evaluator.verdict(visibility.condition, supposed, names) is True

        return self._with(lambda visibility, at: Secret(partial(rules_out, visibility, at)))

    def _with(self, secret: Callable[[Visibility, int], Secret]) -> dict[str, Value]:
        state = {**self, **self._turn}
        for name, visibility in self._visibility.items():
            elements = enumerate(visibility.declaration.elements(self[name]))
            state[name] = visibility.declaration.shaped(
                [secret(visibility, at) if element is UNSEEN else element for at, element in elements]
            )
        return state


def parse_visibility(scope: Scope, state: Mapping[Text, GameVariable]) -> dict[str, Visibility]:
    """For the parts of the state that are not always visible."""
    found = {}
    for name, text in ((name, variable.visible) for name, variable in state.items() if variable.visible):
        frame = scope.frame([Text(VIEWER, text.start), Text(INDEX, text.start)])
        visibility = Visibility(scope.declarations[str(name)], condition := frame.expression(text))
        if used := sorted(visibility.reads & BEYOND_THE_STATE):
            raise SpecError(f"`{used[-1]}` depends on the moves, so `visible` cannot depend on it", text.start)
        if text.strip() in ("mover", "opponent", *scope.constants["players"]) and text.strip() not in state:
            note = f"to show it to that player alone, write `{VIEWER} == {text.strip()}`"
            raise SpecError("`visible` is a condition, and not a player", text.start, note)
        if visibility.reads_index and not visibility.declaration.dimensions:
            raise SpecError(f"'{name}' has no `shape`, so it has no `index`", text.start)
        if not (isinstance(condition, Constant) and condition.value is True):
            found[str(name)] = visibility
    return found
