"""Once the end of a game is in sight, asking only who wins is far cheaper than deepening until it is reached."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from modeling.limits import SEARCH_DEPTH
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.tree import Tree
from solvers.games.engines.alphabeta.ordering import Ordering
from solvers.games.engines.alphabeta.transpositions import Transpositions

ToTheEnd: TypeAlias = Callable[[Transpositions, Ordering, float, float], tuple[float, bool]]
"""Alpha-beta from the root, within a window and with no limit of depth."""


@dataclass(frozen=True)
class Tuning:
    head_start: int = 4_000
    """Nodes, in which deepening solves a small game alone."""
    far_share: float = 1 / 16
    """The proof's nodes for each of deepening's, while the end is far."""
    near_share: float = 8
    quickest_nodes: int = 100_000
    """What finding the quickest win may cost, once there is known to be one."""


TUNING = Tuning()


def with_proof(job: GameJob, tree: Tree, deepening: Iterator[Answer], to_the_end: ToTheEnd) -> Iterator[Answer]:
    """Deepening's answers, with a share of the work between them given to a proof, until either has the value."""
    proof = _Proof(job, tree, to_the_end)
    yield from _shared(job, tree, deepening, proof)
    tree.kept.limit(proof.table.rows.nbytes)


def _shared(job: GameJob, tree: Tree, deepening: Iterator[Answer], proof: _Proof) -> Iterator[Answer]:
    began = tree.pulse.nodes()
    for answer in deepening:
        yield answer
        deepened = tree.pulse.nodes() - began - proof.nodes
        if answer.is_proved or deepened < TUNING.head_start:
            continue
        while proof.is_open() and (nodes := int(proof.share(int(answer.stats["depth"])) * deepened) - proof.nodes) > 0:
            proof.advance(min(nodes, max(proof.nodes, TUNING.head_start)))
        if proof.answer and proof.answer.value == 0:
            yield replace(proof.answer, stats=answer.stats)
            return
        if proof.answer:
            # Where every move loses, deepening's is at least known not to lose soon.
            moves = proof.answer.moves if proof.answer.value == proof.sign else answer.moves
            note = "a win is proved, but not its length; alphabeta:proving=false finds the quickest"
            yield Answer(proof.answer.value, True, moves[:1], answer.stats, note)
            with job.budget.node_limit(TUNING.quickest_nodes):
                yield from (later for later in deepening if later.is_proved)
            return


class _Proof:
    """A search that can be stopped and begun again, since its table keeps what it has done."""

    def __init__(self, job: GameJob, tree: Tree, to_the_end: ToTheEnd) -> None:
        self._budget, self._tree, self._to_the_end = job.budget, tree, to_the_end
        self.table = Transpositions.kept_in(tree, "proof", True, takes_deeper=True)
        self._ordering = Ordering.kept_in(tree, "proof", True, False, True, True, job.has_evaluation)
        self.sign = sign = 1 - 2 * tree.game.mover(tree.root)
        # Does the mover win? Does the mover lose? Then it is a draw, and the last window gives its line.
        self._windows = [(0.0, sign / 2), (0.0, -sign / 2), (-0.5, 0.5)]
        self.nodes = 0
        self.answer: Answer | None = None

    def is_open(self) -> bool:
        return bool(self._windows) and not self.answer and not self._tree.halted()

    def share(self, depth: int) -> float:
        """The end is near once deepening sees half of the longest line that the proof has met."""
        return TUNING.near_share if 0 < self._longest_line() <= 2 * depth else TUNING.far_share

    def _longest_line(self) -> int:
        return int(np.count_nonzero(self._ordering.first_rank))

    def advance(self, nodes: int) -> None:
        tree, before = self._tree, self._tree.pulse.nodes()
        self.table.grow(self.nodes + nodes, self._budget.memory_bytes // 4)
        with self._budget.node_limit(nodes):
            score, is_proved = self._to_the_end(self.table, self._ordering, *sorted(self._windows[0]))
            is_finished = not tree.halted()
        self.nodes += tree.pulse.nodes() - before
        if self._longest_line() >= SEARCH_DEPTH:
            self._windows.clear()  # play goes in circles, where a move can keep a win and bring it no nearer
        elif is_finished:
            del self._windows[0]
            if tree.is_won(score) or (is_proved and not self._windows):
                self.answer = Answer(tree.value_of(score), True, tree.principal_variation())
