"""Sizes nested loops before they start, so that far too many turns are refused at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from modeling.errors import SpecError
from modeling.expressions import execution
from modeling.expressions.nodes import Apply, Clause, Local, Node, bound_names, located, reads, walk
from modeling.meter import METER, SLACK

if TYPE_CHECKING:
    from modeling.expressions.evaluator import Evaluator, Names, Run, State

_SAMPLES = 5
_LEVELS = 4
_LONG_LOOP = 100


def sampled(evaluator: Evaluator, clauses: Sequence[Clause]) -> Run | None:
    """For loops over data whose lengths depend on the outer ones. A few turns of each stand for them all."""
    if len(clauses) < 2:
        return None
    levels: list[tuple[Run, execution.Assigner]] = []
    for clause in clauses[:_LEVELS]:
        if reads(clause.sequence) or (levels and not _is_cheap(clause.sequence)):
            break
        levels.append((evaluator.unmetered_items(clause.sequence), execution.assigner(evaluator, clause.target)))
        if clause.filters:
            break
    outer = set(bound_names(*clauses[: len(levels)]))
    inner = (tree for clause in clauses[1 : len(levels)] for tree in walk(clause.sequence))
    if not _is_cheap(clauses[0].sequence) or not any(isinstance(t, Local) and t.name in outer for t in inner):
        return None

    def turns(level: int, names: Names, state: State) -> int:
        items_of, bind = levels[level]
        items = items_of(names, state)
        if level + 1 == len(levels) or not items:
            return len(items)
        if level == 0 and len(items) < _LONG_LOOP:
            return 0
        lengths = []
        for sample in range(_SAMPLES):
            bind(names, state, items[(2 * sample + 1) * len(items) // (2 * _SAMPLES)])
            lengths.append(turns(level + 1, names, state))
        return len(items) * sorted(lengths)[(_SAMPLES - 1) // 2]  # the median

    def run(names: Names, state: State) -> None:
        try:
            expected = turns(0, dict(names), state)
        except SpecError:
            return  # the loop itself meets the mistake, if it gets that far
        try:
            METER.foresee(expected // SLACK)
        except SpecError as error:
            raise located(error, clauses[0], {}) from None

    return run


def _is_cheap(sequence: Node) -> bool:
    """Whether working it out once more costs little."""
    return all(not isinstance(tree, Clause) for tree in walk(sequence)) and (
        not isinstance(sequence, Apply) or sequence.function in ("range", "index", "field", "enumerate")
    )
