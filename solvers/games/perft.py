"""Perft: the number of move sequences of a given length, the usual test of a game's rules."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from modeling.errors import SpecError
from modeling.expressions.meter import METER
from modeling.limits import SEARCH_DEPTH
from modeling.rules.game import GameModel
from solvers.budget import Budget
from solvers.games.job import Job
from solvers.games.line import Line, Rules
from solvers.games.tree import PATIENCE, Tree
from solvers.games.workers import spread
from solvers.native.twins import Twin
from solvers.result import Result

_TOO_DEEP = -1


@dataclass(kw_only=True, repr=False)
class Perft(Result):
    split: dict[str, int] | None = None
    """The count after each first move."""


class Subproblem(NamedTuple):
    moves: tuple[int, ...]
    depth: int
    """What is left after them."""


def sequences(tree: Tree, at: int, depth: int) -> int:
    if depth == 0:
        return 1
    if tree.pulse.tick():
        return 0
    moves = tree.game.moves(at)
    if depth == 1 and not tree.by_turn:
        return moves
    total = 0
    for move in range(moves):
        count = sequences(tree, at + 1, depth - tree.play(at, move)) if at - tree.root < SEARCH_DEPTH else _TOO_DEEP
        if count == _TOO_DEEP:
            return count
        total += count
    return total


def perft(job: Job, workers: int = 1) -> Perft:
    """Count the sequences of `job.depth` moves or turns. Chance's moves count, and repetition does not."""
    job = replace(job, line=_as_counted(job.line))
    parts = _split(job, levels=1 if workers == 1 else 2)
    counts: dict[Subproblem, int] = {}
    finished: set[Subproblem] = set()

    def work(share: Iterator[Subproblem], budget: Budget) -> None:
        twin = Twin(sequences, budget, PATIENCE)
        with replace(job, budget=budget).tree() as tree:
            for part in share:
                counts[part] = twin.attempt(tree, _follow(tree, part), part.depth)
                if counts[part] == _TOO_DEEP:
                    raise SpecError(f"a sequence is longer than {SEARCH_DEPTH:,} moves, the limit")
                if tree.halted():
                    return
                finished.add(part)
                job.budget.fraction = len(finished) / len(parts)

    spread(work, parts, job.budget, workers)
    with METER.stopping_when(None):
        labels = [str(action) for action in job.line.legal()] if job.depth else []
    split = dict.fromkeys(labels, 0)
    for part, count in counts.items() if labels else ():
        split[labels[part.moves[0]]] += count
    is_whole = len(finished) == len(parts)
    total = sum(counts.values())
    return Perft(
        status="solved" if is_whole else "unknown", backend="perft", count=total, complete=is_whole, split=split
    )


def _as_counted(line: Line) -> Line:
    """The line, in the game without the `end` rules that are marked `in_perft: false`."""
    model = line.rules.model
    if not model or all(ending.in_perft for ending in model.spec.end):
        return line
    endings = tuple(ending for ending in model.spec.end if ending.in_perft)
    return Line(Rules(GameModel(model.spec.model_copy(update={"end": endings})))).extended(line.moves)


def _split(job: Job, levels: int) -> list[Subproblem]:
    parts = [Subproblem((), job.depth or 0)]
    with job.tree() as tree:
        for _ in range(levels):
            parts = [smaller for part in parts for smaller in _divided(tree, part)]
    return parts


def _divided(tree: Tree, part: Subproblem) -> list[Subproblem]:
    if part.depth == 0:
        return [part]
    at = _follow(tree, part)
    return [Subproblem((*part.moves, move), part.depth - tree.play(at, move)) for move in range(tree.game.moves(at))]


def _follow(tree: Tree, part: Subproblem) -> int:
    """Play the subproblem's moves, and give the slot that it starts from."""
    for at, move in enumerate(part.moves, tree.root):
        if move < tree.game.moves(at):  # after a fault there are none
            tree.play(at, move)
    return tree.root + len(part.moves)
