"""Writes LLVM's IR as text, into the function that is open in this thread.

The IR is text, and not `llvmlite.ir`, because the compiler writes code on trial and takes it back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import count
from typing import Any, NoReturn

from numpy.typing import NDArray

from modeling import limits
from modeling.errors import SpecError
from modeling.expressions.nodes import Tree

FAULT = -1
"""What a function returns when a rule fails. Callers pass any negative result on."""
SLACK = 64
"""Bytes that follow all memory, so that a vector may reach past the end of an array."""
_SPELLED_ENTRIES = 1024
_HINTS = """
!0 = !{!"branch_weights", i32 100000, i32 1}
!1 = distinct !{!1, !{!"llvm.loop.unroll.disable"}}
"""


class NotLowered(SpecError):
    """The spec may be sound, but only the interpreter can run it."""

    @property
    def remark(self) -> str:
        """For the note of a result."""
        where = f" (line {self.place.line} of {self.place.source.name})" if self.place else ""
        return f"the rules ran in the interpreter, since {self.message}{where}"


@contextmanager
def placed(tree: Tree) -> Iterator[None]:
    """Give the place of the tree to what cannot be lowered inside it."""
    try:
        yield
    except NotLowered as error:
        raise error.at(tree.place) from None
    except RecursionError:
        raise NotLowered("this is nested too deeply to compile") from None


class Unreachable(Exception):
    """Control has left by a jump or a fault, so there is no place for further code."""


@dataclass
class Module:
    parts: dict[str, None] = field(default_factory=dict)
    tables: dict[str, str] = field(default_factory=dict)
    constants: dict[int, object] = field(default_factory=dict)
    """By their ids, the long values that have proved to hold nothing staged."""
    numbers: Iterator[int] = field(default_factory=count)

    def __str__(self) -> str:
        tables = [f"{name} = private unnamed_addr constant {content}" for content, name in self.tables.items()]
        return "\n".join([*tables, *self.parts, _HINTS])


class Block:
    def __init__(self) -> None:
        self.label = f"b{next(current().module.numbers)}"
        self.lines: list[str] = []
        self.is_kept = True


@dataclass
class Function:
    module: Module
    blocks: list[Block] = field(default_factory=list)
    block: Block = field(init=False)
    prologue: list[str] = field(default_factory=list)
    stack_bytes: int = 0
    trips: int = 1
    """The most times that the code being written can run in one call."""
    doubts: int = 0
    """How many conditions, and loops of unknown length, surround it."""
    faults: int = 0
    """How many ways to fault have been written."""
    assumptions: dict[str, object] = field(default_factory=dict)
    """What the code so far relies on. A loop that changes any is written again."""


_open: ContextVar[Function] = ContextVar("function")
current = _open.get


@contextmanager
def function(module: Module, signature: str, on_fault: Callable[[], object] | None = None) -> Iterator[None]:
    """Define a function. A fault goes to `on_fault`, with its code in `%code`; by default the code is returned."""
    opened = Function(module)
    token = _open.set(opened)
    try:
        enter(start := Block())
        with suppress(Unreachable):
            yield
        enter(failing := Block())
        failing.label = "fault"
        write("%code = load i64, ptr %failure")
        with suppress(Unreachable):
            on_fault() if on_fault else leave("i64 %code")
    finally:
        _open.reset(token)
    lines = [f"define {signature} nounwind {{", "%failure = alloca i64", f"store i64 {FAULT}, ptr %failure"]
    lines += ["%steps = alloca i64", "store i64 0, ptr %steps", *opened.prologue, f"br label %{start.label}"]
    for block in opened.blocks:
        lines += [f"{block.label}:", *block.lines]
    module.parts["\n".join([*lines, "}"])] = None


def write(line: str) -> None:
    current().block.lines.append(line)


def emit(instruction: str) -> str:
    """Write an instruction, and give the register of its result."""
    opened = current()
    if (number := next(opened.module.numbers)) > limits.NATIVE_INSTRUCTIONS:
        raise NotLowered(f"the rules take more than {limits.NATIVE_INSTRUCTIONS:,} instructions")
    opened.block.lines.append(f"%v{number} = {instruction}")
    return f"%v{number}"


def intrinsic(result: str, name: str, *arguments: str) -> str:
    """Call one of LLVM's own functions. Each argument is a type and an operand."""
    kinds = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
    current().module.parts[f"declare {result} @llvm.{name}({kinds})"] = None
    call = f"call {result} @llvm.{name}({', '.join(arguments)})"
    if result != "void":
        return emit(call)
    write(call)
    return ""


