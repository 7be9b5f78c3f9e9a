"""Compiled rules behind a model's own methods, for programs that search in Python (`modeling.rules.tiers`).

A position is the interpreter's, and also carries the bytes of its slot. Whatever machine code cannot answer exactly,
a fault above all, is put to the interpreter.
"""

from __future__ import annotations

import ctypes
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import repeat
from typing import Any

from modeling import limits
from modeling.expressions.evaluator import Names
from modeling.expressions.nodes import reads
from modeling.meter import METER
from modeling.rules.game import GameModel
from modeling.rules.model import Move, Position
from modeling.rules.rules import Rule
from modeling.rules.search import SearchModel
from solvers.native.rules.analysis import facts
from solvers.native.rules.code import NotLowered
from solvers.native.rules.context import Context
from solvers.native.rules.machines import conversions, native_game, native_problem, rules_library
from solvers.native.rules.rule import NUMBER, needed_bindings
from solvers.native.rules.state import mover_type
from solvers.native.twins import forced

_word = ctypes.c_int64.from_param
_SLOTS = 3
_ASKED, _PARENT, _CHILD = map(_word, range(_SLOTS))  # the first has no slot before it, for `before` to see
_FAULT = int(Context.FAULT)
_EXACT = 2.0**53
_REMEMBERED = 64
_MOST_LABELS = 2**16


def compile_rules(model: GameModel | SearchModel) -> DirectRules | None:
    """The entry point. It gives None for rules that only the interpreter can run."""
    with suppress(NotLowered):
        return None if forced() == "plain" else DirectRules(model)
    return None


def _function(address: int, result: type = ctypes.c_int64) -> Any:
    """It keeps the GIL, since letting go would take longer than the call.

    Its parameters are not declared, which halves the cost. So every argument must be a pointer, or a `_word`.
    """
    function: Any = ctypes.PYFUNCTYPE(result)(address)
    function.argtypes = None
    return function


class _Desk:
    """One thread's machine."""

    def __init__(self, model: GameModel | SearchModel, image_size: int) -> None:
        self.machine = native_game(model, _SLOTS) if isinstance(model, GameModel) else native_problem(model, _SLOTS)
        self.context = ctypes.byref(ctypes.c_char.from_address(self.machine.context))
        self.cells = self.machine.cells.data
        self.asked, self.listed, self.child = self.machine.slot_bytes()
        self.image = ctypes.create_string_buffer(image_size)
        self.parent: Position | None = None
        """Whose moves are listed."""


