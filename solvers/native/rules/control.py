"""Conditions, loops, calls and memory in the compiled code."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from modeling import limits
from solvers.native.rules import code
from solvers.native.rules.code import Block, emit, write
from solvers.native.rules.numbers import (
    GREATEST,
    LEAST,
    Int,
    Number,
    Real,
    Staged,
    bit,
    bounds,
    double,
    integer,
    negation,
    require,
    wholeness,
    word,
)


def shifted(address: str, offset: Number) -> str:
    return address if offset == 0 else emit(f"getelementptr inbounds i8, ptr {address}, i64 {word(offset)}")


class Register:
    """An integer that the compiled code changes. Whoever reads it knows its range."""

    def __init__(self, initial: Number = 0) -> None:
        self.address = code.reserve(8)
        self.set(initial)

    def get(self, low: int = LEAST, high: int = GREATEST) -> Number:
        return integer(emit(f"load i64, ptr {self.address}"), low, high)

    def set(self, number: Number) -> None:
        write(f"store i64 {word(number)}, ptr {self.address}")

    def add(self, number: Number) -> None:
        """For counts and sums that cannot overflow."""
        self.set(Int(emit(f"add nsw i64 {word(self.get())}, {word(number)}")))


class RealRegister:
    def __init__(self, initial: Number = 0.0) -> None:
        self.address, self._is_whole = code.reserve(8), Register()
        self.set(initial)

    def get(self) -> Number:
        return Real(emit(f"load double, ptr {self.address}"), is_whole=self._is_whole.get(0, 1))

    def set(self, number: Number) -> None:
        write(f"store double {double(number)}, ptr {self.address}")
        self._is_whole.set(wholeness(number))


@contextmanager
def when(condition: Number) -> Iterator[None]:
    then, after = Block(), Block()
    code.fork(bit(condition), then, after)
    code.enter(then)
    with code.nested(), code.leading_to(after):
        yield
    code.enter(after)


def provided(condition: Number, body: Callable[[], object]) -> None:
    """Like `when`, but writes no code that is known not to run."""
    if isinstance(condition, Staged):
        with when(condition):
            body()
    elif condition:
        body()


def leave_if(condition: Number, done: Block) -> None:
    if isinstance(condition, Staged) or condition:
        code.fork(bit(condition), done, staying := Block())
        code.enter(staying)


def loop(most: int, turn: Callable[[Block], object], is_certain: bool = False, stays_rolled: bool = False) -> None:
    """Repeat a turn until it leaves by the block that it is given, which it does within `most` turns."""
    opened, done = code.current(), Block()
    while True:
        assumptions, trial = dict(opened.assumptions), code.Trial()
        with code.nested(most, is_certain), code.leading_to(trial.start):
            if opened.trips > limits.EVALUATION_STEPS:
                _count_step()
            turn(done)
            if stays_rolled:
                code.jump_back(trial.start)
        if opened.assumptions == assumptions:
            break
        trial.discard()
    trial.keep()
    code.enter(done)


def _count_step() -> None:
    steps = Int(emit("load i64, ptr %steps"), 0, limits.EVALUATION_STEPS + 1) + 1
    write(f"store i64 {word(steps)}, ptr %steps")
    require(steps <= limits.EVALUATION_STEPS)


def repeat(times: Number, body: Callable[[Number], object]) -> None:
    """`for i in range(times): body(i)`."""
    if (most := bounds(times)[1]) <= 0:
        return
    counter = Register()

    def turn(done: Block) -> None:
        leave_if(negation(counter.get() < times), done)
        index = counter.get(0, most - 1)
        counter.add(1)
        body(index)

    loop(most, turn, is_certain=not isinstance(times, Staged))


def call(name: str, *arguments: str | Number) -> Number:
    """Call one of the module's functions with addresses and integers, and pass a fault on."""
    return unless_fault(attempt(name, *arguments))


def attempt(name: str, *arguments: str | Number) -> Int:
    """Like `call`, but a rule's fault is only a negative result. A full row of records is still passed on."""
    result = Int(emit(f"call i64 @{name}({operands(arguments)})"))
    with when(result < code.FAULT):
        code.fault(result.register)
    return result


def operands(arguments: Iterable[str | Number]) -> str:
    return ", ".join(f"ptr {each}" if isinstance(each, str) else f"i64 {word(each)}" for each in arguments)


def unless_fault(result: Int) -> Number:
    with when(result < 0):
        code.fault(result.register)
    return Int(result.register, 0, 2**32)


def give(result: Number) -> None:
    code.leave(f"i64 {word(result)}")


class Scratch:
    """A row of integers from 0 to `high` on the stack, all 0 at first."""

    def __init__(self, length: int, high: int = 1) -> None:
        self._address, self._high = code.reserve(4 * length), high
        code.clear(self._address, 4 * length)

    def get(self, at: Number) -> Number:
        loaded = emit(f"load i32, ptr {shifted(self._address, at * 4)}")
        return integer(emit(f"zext i32 {loaded} to i64"), 0, self._high)

    def set(self, at: Number, number: Number) -> None:
        write(f"store i32 {emit(f'trunc i64 {word(number)} to i32')}, ptr {shifted(self._address, at * 4)}")
