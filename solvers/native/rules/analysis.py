"""What can be told about a tree before it is lowered."""

from __future__ import annotations

from dataclasses import dataclass, fields
from functools import reduce
from operator import or_
from weakref import WeakKeyDictionary

from modeling.expressions.lookaround import BEYOND_THE_STATE
from modeling.expressions.nodes import (
    Apply,
    Assign,
    Block,
    Call,
    Clause,
    Comprehension,
    Constant,
    Define,
    For,
    If,
    Local,
    Store,
    Tree,
    Variable,
    bound_names,
)

_TYPICAL_LENGTH = 4
_INLINED_COST = 100


@dataclass(frozen=True)
class Facts:
    variables: frozenset[str] = frozenset()
    """The state that it reads or assigns, through defines too."""
    locals_read: frozenset[str] = frozenset()
    locals_assigned: frozenset[str] = frozenset()
    has_effects: bool = False
    cost: int = 0
    """Roughly how much code it makes."""
    contents: frozenset[str] = frozenset()
    """Those of the variables whose shape is not all that matters."""

    def __or__(self, other: Facts) -> Facts:
        return Facts(
            self.variables | other.variables,
            self.locals_read | other.locals_read,
            self.locals_assigned | other.locals_assigned,
            self.has_effects or other.has_effects,
            self.cost + other.cost,
            self.contents | other.contents,
        )

    def repeated(self, sequence: Tree) -> Facts:
        length = _TYPICAL_LENGTH
        if isinstance(sequence, Apply) and sequence.function == "sequence":
            length = len(sequence.arguments)
        return self | Facts(cost=self.cost * (length - 1))


_known: WeakKeyDictionary[Tree, Facts] = WeakKeyDictionary()


def facts(*trees: Tree | None) -> Facts:
    found = [_known.get(tree) or _known.setdefault(tree, _facts(tree)) for tree in trees if tree]
    return reduce(or_, found) if found else Facts()


def facts_of_loops(clauses: tuple[Clause, ...], body: Facts) -> Facts:
    for clause in reversed(clauses):
        body = facts(clause.sequence) | (facts(*clause.filters) | body).repeated(clause.sequence)
    return body


def _facts(tree: Tree) -> Facts:
    match tree:
        case Constant():
            return Facts()
        case Local(name=name):
            return Facts(locals_read=frozenset([name]))
        case Variable(name=name):
            return Facts(frozenset([name]), cost=1, contents=frozenset([name]))
        case Apply(function="cells" | "inside" | "square", arguments=[Variable(name=name), *others]):
            return Facts(frozenset([name]), cost=3) | facts(*others)
        case Store(name=name, in_state=True, keys=keys):
            return Facts(frozenset([name]), has_effects=True, cost=3, contents=frozenset([name])) | facts(*keys)
        case Store(name=name, keys=keys):
            return Facts(locals_read=frozenset([name] * bool(keys)), locals_assigned=frozenset([name])) | facts(*keys)
        case Call(define=define, arguments=arguments):
            body = facts(*define.body)
            cost = _INLINED_COST // 5 if is_outlined(define) else body.cost
            return Facts(body.variables, has_effects=body.has_effects, cost=cost, contents=body.contents) | facts(
                *arguments
            )
        case Comprehension(element=element, clauses=clauses):
            return facts_of_loops(clauses, facts(element))
        case For(target=target, sequence=sequence, body=statements):
            return facts(target, sequence) | facts(*statements).repeated(sequence)
    parts = [getattr(tree, field.name) for field in fields(tree)]
    children = [child for part in parts for child in (part if isinstance(part, tuple) else [part])]
    return Facts(cost=2) | facts(*(child for child in children if isinstance(child, Tree)))


def is_outlined(define: Define) -> bool:
    """Whether a define becomes a function, so that its code is not repeated for each call."""
    body = facts(*define.body)
    return body.cost > _INLINED_COST and not body.has_effects and not body.variables & BEYOND_THE_STATE


def live_before(block: Block, live_after: frozenset[str]) -> frozenset[str]:
    """The locals whose values at the start of a block may yet be read. It errs by naming too many."""
    return _exposed(block) | live_after


def _exposed(block: Block) -> frozenset[str]:
    """The locals that the block may read before it assigns them."""
    exposed: frozenset[str] = frozenset()
    for statement in reversed(block):
        match statement:
            case If(condition=condition, then=then, otherwise=otherwise):
                exposed |= facts(condition).locals_read | _exposed(then) | _exposed(otherwise)
            case For(target=target, sequence=sequence, body=body):
                exposed |= facts(target, sequence).locals_read | _exposed(body).difference(bound_names(target))
            case Assign():
                exposed = exposed - facts(statement).locals_assigned | facts(statement).locals_read
            case _:
                exposed |= facts(statement).locals_read
    return exposed
