"""The machines that run a model's compiled rules. They are bundles, so kernels call them at full speed."""

from __future__ import annotations

import ctypes
import hashlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

import modeling
from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.expressions.nodes import Define, Node, Tree, walk
from modeling.meter import Stopped
from modeling.rules.game import GameModel
from modeling.rules.model import Position
from modeling.rules.search import SearchModel
from modeling.spelling import option
from solvers.core.budget import DEFAULT_MEMORY_MB
from solvers.core.primitives import Random, address_of, call_float, call_int
from solvers.native.rules.code import FAULT, SLACK, Module, NotLowered
from solvers.native.rules.context import SPARE_ROWS, Context, Sizes
from solvers.native.rules.entries import Entries, lowered
from solvers.native.rules.images import Decoder
from solvers.native.rules.observing import mask_words, words_of
from solvers.native.rules.packing import Packing
from solvers.native.rules.records import records, untouched
from solvers.native.twins import forced, gist

if TYPE_CHECKING:
    from solvers.native.objects import Library

_FAULT = int(Context.FAULT)
_MEMORY = DEFAULT_MEMORY_MB * 2**20


@dataclass(frozen=True)
class NativeFormula:
    size: int
    value_at: int
    fill_at: int
    context: int
    _machine: object

    def value(self, at: int) -> float:
        return call_float(self.value_at, self.context, at)

    def fill(self, at: int, numbers: Floats) -> None:
        call_int(self.fill_at, self.context, at, numbers)


@dataclass(frozen=True)
class NativeMachine:
    """A field that ends in `_at` holds the address of that compiled function."""

    slots: int
    key_words: int
    state_words: int
    cells: Ints
    context: int
    estimate_at: int
    moves_at: int
    play_at: int
    amount_at: int
    move_id_at: int
    copy_at: int
    pack_at: int
    unpack_at: int
    hash_at: int
    spread_at: int
    _model: Any
    _packing: Any
    _decoder: Any
    _memory: Any

    def moves(self, at: int) -> int:
        return call_int(self.moves_at, self.context, at)

    def play(self, at: int, move: int, to: int) -> None:
        call_int(self.play_at, self.context, at, move, to)

    def move_id(self, at: int, move: int) -> int:
        return call_int(self.move_id_at, self.context, at, move)

    def copy(self, at: int, to: int) -> None:
        call_int(self.copy_at, self.context, at, to)

    def pack(self, at: int, words: Ints) -> None:
        call_int(self.pack_at, self.context, at, words)

    def unpack(self, words: Ints, to: int) -> None:
        call_int(self.unpack_at, self.context, words, to)

    def hash(self, at: int) -> int:
        return call_int(self.hash_at, self.context, at)

    def faulted(self) -> bool:
        return int(self.cells[_FAULT]) != 0

    def load(self, position: Position, at: int) -> None:
        self.unpack(self._packing.words_of(position), at)

    def read(self, at: int) -> Position:
        words, image = np.empty(self.state_words, np.int64), np.empty(self._decoder.size, np.uint8)
        cells = self.cells.copy()
        cells[_FAULT] = 0  # a machine that has faulted can still be read
        call_int(self.spread_at, context := address_of(cells), at, image)
        call_int(self.pack_at, context, at, words)
        self._packing.remember(position := Position(*self._decoder.fields(image.data)), words)
        return position

    def slot_bytes(self) -> list[memoryview]:
        """The memory of each slot."""
        memory = self._memory[0].data
        size = (len(memory) - SLACK) // self.slots
        return [memory[at * size : (at + 1) * size] for at in range(self.slots)]

    def fault_line(self) -> list[Position]:
        """The positions in the slots up to the one whose rules failed, for `modeling.rules.lines.raise_fault`."""
        if self.cells[_FAULT] < FAULT:
            message = "the moves of the positions along one line do not fit in memory"
            raise SpecError(message, self._model.spec.place, f"split a move into several, or raise {option('memory')}")
        last = int(self.cells[Context.FAULTY_SLOT])
        try:
            return [self.read(at) for at in range(last + 1)]
        except LookupError:  # an earlier slot holds no position
            return [self.read(last)]

    def formula(self, node: Node) -> NativeFormula:
        return NativeFormula(*_formula_code(self._model, node), self.context, self)


@dataclass(frozen=True)
class NativeGame(NativeMachine):
    players: int
    observation_words: int
    estimates_at: int
    """0 where the evaluation is a single number."""
    ended_at: int
    value_at: int
    payoff_at: int
    observe_at: int
    move_key_at: int
    mover_at: int
    is_chance_at: int
    play_random_at: int

    def ended(self, at: int) -> bool:
        return call_int(self.ended_at, self.context, at) != 0

    def value(self, at: int) -> float:
        return call_float(self.value_at, self.context, at)

    def payoff(self, at: int, player: int) -> float:
        return call_float(self.payoff_at, self.context, at, player)

    def observe(self, at: int, player: int, words: Ints) -> None:
        call_int(self.observe_at, self.context, at, player, words)

    def words_of(self, observation: Any) -> Ints:
        return words_of(self._model, self._packing, observation)

    def move_key(self, at: int, move: int) -> int:
        return call_int(self.move_key_at, self.context, at, move)

    def mover(self, at: int) -> int:
        return call_int(self.mover_at, self.context, at)

    def is_chance(self, at: int) -> bool:
        return call_int(self.is_chance_at, self.context, at) != 0

    def weight(self, at: int, move: int) -> float:
        return call_float(self.amount_at, self.context, at, move)

    def play_random(self, at: int, to: int, random: Random) -> bool:
        return call_int(self.play_random_at, self.context, at, to, random.bits()) != 0

    def evaluate(self, at: int) -> float:
        return call_float(self.estimate_at, self.context, at)

    def estimates(self, at: int, numbers: Floats) -> None:
        if self.estimates_at != 0:
            call_int(self.estimates_at, self.context, at, numbers)
        else:
            numbers[0] = self.evaluate(at)
            numbers[1 : self.players] = 0.0 - float(numbers[0]) / (self.players - 1)


