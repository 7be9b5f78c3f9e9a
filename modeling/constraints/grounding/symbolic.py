"""The evaluator for unknown values: it takes every branch that a decision variable could lead to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import repeat
from typing import TypeAlias

from modeling.constraints.checker import picks_boolean
from modeling.constraints.grounding import orders, paths
from modeling.constraints.grounding.encoder import Encoder
from modeling.constraints.grounding.merging import dependent, either
from modeling.constraints.grounding.operations import operation
from modeling.constraints.grounding.relations import quantified, truth
from modeling.constraints.grounding.terms import (
    NOTHING,
    Affine,
    Choice,
    Condition,
    Filtered,
    Formula,
    Settled,
    Term,
    all_of,
    any_of,
    as_term,
    junction,
    negation,
)
from modeling.errors import SpecError
from modeling.expressions import execution, indexing, sequences
from modeling.expressions.evaluator import Evaluator, Names, Run, State, applied
from modeling.expressions.nodes import (
    Apply,
    Block,
    Clause,
    Compare,
    Comprehension,
    Conditional,
    Constant,
    Local,
    Logic,
    Node,
    Variable,
    located,
    reads,
)
from modeling.expressions.parser import has_slice
from modeling.expressions.predicates import GLOBALS
from modeling.expressions.values import Value, gathered, is_array, items_of
from modeling.meter import METER

Guards: TypeAlias = tuple[Condition, ...]
GuardedLoop: TypeAlias = Callable[[Names, State, Guards], Iterator[Guards]]


class Symbolic(Evaluator):
    """For any assignment, a term that it gives has the value that the checker's evaluator gives."""

    def __init__(self, encoder: Encoder, of_data: Evaluator | None = None) -> None:
        super().__init__(of_data)
        self.encoder = encoder
        self.function = cache(partial(operation, encoder))  # type: ignore[method-assign]

    def text_in(self, value: Value) -> str | None:
        options = value.values.values() if isinstance(value, Choice) else [value]
        return next((option for option in options if isinstance(option, str)), None)

    def comparison(self, node: Compare) -> Run:
        first, *others = map(self.compile, node.operands)
        tests, encoder = list(map(self.function, node.operators)), self.encoder

        def run(names: Names, state: State) -> Value:
            left, results = first(names, state), []
            try:
                for test, other in zip(tests, others, strict=True):
                    results.append(test(left, left := other(names, state)))
                    if results[-1] is False:
                        break
            except SpecError as error:
                raise located(error, node, names) from None
            return results[0] if len(results) == 1 else _like(results, all_of(truth(encoder, r) for r in results))

        def is_sorted(names: Names, state: State) -> Value:
            """Sorting has no encoding, but being sorted has."""
            items = unsorted(names, state)
            is_numbers = type(items) is tuple and all(isinstance(item, Affine | int) for item in items)
            return self.function("increasing")(items) if is_numbers else run(names, state)

        if subject := _compared_with_its_sorting(node):
            unsorted = self.compile(subject)
        return self._false_if_undefined(is_sorted if subject else run)

    def application(self, node: Apply) -> Run:
        if node.function == "index" and not has_slice(node.arguments):
            return self._element(node)
        run = super().application(node)
        return self._false_if_undefined(run) if node.function in GLOBALS else run

    def _false_if_undefined(self, run: Run) -> Run:
        def total(names: Names, state: State) -> Value:
            value, defined = self.encoder.catching(run, names, state)
            return value if defined is True else as_term(all_of([defined, truth(self.encoder, value)]))

        return total

    def _element(self, node: Apply) -> Run:
        array, *keys = map(self.compile, node.arguments)
        encoder, index = self.encoder, self.function("index")
        are_names = all(isinstance(key, Local | Constant) for key in node.arguments[1:])

        def run(names: Names, state: State) -> Value:
            base = array(names, state)
            if are_names and (found := _plain_item(base, [key(names, state) for key in keys])) is not None:
                return found
            caught = [encoder.catching(key, names, state) for key in keys]
            try:
                value, in_range = encoder.catching(index, base, *(key for key, _ in caught))
            except SpecError as error:
                raise located(error, node, names) from None
            defined = all_of([in_range, *(has_value for _, has_value in caught)])
            if defined is True:
                return value
            if not picks_boolean(base, sum(len(k) if isinstance(k, tuple) else 1 for k, _ in caught), (bool, Formula)):
                encoder.undefined_when(negation(defined))
                return value
            encoder.undefined_when(any_of(negation(has_value) for key, has_value in caught if isinstance(key, tuple)))
            return dependent(encoder, either(encoder, defined, value, False))

        return run

    def logic(self, node: Logic) -> Run:
        operands = [*map(self.condition, node.operands[:-1]), self.compile(node.operands[-1])]
        conjunction, encoder = node.conjunction, self.encoder

        def run(names: Names, state: State) -> Value:
            values: list[Value] = []
            goes_on: list[Condition] = []
            for operand in operands:
                values.append(encoder.under(goes_on, operand, names, state) if goes_on else operand(names, state))
                if len(values) == len(operands):
                    break
                holds = truth(encoder, values[-1])
                goes_on.append(holds if conjunction else negation(holds))
                if goes_on[-1] is False:
                    break
            if not any(isinstance(value, Term) for value in values[:-1]):
                return values[-1]
            if all(isinstance(value, bool | Formula) for value in values):
                return as_term(junction(conjunction, (truth(encoder, value) for value in values)))
            result = values[-1]
            for value, condition in zip(values[-2::-1], goes_on[: len(values) - 1][::-1], strict=True):
                result = either(encoder, condition, result, value)
            return dependent(encoder, result)

        return applied(node, lambda value: value, [run])

    def conditional(self, node: Conditional) -> Run:
        test, then, otherwise = self.condition(node.condition), self.compile(node.then), self.compile(node.otherwise)
        encoder = self.encoder

        def run(names: Names, state: State) -> Value:
            holds = truth(encoder, value := test(names, state))
            if isinstance(holds, bool):
                chosen = (then if holds else otherwise)(names, state)
                return dependent(encoder, chosen) if isinstance(value, Term) else chosen
            branches = (
                encoder.under([holds], then, names, state),
                encoder.under([negation(holds)], otherwise, names, state),
            )
            return either(encoder, holds, *branches)

        return applied(node, lambda value: value, [run])

    def comprehension(self, node: Comprehension) -> Run:
        loop, element, encoder = self.guarded_bindings(node.clauses), self.compile(node.element), self.encoder

        def run(names: Names, state: State) -> Value:
            conditions: list[Guards] = []

            def item(guards: Guards) -> Value:
                conditions.append(guards)
                return encoder.under(guards, element, names, state) if guards else element(names, state)

            items = gathered(map(item, loop(names, state, ())))
            if any(value is NOTHING and not guards for guards, value in zip(conditions, items, strict=True)):
                return NOTHING
            return Filtered(list(zip(map(all_of, conditions), items, strict=True))) if any(conditions) else items

        return applied(node, lambda value: value, [run])

    def quantifier(self, node: Apply, items: Comprehension) -> Run:
        loop = self.guarded_bindings(items.clauses, may_stop=not reads(items.element))
        element, encoder = self.condition(items.element), self.encoder
        universal = node.function == "all"

        def run(names: Names, state: State) -> Value:
            settles: list[Condition] = []
            turns, is_data = loop(names, state, ()), True

            def turn() -> bool:
                nonlocal is_data
                if (guards := next(turns, None)) is None:
                    return False
                value = encoder.under(guards, element, names, state)
                nested = is_array(value) or isinstance(value, Filtered)
                holds = quantified(encoder, universal, value) if nested else truth(encoder, value)
                is_data = is_data and not guards and not isinstance(value, Term) and isinstance(holds, bool)
                settles.append(all_of([*guards, negation(holds) if universal else holds]))
                return settles[-1] is not True

            more = True
            while more:
                earlier = len(settles)
                more, defined = encoder.catching(turn)
                if defined is not True:  # it matters only if no earlier item has settled the answer
                    encoder.undefined_when(all_of([negation(defined), negation(any_of(settles[:earlier]))]))
            result = negation(any_of(settles)) if universal else any_of(settles)
            return result if is_data else as_term(result)

        return applied(node, lambda value: value, [run])

    def guarded_items(self, node: Node) -> Run:
        """What a loop runs over: pairs of a condition and an item."""
        if isinstance(node, Apply) and node.function == "range":
            build = self.function("range")

            def span(*bounds: Value) -> Value:
                return build(*bounds) if any(isinstance(b, Term) for b in bounds) else sequences.span(*bounds)

            values = applied(node, span, list(map(self.compile, node.arguments)))
        else:
            values = self.compile(node)
        return applied(node, self._pairs, [values])

    def _pairs(self, value: Value) -> Value:
        if value is NOTHING:
            return [(Settled(False), NOTHING)]
        orders.check_loop(value)
        if isinstance(value, Choice):
            value = self.function("flatten")(value)
        items = value.items if isinstance(value, Filtered) else value if isinstance(value, range) else items_of(value)
        METER.charge(len(items))
        return METER.paced(items) if isinstance(value, Filtered) else zip(repeat(True), METER.paced(items))

    def unpacked(self, value: Value, count: int) -> Sequence[Value]:
        return [NOTHING] * count if value is NOTHING else super().unpacked(value, count)

    def guarded_bindings(self, clauses: Sequence[Clause], may_stop: bool = False) -> GuardedLoop:
        """Like `bindings`, but each comes with the conditions on which it is made."""
        if not clauses:
            return lambda names, state, guards: iter([guards])
        clause, inner, encoder = clauses[0], self.guarded_bindings(clauses[1:], may_stop), self.encoder
        items, bind = self.guarded_items(clause.sequence), execution.assigner(self, clause.target)
        filters, foresee = list(map(self.condition, clause.filters)), self.foresight(clauses, may_stop)

        def run(names: Names, state: State, outer: Guards) -> Iterator[Guards]:
            if foresee:
                foresee(names, state)
            for present, item in encoder.under(outer, items, names, state):
                if present is False:
                    continue
                guards = outer if present is True else (*outer, present)
                bind(names, state, item)
                for keep in filters:
                    value = encoder.under(guards, keep, names, state) if guards else keep(names, state)
                    if isinstance(value, Term):
                        guards = (*guards, as_term(truth(encoder, value)))
                    elif not value:
                        break
                else:
                    yield from inner(names, state, guards)

        return run

    def block(self, statements: Block) -> Run:
        return paths.body(self, statements)

    def remembering(self, body: Run, reads: Sequence[str]) -> Run:
        remembered = super().remembering(partial(self.encoder.catching, body), reads)

        def run(names: Names, state: State) -> Value:
            value, defined = remembered(names, state)
            self.encoder.undefined_when(negation(defined))
            return value

        return run


def _like(operands: Sequence[Value], condition: Condition) -> Value:
    """The condition, as a term if any operand is one."""
    return as_term(condition) if any(isinstance(operand, Term) for operand in operands) else condition


def _plain_item(base: Value, keys: Sequence[Value]) -> Value:
    """The quick way for the commonest case, `x[i, j]` at indices that are data and in range. Otherwise None."""
    for key in keys:
        if type(key) not in (int, str) or not isinstance(base, tuple | dict):
            return None
        try:
            base = indexing.item(base, key)
        except SpecError:
            return None
    return base


def _compared_with_its_sorting(node: Compare) -> Variable | None:
    """The `x` of `x == sorted(x)`."""
    for operands in (node.operands, node.operands[::-1]) if node.operators == ("==",) else ():
        match operands:
            case Variable(name=name) as subject, Apply(function="sorted", arguments=(Variable(name=same), *rest)):
                if name == same and all(isinstance(each, Constant) and not each.value for each in rest):
                    return subject
    return None
