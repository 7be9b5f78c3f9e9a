"""Lowers statements."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, NoReturn, TypeAlias

from modeling import limits
from modeling.expressions.nodes import (
    Assign,
    Block,
    Break,
    Call,
    Continue,
    Define,
    For,
    If,
    Return,
    Statement,
    Target,
    Unpack,
)
from modeling.expressions.values import Value
from solvers.native.rules import code, indexing
from solvers.native.rules.analysis import facts, live_before
from solvers.native.rules.code import NotLowered, Unreachable
from solvers.native.rules.flow import Meeting, Result, Stream, each, is_unrolled, kept
from solvers.native.rules.inference import as_run, join, type_of, widened
from solvers.native.rules.numbers import Staged, bit, equals, require
from solvers.native.rules.state import ChangingState
from solvers.native.rules.types import NOTHING, Type

if TYPE_CHECKING:
    from solvers.native.rules.expressions import Frame

_Turn: TypeAlias = Callable[[Value, Mapping[str, Value]], dict[str, Value]]

_ROUNDS_BEFORE_WIDENING = 2
_MOST_ROUNDS = 12
_COPIES = 4  # of a local, that a turn keeps on the stack at the least


@dataclass(frozen=True)
class _Context:
    """Where each sort of jump leads, and the locals that may be read after the statement."""

    live: frozenset[str]
    on_return: Callable[[Value], NoReturn] = code.fault
    on_break: Callable[[], NoReturn] = code.fault
    on_continue: Callable[[], NoReturn] = code.fault


def run(frame: Frame, block: Block, live: frozenset[str]) -> None:
    """A rule's `do`, after which these locals are read."""
    _block(frame, block, _Context(live))


def returned(frame: Frame, define: Define) -> Value:
    result = Result()
    return result.of(lambda: _block(frame, define.body, _Context(frozenset(), result.give)))


def assign(frame: Frame, target: Target, value: Value) -> None:
    if isinstance(target, Unpack):
        parts = as_run(value)
        require(equals(parts.length, len(target.targets)))
        for part, item in zip(target.targets, list(map(parts.item, range(len(target.targets)))), strict=True):
            assign(frame, part, item)
        return
    keys = indexing.spread(frame.values(target.keys, target))
    if target.in_state:
        assert isinstance(frame.state, ChangingState)
        frame.state.assign(target.name, keys, value)
    else:
        frame.names[target.name] = indexing.replaced(frame.local(target.name), keys, value) if keys else value
        frame.names.pop(f"{target.name}?", None)


def _block(frame: Frame, block: Block, context: _Context) -> None:
    for at, statement in enumerate(block):
        with code.placed(statement):
            inner = replace(context, live=live_before(block[at + 1 :], context.live))
            if frame.slice and statement in frame.slice.statements:
                own = replace(frame, names=dict(frame.names), slice=None) if _is_idle(statement, inner) else frame
                frame.slice.write(partial(_statement, own, statement, inner), may_skip=own is not frame)
            else:
                _statement(frame, statement, inner)


def _is_idle(statement: Statement, context: _Context) -> bool:
    """Whether it leaves no local that is read later."""
    return not facts(statement).locals_assigned & context.live


def _statement(frame: Frame, statement: Statement, context: _Context) -> None:
    match statement:
        case Assign(targets=targets, value=node):
            value = kept(frame.value(node)) if isinstance(frame.state, ChangingState) else frame.value(node)
            for target in targets:
                assign(frame, target, value)
        case If():
            _conditional(frame, statement, context)
        case For():
            _loop(frame, statement, context)
        case Break():
            context.on_break()
        case Continue():
            context.on_continue()
        case Return(value=node):
            context.on_return(frame.value(node))
        case Call():
            frame.value(statement)


def _carried(frame: Frame, names: Iterable[str]) -> dict[str, Value]:
    """Those of these locals that have a value, and for each whether it was really assigned."""
    carried = {f"{name}?": frame.names.get(f"{name}?", name in frame.names) for name in sorted(names)}
    return carried | {name: frame.names[name] for name in sorted(names) if name in frame.names}


def _go_on(frame: Frame, before: Mapping[str, Value], carried: Mapping[str, Value]) -> None:
    frame.names = {
        name: value for name, value in {**before, **carried}.items() if name[-1] != "?" or not _surely(value)
    }


def _surely(flag: Value) -> bool:
    return not isinstance(flag, Staged) and bool(flag)


