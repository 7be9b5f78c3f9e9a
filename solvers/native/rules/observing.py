"""Lowers `visible`. An observation is a packed position with its hidden elements blanked, and a bit for each."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from modeling.arrays import Ints
from modeling.rules.game import GameModel
from modeling.rules.model import Position
from modeling.rules.visibility import INDEX, UNSEEN, VIEWER, Visibility
from solvers.native.rules import code
from solvers.native.rules.analysis import facts
from solvers.native.rules.code import emit, placed, write
from solvers.native.rules.control import provided, shifted
from solvers.native.rules.expressions import Frame, Program
from solvers.native.rules.flow import each, positions
from solvers.native.rules.numbers import Number, negation, word
from solvers.native.rules.packing import Packing
from solvers.native.rules.state import State
from solvers.native.rules.values import choose

_WORD = 64


def mask_words(model: GameModel) -> int:
    return -(-sum(visibility.declaration.size for visibility in model.visibility.values()) // _WORD)


def observe(program: Program, model: GameModel, packing: Packing, state: State, player: Number, words: str) -> None:
    seen = State(program.layout, code.reserve(program.layout.size))
    mask, viewer = shifted(words, 8 * packing.state_words), choose(player, program.players)
    code.copy(seen.address, state.address, program.layout.size)
    code.clear(mask, 8 * mask_words(model))

    def hide(visibility: Visibility, first_bit: int, at: Number) -> None:
        name, bit = str(visibility.declaration.name), first_bit + at
        kind, address = program.layout.elements[name], shifted(mask, bit // _WORD * 8)
        kind.store(shifted(seen.place(name), at * kind.size), next(iter(visibility.declaration.domain)))
        flag = emit(f"shl i64 1, {word(bit % _WORD)}")
        write(f"store i64 {emit(f'or i64 {flag}, ' + emit(f'load i64, ptr {address}'))}, ptr {address}")

    def look(visibility: Visibility, first_bit: int, at: Number) -> None:
        names = {VIEWER: viewer} | ({INDEX: choose(at, visibility.indices)} if visibility.reads_index else {})
        is_seen = Frame(program, state, names=names).test(visibility.condition)
        provided(negation(is_seen), partial(hide, visibility, first_bit, at))

    first_bit = 0
    for visibility in model.visibility.values():
        with placed(visibility.condition):
            size, cost = visibility.declaration.size, facts(visibility.condition).cost + 8
            each(positions(size), partial(look, visibility, first_bit), cost)
        first_bit += size
    packing.pack(seen, words, packing.state_words)


def words_of(model: GameModel, packing: Packing, observation: Any) -> Ints:
    """What `observe` writes, from the interpreter's observation."""
    mover, values = observation
    seen, is_hidden = dict(zip(model.state, values, strict=True)), []
    for name, visibility in model.visibility.items():
        declaration = visibility.declaration
        elements, blank = declaration.elements(seen[name]), next(iter(declaration.domain))
        is_hidden += [element is UNSEEN for element in elements]
        seen[name] = declaration.shaped([blank if element is UNSEEN else element for element in elements])
    mask = np.packbits(np.array(is_hidden + [False] * (-len(is_hidden) % _WORD), np.uint8), bitorder="little")
    return np.concatenate([packing.words_of(Position(tuple(seen.values()), mover)), mask.view("<i8")])
