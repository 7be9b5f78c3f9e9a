"""Keeps a constraint that is written on two variables a constraint on both, as the textbook's inference has it.

Grounding leaves out what the domains settle, so `x * y <= 99` may come to nothing, and `x > 9 or y > 2` to a constraint
on y alone. An exercise still has an arc there, which counts in a degree and waits in a queue.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from modeling.constraints.grounding.builder import Builder
from modeling.constraints.grounding.terms import Affine, Among, Choice, Condition, Junction, Literal, Not, Row, any_of
from modeling.errors import SpecError
from modeling.expressions.nodes import Apply, Call, Comprehension, Conditional, Logic, Node, Variable, walk
from modeling.expressions.values import Value


class WrittenPairs:
    """An engine asks for this by listing the class among its native constraints."""

    def __init__(self, builder: Builder) -> None:
        self._builder, self._elements = builder, cache(_elements)

    def kept(self, holds: Condition, written: Node, value_of: Callable[[Node], Value]) -> Condition:
        """The same condition. If it has lost one of its two variables, it gains a row on both that is never true."""
        try:
            scope = {_decision(value_of(node)) for node in self._elements(written)}
        except SpecError:
            return holds
        if len(scope) != 2 or None in scope or not self._decisions(holds) < scope:
            return holds
        x, y = sorted(each for each in scope if each is not None)
        never = Row((x, y), (1, -1), "<=", self._builder.bounds(x)[0] - self._builder.bounds(y)[1] - 1)
        return Not(never) if holds is True else any_of([holds, never])

    def _decisions(self, part: Condition | int) -> set[int | None]:
        """None stands for those of a condition that this cannot open."""
        inner: tuple[Condition | int, ...]
        match part:
            case bool():
                return set()
            case int() if part < self._builder.decisions:
                return {part}
            case int():
                inner = definition.inputs if (definition := self._builder.definition(part)) else ()
            case Row(variables):
                inner = variables
            case Junction(_, parts):
                inner = tuple(parts)
            case Not(negated):
                inner = (negated,)
            case Among(variable):
                inner = (variable,)
            case Literal(literal):
                inner = (max(literal, ~literal),)
            case _:
                return {None}
        return set[int | None]().union(*map(self._decisions, inner))


def _elements(condition: Node) -> list[Node]:
    """The variables and their elements that it names, unless data may decide which of them matter."""
    trees = list(walk(condition))
    operands = [part for tree in trees if isinstance(tree, Logic) for part in tree.operands]
    operands += [
        part for tree in trees if isinstance(tree, Apply) and tree.function == "implies" for part in tree.arguments
    ]
    if any(isinstance(tree, Comprehension | Call | Conditional) for tree in trees) or not all(map(_reads, operands)):
        return []
    indexed = [tree for tree in trees if isinstance(tree, Apply) and tree.function == "index"]
    if any(_reads(key) for tree in indexed for key in tree.arguments[1:]):
        return []
    arrays = {id(tree.arguments[0]) for tree in indexed}
    named: list[Node] = [*(tree for tree in trees if isinstance(tree, Variable)), *filter(_reads, indexed)]
    return [tree for tree in named if id(tree) not in arrays]


def _reads(node: Node) -> bool:
    return any(isinstance(tree, Variable) for tree in walk(node))


def _decision(value: Value) -> int | None:
    match value:
        case Affine(weights) if len(weights) == 1:
            return int(next(iter(weights)))
        case Choice(variable) | Literal(variable):
            return int(variable)
    return None
