"""How the plain evaluator runs statements."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from modeling.errors import SpecError
from modeling.expressions.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Continue,
    For,
    If,
    Return,
    Statement,
    Store,
    Target,
    Unpack,
    located,
)
from modeling.expressions.values import Value
from modeling.meter import METER

if TYPE_CHECKING:
    from modeling.expressions.evaluator import Evaluator, Names, Run, State

    Assigner = Callable[[Names, State, Value], None]

# A compiled statement gives None to go on, one of these two, or a tuple of the value that it returns.
_BREAK, _CONTINUE = "break", "continue"


def body(evaluator: Evaluator, statements: Block) -> Run:
    if len(statements) == 1 and isinstance(statements[0], Return):
        return evaluator.compile(statements[0].value)
    run = _block(evaluator, statements)
    return lambda names, state: (run(names, state) or [None])[0]


def _block(evaluator: Evaluator, statements: Block) -> Run:
    steps = [_statement(evaluator, statement) for statement in statements]

    def run(names: Names, state: State) -> Value:
        for step in steps:
            if jump := step(names, state):
                return jump
        return None

    return run


def _statement(evaluator: Evaluator, node: Statement) -> Run:
    match node:
        case Assign():
            return assignment(evaluator, node)
        case If():
            test, then, otherwise = (
                evaluator.condition(node.condition),
                *(_block(evaluator, b) for b in (node.then, node.otherwise)),
            )
            return lambda names, state: (then if test(names, state) else otherwise)(names, state)
        case For():
            return _loop(evaluator, node)
        case Break() | Continue():
            return lambda names, state: _BREAK if isinstance(node, Break) else _CONTINUE
        case Return():
            value = evaluator.compile(node.value)
            return lambda names, state: (value(names, state),)
        case Call():
            call = evaluator.compile(node)
            return lambda names, state: (call(names, state), None)[1]


def assignment(evaluator: Evaluator, node: Assign) -> Run:
    evaluate, stores = evaluator.compile(node.value), [assigner(evaluator, target) for target in node.targets]

    def run(names: Names, state: State) -> None:
        value = evaluate(names, state)
        for store in stores:
            store(names, state, value)

    return run


def _loop(evaluator: Evaluator, node: For) -> Run:
    items, bind, turn = evaluator.items(node.sequence), assigner(evaluator, node.target), _block(evaluator, node.body)

    def run(names: Names, state: State) -> Value:
        try:
            for item in METER.paced(items(names, state)):
                bind(names, state, item)
                if (jump := turn(names, state)) and jump is not _CONTINUE:
                    return None if jump is _BREAK else jump
        except SpecError as error:
            raise located(error, node, {}) from None
        return None

    return run


def assigner(evaluator: Evaluator, target: Target) -> Assigner:
    return _unpacker(evaluator, target) if isinstance(target, Unpack) else _storer(evaluator, target)


def _unpacker(evaluator: Evaluator, target: Unpack) -> Assigner:
    stores = [assigner(evaluator, part) for part in target.targets]

    def run(names: Names, state: State, value: Value) -> None:
        try:
            parts = evaluator.unpacked(value, len(stores))
        except SpecError as error:
            raise located(error, target, names) from None
        for store, part in zip(stores, parts, strict=True):
            store(names, state, part)

    return run


def _storer(evaluator: Evaluator, target: Store) -> Assigner:
    name = target.name
    if not target.in_state and not target.keys:
        return lambda names, state, value: names.__setitem__(name, value)
    keys, replaced = list(map(evaluator.compile, target.keys)), evaluator.function("replace")

    def run(names: Names, state: State, value: Value) -> None:
        holder = state if target.in_state else names
        try:
            path = [key(names, state) for key in keys]
            if name not in holder:
                raise SpecError("a part of this local is assigned before the whole is")
            holder[name] = replaced(holder[name], path, value)
        except SpecError as error:
            raise located(error, target, names) from None

    return run
