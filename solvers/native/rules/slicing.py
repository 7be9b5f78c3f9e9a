"""The statements of a move that `ensure` cannot see, and that a move which is only being tried can skip."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from modeling.expressions.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Continue,
    For,
    If,
    Return,
    Tree,
    assigns,
    reads,
    walk,
)
from modeling.rules.rules import Rule
from solvers.native.rules import code
from solvers.native.rules.analysis import facts, is_outlined
from solvers.native.rules.control import when
from solvers.native.rules.numbers import Flag, Number, negation


class Slice:
    """Skips the unseen statements of one rule. If one proves unsafe to skip, none is skipped: they read each other."""

    def __init__(self, rule: Rule, name: str, is_trial: Number) -> None:
        self.statements, self._name, self._is_safe = _unseen(rule), name, True
        self._is_whole = negation(is_trial & Flag(code.emit(f"load i1, ptr @{name}")))

    def write(self, lower: Callable[[], None], may_skip: bool) -> None:
        faults = code.current().faults
        if not may_skip:
            self._is_safe = False
            lower()
            return
        with when(self._is_whole):
            lower()
        self._is_safe &= code.current().faults == faults

    def close(self) -> None:
        code.current().module.parts[f"@{self._name} = private constant i1 {str(self._is_safe).lower()}"] = None


def _unseen(rule: Rule) -> frozenset[Tree]:
    """They assign only state that nothing reads, neither `ensure` nor any statement that is kept."""
    if not rule.ensure:
        return frozenset()
    needed = facts(rule.ensure, rule.priority, rule.next).variables
    while True:
        found = list(_sorted_out(rule.do, needed))
        read = needed.union(*(reads(tree) for tree, is_kept in found if is_kept))
        if read == needed:
            return frozenset(tree for tree, is_kept in found if not is_kept)
        needed = read


def _sorted_out(block: Block, needed: frozenset[str], seen: set[object] | None = None) -> Iterator[tuple[Tree, bool]]:
    """The statements that can be skipped, and the parts of the others, each with whether it is kept."""
    seen = set() if seen is None else seen
    for statement in block:
        if assigns(statement) and not assigns(statement) & needed and not any(map(_is_felt, walk(statement))):
            yield statement, False
            continue
        match statement:
            case If(condition=condition, then=then, otherwise=otherwise):
                yield condition, True
                yield from _sorted_out((*then, *otherwise), needed, seen)
            case For(target=target, sequence=sequence, body=body):
                yield from ((target, True), (sequence, True))
                yield from _sorted_out(body, needed, seen)
            case Call(define=define, arguments=arguments):
                yield from ((argument, True) for argument in arguments)
                if define not in seen:
                    seen.add(define)
                    yield from _sorted_out(define.body, needed, seen)
            case _:
                yield statement, True


def _is_felt(tree: Tree) -> bool:
    """Whether skipping it could change what follows, or hide a fault in another function."""
    if isinstance(tree, Assign):
        return bool(facts(*tree.targets).locals_assigned)
    return isinstance(tree, Return | Break | Continue) or (isinstance(tree, Call) and is_outlined(tree.define))