def table(entries: NDArray[Any]) -> str:
    """The address of constant integers or doubles. LLVM reads a long table far sooner as a string of bytes."""
    if entries.dtype.kind == "i" and len(entries) <= _SPELLED_ENTRIES:
        kind = f"i{8 * entries.itemsize}"
        content = f"[{len(entries)} x {kind}] [{', '.join(f'{kind} {entry}' for entry in entries.tolist())}]"
    else:
        escaped = entries.tobytes().hex("\\")
        content = f'[{entries.nbytes} x i8] c"\\{escaped}", align 8'
    tables = current().module.tables
    return tables.setdefault(content, f"@table{len(tables)}")


def reserve(size: int) -> str:
    """So many bytes of the stack."""
    opened = current()
    opened.stack_bytes += size
    if opened.stack_bytes > limits.NATIVE_STACK_BYTES:
        raise NotLowered(f"the sequences here may take more than {limits.NATIVE_STACK_BYTES:,} bytes")
    register = f"%m{next(opened.module.numbers)}"
    opened.prologue.append(f"{register} = alloca [{size + SLACK} x i8], align {32 if size >= 64 else 8}")
    return register


def copy(target: str, source: str, size: object) -> None:
    intrinsic("void", "memmove.p0.p0.i64", f"ptr {target}", f"ptr {source}", f"i64 {size}", "i1 false")


def clear(address: str, size: int) -> None:
    intrinsic("void", "memset.p0.i64", f"ptr {address}", "i8 0", f"i64 {size}", "i1 false")


def enter(block: Block) -> None:
    """Start writing a new block."""
    current().blocks.append(block)
    resume(block)


def resume(block: Block) -> None:
    """Go on with a block that was left open."""
    current().block = block


def jump(block: Block) -> None:
    write(f"br label %{block.label}")


def jump_back(block: Block) -> NoReturn:
    """End a loop that LLVM is not to unroll."""
    write(f"br label %{block.label}, !llvm.loop !1")
    raise Unreachable


def fork(bit: str, yes: Block, no: Block) -> None:
    write(f"br i1 {bit}, label %{yes.label}, label %{no.label}")


def leave(result: str) -> NoReturn:
    write(f"ret {result}")
    raise Unreachable


def fault(code: object = FAULT) -> NoReturn:
    current().faults += 1
    write(f"store i64 {code}, ptr %failure")
    write("br label %fault")
    raise Unreachable


def fault_unless(bit: str) -> None:
    current().faults += 1
    write(f"br i1 {bit}, label %{(sound := Block()).label}, label %fault, !prof !0")
    enter(sound)


@contextmanager
def leading_to(block: Block) -> Iterator[None]:
    """The code inside ends with a jump to the block, unless it leaves in some other way."""
    with suppress(Unreachable):
        yield
        jump(block)


@contextmanager
def nested(trips: int = 1, is_certain: bool = False) -> Iterator[None]:
    """The code inside runs so many times, or at most so many."""
    opened = current()
    before = opened.trips, opened.doubts
    opened.trips *= max(trips, 1)
    opened.doubts += not is_certain
    try:
        yield
    finally:
        opened.trips, opened.doubts = before


class Trial:
    """Code that starts in a block of its own, and is then kept or taken back."""

    def __init__(self) -> None:
        opened = current()
        self._before, self._blocks, self._stack = opened.block, len(opened.blocks), opened.stack_bytes
        self.start = Block()
        enter(self.start)

    def keep(self) -> None:
        self._before.lines.append(f"br label %{self.start.label}")

    def discard(self) -> None:
        opened = current()
        for block in opened.blocks[self._blocks :]:
            block.is_kept = False
        del opened.blocks[self._blocks :]
        opened.block, opened.stack_bytes = self._before, self._stack


@contextmanager
def aside() -> Iterator[None]:
    """Write code only to learn what sort of value it gives."""
    trial = Trial()
    with suppress(Unreachable):
        yield
    trial.discard()
