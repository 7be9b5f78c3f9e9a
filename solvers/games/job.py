"""What a game engine is given, and what it gives back.

An engine is a module with `search(job, options)`, which yields ever better answers until it is done or out of budget.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NoReturn, Protocol, cast

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.meter import METER, Stopped
from modeling.expressions.nodes import Node
from modeling.limits import GAME_LENGTH, SEARCH_DEPTH
from modeling.rules.game import GameModel
from modeling.rules.lines import raise_fault
from solvers.budget import RULES_SECONDS, Budget
from solvers.games.line import Line, Rules
from solvers.games.log import Log
from solvers.games.plain import PlainGame
from solvers.games.tracing import Visits
from solvers.games.tree import Declared, Evaluator, Tree
from solvers.machine import Game
from solvers.result import Stats

_PYTHON_FRAMES = 4 * SEARCH_DEPTH  # a plain engine recurses in Python, with the interpreter on top


class LoadableGame(Game, Protocol):
    """A machine with the methods that only Python calls."""

    def load(self, state: Any, at: int, /) -> None: ...

    def read(self, at: int, /) -> Any: ...

    def fault_line(self) -> Sequence[Any]: ...


@dataclass(frozen=True)
class Answer:
    value: float | None
    is_proved: bool
    moves: list[int]
    """The best line, by move number."""
    stats: Stats = field(default_factory=dict)
    note: str | None = None
    visits: Visits | None = None


@dataclass(frozen=True)
class Job:
    line: Line
    """The game so far. Engines answer for its last position, which has not ended."""
    budget: Budget
    depth: int | None = None
    by_turn: bool = False
    evaluation: str | None = None
    evaluator: Callable[[LoadableGame], Evaluator] | None = None
    """Makes what stands in for the game's evaluation."""
    extension: Node | None = None
    """Which moves alpha-beta follows past its depth."""
    order: Sequence[int] = ()
    """All the moves. Of those that alpha-beta finds equally good, it takes the earliest here."""
    formulas: Sequence[Node] = ()
    """What else will be asked of a machine. If one cannot be compiled, the interpreter runs the whole job."""
    seed: int = 0
    trace: bool = False
    workers: int = 1
    memory: dict[str, Any] = field(default_factory=dict)
    """What an engine keeps from one of an agent's moves to the next."""

    @property
    def rules(self) -> Rules:
        return self.line.rules

    @property
    def has_evaluation(self) -> bool:
        return self.evaluator is not None or self.rules.has_evaluation

    @property
    def horizon(self) -> int:
        return SEARCH_DEPTH if self.depth is None else min(self.depth, SEARCH_DEPTH)

    def machine(self, slots: int, evaluates: bool = False) -> LoadableGame:
        """Native code where the rules can be lowered, and otherwise the game's own methods.

        The evaluation is compiled only if it `evaluates`. Once the budget has run out, the compiler is not waited for.
        """
        model, formula = self.rules.model, self.rules.formula(self.evaluation) if evaluates else None
        if model and not self.rules.why_interpreted:
            build, formulas = partial(self._compiled, model, slots, formula), (formula, self.extension, *self.formulas)
            with self.budget.compiling(), METER.stopping_when(None), suppress(Stopped):
                if game := build() if formulas in self.rules.compiled else self.budget.abandoning(build, RULES_SECONDS):
                    self.rules.compiled.add(formulas)
                    return game
        evaluate: Callable[[Any], float] = getattr(self.rules.game, "evaluate", lambda state: 0)
        if model and formula:
            evaluate = partial(model.number_of, formula, role="an evaluation")
        return PlainGame(self.rules, slots, evaluate, self.budget.memory_bytes)

    def _compiled(self, model: GameModel, slots: int, formula: Node | None) -> LoadableGame | None:
        from solvers.native.rules import NotLowered, native_game

        try:
            game = native_game(model, slots, formula)
            for node in filter(None, [self.extension, *self.formulas]):
                game.formula(node)
        except NotLowered as reason:
            self.rules.why_interpreted = f"the rules ran in the interpreter, since {reason.message}"
            return None
        return game

    @contextmanager
    def tree(self, evaluates: bool = False, prefers_quick_wins: bool = True) -> Iterator[Tree]:
        """The tree below the line. A fault that the rules meet in it is raised on the way out."""
        tree = self.new_tree(evaluates, prefers_quick_wins)
        with self.searching(tree):
            yield tree

    def new_tree(self, evaluates: bool = False, prefers_quick_wins: bool = True) -> Tree:
        """One with a machine of its own, to be used inside `searching`."""
        rules, plies = self.rules, SEARCH_DEPTH + 2
        loaded = self.line.states if rules.repetition or self.extension else [self.line.state]
        game, root = self.machine(len(loaded) + GAME_LENGTH, evaluates), len(loaded) - 1
        tree = Tree(
            game=game,
            evaluator=self.evaluator(game) if self.evaluator else Declared(),
            pulse=self.budget.pulse,
            root=root,
            repetition=rules.repetition,
            best_result=rules.best_result,
            is_decisive=rules.is_decisive,
            prefers_quick_wins=prefers_quick_wins,
            by_turn=self.by_turn,
            hashes=np.zeros(game.slots, np.int64),
            keys=np.zeros((2, game.state_words), np.int64),
            variations=np.zeros((plies, plies), np.int32),
            log=Log.empty(self.trace),
        )
        for at, state in enumerate(loaded):
            game.load(state, at)
            tree.hashes[at] = game.hash(at)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        return tree

    def searching(self, tree: Tree) -> AbstractContextManager[None]:
        return self.explaining(tree.game, lambda: cast(LoadableGame, tree.game).fault_line()[tree.root + 1 :])

    @contextmanager
    def explaining(self, game: Game, path: Callable[[], Sequence[Any]]) -> Iterator[None]:
        """Raise a fault that the game meets inside, with the moves to it. `path` gives the states after the line's."""
        try:
            yield
        except SpecError:
            if not self.rules.model:
                raise
            self._raise_fault(path())
        if game.faulted():
            self._raise_fault(path())

    def _raise_fault(self, path: Sequence[Any]) -> NoReturn:
        assert self.rules.model
        with METER.stopping_when(None):
            formulas = [self.rules.formula(self.evaluation), self.extension, *self.formulas]
            raise_fault(self.rules.model, [*self.line.states, *path], *filter(None, formulas))
