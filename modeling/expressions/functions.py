"""The table of everything that an `Apply` node can name."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeAlias

from modeling.expressions import arithmetic, grids, indexing, sequences, text
from modeling.expressions.conditions import holds
from modeling.expressions.pairing import zip_columns
from modeling.expressions.payoffs import PAYOFFS, in_players_order
from modeling.expressions.predicates import GLOBALS, starred_table
from modeling.expressions.symbols import HOLDABLE, holdable
from modeling.expressions.values import Value, flattened, gathered, walked, whole

Function: TypeAlias = Callable[..., Value]

BUILTINS: dict[str, Function] = {
    "abs": arithmetic.each(arithmetic.absolute),
    "min": sequences.extremum(min),
    "max": sequences.extremum(max),
    "sum": sequences.total,
    "all": lambda sequence: all(map(holds, flattened(sequence))),
    "any": lambda sequence: any(map(holds, flattened(sequence))),
    "len": sequences.length,
    "range": sequences.counted_out,
    "enumerate": lambda sequence, start=0: gathered(enumerate(walked(sequence), whole(start, "the start"))),
    "zip": lambda *columns: gathered(zip(*map(walked, zip_columns(*columns)), strict=False)),
    "int": sequences.integer,
    "reversed": lambda sequence: tuple(reversed(walked(sequence))),
    "sorted": sequences.ordered,
    "round": sequences.rounded,
    "sqrt": sequences.square_root,
    "count": sequences.count,
    "find": grids.find,
    "unique": sequences.unique,
    "concat": sequences.concat,
    "flatten": lambda array: tuple(flattened(array)),
    "reshape": sequences.reshape,
    "cells": lambda array: grids.cells(array),
    "inside": grids.inside,
    "line": grids.line,
    "ray": grids.ray,
    "region": grids.region,
    "square": grids.square,
    "words": text.words,
    "lower": text.lower,
    "grid": text.grid,
    "fen_grid": text.fen_grid,
    **GLOBALS,
    "_starred_table": starred_table,  # for the specs that XCSP3 files become
}
"""What a spec may call by name, besides `implies`, which the parser turns into `or`."""

FUNCTIONS: dict[str, Function] = {
    **BUILTINS,
    **{name: arithmetic.elementwise(name, scalar) for name, scalar in arithmetic.SCALAR.items()},
    "exact round": sequences.exactly_rounded,
    "not": lambda value: not holds(value),
    "truth": holds,
    HOLDABLE: holdable,
    PAYOFFS: in_players_order,
    "sequence": lambda *items: gathered(items),
    "mapping": sequences.mapping,
    "index": indexing.index,
    "replace": lambda base, keys, value: indexing.replaced(base, indexing.spread(keys), value),
    "slice": slice,
    "field": indexing.field,
    "format": text.formatted,
    "join": text.joined,
}
"""Also what syntax stands for. `-x` is `0 - x`. The `exact` forms stand in constraint specs, and give fractions."""
