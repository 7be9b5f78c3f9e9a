"""The functions that engines call: one for each method in `solvers.core.machine`.

Each takes the address of its machine's *context*, and slot numbers. After a fault each returns at once, so a
position that a rule left outside its domain is never read.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from modeling.expressions.nodes import Node
from modeling.expressions.values import Value
from modeling.rules.game import GameModel, shares
from modeling.rules.rules import Ending
from modeling.rules.search import SearchModel
from solvers.core.machine import MOVE_IDS
from solvers.native.rules import code, control
from solvers.native.rules.code import NotLowered, emit, placed, write
from solvers.native.rules.context import SPARE_ROWS, Context, Row, Sizes
from solvers.native.rules.control import RealRegister, Register, provided, shifted, when
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.flow import Body, Deposits, branch, each
from solvers.native.rules.indexing import fixed_items
from solvers.native.rules.lookaround import Moment
from solvers.native.rules.moves import Group, by_rule, over, scrambled
from solvers.native.rules.numbers import GREATEST, LEAST, Int, Number, double, greatest, negation, require, word
from solvers.native.rules.observing import observe
from solvers.native.rules.operators import is_sequence, same
from solvers.native.rules.packing import Packing
from solvers.native.rules.rule import (
    AMOUNT,
    BINDINGS_AT,
    LABEL_KEY,
    NUMBER,
    NUMBER_AT,
    LoweredRule,
    label_key_at,
    player,
    record_at,
)
from solvers.native.rules.state import Cramped, Layout, State
from solvers.native.rules.types import BIT, Lists, Reals, ints
from solvers.native.rules.values import Choice, Run, choose, number, parts_of

_AT, _TO, _MOVE = (Int(f"%{name}", 0, 2**31) for name in ("at", "to", "move"))
_VALUE = Reals()


def lowered(model: GameModel | SearchModel) -> Entries:
    layout = Layout.of(model)
    try:
        while True:
            try:
                return Entries(model, layout)
            except Cramped as cramped:
                layout = cramped.layout
    except NotLowered as error:
        raise error.at(model.spec.place) from None


class Entries:
    """A model's rules, lowered. `machine` and `formula` each add what one library exports."""

    def __init__(self, model: GameModel | SearchModel, layout: Layout) -> None:
        self._model, self._layout = model, layout
        is_game = isinstance(model, GameModel)
        self._program = Program(layout, model.players if isinstance(model, GameModel) else (), model.scope.evaluator)
        others = model.chance if isinstance(model, GameModel) else model.backward
        rules = dict.fromkeys([*model.rules, *others])
        is_hidden = isinstance(model, GameModel) and model.traits.hidden
        self._rules = {rule: LoweredRule(self._program, rule, at, is_hidden) for at, rule in enumerate(rules)}
        self._moves = Group(self._program, "moves", [self._rules[rule] for rule in model.rules])
        self._others = Group(self._program, "others", [self._rules[rule] for rule in others])
        is_shared = isinstance(model, GameModel) and not model.traits.opposed
        self._payoffs_kept = len(self._program.players) if is_shared else 1
        self._packing = Packing(model, is_game)
        bindings = max((rule.bindings.size for rule in self._rules.values()), default=0)
        self._record_size = (BINDINGS_AT + bindings + 7) // 8 * 8 + LABEL_KEY.size * is_hidden
        self._program.module.parts[f"@record_size = private constant i64 {self._record_size}"] = None

    @property
    def _slot_size(self) -> int:
        """After the position come whether chance moves, and the payoffs. Two opposed players need only the first."""
        return self._layout.size + 16 * (1 + self._payoffs_kept // 2)

    def machine(self) -> code.Module:
        most = max(sum(rule.most for rule in group.rules) for group in (self._moves, self._others))
        self._export_sizes(Sizes(self._slot_size, self._record_size, min(most, 2**31)))
        self._write_shared()
        self._write_direct()
        if isinstance(self._model, GameModel):
            self._write_game(self._model)
        else:
            self._write_problem(self._model)
        return self._program.module

    def formula(self, node: Node) -> code.Module:
        size, is_single = 1, True
        with self._entry("i64 @fill", "i64 %at, ptr %numbers"), placed(node):
            value, count, deposits = self._frame(self._is_stuck).value(node), Register(), Deposits()
            is_single = not _is_nested(value)
            _each_number(value, deposits.make)
            if any(deposit.doubts for deposit in deposits.made):
                raise NotLowered("how many numbers this gives must not depend on the state")
            size = deposits.most

            def append(item: Number) -> None:
                _VALUE.store(shifted("%numbers", count.get(0, size) * _VALUE.size), item)
                count.add(1)

            deposits.settle(append)
            control.give(0)
        with code.function(self._program.module, "i64 @size()"):
            control.give(size)
        with self._entry("double @value", "i64 %at", "0.0"):
            require(is_single)
            emit(f"call i64 @fill(ptr %context, i64 %at, ptr {(single := RealRegister()).address})")
            code.leave(f"double {double(single.get())}")
        return self._program.module

    def _export_sizes(self, sizes: Sizes) -> None:
        with code.function(self._program.module, "i64 @sizes(ptr %sizes)"):
            for at, size in enumerate(sizes):
                write(f"store i64 {size}, ptr {shifted('%sizes', 8 * at)}")
            control.give(0)

    @contextmanager
    def _entry(self, name: str, parameters: str, after_fault: str = "0") -> Iterator[None]:
        """One that fills a row of records has it made longer, and starts again."""
        kind, signature = name.split()[0], f"{name}(ptr %context, {parameters})"
        result = f"{kind} {after_fault}"

        def record_fault() -> None:
            with when(Int("%code") < code.FAULT):
                has_grown = Int(emit(f"call i64 {_address(Context.GROW)}(i64 {emit('sub i64 0, %code')}) cold"))
                provided(has_grown, lambda: code.leave(f"{kind} {emit(f'musttail call {signature}')}"))
            write(f"store i64 %code, ptr {shifted('%context', 8 * Context.FAULT)}")
            write(f"store i64 %at, ptr {shifted('%context', 8 * Context.FAULTY_SLOT)}")
            code.leave(result)

        with code.function(self._program.module, signature, record_fault):
            with when(_word(Context.FAULT)):
                code.leave(result)
            yield

    def _slot(self, slot: Number) -> str:
        return shifted(_address(Context.SLOTS), slot * self._slot_size)

    def _state(self, slot: Number = _AT) -> State:
        return State(self._layout, self._slot(slot))

    def _frame(self, stuck: Callable[[], Number] | None = None) -> Frame:
        return Frame(self._program, self._state(), stuck, moment=self._moment())

    def _moment(self) -> Moment:
        """The slots before a position's are taken to hold the line that led to it."""
        return Moment(
            self._program,
            self._moves,
            self._others,
            spare=_row,
            state=lambda back: self._state(greatest(_AT - back, 0)),
        )

    def _chance_note(self) -> str:
        return shifted(self._slot(_AT), self._layout.size)

    def _payoff_note(self, player: Number) -> str:
        return shifted(self._slot(_AT), self._layout.size + 8 + player * _VALUE.size)

    def _listing(self, is_kept: bool) -> tuple[str, str, Number]:
        """A position, and where its moves go: to its slot's records, or to the spare ones."""
        return self._slot(_AT), *_row(_AT + SPARE_ROWS if is_kept else 0)

    def _is_stuck(self) -> Number:
        return self._moment().is_stuck()

    def _write_shared(self) -> None:
        rules, packing = list(self._rules.values()), self._packing
        with self._entry("i64 @play", "i64 %at, i64 %move, i64 %to"):
            record = _record()
            control.give(by_rule(rules, record, lambda rule: rule.play(self._slot(_AT), record, self._slot(_TO))))
        with self._entry("i64 @move_id", "i64 %at, i64 %move"):
            record = _record()
            control.give(by_rule(rules, record, partial(_move_id, record)))
        with self._entry("double @amount", "i64 %at, i64 %move", "1.0"):
            code.leave(f"double {double(AMOUNT.load(_record()))}")
        with self._entry("i64 @copy", "i64 %at, i64 %to"):
            code.copy(self._slot(_TO), self._slot(_AT), self._layout.size)
            control.give(0)
        with self._entry("i64 @pack", "i64 %at, ptr %words"):
            packing.pack(self._state(), "%words", packing.state_words)
            control.give(0)
        with self._entry("i64 @unpack", "ptr noalias %words, i64 %at"):
            packing.unpack("%words", self._state())
            control.give(0)
        with self._entry("i64 @hash", "i64 %at"):
            key, mixed = Lists(ints(LEAST, GREATEST), ints(packing.key_words, packing.key_words)), Register()
            packing.pack(self._state(), words := code.reserve(key.size), packing.key_words)
            each(key.load(words), lambda part: mixed.set(scrambled(mixed.get(), part)))
            control.give(Int(emit(f"lshr i64 {word(scrambled(mixed.get()))}, 1")))
        with self._entry("double @zero", "i64 %at", "0.0"):
            code.leave("double 0.0")

    def _write_direct(self) -> None:
        """For calls from Python, which are dear, so each does more."""

        with self._entry("i64 @try_moves", "i64 %at, i64 %to"):  # the interpreter's `actions` meets every move's fault
            count = Int(_passed_on("moves", _AT), 0, 2**32)
            over(count, lambda move: _passed_on("play", _AT, move, _TO))
            control.give(count)
        with self._entry("i64 @spread", "i64 %at, ptr %image"):
            self._packing.spread(self._state(), "%image")
            control.give(0)
        with self._entry("ptr @record", "i64 %at, i64 %move, ptr %size", "null"):  # its rule's number, and bindings
            size = by_rule(list(self._rules.values()), record := _record(), lambda rule: rule.bindings.size)
            write(f"store i64 {word(size + NUMBER.size)}, ptr %size")
            code.leave(f"ptr {shifted(record, NUMBER_AT)}")

    def _write_problem(self, model: SearchModel) -> None:
        for name, group in (("moves", self._moves), ("backward_moves", self._others)):
            with self._entry(f"i64 @{name}", "i64 %at"):
                control.give(group.legal(*self._listing(is_kept=True)))
        with self._entry("i64 @is_goal", "i64 %at"):
            control.give(self._frame().test(model.goal))

    def _write_game(self, model: GameModel) -> None:
        def generate() -> Number:
            listing = self._listing(is_kept=True)
            BIT.store(self._chance_note(), (count := self._others.legal(*listing)) > 0)
            return branch(count, lambda: count, lambda: self._moves.legal(*listing))

        def draw() -> Number:
            drawing = *self._listing(is_kept=False), self._slot(_TO), Int("%bits")
            return branch(self._others.random(*drawing), lambda: True, lambda: self._moves.random(*drawing))

        with self._entry("i64 @moves", "i64 %at"):
            self._unless_ended(model, generate, "generate", _AT)
        with self._entry("i64 @play_random", "i64 %at, i64 %to, i64 %bits"):
            self._unless_ended(model, draw, "draw", _AT, _TO, Int("%bits"))
        with self._entry("i64 @ended", "i64 %at", "1"):
            self._end(model, self._is_stuck, 1)
            control.give(0)
        with self._entry("double @value", "i64 %at", "0.0"):
            code.leave(f"double {double(_VALUE.load(self._payoff_note(0)))}")
        who = Int("%player", 0, len(model.players) - 1)
        with self._entry("double @payoff", "i64 %at, i64 %player", "0.0"):
            if model.traits.opposed:
                with when(who):
                    code.leave(f"double {emit(f'fsub double 0.0, {double(_VALUE.load(self._payoff_note(0)))}')}")
            code.leave(f"double {double(_VALUE.load(self._payoff_note(who)))}")
        with self._entry("i64 @observe", "i64 %at, i64 %player, ptr %words"):
            if model.visibility:
                observe(self._program, model, self._packing, self._state(), who, "%words")
            else:
                _passed_on("pack", _AT, "%words")
            control.give(0)
        with self._entry("i64 @move_key", "i64 %at, i64 %move"):
            record, rules = _record(), list(self._rules.values())
            control.give(by_rule(rules, record, partial(_move_key, record)) if model.traits.hidden else _MOVE)
        with self._entry("i64 @is_chance", "i64 %at"):
            control.give(BIT.load(self._chance_note()))
        with self._entry("i64 @mover", "i64 %at"):
            control.give(self._state().mover())

    def _unless_ended(self, model: GameModel, find_moves: Callable[[], Number], name: str, *arguments: Int) -> None:
        """Return what `find_moves` does, or 0 if the game has ended. It also answers `stuck`, so that it runs once.

        A fault among the moves is passed on only if the game has not ended.
        """
        parameters = ", ".join(f"i64 {argument.register}" for argument in arguments)
        with code.function(self._program.module, f"internal i64 @{name}(ptr %context, {parameters})"):
            control.give(find_moves())
        found = Register(-1)

        def count() -> Int:
            with when(found.get() < 0):
                found.set(control.attempt(name, "%context", *arguments))
            return Int(word(found.get()))

        self._end(model, lambda: negation(count()), 0)
        require(moves := control.unless_fault(count()))
        control.give(moves)

    def _end(self, model: GameModel, stuck: Callable[[], Number], result: int) -> None:
        frame = self._frame(stuck)

        def conclude(ending: Ending) -> None:
            for at, payoff in enumerate(_payoffs(frame, ending)[: self._payoffs_kept]):
                _VALUE.store(self._payoff_note(at), payoff)
            control.give(result)

        for ending in model.endings:
            provided(frame.test(ending.when), partial(conclude, ending))


def _payoffs(frame: Frame, ending: Ending) -> list[Number]:
    players, node = len(frame.program.players), ending.winner or ending.value or ending.values
    assert node
    with placed(node):
        result = frame.value(node)
        if not ending.winner:
            return list(map(number, fixed_items(result))) if ending.values else [number(result), 0 - number(result)]
        rows = [*(shares(winner, players) for winner in range(players)), (0,) * players]
        row = branch(same(result, "draw"), lambda: players, lambda: player(frame.program, result))
        return [number(choose(row, column)) for column in zip(*rows, strict=True)]


def _is_nested(value: Value) -> bool:
    return all(map(is_sequence, value.options if isinstance(value, Choice) else [value]))


def _each_number(value: Value, body: Body) -> None:
    each(value, lambda item: _each_number(item, body)) if _is_nested(value) else body(number(value))


def _passed_on(name: str, *arguments: str | Number) -> str:
    """Call another entry, which records its own faults. A copy of it would only take longer to compile."""
    return emit(f"call i64 @{name}(ptr %context, {control.operands(arguments)}) noinline")


def _word(cell: Context) -> Number:
    return Int(emit(f"load i64, ptr {shifted('%context', 8 * cell)}"), -(2**31), 2**31)


def _address(cell: Context) -> str:
    return emit(f"load ptr, ptr {shifted('%context', 8 * cell)}")


def _row(row: Number) -> tuple[str, Number]:
    """Where a row's records lie, and how many it has room for."""
    address, room = (shifted(_address(Context.ROWS), 8 * (row * len(Row) + cell)) for cell in Row)
    return emit(f"load ptr, ptr {address}"), Int(emit(f"load i64, ptr {room}"), 1, 2**32)


def _record() -> str:
    return record_at(_row(_AT + SPARE_ROWS)[0], _MOVE)


def _move_key(record: str, rule: LoweredRule) -> Number:
    return LABEL_KEY.load(label_key_at(record)) if rule.has_label_key else _move_id(record, rule, GREATEST)


def _move_id(record: str, rule: LoweredRule, mask: int = MOVE_IDS - 1) -> Number:
    mixed = Register(rule.number << 32)

    def absorb(value: Value) -> None:
        if isinstance(value, Int | Choice):
            mixed.set(scrambled(mixed.get(), value.index if isinstance(value, Choice) else value))
        elif isinstance(value, Run | tuple | dict):
            each(value if isinstance(value, Run) else parts_of(value), absorb)

    absorb(rule.bindings.load(shifted(record, BINDINGS_AT)))
    return Int(emit(f"and i64 {word(scrambled(mixed.get()))}, {mask}"))
