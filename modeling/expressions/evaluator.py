"""The plain evaluator, which gives the language its meaning. It turns each tree into nested closures, once."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, MutableMapping, Sequence
from operator import is_
from typing import TypeAlias

from modeling.errors import SpecError
from modeling.expressions import arithmetic, execution, foresight, lookaround, sequences
from modeling.expressions.conditions import may_be_text, text_as_condition
from modeling.expressions.functions import FUNCTIONS, Function
from modeling.expressions.nodes import (
    Apply,
    Block,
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
    Variable,
    located,
)
from modeling.expressions.values import Value, describe, gathered, is_array, items_of
from modeling.meter import METER

Names: TypeAlias = dict[str, Value]
State: TypeAlias = MutableMapping[str, Value]
Run: TypeAlias = Callable[[Names, State], Value]
Loop: TypeAlias = Callable[[Names, State], Iterator[object]]


class OnDemand(dict[str, Value]):
    """A state whose values are made when first read."""

    def __init__(self, make: Callable[[str], Value]) -> None:
        self.make = make

    def __missing__(self, name: str) -> Value:
        return self.setdefault(name, self.make(name))


class Evaluator:
    """A compiled tree takes the locals and the state. Blocks and loops change those two mappings, never a value."""

    def __init__(self, of_data: Evaluator | None = None) -> None:
        """Evaluators that differ only where variables are involved leave defines of pure data to one `of_data`."""
        self._of_data = of_data
        self._compiled: dict[Node, Run] = {}
        self._conditions: dict[Node, Run] = {}
        self._bodies: dict[Define, Run] = {}
        self._closed: set[Node] = set()

    def evaluate(self, node: Node, state: State, names: Names | None = None) -> Value:
        METER.restart()
        return self.compile(node)({} if names is None else names, state)

    def holds(self, node: Node, state: State, names: Names | None = None) -> bool:
        METER.restart()
        return bool(self.condition(node)({} if names is None else names, state))

    def condition(self, node: Node) -> Run:
        """Like `compile`, for a value that is about to be tested, and so must not be text."""
        if node not in self._conditions:
            run = self.compile(node)

            def tested(names: Names, state: State) -> Value:
                if (text := self.text_in(value := run(names, state))) is not None:
                    raise text_as_condition(text, node)
                return value

            self._conditions[node] = tested if may_be_text(node) else run
        return self._conditions[node]

    def text_in(self, value: Value) -> str | None:
        return value if isinstance(value, str) else None

    def compile(self, node: Node) -> Run:
        if node not in self._compiled:
            if self._of_data and isinstance(node, Call) and not node.arguments and _is_closed(node, self._closed):
                run = self._of_data.compile(node)
                self._closed.add(node)
            else:
                run = self._compile(node)
                if _is_closed(node, self._closed):
                    self._closed.add(node)
                    run = run if isinstance(node, Constant) else _once(run)
            self._compiled[node] = run
        return self._compiled[node]

    def _compile(self, node: Node) -> Run:
        match node:
            case Constant(value=value):
                return lambda names, state: value
            case Local() | Variable():
                return _lookup(node)
            case Apply(function="any" | "all", arguments=(Comprehension() as items,)):
                return self.quantifier(node, items)
            case Apply(function=lookaround.MOBILITY):
                return lookaround.mobility(node, *map(self.compile, node.arguments))
            case Apply(function=lookaround.BEFORE):
                return lookaround.before(*map(self.compile, node.arguments))
            case Apply():
                return self.application(node)
            case Compare():
                return self.comparison(node)
            case Logic():
                return self.logic(node)
            case Conditional():
                return self.conditional(node)
            case Comprehension():
                return self.comprehension(node)
            case Call():
                return self.call(node)

    def function(self, name: str) -> Function:
        return arithmetic.COMPARISONS.get(name) or FUNCTIONS[name]

    def application(self, node: Apply) -> Run:
        compiled = self.condition if node.function in ("not", "truth") else self.compile
        return applied(node, self.function(node.function), list(map(compiled, node.arguments)))

    def comparison(self, node: Compare) -> Run:
        first, *others = operands = list(map(self.compile, node.operands))
        tests = list(map(self.function, node.operators))
        if len(tests) == 1:
            return applied(node, tests[0], operands)

        def run(names: Names, state: State) -> Value:
            left = first(names, state)
            try:
                return all(test(left, left := other(names, state)) for test, other in zip(tests, others, strict=True))
            except SpecError as error:
                raise located(error, node, names) from None

        return run

    def logic(self, node: Logic) -> Run:
        tests, last = list(map(self.condition, node.operands[:-1])), self.compile(node.operands[-1])
        conjunction = node.conjunction

        def run(names: Names, state: State) -> Value:
            for test in tests:
                if bool(value := test(names, state)) != conjunction:
                    return value
            return last(names, state)

        return run

    def conditional(self, node: Conditional) -> Run:
        test, then, otherwise = self.condition(node.condition), self.compile(node.then), self.compile(node.otherwise)
        return lambda names, state: (then if test(names, state) else otherwise)(names, state)

    def comprehension(self, node: Comprehension) -> Run:
        loop, element = self.bindings(node.clauses), self.compile(node.element)
        return applied(node, gathered, [lambda names, state: (element(names, state) for _ in loop(names, state))])

    def quantifier(self, node: Apply, items: Comprehension) -> Run:
        loop, element = self.bindings(items.clauses, may_stop=True), self.condition(items.element)
        settling, reduce = node.function == "any", FUNCTIONS[node.function]

        def run(names: Names, state: State) -> Value:
            for _ in loop(names, state):
                value = element(names, state)
                if (reduce(value) if is_array(value) else bool(value)) == settling:
                    return settling
            return not settling

        return applied(node, bool, [run])

    def bindings(self, clauses: Sequence[Clause], may_stop: bool = False) -> Loop:
        """A generator that puts each binding in turn into the locals."""
        if not clauses:
            return lambda names, state: iter([None])
        clause, inner = clauses[0], self.bindings(clauses[1:], may_stop) if clauses[1:] else None
        items, bind = self.items(clause.sequence), execution.assigner(self, clause.target)
        filters, foresee = list(map(self.condition, clause.filters)), self.foresight(clauses, may_stop)

        def run(names: Names, state: State) -> Iterator[object]:
            if foresee:
                foresee(names, state)
            try:
                for item in METER.paced(items(names, state)):
                    bind(names, state, item)
                    for keep in filters:
                        if not keep(names, state):
                            break
                    else:
                        if inner:
                            yield from inner(names, state)
                        else:
                            yield None
            except SpecError as error:
                raise located(error, clause, {}) from None

        return run

    def items(self, node: Node) -> Run:
        """What a loop runs over."""
        return applied(node, _metered, [self.unmetered_items(node)])

    def unmetered_items(self, node: Node) -> Run:
        """A `range` is not built."""
        if isinstance(node, Apply) and node.function == "range":
            return applied(node, sequences.span, list(map(self.compile, node.arguments)))
        return applied(node, items_of, [self.compile(node)])

    def unpacked(self, value: Value, count: int) -> Sequence[Value]:
        if not isinstance(value, (tuple, str, dict)) or len(value) != count:
            raise SpecError(f"cannot unpack {describe(value)} into {count} names")
        return items_of(value)

    def foresight(self, clauses: Sequence[Clause], may_stop: bool) -> Run | None:
        """Refuses, before they start, nested loops whose lengths already multiply past the limit."""
        if not may_stop and (sampled := foresight.sampled(self, clauses)):
            return sampled
        fixed: list[Run] = []
        for clause in clauses:
            self.compile(clause.sequence)
            if clause.sequence not in self._closed:
                break
            fixed.append(self.items(clause.sequence))
            if clause.filters:
                break
        if len(fixed) < 2:
            return None

        def run(names: Names, state: State) -> None:
            lengths: list[int] = []
            for items in fixed:
                lengths.append(len(items(names, state)) if all(lengths) else 0)
            try:
                METER.foresee(math.prod(lengths))
            except SpecError as error:
                raise located(error, clauses[0], names) from None

        return run

    def block(self, statements: Block) -> Run:
        """Runs the statements, and gives what they return."""
        return execution.body(self, statements)

    def call(self, node: Call) -> Run:
        define, arguments = node.define, list(map(self.compile, node.arguments))
        if define not in self._bodies:
            body = self.block(define.body)
            self._bodies[define] = body if arguments or define.assigns else self.remembering(body, sorted(define.reads))
        body, parameters, calls = self._bodies[define], define.parameters, define.calls

        def run(names: Names, state: State) -> Value:
            try:
                METER.charge(1)
                METER.foresee(calls)
                return body(dict(zip(parameters, [a(names, state) for a in arguments], strict=True)), state)
            except SpecError as error:
                raise located(error, node, names) from None

        return run

    def remembering(self, body: Run, reads: Sequence[str]) -> Run:
        """A define without parameters keeps its value until something that it reads is replaced."""
        last: tuple[list[Value], Value] | None = None

        def run(names: Names, state: State) -> Value:
            nonlocal last
            seen, read = last, [state.get(name, state) for name in reads]
            if seen is None or not all(map(is_, seen[0], read)):
                seen = last = read, body(names, state)
            return seen[1]

        return run


def applied(node: Node, function: Function, arguments: Sequence[Run]) -> Run:
    """The commonest numbers of arguments are spelled out, since a list of them takes longer than most functions."""
    match arguments:
        case [first]:

            def run(names: Names, state: State) -> Value:
                try:
                    return function(first(names, state))
                except SpecError as error:
                    raise located(error, node, names) from None

        case [first, second]:

            def run(names: Names, state: State) -> Value:
                try:
                    return function(first(names, state), second(names, state))
                except SpecError as error:
                    raise located(error, node, names) from None

        case [first, second, third]:

            def run(names: Names, state: State) -> Value:
                try:
                    return function(first(names, state), second(names, state), third(names, state))
                except SpecError as error:
                    raise located(error, node, names) from None

        case _:

            def run(names: Names, state: State) -> Value:
                try:
                    return function(*[argument(names, state) for argument in arguments])
                except SpecError as error:
                    raise located(error, node, names) from None

    return run


def _lookup(node: Local | Variable) -> Run:
    name, is_local = node.name, isinstance(node, Local)

    def run(names: Names, state: State) -> Value:
        try:
            return names[name] if is_local else state[name]
        except KeyError:
            shown = name.partition("'")[0]
            problem = "is read before it is assigned" if is_local else "has no value at this point"
            raise SpecError(f"'{shown}' {problem}", node.place) from None

    return run


def _metered(items: Sequence[Value]) -> Sequence[Value]:
    METER.charge(len(items))
    return items


def _is_closed(node: Node, closed: set[Node]) -> bool:
    """Whether the node plainly has the same value every time, given which of its parts do."""
    if isinstance(node, Apply) or (isinstance(node, Call) and not node.define.reads and not node.define.assigns):
        return closed.issuperset(node.arguments)
    return isinstance(node, Constant)


def _once(run: Run) -> Run:
    values: list[Value] = []

    def remembered(names: Names, state: State) -> Value:
        if not values:
            values.append(run(names, state))
        return values[0]

    return remembered
