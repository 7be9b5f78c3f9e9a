"""The tree of an expression or a block of statements, with its names resolved."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cache, cached_property
from typing import Any, TypeAlias

from modeling.errors import SpecError
from modeling.expressions.values import Value, spelled
from modeling.source import Place, Text


@dataclass(frozen=True, eq=False)
class Tree:
    text: Text
    index: int

    @property
    def place(self) -> Place:
        return self.text.place(self.index)


@dataclass(frozen=True, eq=False)
class Constant(Tree):
    """A literal, a param or a bare symbol. `None` stands for an argument or a bound that was left out."""

    value: Value


@dataclass(frozen=True, eq=False)
class Local(Tree):
    """A loop variable, parameter or local. One that reuses a name in its frame is told apart by a suffix: `i'2`."""

    name: str


@dataclass(frozen=True, eq=False)
class Variable(Tree):
    """A decision variable, a piece of state, or a name that the kind of spec supplies, such as `mover`."""

    name: str


@dataclass(frozen=True, eq=False)
class Apply(Tree):
    """An operator or a builtin, by its name in `functions.FUNCTIONS`. All arguments are evaluated, in order.

    The exceptions are `any` or `all` of a comprehension, which stop once the answer is known, and those of `moments`.
    """

    function: str
    arguments: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Compare(Tree):
    operands: tuple[Node, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Logic(Tree):
    """`and` or `or`. As in Python, it gives the operand that settles it."""

    conjunction: bool
    operands: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Conditional(Tree):
    condition: Node
    then: Node
    otherwise: Node


@dataclass(frozen=True, eq=False)
class Comprehension(Tree):
    element: Node
    clauses: tuple[Clause, ...]


@dataclass(frozen=True, eq=False)
class Call(Tree):
    define: Define
    arguments: tuple[Node, ...]


Node: TypeAlias = Constant | Local | Variable | Apply | Compare | Logic | Conditional | Comprehension | Call


@dataclass(frozen=True, eq=False)
class Store(Tree):
    """Where an assignment goes: a local or a piece of state, or the part of one that the keys pick."""

    name: str
    in_state: bool
    keys: tuple[Node, ...] = ()


@dataclass(frozen=True, eq=False)
class Unpack(Tree):
    targets: tuple[Target, ...]


Target: TypeAlias = Store | Unpack


@dataclass(frozen=True, eq=False)
class Clause(Tree):
    """`target in sequence if filter if filter`."""

    target: Target
    sequence: Node
    filters: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Assign(Tree):
    """`a += b` arrives as `a = a + b`, and `a = b = c` has two targets."""

    targets: tuple[Target, ...]
    value: Node


@dataclass(frozen=True, eq=False)
class If(Tree):
    condition: Node
    then: Block
    otherwise: Block


@dataclass(frozen=True, eq=False)
class For(Tree):
    target: Target
    sequence: Node
    body: Block


@dataclass(frozen=True, eq=False)
class Break(Tree):
    pass


@dataclass(frozen=True, eq=False)
class Continue(Tree):
    pass


@dataclass(frozen=True, eq=False)
class Return(Tree):
    value: Node


Statement: TypeAlias = Assign | If | For | Break | Continue | Return | Call
Block: TypeAlias = tuple[Statement, ...]


@dataclass(frozen=True, eq=False)
class Define:
    """A body that is an expression is a block of one `Return`. A block that ends without one gives `None`."""

    name: Text
    parameters: tuple[str, ...]
    body: Block
    depth: int
    gives_held: bool = False
    """Whether all that it returns are values of variables."""

    @cached_property
    def reads(self) -> frozenset[str]:
        return reads(*self.body)

    @cached_property
    def inspects(self) -> frozenset[str]:
        return inspects(*self.body)

    @cached_property
    def assigns(self) -> frozenset[str]:
        return assigns(*self.body)

    @cached_property
    def calls(self) -> int:
        """How many it is sure to make. Defines that each call the next twice can make any number in a few lines."""
        return sum(map(_sure_calls, self.body[:1]))


def _sure_calls(tree: Tree) -> int:
    own = 1 + tree.define.calls if isinstance(tree, Call) and tree.arguments else 0
    return own + sum(map(_sure_calls, parts(tree))) if isinstance(tree, Return | Apply | Call) else 0


def walk(*trees: Tree) -> Iterator[Tree]:
    """The trees and everything in them, short of the bodies of the defines that they call."""
    pending = list(trees[::-1])
    while pending:
        yield (tree := pending.pop())
        pending += parts(tree)[::-1]


def parts(tree: Tree) -> list[Tree]:
    """The trees directly inside one."""
    sort: type = type(tree)
    found = []
    for name in _branches(sort):
        part = getattr(tree, name)
        if isinstance(part, Tree):
            found.append(part)
        elif isinstance(part, tuple):
            found += [each for each in part if isinstance(each, Tree)]
    return found


@cache
def _branches(sort: Any) -> list[str]:
    """The fields that may hold trees."""
    return [] if issubclass(sort, Constant) else [field.name for field in fields(sort)[len(fields(Tree)) :]]


def reads(*trees: Tree) -> frozenset[str]:
    """The variables or state that the trees mention, directly or through defines."""
    found: set[str] = set()
    for tree in walk(*trees):
        if isinstance(tree, Variable):
            found.add(tree.name)
        elif isinstance(tree, Call):
            found |= tree.define.reads
    return frozenset(found)


def inspects(*trees: Tree) -> frozenset[str]:
    """Those of them whose values may matter. `len(x)` and `cells(x[0])` take only the shape."""
    found: set[str] = set()
    pending = list(trees)
    while pending:
        match tree := pending.pop():
            case Variable():
                found.add(tree.name)
            case Call():
                found |= tree.define.inspects
            case Apply(
                function="len" | "cells" | "inside" | "square",
                arguments=(Variable() | Apply(function="index", arguments=(Variable(), *_)) as array, *others),
            ):
                pending += [*others, *parts(array)[1:]]
                continue
        pending += parts(tree)
    return frozenset(found)


def assigns(*trees: Tree) -> frozenset[str]:
    """The state that the trees may change, directly or through defines."""
    found: set[str] = set()
    for tree in walk(*trees):
        if isinstance(tree, Store) and tree.in_state:
            found.add(tree.name)
        elif isinstance(tree, Call):
            found |= tree.define.assigns
    return frozenset(found)


def bound_names(*trees: Tree) -> list[str]:
    """The locals that these targets or clauses bind, in order."""
    targets = [tree.target if isinstance(tree, Clause) else tree for tree in trees]
    return [tree.name for tree in walk(*targets) if isinstance(tree, Store)]


def located(error: SpecError, tree: Tree, names: Mapping[str, Value]) -> SpecError:
    """The error, placed at the tree with the values of the locals, unless it has a more exact place already."""
    if error.place is None:
        error.place = tree.place
        used = {part.name for part in walk(tree) if isinstance(part, Local)}
        if shown := [binding(name, value) for name, value in names.items() if name in used]:
            error.notes.insert(0, f"where {', '.join(shown)}")
    return error


def binding(name: str, value: Value) -> str:
    return f"{name.partition(chr(39))[0]} = {spelled(value, 8)}"