def _conditional(frame: Frame, statement: If, context: _Context) -> None:
    if not isinstance(condition := frame.test(statement.condition), Staged):
        _block(frame, statement.then if condition else statement.otherwise, context)
        return
    before, changed, after = frame.names, facts(statement).locals_assigned & context.live, Meeting()
    code.fork(bit(condition), yes := code.Block(), no := code.Block())
    for start, block in ((yes, statement.then), (no, statement.otherwise)):
        code.enter(start)
        frame.names = dict(before)
        with suppress(Unreachable):
            _block(frame, block, context)
            after.reach(_carried(frame, changed))
    _go_on(frame, before, after.arrive())


def _loop(frame: Frame, statement: For, context: _Context) -> None:
    known = facts(*statement.body) | facts(statement.target)
    items, before = frame.items(statement.sequence, known.has_effects), frame.names
    live = live_before((statement,), context.live)
    changed, after = known.locals_assigned & live, Meeting()

    def turn(item: Value, carried: Mapping[str, Value]) -> dict[str, Value]:
        following = Meeting()

        def go(to: Meeting) -> Callable[[], NoReturn]:
            return lambda: to.reach(_carried(frame, changed))

        _go_on(frame, before, carried)
        with suppress(Unreachable):
            assign(frame, statement.target, item)
            _block(frame, statement.body, _Context(live, context.on_return, go(after), go(following)))
            go(following)()
        return following.arrive()

    carried = _carried(frame, changed)
    with suppress(Unreachable):
        if not isinstance(items, Stream) and is_unrolled(
            items if isinstance(items, tuple) else as_run(items), known.cost
        ):
            for item in indexing.fixed_items(items):
                carried = turn(item, carried)
        else:
            carried = _around(items, carried, turn)
        after.reach(carried)
    _go_on(frame, before, after.arrive())


def _around(items: Value, initial: dict[str, Value], turn: _Turn) -> dict[str, Value]:
    """A real loop. The locals that it carries lie in memory, by types that are tried until no turn outgrows them.

    A sequence that grows always outgrows its type. It gets room for all the turns, and must then keep to its pace.
    """
    rooms = {name: _Room(kind := type_of(value), kind) for name, value in initial.items()}
    for round_ in range(_MOST_ROUNDS):
        trial, places = code.Trial(), _Places(rooms)
        places.store(initial)
        each(items, partial(places.take_turn, turn), cost=2**20)
        if places.suffice:
            trial.keep()
            return places.load()
        trial.discard()
        rooms = {
            name: rooms.get(name, _NO_ROOM).grown(needed, places.turns, round_ >= _ROUNDS_BEFORE_WIDENING)
            for name, needed in places.needed.items()
        }
    raise NotLowered("a sequence in this loop grows faster with each turn, or may grow too long")


@dataclass(frozen=True)
class _Room:
    """The type by which a loop keeps a local, and the type that one more turn is allowed to give it."""

    kind: Type
    allowed: Type
    growths: int = 0
    """How many rounds in a row it has been outgrown."""

    def allows(self, needed: Type) -> bool:
        return join(self.allowed, needed) == self.allowed

    def grown(self, needed: Type, turns: int, widens: bool) -> _Room:
        if self.allows(needed):
            return replace(self, growths=0)
        if self.growths >= _ROUNDS_BEFORE_WIDENING:
            allowed = widened(self.kind, needed, turns + 1)
            if _COPIES * allowed.size <= limits.NATIVE_STACK_BYTES:  # if not, it may yet stop growing
                return _Room(widened(self.kind, needed, turns), allowed)
        kind = widened(self.kind, needed) if widens else needed
        return _Room(kind, kind, self.growths + 1)


_NO_ROOM = _Room(NOTHING, NOTHING)


class _Places:
    def __init__(self, rooms: Mapping[str, _Room]) -> None:
        self._rooms, self.needed = rooms, {name: room.kind for name, room in rooms.items()}
        self._addresses = {name: code.reserve(room.kind.size) for name, room in rooms.items()}
        self._trips, self.turns = code.current().trips, 0

    @property
    def suffice(self) -> bool:
        return all(name in self._rooms and self._rooms[name].allows(kind) for name, kind in self.needed.items())

    def take_turn(self, turn: _Turn, item: Value) -> None:
        self.turns += code.current().trips // self._trips
        self.store(turn(item, self.load()))

    def load(self) -> dict[str, Value]:
        """Copies, since the places are written while the values are still in use."""
        return {name: kept(room.kind.load(self._addresses[name])) for name, room in self._rooms.items()}

    def store(self, values: Mapping[str, Value]) -> None:
        self.needed |= {name: join(self.needed.get(name, NOTHING), type_of(value)) for name, value in values.items()}
        if self.suffice:
            for name, room in self._rooms.items():
                room.kind.store(self._addresses[name], values.get(name, room.kind.example))
