"""Perft: the number of move sequences of a given length, the usual test of a game's rules."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from modeling.errors import SpecError
from modeling.limits import SEARCH_DEPTH
from modeling.meter import METER, Stopped
from modeling.rules.game import GameModel
from modeling.spec.fingerprint import fingerprint
from modeling.spec.schema import GameSpec
from modeling.spelling import option
from solvers.core.budget import Budget
from solvers.games.analysis.report import GameReport
from solvers.games.base.game import FullGame
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.games.base.tree import PATIENCE, Tree
from solvers.native.twins import Twin
from solvers.scaling.executors import share_of
from solvers.scaling.pieces import ONE_CORE, Piece, Scale, Tally
from solvers.scaling.summing import summed

_PIECES_FOR_A_THREAD = 16
_PIECES_OF_A_LONG_COUNT = 1_000
_LONGEST_PREFIX = 12  # a turn may go on for ever
_TOO_DEEP = -1


@dataclass(kw_only=True, repr=False)
class Perft(GameReport):
    split: dict[str, int] | None = None
    """The count after each first move."""


class _Subproblem(NamedTuple):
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
    tree.pulse.add(moves if depth == 1 else 0)  # they are played, and enough of them call for machine code
    total = 0
    for move in range(moves):
        count = sequences(tree, at + 1, depth - tree.play(at, move)) if at - tree.root < SEARCH_DEPTH else _TOO_DEEP
        if count == _TOO_DEEP:
            return count
        total += count
    return total


def perft(job: GameJob, scale: Scale = ONE_CORE) -> Perft:
    """Count the sequences of `job.depth` moves or turns. Chance's moves count, and repetition does not."""
    model = job.rules.model
    if not model and (scale.checkpoint or scale.cluster):
        raise SpecError(f"{option('checkpoint')} and {option('cluster')} are for a spec, and not for a class")
    named = model and scale.checkpoint and ["perft", fingerprint(model.spec), job.line.moves, job.depth, job.by_turn]
    job = replace(job, line=_as_counted(job.line), workers=scale.workers)
    pieces = _PIECES_OF_A_LONG_COUNT if scale.needs_pieces else _PIECES_FOR_A_THREAD * (scale.workers - 1)
    try:
        tally, is_whole = summed(_Counter.count, _Counter(job), lambda: _split(job, pieces), named, scale, job.budget)
    except Stopped:
        return Perft(status="unknown", backend="perft", count=0, complete=False)
    with METER.stopping_when(None):
        actions = job.line.legal() if job.depth else ()
        split = {str(action): tally.parts.get(str(move), 0) for move, action in enumerate(actions)}
    return Perft(
        status="solved" if is_whole else "unknown", backend="perft", count=tally.count, complete=is_whole, split=split
    )


class _Counter:
    """Counts subproblems, from any thread. It travels to a cluster as the spec, which each worker compiles."""

    def __init__(self, job: GameJob) -> None:
        self._job = job
        self._idle: list[Tree] = []

    def __reduce__(self) -> tuple[Any, ...]:
        assert self._job.rules.model
        return _arrived, (self._job.rules.model.spec, self._job.line.moves, self._job.by_turn)

    def count(self, subproblem: Any, budget: Budget) -> Tally:
        part, count = _Subproblem(*subproblem), 0
        with share_of(budget, self._job.workers) as own:
            job = replace(self._job, budget=own)
            try:
                tree = replace(self._idle.pop(), pulse=own.pulse)
            except IndexError:
                tree = job.new_tree()
            with job.searching(tree):
                count = Twin(sequences, own, PATIENCE).attempt(tree, _follow(tree, part), part.depth)
            self._idle.append(tree)
        if count == _TOO_DEEP:
            raise SpecError(f"a sequence is longer than {SEARCH_DEPTH:,} moves, the limit")
        return Tally(count, own.pulse.nodes(), parts={str(move): count for move in part.moves[:1]})


def _arrived(spec: GameSpec, moves: list[int], by_turn: bool) -> _Counter:
    return _Counter(GameJob(Line.after(GameModel(spec)).extended(moves), Budget(), by_turn=by_turn))


def _as_counted(line: Line) -> Line:
    """The line, in the game without the `end` rules that are marked `in_perft: false`."""
    model = line.rules.model
    if not model or all(ending.in_perft for ending in model.spec.end):
        return line
    endings = tuple(ending for ending in model.spec.end if ending.in_perft)
    return Line(FullGame(GameModel(model.spec.model_copy(update={"end": endings})))).extended(line.moves)


def _split(job: GameJob, pieces: int) -> list[Piece]:
    """By first moves, and then breadth first until there are so many pieces. The largest come first."""
    parts = deque([_Subproblem((), job.depth or 0)])
    whole: list[_Subproblem] = []
    with job.tree() as tree, METER.stopping_when(job.budget.exhausted):
        while parts and (not parts[0].moves or len(parts) + len(whole) < pieces):
            part = parts.popleft()
            if part.depth == 0 or len(part.moves) == _LONGEST_PREFIX:
                whole.append(part)
                continue
            at = _follow(tree, part)
            for move in range(tree.game.moves(at)):
                parts.append(_Subproblem((*part.moves, move), part.depth - tree.play(at, move)))
    return [Piece(1, part) for part in (*parts, *whole)]


def _follow(tree: Tree, part: _Subproblem) -> int:
    """Play the subproblem's moves, and give the slot that it starts from."""
    for at, move in enumerate(part.moves, tree.root):
        if move < tree.game.moves(at):  # after a fault there are none
            tree.play(at, move)
    return tree.root + len(part.moves)