@dataclass(frozen=True)
class NativeProblem(NativeMachine):
    is_goal_at: int
    backward_moves_at: int

    def cost(self, at: int, move: int) -> float:
        return call_float(self.amount_at, self.context, at, move)

    def is_goal(self, at: int) -> bool:
        return call_int(self.is_goal_at, self.context, at) != 0

    def heuristic(self, at: int) -> float:
        return call_float(self.estimate_at, self.context, at)

    def backward_moves(self, at: int) -> int:
        return call_int(self.backward_moves_at, self.context, at)


Native = TypeVar("Native", bound=NativeMachine)


def native_game(model: GameModel, slots: int, evaluation: Node | None = None, memory: int = _MEMORY) -> NativeGame:
    """A machine of its own for one thread, with the start in slot 0. It raises `NotLowered` if there can be none.

    Its generated moves may take `memory` bytes.
    """
    return _machine(NativeGame, model, slots, evaluation, memory)


def native_problem(
    model: SearchModel, slots: int, heuristic: Node | None = None, memory: int = _MEMORY
) -> NativeProblem:
    return _machine(NativeProblem, model, slots, heuristic, memory)


def _machine(
    cls: type[Native], model: GameModel | SearchModel, slots: int, estimate: Node | None, most_bytes: int
) -> Native:
    library = rules_library(model)
    exported = np.zeros(len(Sizes._fields), dtype=np.int64)
    call_int(library.address("sizes"), exported)
    sizes = Sizes(*exported.tolist())
    memory = positions, moves = untouched(slots * sizes.slot), records(slots + SPARE_ROWS, sizes, most_bytes)
    cells = np.zeros(len(Context), dtype=np.int64)
    cells[Context.SLOTS], cells[Context.ROWS] = address_of(positions), address_of(moves.rows)
    cells[Context.GROW] = ctypes.cast(moves.grow, ctypes.c_void_p).value or 0
    packing, decoder = conversions(model)
    given = {
        **{"slots": slots, "key_words": packing.key_words, "state_words": packing.state_words},
        **{"cells": cells, "context": address_of(cells), "_model": model, "_memory": memory},
        **{"_packing": packing, "_decoder": decoder},
        "estimate_at": _formula_code(model, estimate)[1] if estimate else library.address("zero"),
    }
    if isinstance(model, GameModel):
        given |= {"players": len(model.players), "observation_words": packing.state_words + mask_words(model)}
        every = model.for_all_players.get(estimate) if estimate else None
        given["estimates_at"] = _formula_code(model, every)[2] if every else 0
    addresses = {f.name: library.address(f.name.removesuffix("_at")) for f in fields(cls) if f.name not in given}
    machine = cls(**given, **addresses)  # type: ignore[arg-type]
    machine.load(model.initial, 0)
    return machine


def rules_library(model: GameModel | SearchModel) -> Library:
    return _library(model, "rules", Entries.machine)


def _library(model: GameModel | SearchModel, key: str, write: Callable[[Entries], Module]) -> Library:
    """Whatever goes wrong in the compiler, the interpreter can still run the rules."""
    if isinstance(model, GameModel) and model.may_be_infinite:
        raise NotLowered("machine code holds only finite numbers")
    try:
        from solvers.native import objects

        return objects.load(f"{key} {_compiler_digest()} {model.digest}", lambda: write(lowered(model)))
    except (NotLowered, Stopped):
        raise
    except Exception as error:
        if forced() == "native":
            raise
        raise NotLowered(f"the compiler failed ({gist(error)})", model.spec.place) from error


@lru_cache(maxsize=8)
def conversions(model: GameModel | SearchModel) -> tuple[Packing, Decoder]:
    """For positions that go into a machine, and for those that come out."""
    return Packing(model, isinstance(model, GameModel)), Decoder(model)


@lru_cache(maxsize=32)  # an agent asks at every move
def _formula_code(model: GameModel | SearchModel, node: Node) -> tuple[int, int, int]:
    """How many numbers the formula gives, and the addresses of its `value` and its `fill`."""
    library = _library(model, f"formula {list(map(_own_parts, walk(node)))}", lambda entries: entries.formula(node))
    return call_int(library.address("size")), library.address("value"), library.address("fill")


def _own_parts(tree: Tree) -> object:
    """What tells a tree from others with the same subtrees. The model's digest covers the bodies of defines."""

    def shown(part: object) -> object:
        if isinstance(part, Tree | Define):
            return part.name if isinstance(part, Define) else ...
        return list(map(shown, part)) if type(part) is tuple else part

    return type(tree).__name__, [shown(getattr(tree, field.name)) for field in fields(tree)[2:]]


@cache
def _compiler_digest() -> str:
    """The interpreter is part of the compiler, since it folds constants."""
    front = Path(modeling.__file__).parent
    sources = [*Path(__file__).parent.glob("*.py"), *front.glob("expressions/*.py"), *front.glob("rules/*.py")]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted([*sources, front / "limits.py"]))).hexdigest()
