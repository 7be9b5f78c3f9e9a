"""Alpha-beta as programs play it: that of `textbook.py`, with deepening, a table, move ordering and quiescence."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from pydantic import model_validator

from modeling.arrays import Ints
from modeling.errors import SpecError
from modeling.limits import SEARCH_DEPTH
from solvers.core.machine import Formula
from solvers.core.result import Stats
from solvers.core.trace import MOST_NODES
from solvers.games.base.job import Answer, GameJob, aside
from solvers.games.base.positions import ABSENT
from solvers.games.base.tracing import Visits
from solvers.games.base.tree import WIN, Tree
from solvers.games.engines.alphabeta import textbook
from solvers.games.engines.alphabeta.ordering import Ordering
from solvers.games.engines.alphabeta.proving import with_proof
from solvers.games.engines.alphabeta.quiescence import NoExtension, quiesce
from solvers.games.engines.alphabeta.transpositions import Transpositions
from solvers.games.engines.ties import TieOptions

_PATIENCE = 250  # ordering makes a plain node several times dearer than other engines' nodes
_ENTRIES_BY_DEPTH = *[2**12] * 5, 2**17, 2**20  # of the table, with no deepening to show the need


class Options(TieOptions):
    textbook: bool = False
    """Search as the textbook does, with only the refinements that are named."""
    deepening: bool = True
    """Search one move deep, then two, and so on."""
    table: bool = True
    """Remember positions in a transposition table."""
    table_move: bool = True
    """Try first the move that the table remembers."""
    killers: bool = True
    """Then try the moves that cut off at the same ply."""
    history: bool = True
    """Then try the moves that have cut off most."""
    lookahead: bool = True
    """Play each move before ordering them: take a win at once, and know a move by what it changes."""
    quickest: bool = True
    """Prefer a quick win and a slow loss."""
    proving: bool = True
    """Near the end of a game, also search to the end, asking only who wins."""

    @model_validator(mode="after")
    def _ties_are_for_the_textbook(self) -> Options:
        if self.ties and any(getattr(self, name) for name in self.model_fields_set - {"ties", "textbook"}):
            raise SpecError("`ties` sets the order of the textbook's search, so it goes with no refinement")
        return self

    def spelled_out(self) -> Options:
        """With `textbook` turned into the switches that it stands for."""
        unnamed = set(Options.model_fields) - self.model_fields_set - {"quickest", "ties"} if self.textbook else set()
        return self.model_copy(update=dict.fromkeys([*unnamed, "textbook"], False))


@dataclass(frozen=True)
class AlphaBeta:
    tree: Tree
    table: Transpositions
    ordering: Ordering
    extension: Formula
    first_moves: Ints
    """The order of the root's moves, if it is given."""


def alphabeta(search: AlphaBeta, at: int, depth: int, alpha: float, beta: float) -> tuple[float, bool]:
    """The position's score if that lies between alpha and beta, or else a bound on it; and whether it is proved.

    The first player is already sure of `alpha` elsewhere, and the second of `beta`.
    """
    tree, table, ordering = search.tree, search.table, search.ordering
    if not tree.visit(at, depth):
        return quiesce(tree, search.extension, at, depth, alpha, beta)
    known = table.find(tree, at)
    bound, is_settled = table.bound(tree, at, ABSENT if at == tree.root else known, depth, alpha, beta)
    if is_settled:  # never at the root, which has to give a move
        return bound, table.is_proved(known)
    moves = tree.game.moves(at)
    if moves == 0:
        return tree.leaf(at, depth)
    soonest = tree.soonest_win(at, depth)
    if alpha >= soonest or beta <= -soonest:  # a quicker win is in hand than any from here
        return soonest if alpha >= soonest else -soonest, True
    is_given = at == tree.root and len(search.first_moves) > 0
    win = ABSENT if is_given else ordering.winning_move(tree, at, moves, depth)
    if win != ABSENT:
        return _take_win(tree, at, win, depth, alpha, beta), True

    maximizing = tree.game.mover(at) == 0
    best, best_move, is_proved = -math.inf if maximizing else math.inf, 0, True
    first_alpha, first_beta = alpha, beta
    has_favourite = at == tree.root and tree.favourite[0] >= 0
    ordering.rank(tree, table, at, moves, depth, int(tree.favourite[0]) if has_favourite else table.move(known))
    for tried in range(moves):
        move = int(search.first_moves[tried]) if is_given else ordering.pick(tree, at, tried)
        score, is_sure = alphabeta(search, at + 1, depth - tree.play(at, move), alpha, beta)
        if tree.halted():
            return best, False
        tree.log.record(at + 1 - tree.root, move, score, alpha, beta)
        is_proved = is_proved and is_sure
        if score > best if maximizing else score < best:
            best, best_move = score, move
            tree.prefer(at, move)
        if maximizing:
            alpha = max(alpha, score)
        else:
            beta = min(beta, score)
        if alpha >= beta:
            is_proved = is_sure  # this one move is the whole reason for the cut-off
            ordering.reward(tree, at, move, depth)
            break
    table.store(tree, at, depth, first_alpha, first_beta, best, best_move, is_proved)
    return best, is_proved