class DirectRules:
    def __init__(self, model: GameModel | SearchModel) -> None:
        self.model, self._decoder, self._threads = model, conversions(model)[1], threading.local()
        address, is_game = rules_library(model).address, isinstance(model, GameModel)
        self._moves, self._try_moves = _function(address("moves")), _function(address("try_moves"))
        self._play, self._spread = _function(address("play")), _function(address("spread"))
        self._amount = _function(address("amount"), ctypes.c_double)
        self._record = _function(address("record"), ctypes.c_void_p)
        if is_game:
            self._value, self._is_chance = _function(address("value"), ctypes.c_double), _function(address("is_chance"))
        else:
            self._is_goal = _function(address("is_goal"))
        self._rules = (*model.rules, *model.chance) if isinstance(model, GameModel) else model.rules
        self._shows_only_its_record = list(map(_shows_only_its_record, self._rules))
        self._shows_state = [bool(rule.label and reads(rule.label)) for rule in self._rules]
        self._bindings: dict[bytes, Names] = {}
        self._labels: dict[bytes, str] = {}
        self.adopt = lru_cache(_REMEMBERED)(self._adopt)
        self.interpreted_moves = lru_cache(_REMEMBERED)(self._interpreted_moves)

    def actions(self, position: Position) -> Sequence[Move]:
        if (count := position.move_count) is None:
            desk = self._asked(position)
            count = self._try_moves(desk.context, _ASKED, _CHILD)
            if desk.cells[_FAULT] or count > limits.MOVES:
                return self.interpreted_moves(position)
        return tuple(map(DirectMove, repeat(self, count), repeat(position), range(count)))

    def value(self, position: Position) -> Any:
        if position.move_count:
            return None
        desk = self._asked(position)
        count = self._try_moves(desk.context, _ASKED, _CHILD)
        if desk.cells[_FAULT] or count > limits.MOVES:
            return self._interpreted("value", position)
        position.move_count = count
        if count:
            return None
        value = _exact(self._value(desk.context, _ASKED))
        return self._interpreted("value", position) if value is None else value

    def weights(self, position: Position) -> Any:
        if self.value(position) is not None:
            return None
        desk = self._listing(position)
        if desk.cells[_FAULT]:
            return self._interpreted("weights", position)
        return [move.amount for move in self.actions(position)] if self._is_chance(desk.context, _PARENT) else None

    def is_goal(self, position: Position) -> Any:
        desk = self._asked(position)
        is_goal = self._is_goal(desk.context, _ASKED)
        return self._interpreted("is_goal", position) if desk.cells[_FAULT] else is_goal != 0

    def estimate(self, position: Position) -> Any:
        if self._estimate:
            desk = self._asked(position)
            estimate = _exact(self._estimate(desk.context, _ASKED))
            if estimate is not None and not desk.cells[_FAULT]:
                return estimate
        return self._interpreted("evaluate" if isinstance(self.model, GameModel) else "heuristic", position)

    def after(self, move: DirectMove) -> Position:
        desk = self._listing(move.before)
        self._play(desk.context, _PARENT, _word(move.index), _CHILD)
        return move.interpreted().after if desk.cells[_FAULT] else self._child(desk)

    def amount(self, move: DirectMove) -> float:
        desk = self._listing(move.before)
        amount = _exact(self._amount(desk.context, _PARENT, _word(move.index)))
        return move.interpreted().amount if amount is None or desk.cells[_FAULT] else amount

    def rule(self, move: DirectMove) -> Rule:
        record = self._record_of(move)
        return self._rules[_rule_number(record)] if record else move.interpreted().rule

    def label(self, move: DirectMove) -> str:
        """The interpreter writes it. One that follows from the move's record is written only once."""
        if not (record := self._record_of(move)):
            return move.interpreted().label
        if (label := self._labels.get(record)) is not None:
            return label
        number = _rule_number(record)
        if not self._shows_only_its_record[number] or len(self._bindings) >= _MOST_LABELS:
            return move.interpreted().label
        if record not in self._bindings:  # finding them takes the interpreter a list of all the moves
            self._bindings[record] = move.interpreted().bindings
        with METER.interpreting():
            label = self.model.label(self._rules[number], self._bindings[record], move.before)
        if not self._shows_state[number]:
            self._labels[record] = label
        return label

    def _record_of(self, move: DirectMove) -> bytes | None:
        desk, size = self._listing(move.before), ctypes.c_int64()
        address = self._record(desk.context, _PARENT, _word(move.index), ctypes.byref(size))
        return ctypes.string_at(address, size.value) if address else None

    @cached_property
    def _estimate(self) -> Any:
        model = self.model
        node = next(iter((model.evaluations if isinstance(model, GameModel) else model.heuristics).values()))
        with suppress(NotLowered), METER.interpreting():
            return _function(self._desk().machine.formula(node).value_at, ctypes.c_double)
        return None

    def _adopt(self, position: Position) -> Position | None:
        """Machine code relies on every shape and domain, and anyone may have made this position."""
        desk = self._desk()
        with suppress(LookupError, TypeError, ValueError, ArithmeticError):
            pairs = zip(self.model.state.values(), position.values, strict=True)
            movers = range(mover_type(self.model).high + 1)
            if position.mover in movers and not any(variable.complaint(value) for variable, value in pairs):
                desk.machine.load(position, _SLOTS - 1)
                return own if (own := self._child(desk)) == position else None
        return None

    def _interpreted(self, method: str, position: Position) -> Any:
        with METER.interpreting():
            return getattr(self.model, method)(position)

    def _interpreted_moves(self, position: Position) -> Sequence[Move]:
        with METER.interpreting():
            return self.model.actions(position)

    def _desk(self) -> _Desk:
        """This thread's, with any earlier fault forgotten."""
        try:
            desk: _Desk = self._threads.desk
        except AttributeError:
            desk = self._threads.desk = _Desk(self.model, self._decoder.size)
        if desk.cells[_FAULT]:
            desk.parent, desk.cells[_FAULT] = None, 0
        return desk

    def _asked(self, position: Position) -> _Desk:
        desk = self._desk()
        desk.asked[:] = position.slot
        return desk

    def _listing(self, position: Position) -> _Desk:
        desk = self._desk()
        if desk.parent is not position:
            desk.parent, desk.listed[:] = None, position.slot
            self._moves(desk.context, _PARENT)
            desk.parent = position
        return desk

    def _child(self, desk: _Desk) -> Position:
        self._spread(desk.context, _CHILD, desk.image)
        position = tuple.__new__(Position, self._decoder.fields(desk.image.raw))
        position.maker, position.slot = self, desk.child.tobytes()
        return position


class DirectMove(Move):
    """Knows only its number among the position's moves, and works out the rest when it is asked."""

    __slots__ = ("_rules", "before", "index")

    def __init__(self, rules: DirectRules, before: Position, index: int) -> None:
        self._rules, self.before, self.index = rules, before, index

    def interpreted(self) -> Move:
        return self._rules.interpreted_moves(self.before)[self.index]

    @property
    def after(self) -> Position:  # type: ignore[override]
        return self._rules.after(self)

    @property
    def amount(self) -> float:  # type: ignore[override]
        return self._rules.amount(self)

    @property
    def rule(self) -> Rule:  # type: ignore[override]
        return self._rules.rule(self)

    @property
    def label(self) -> str:
        return self._rules.label(self)

    def __getattr__(self, name: str) -> Any:
        if name not in Move.__dataclass_fields__:
            raise AttributeError(f"'Move' object has no attribute {name!r}")
        return getattr(self.interpreted(), name)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, DirectMove) and other._rules is self._rules:
            return self.index == other.index and self.before == other.before
        return super().__eq__(other)

    __hash__ = Move.__hash__

    def __reduce_ex__(self, protocol: Any) -> Any:
        return Move, tuple(getattr(self.interpreted(), name) for name in Move.__dataclass_fields__)


def _exact(number: float) -> float | None:
    """A whole number as an integer. None for one that a double may have rounded, or that is not finite."""
    if not -_EXACT < number < _EXACT:
        return None
    return int(number) if number.is_integer() else number


def _rule_number(record: bytes) -> int:
    return int.from_bytes(record[: NUMBER.size], sys.byteorder)


def _shows_only_its_record(rule: Rule) -> bool:
    """Whether a move's record holds every binding that its label reads."""
    shown = facts(rule.label).locals_read.intersection(rule.bound) if rule.label else rule.bound
    return set(shown) <= set(needed_bindings(rule))
