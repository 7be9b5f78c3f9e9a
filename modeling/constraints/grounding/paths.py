"""Statements on unknown values: each path runs on its own copy of the locals, and paths merge where they meet."""

from __future__ import annotations

from collections.abc import MutableMapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from modeling.constraints.grounding.merging import either
from modeling.constraints.grounding.relations import truth
from modeling.constraints.grounding.terms import Condition, all_of, any_of, negation
from modeling.errors import SpecError
from modeling.expressions import execution
from modeling.expressions.evaluator import Names, Run, State
from modeling.expressions.nodes import Assign, Block, Break, Call, Continue, For, If, Return, Statement, located
from modeling.expressions.values import Value, keys_of, like

if TYPE_CHECKING:
    from modeling.constraints.grounding.symbolic import Symbolic

_RESULT = "return"  # a local that no spec can name


@dataclass
class Path:
    taken: Condition
    names: Names
    state: State


@dataclass
class Exits:
    """The paths that have jumped, by where they go."""

    returned: list[Path]
    broke: list[Path] = field(default_factory=list)
    continued: list[Path] = field(default_factory=list)


def body(evaluator: Symbolic, statements: Block) -> Run:
    if len(statements) == 1 and isinstance(statements[0], Return):
        return evaluator.compile(statements[0].value)

    def run(names: Names, state: State) -> Value:
        runner, exits = _Runner(evaluator), Exits([])
        last = runner.block(statements, Path(True, names, state), exits)
        end = runner.merged([*exits.returned, last])
        assert end
        names.update(end.names)
        state.update(end.state)
        return names.pop(_RESULT, None)

    return run


class _Runner:
    def __init__(self, evaluator: Symbolic) -> None:
        self.evaluator, self.encoder = evaluator, evaluator.encoder

    def on(self, path: Path, run: Run) -> Value:
        return self.encoder.under([path.taken], run, path.names, path.state)

    def block(self, statements: Block, path: Path | None, exits: Exits) -> Path | None:
        """The path that comes out at the end, if any does."""
        for statement in statements:
            if path is None:
                break
            try:
                path = self.statement(statement, path, exits)
            except SpecError as error:
                raise located(error, statement, path.names if path else {}) from None
        return path

    def statement(self, node: Statement, path: Path, exits: Exits) -> Path | None:
        evaluator = self.evaluator
        match node:
            case Assign():
                self.on(path, execution.assignment(evaluator, node))
            case Call():
                self.on(path, evaluator.compile(node))
            case If():
                then, otherwise = self.fork(
                    path, truth(self.encoder, self.on(path, evaluator.condition(node.condition)))
                )
                return self.merged([self.block(node.then, then, exits), self.block(node.otherwise, otherwise, exits)])
            case For():
                return self.loop(node, path, Exits(exits.returned))
            case Return():
                path.names[_RESULT] = self.on(path, evaluator.compile(node.value))
                exits.returned.append(path)
                return None
            case Break() | Continue():
                (exits.broke if isinstance(node, Break) else exits.continued).append(path)
                return None
        return path

    def loop(self, node: For, start: Path, exits: Exits) -> Path | None:
        bind, path = execution.assigner(self.evaluator, node.target), self.merged([start])
        for present, item in self.on(start, self.evaluator.guarded_items(node.sequence)):
            if path is None:
                break
            turn, skipped = self.fork(path, present)
            if turn:
                bind(turn.names, turn.state, item)
            exits.continued = []
            path = self.merged([self.block(node.body, turn, exits), *exits.continued, skipped])
        return self.merged([*exits.broke, path])

    def fork(self, path: Path, condition: Condition) -> tuple[Path | None, Path | None]:
        if isinstance(condition, bool):
            return (path, None) if condition else (None, path)
        then, otherwise = (self.encoder.named(all_of([path.taken, c])) for c in (condition, negation(condition)))
        return Path(then, dict(path.names), copy(path.state)), Path(otherwise, dict(path.names), copy(path.state))

    def merged(self, paths: Sequence[Path | None]) -> Path | None:
        """One path for several that exclude each other."""
        live = [path for path in paths if path]
        if len(live) < 2:
            return live[0] if live else None
        last = live[-1]
        for path in live[:-1]:
            self._absorb(path.taken, path.names, last.names)
            self._absorb(path.taken, path.state, last.state)
        last.taken = self.encoder.named(any_of(path.taken for path in live))
        return last

    def _absorb(self, taken: Condition, source: MutableMapping[str, Value], into: MutableMapping[str, Value]) -> None:
        for name, value in source.items():
            into[name] = self._either(taken, value, into.get(name, value))

    def _either(self, taken: Condition, new: Value, old: Value) -> Value:
        """What neither path has changed stays as it is, data included."""
        if new is old:
            return old
        if isinstance(new, tuple) and isinstance(old, tuple) and keys_of(new) == keys_of(old):
            return like(old, [self._either(taken, a, b) for a, b in zip(new, old, strict=True)])
        return either(self.encoder, taken, new, old)
