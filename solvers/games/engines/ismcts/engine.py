"""Feeds the search with histories, gives it room, and picks the move."""

from __future__ import annotations

from collections.abc import Iterator
from typing import cast

import numpy as np

from solvers.core.machine import LoadableGame
from solvers.core.primitives import mix
from solvers.games.base.belief import MOST_HISTORIES, Belief, refuse_leak
from solvers.games.base.job import Answer, GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from solvers.games.base.tree import Tree
from solvers.games.engines.ismcts.uct import Search, Starts, run
from solvers.games.engines.mcts.engine import SIMULATIONS, Options
from solvers.native.twins import Twin

_PATIENCE = 100  # a simulation is a whole game
_USES = 16  # simulations from each history, where they are drawn
_FEWEST_HISTORIES = 32


def search(job: GameJob, options: Options) -> Iterator[Answer]:
    known, wanted = job.known, options.simulations or (2**62 if job.fills_its_time else SIMULATIONS)
    job = job.but(line=Line(job.rules, known.start), knowledge=None, evaluator=None)
    belief = Belief(known, job.machines, mix(job.seed), job.memory)
    with job.kept_tree() as tree:
        longest, widest = (1 << max(count, 63).bit_length() for count in (len(known.own), len(known.legal)))
        searcher = tree.kept(_Searcher, lambda: _Searcher(job, tree, longest, widest), longest, widest, on=(tree.game,))
        (state := searcher.state).restart(known, options.exploration, job.seed)
        while (done := state.simulations) < wanted and not job.budget.exhausted():
            histories = max((wanted - done if wanted < 2**62 else done) // _USES, min(wanted, _FEWEST_HISTORIES))
            searcher.starts.take(belief.histories(histories))
            more = max(done, SIMULATIONS) if belief.is_exact else _USES * min(histories, MOST_HISTORIES)
            searcher.grow(job, tree, belief, min(done + more, wanted))
            if state.simulations:
                yield _answer(state, known)
        tree.kept.limit(state.size())


class _Searcher:
    """It is kept from one move to the next."""

    def __init__(self, job: GameJob, tree: Tree, longest: int, widest: int) -> None:
        self.state, self.starts = Search.empty(tree.game, longest, widest), Starts.empty(tree.game, longest)
        self._twin = Twin(run, job.budget, _PATIENCE, keeps_frames=True)

    def grow(self, job: GameJob, tree: Tree, belief: Belief, until: int) -> None:
        game, state, starts = cast(LoadableGame, tree.game), self.state, self.starts

        def start() -> Line:
            return belief.line(starts.numbers[starts.drawn, : state.root])

        while state.simulations < until and not job.budget.exhausted():
            twin, self._twin.budget = self._twin, job.budget
            with job.machines.explaining(game, lambda: [*start().states[1:], *game.fault_line()[state.root + 1 :]]):
                if twin.is_native or state.simulations >= _PATIENCE:
                    twin.native(tree, state, starts, until)
                else:
                    twin.step(tree, state, starts, min(state.simulations + 10, until))
            if state.sets.has_leak:
                refuse_leak(start().extended(state.path.numbers[state.root : state.last_slot].tolist()))
            if state.sets.is_short and not state.is_full:
                state.grow(job.budget.memory_bytes)
                self._twin = Twin(run, job.budget, _PATIENCE, keeps_frames=True)  # the arrays have moved
                self._twin.is_native = twin.is_native


def _answer(state: Search, known: Knowledge) -> Answer:
    """The move that was tried most."""
    visits = state.visits[: state.choices].tolist() or [state.simulations]
    means = (state.root_totals[: len(visits)] / np.maximum(visits, 1)[:, None]).tolist()
    best = max(range(len(visits)), key=lambda choice: (visits[choice], means[choice][known.player]))
    note = "the tree filled the memory, and stopped growing" if state.is_full else None
    stats = {"simulations": state.simulations, "tree": state.sets.count}
    worth = [mean[known.player] if tried else None for mean, tried in zip(means, visits, strict=True)]
    moves, move_values = ([best], worth) if known.legal else ([], None)
    return Answer(means[best][0], False, moves, {**stats}, note, values=means[best], move_values=move_values)
