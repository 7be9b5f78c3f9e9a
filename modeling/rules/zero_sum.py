"""Proves from their text that a game's `values` add up to a constant, so that minimax and its kin may take it.

Each value is read as a weighted sum of terms. Terms that are written alike cancel, whatever they come to.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from fractions import Fraction
from itertools import product
from typing import TypeAlias

from modeling.expressions import lookaround
from modeling.expressions.nodes import (
    Apply,
    Call,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Local,
    Node,
    Return,
    Store,
    Tree,
    Variable,
)
from modeling.expressions.payoffs import PAYOFFS

Sum: TypeAlias = dict[Hashable, Fraction]
"""The weight of each term. That of `None` is the constant."""

_MOST_STEPS = 20_000


class _Unproved(Exception):
    pass


@dataclass
class _Undecided(Exception):
    condition: Hashable


def constant_sum(endings: Iterable[Node | None], players: tuple[str, ...]) -> float | None:
    """What the `values` of all the endings add up to; one without gives 0. None means only that no proof was found."""
    totals = {total for values in endings for total in (_totals(values, players) if values else [0])}
    return None if len(totals) > 1 else next(iter(totals), 0)


def _totals(values: Node, players: tuple[str, ...]) -> Iterator[float | None]:
    """In each case that its conditions allow."""
    reader = _Reader()
    try:
        for at, mover in enumerate(players):
            cases: list[dict[Hashable, bool]] = [{}]
            while cases:
                reader.turn, reader.case = {"mover": mover, "opponent": players[at - 1]}, cases.pop()
                try:
                    terms = _added((reader.sum(item), 1) for item in reader.items(reader.plain(values, {})))
                    constant = float(f"{float(terms.pop(None, 0)):.15g}")  # 0.7 and 0.3 must make 1
                    yield None if any(terms.values()) else constant
                except _Undecided as undecided:
                    cases += [reader.case | {undecided.condition: holds} for holds in (False, True)]
    except _Unproved:
        yield None


class _Reader:
    def __init__(self) -> None:
        self.turn: dict[str, str] = {}
        self.case: dict[Hashable, bool] = {}
        """What is supposed of the conditions that have been met."""
        self._steps = 0

    def plain(self, node: Node, names: Mapping[str, Node]) -> Node:
        """The node with its locals, short defines and fixed loops written out, and its conditionals decided."""
        self._step()
        match node:
            case Local(name=name):
                return names[name]
            case Variable(name=name) if name in self.turn:
                return Constant(node.text, node.index, self.turn[name])
            case Constant() | Variable():
                return node
            case Conditional():
                holds = self._holds(self.plain(node.condition, names))
                return self.plain(node.then if holds else node.otherwise, names)
            case Call(define=define) if len(define.body) == 1 and isinstance(only := define.body[0], Return):
                given = [self.plain(argument, names) for argument in node.arguments]
                return self.plain(only.value, dict(zip(define.parameters, given, strict=True)))
            case Comprehension(clauses=[Clause(_, _, Store(name=name), Constant(value=tuple() as items), ())]):
                turns = ({**names, name: Constant(node.text, node.index, item)} for item in items)
                return Apply(node.text, node.index, "sequence", tuple(self.plain(node.element, turn) for turn in turns))
            case Comprehension() | Apply(function=lookaround.MOBILITY):
                return Apply(node.text, node.index, "opaque", (Constant(node.text, node.index, node), *names.values()))
            case Apply() | Call():
                return replace(node, arguments=tuple(self.plain(part, names) for part in node.arguments))
        return replace(node, operands=tuple(self.plain(part, names) for part in node.operands))

    def items(self, node: Node) -> Iterable[Node]:
        if isinstance(node, Apply) and node.function == PAYOFFS:
            return self.items(node.arguments[0])
        if isinstance(node, Apply) and node.function == "sequence":
            return node.arguments
        if isinstance(node, Constant) and isinstance(node.value, tuple):
            return [replace(node, value=item) for item in node.value]
        raise _Unproved

    def sum(self, node: Node) -> Sum:
        match node:
            case Constant(value=int() | float() as number) if abs(number) < 2**63:
                return {None: Fraction(number)}
            case Apply(function="+" | "-" as symbol, arguments=(left, right)):
                return _added([(self.sum(left), 1), (self.sum(right), 1 if symbol == "+" else -1)])
            case Apply(function="*", arguments=(left, right)):
                pairs = product(self.sum(left).items(), self.sum(right).items())
                return _added(({self._product(a, b): x * y}, 1) for (a, x), (b, y) in pairs)
            case Apply(function="/", arguments=(left, right)):
                divisor = "divided by", self._term(right)
                return {self._product(term, divisor): weight for term, weight in self.sum(left).items()}
        return {self._term(node): Fraction(1)}

    def _product(self, left: Hashable, right: Hashable) -> Hashable:
        self._step()
        return left or right if None in (left, right) else frozenset(Counter([left, right]).items())

    def _holds(self, condition: Node) -> bool:
        match condition:
            case Compare(operands=(Constant(value=str() as a), Constant(value=str() as b)), operators=["==" | "!="]):
                return (a == b) == (condition.operators[0] == "==")
        if (term := self._term(condition)) not in self.case:
            raise _Undecided(term)
        return self.case[term]

    def _term(self, part: object) -> Hashable:
        """Equal for trees that are written alike."""
        self._step()
        if isinstance(part, Constant):
            return "constant", part.value if isinstance(part.value, str | int | float) else id(part.value)
        if isinstance(part, Tree):
            return type(part), *(self._term(getattr(part, field.name)) for field in fields(part)[2:])
        return tuple(map(self._term, part)) if isinstance(part, tuple) else part

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS:
            raise _Unproved


def _added(sums: Iterable[tuple[Sum, int]]) -> Sum:
    total: Sum = {}
    for terms, sign in sums:
        for term, weight in terms.items():
            total[term] = total.get(term, 0) + sign * weight
    return total