def _take_win(tree: Tree, at: int, move: int, depth: int, alpha: float, beta: float) -> float:
    left = depth - tree.play(at, move)
    tree.visit(at + 1, left)
    score, _ = tree.leaf(at + 1, left)
    tree.log.record(at + 1 - tree.root, move, score, alpha, beta)
    tree.prefer(at, move)
    return score


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    is_textbook = options.textbook and options.model_fields_set == {"textbook"}
    if job.extension or job.order:
        return _refined(job, options.spelled_out())
    if options.ties or (is_textbook and job.is_exercise):
        return textbook.search(job, options.ties)
    if job.is_exercise and not options.model_fields_set:
        return _as_an_exercise(job, options)
    return _by_the_book(job) if is_textbook else _refined(job, options.spelled_out())


def _as_an_exercise(job: GameJob, options: Options) -> Iterator[Answer]:
    """A student does it by the textbook, so that is what a trace shows, unless it is too large to show whole."""
    small, nodes = aside(job, textbook.search, MOST_NODES)
    if small and not small.note and nodes < MOST_NODES:
        yield from (replace(each, note="searched as the textbook does, for the trace") for each in textbook.search(job))
    else:
        yield from _refined(job, options)


def _by_the_book(job: GameJob) -> Iterator[Answer]:
    """The textbook takes the first best move, which may put a win off for ever. So ties are broken afterwards."""
    for answer in textbook.search(job):
        yield answer
        if answer.value and not answer.note:
            first = answer.moves[0]
            order = sorted(range(len(job.line.legal())), key=lambda move: move != first)
            timed, nodes = aside(replace(job, order=order), lambda own: _refined(own, Options(proving=False)))
            moves = timed.moves if timed and timed.value == answer.value and timed.moves[0] != first else answer.moves
            yield replace(answer, moves=moves, stats={**answer.stats, "tiebreak_nodes": nodes})


def _refined(job: GameJob, options: Options) -> Iterator[Answer]:
    with job.tree(evaluates=True, prefers_quick_wins=options.quickest) as tree:
        table = Transpositions.kept_in(tree, "main", options.table, takes_deeper=job.depth is None)
        switches = options.table_move, options.killers, options.history, options.lookahead
        ordering = Ordering.kept_in(tree, "main", *switches)

        def assembled() -> AlphaBeta:
            extension = tree.game.formula(job.extension) if job.extension else NoExtension()
            return AlphaBeta(tree, table, ordering, extension, np.array(job.order, np.int64))

        kernel = _Kernel(job, tree.kept(AlphaBeta, assembled, tuple(job.order), on=(tree, table, ordering)))
        answers = _deepen(job, kernel, options.deepening)
        # A proof that does not time its win could lead round the same circle again.
        may_circle = tree.repetition or job.line.has_circled()
        can_prove = tree.is_decisive and not (may_circle or job.trace) and job.depth is None
        if can_prove and options.proving and options.deepening and options.table:
            answers = with_proof(job, tree, answers, kernel.to_the_end)
        yield from answers
        tree.kept.limit(table.rows.nbytes)


def _deepen(job: GameJob, kernel: _Kernel, gradually: bool) -> Iterator[Answer]:
    tree, table = kernel.search.tree, kernel.search.table
    depth, nodes = min(1, job.horizon) if gradually else job.horizon, 0
    while True:
        table.grow(4 * nodes if gradually else _ENTRIES_BY_DEPTH[: depth + 1][-1], job.budget.memory_bytes // 2)
        before = tree.pulse.nodes()
        score, is_proved = kernel.run(depth)
        visited, value, moves = tree.pulse.nodes() - before, tree.principal_value(), tree.principal_variation()
        nodes += visited
        if tree.halted():
            if moves and not gradually:
                yield Answer(value, False, moves, note="stopped before every move was searched")
            return
        is_proved = is_proved or tree.is_won(score)
        # What the table knows was found along other paths, where repetition may have had another say.
        is_doubtful = tree.repetition > 0 and table.hits > 0
        stats: Stats = {"depth": depth} if gradually or job.depth is not None else {}
        yield Answer(value, is_proved and not is_doubtful, moves, stats, visits=Visits.of(tree, score))
        # The table can lend a win from beyond the horizon, and then a quicker one may lie in between.
        is_final = is_proved and not (tree.is_won(score) and abs(score) < WIN + tree.earliness(tree.root + depth, 0))
        if is_doubtful and (is_final or visited < depth):  # in a cycle, old estimates can keep one another alive
            table.is_trusted = False
        elif is_final or depth == job.horizon:
            return
        else:  # where the searches grow slowly, most of them can be skipped
            depth = min(depth + nodes // visited, job.horizon)


class _Kernel:
    """Runs the search so that a plain attempt, once given up for the native twin, leaves nothing behind."""

    def __init__(self, job: GameJob, search: AlphaBeta) -> None:
        self.search = search
        self.twin = search.tree.kept.twin(alphabeta, job.budget, _PATIENCE)

    def run(self, depth: int) -> tuple[float, bool]:
        tree, table, ordering = self.search.tree, self.search.table, self.search.ordering

        def reset() -> None:
            table.hits = 0
            tree.log.clear()

        reset()
        learned = table.rows, ordering.killers, ordering.history, ordering.wins
        return self.twin.attempt(self.search, tree.root, depth, -math.inf, math.inf, reset=reset, restore=learned)

    def to_the_end(self, table: Transpositions, ordering: Ordering, alpha: float, beta: float) -> tuple[float, bool]:
        search = replace(self.search, table=table, ordering=ordering)
        return self.twin.native(search, search.tree.root, SEARCH_DEPTH, alpha, beta)
