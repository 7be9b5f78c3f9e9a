"""Lowers expressions. It runs them like the interpreter, and writes code for whatever is not yet known."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from modeling.expressions import lookaround
from modeling.expressions.evaluator import Evaluator
from modeling.expressions.nodes import (
    Apply,
    Call,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Define,
    Local,
    Logic,
    Node,
    Tree,
    Variable,
)
from modeling.expressions.values import Value
from solvers.native.rules import code, control, filters, functions, statements
from solvers.native.rules.analysis import Facts, facts, facts_of_loops, is_outlined
from solvers.native.rules.code import Module, NotLowered, placed
from solvers.native.rules.control import provided
from solvers.native.rules.flow import Body, Result, Stream, branch, collected, each_of_chosen, kept
from solvers.native.rules.grids import known_inside, ray_stream, region_stream
from solvers.native.rules.indexing import fixed_items
from solvers.native.rules.inference import join, type_of
from solvers.native.rules.numbers import Number, negation, require
from solvers.native.rules.operators import compare
from solvers.native.rules.sequences import span
from solvers.native.rules.slicing import Slice
from solvers.native.rules.state import Layout, State
from solvers.native.rules.types import NOTHING, Type, tuples
from solvers.native.rules.values import Run, choose, possibilities, tabulate, truth

if TYPE_CHECKING:
    from solvers.native.rules.lookaround import Moment


_FOLDED_CASES = 256
_FOLDED_COST = 12
_LISTED_RANGE = 512


@dataclass(frozen=True)
class _Outlined:
    name: str
    parameters: Type
    result: Type


@dataclass
class Program:
    """What all the code for one model shares."""

    layout: Layout
    players: tuple[str, ...]
    evaluator: Evaluator
    module: Module = field(default_factory=Module)
    outlined: dict[Hashable, list[_Outlined]] = field(default_factory=dict)


@dataclass
class Frame:
    """The locals of a rule or define, and the position that it works on."""

    program: Program
    state: State
    stuck: Callable[[], Number] | None = None
    names: dict[str, Value] = field(default_factory=dict)
    """A local that may not have been assigned has a second entry, `name?`, which says whether it has."""
    moment: Moment | None = None
    slice: Slice | None = None

    def value(self, node: Node) -> Value:
        with placed(node):
            match node:
                case Constant():
                    return node.value
                case Local(name=name):
                    return self.local(name)
                case Variable(name=name):
                    return self._variable(name)
                case Apply() | Comprehension() | Call() if self._is_foldable(node):
                    return self._folded(node)
                case Apply(function=lookaround.MOBILITY, arguments=(_, *arguments)) if self.moment:
                    return self.moment.mobility(self, *arguments)
                case Apply(function=lookaround.BEFORE, arguments=(_, value)) if self.moment:
                    return self.moment.before(self, value)
                case Apply(function="any" | "all", arguments=[Comprehension()]):
                    return self._quantified(node)
                case Apply(function="sum", arguments=[Comprehension(clauses=[clause], element=element)]):
                    total = filters.weighed(self, clause, element)
                    return self._application(node) if total is None else total
                case Apply():
                    return self._application(node)
                case Compare():
                    return self._comparison(self._held(node.operands[0], node), node, 0)
                case Logic():
                    return self._logic(node, self.value)
                case Conditional(condition=condition, then=then, otherwise=otherwise):
                    return branch(self.test(condition), lambda: self.value(then), lambda: self.value(otherwise))
                case Comprehension():
                    return collected(self._stream(node))
                case Call():
                    return self._call(node.define, self.values(node.arguments, node))

    def test(self, node: Node) -> Number:
        """Whether the node holds."""
        return self._logic(node, self.test) if isinstance(node, Logic) else truth(self.value(node))

    def values(self, nodes: Sequence[Node], whole: Tree) -> list[Value]:
        return [self._held(node, whole) for node in nodes]

    def _held(self, node: Node, whole: Tree) -> Value:
        """An array of the state is a view, so it is copied if anything in the whole tree might assign to it."""
        return kept(self.value(node)) if facts(whole).has_effects else self.value(node)

    def local(self, name: str) -> Value:
        require(self.names.get(f"{name}?", name in self.names))
        return self.names[name]

    def _variable(self, name: str) -> Value:
        if name in self.program.layout.declarations:
            return self.state.read(name)
        if name == "stuck" and self.stuck:
            return self.stuck()
        return choose(self.state.mover(), self.program.players[:: 1 if name == "mover" else -1])

    def _is_foldable(self, node: Node) -> bool:
        """Whether the interpreter can work it out for every case: it reads only shapes, and locals that vary little."""
        known = facts(node)
        if known.contents or not known.variables <= self.program.layout.shapes.keys():
            return False
        if any(f"{name}?" in self.names for name in known.locals_read):
            return False
        cases = possibilities(self._locals_of(node))
        is_slice = isinstance(node, Apply) and node.function == "slice"
        return cases == 1 or (cases <= _FOLDED_CASES and known.cost >= _FOLDED_COST and not is_slice)

    def _locals_of(self, node: Node) -> dict[str, Value]:
        return {name: self.names[name] for name in sorted(facts(node).locals_read) if name in self.names}

    def _folded(self, node: Node) -> Value:
        evaluate = partial(self.program.evaluator.evaluate, node, self.program.layout.shapes)
        return tabulate(lambda names: evaluate(dict(names)), self._locals_of(node))

    def _application(self, node: Apply) -> Value:
        first, others = next(iter(node.arguments), None), node.arguments[1:]
        is_lazy = node.function in ("any", "all") or not facts(node).has_effects
        if node.function in functions.REDUCERS and isinstance(first, Comprehension) and is_lazy:
            return functions.apply(node.function, [self._stream(first), *self.values(others, node)])
        return functions.apply(node.function, self.values(node.arguments, node))

    def _quantified(self, node: Apply) -> Value:
        if not (foreseen := filters.foreseen(self, node)):
            return self._application(node)
        may_settle, is_exact = foreseen
        if is_exact:
            return may_settle if node.function == "any" else negation(may_settle)
        return branch(may_settle, lambda: self._application(node), lambda: node.function == "all")

    def _comparison(self, left: Value, node: Compare, at: int) -> Number:
        holds = compare(node.operators[at], left, right := self._held(node.operands[at + 1], node))
        if at + 1 == len(node.operators):
            return holds
        return branch(holds, lambda: self._comparison(right, node, at + 1), bool)

    def _logic(self, node: Logic, lower: Callable[[Node], Value]) -> Value:
        result = Result()

        def last() -> Value:
            for operand in node.operands[:-1]:
                holds = truth(value := lower(operand))
                settled = not node.conjunction if value is holds else value
                result.give_if(negation(holds) if node.conjunction else holds, settled)
            return lower(node.operands[-1])

        return result.of(last)

    def _stream(self, node: Comprehension) -> Stream:
        def visit(body: Body) -> None:
            self.loops(node.clauses, lambda frame: body(frame._held(node.element, node)), facts(node.element))

        return Stream(visit)

    def loops(self, clauses: tuple[Clause, ...], body: Callable[[Frame], object], known: Facts) -> None:
        """Write the body for each binding of the clauses. `known` is what holds of the body."""
        if not clauses:
            body(self)
            return
        clause, inner = clauses[0], facts(*clauses[0].filters) | facts_of_loops(clauses[1:], known)

        def turn(conditions: Sequence[Node], item: Value) -> None:
            frame = replace(self, names=dict(self.names))
            statements.assign(frame, clause.target, item)
            frame._filtered(conditions, lambda: frame.loops(clauses[1:], body, known))

        with placed(clause):
            items, cost = self.items(clause.sequence, inner.has_effects), inner.cost + 2
            items, left = (items, clause.filters) if inner.has_effects else filters.sifted(self, clause, items, cost)
            each_of_chosen(items, partial(turn, left), cost)

    def _filtered(self, conditions: Sequence[Node], body: Callable[[], None]) -> None:
        match conditions:
            case []:
                body()
            case [Logic(conjunction=True, operands=operands), *rest]:
                self._filtered([*operands, *rest], body)
            case [condition, *rest]:
                provided(self.test(condition), lambda: self._having(condition)._filtered(rest, body))

    def _having(self, condition: Node) -> Frame:
        """Take note of a filter that has been passed."""
        match condition:
            case Apply(function="inside", arguments=[Variable() as array, Local(name=name)]):
                self.names[name] = known_inside(self.value(array), self.names[name])
        return self

    def items(self, node: Node, has_effects: bool) -> Value:
        """What a loop runs over. A ray is followed as the loop goes, unless the loop changes the state."""
        if isinstance(node, Apply) and node.function == "ray" and not has_effects:
            return ray_stream(*self.values(node.arguments, node))
        if isinstance(node, Apply) and node.function == "region" and not has_effects:
            array, cell, steps = self.values(node.arguments, node)
            if isinstance(array, Run):
                return region_stream(array, cell, steps)
            return functions.apply("region", [array, cell, steps])
        if isinstance(node, Apply) and node.function == "range":
            run = span(*self.values(node.arguments, node))
            return fixed_items(run) if isinstance(run.length, int) and run.length <= _LISTED_RANGE else run
        return kept(self.value(node)) if has_effects else self.value(node)

    def _call(self, define: Define, arguments: Sequence[Value]) -> Value:
        if not is_outlined(define):
            return statements.returned(
                replace(self, names=dict(zip(define.parameters, arguments, strict=True))), define
            )
        callee = self._specialised(define, tuples(tuple(arguments), map(type_of, arguments)))
        given, result = code.reserve(callee.parameters.size), code.reserve(callee.result.size)
        callee.parameters.store(given, tuple(arguments))
        control.call(callee.name, self.state.address, given, result)
        return callee.result.load(result)

    def _specialised(self, define: Define, parameters: Type) -> _Outlined:
        """A function for the define that takes such arguments, and assumes of the state what the caller does."""
        layout, assumptions = self.program.layout, code.current().assumptions
        relied_on = {name: assumptions[name] for name in sorted(facts(*define.body).variables) if name in assumptions}
        versions = self.program.outlined.setdefault((define, *relied_on.items()), [])
        for version in versions:
            if _covers(version.parameters, parameters):
                return version
        name, kind = f"define{next(self.program.module.numbers)}", NOTHING
        with code.function(self.program.module, f"internal i64 @{name}(ptr %state, ptr noalias %in, ptr noalias %out)"):
            code.current().assumptions.update(relied_on)
            names = dict(zip(define.parameters, parameters.load("%in"), strict=True))
            result = statements.returned(Frame(self.program, State(layout, "%state"), names=names), define)
            (kind := type_of(result)).store("%out", result)
            control.give(0)
        versions.append(_Outlined(name, parameters, kind))
        return versions[-1]


def _covers(general: Type, special: Type) -> bool:
    try:
        return join(general, special) == general
    except NotLowered:
        return False
