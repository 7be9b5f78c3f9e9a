"""What a game engine is given, and what it gives back."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NoReturn, Protocol, cast

import numpy as np

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.limits import SEARCH_DEPTH
from modeling.meter import METER, Stopped
from modeling.rules.game import GameModel
from modeling.rules.lines import raise_fault
from solvers.core.budget import NO_LIMIT, RULES_SECONDS, Budget
from solvers.core.machine import Game, LoadableGame
from solvers.core.result import Stats
from solvers.games.base.history import Past
from solvers.games.base.line import Formulas, Line, Rules
from solvers.games.base.log import Log
from solvers.games.base.plain import PlainGame
from solvers.games.base.tracing import Visits
from solvers.games.base.tree import Declared, Evaluator, Tree

_PYTHON_FRAMES = 6 * SEARCH_DEPTH  # a plain engine recurses in Python, with the interpreter on top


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
        model, formulas = self.rules.model, self._formulas(evaluates)
        formula = formulas[0]
        if model and not self.rules.why_interpreted:
            build = partial(self._compiled, model, slots, formula)
            with self.budget.compiling(), METER.stopping_when(None), suppress(Stopped):
                if game := build() if formulas in self.rules.compiled else self.budget.abandoning(build, RULES_SECONDS):
                    self.rules.compiled.add(formulas)
                    return game
        if self.rules.why_interpreted:
            self.budget.remark(self.rules.why_interpreted)
        evaluate: Callable[[Any], float] = getattr(self.rules.game, "evaluate", lambda state: 0)
        if model and formula:
            evaluate = partial(model.number_of, formula, role="an evaluation")
        return PlainGame(self.rules, slots, evaluate, self.budget.memory_bytes)

    def _formulas(self, evaluates: bool) -> Formulas:
        return self.rules.formula(self.evaluation) if evaluates else None, self.extension, *self.formulas

    def _compiled(self, model: GameModel, slots: int, formula: Node | None) -> LoadableGame | None:
        from solvers.native.rules import NotLowered, native_game

        try:
            game = native_game(model, slots, formula, self.budget.memory_bytes)
            for node in filter(None, [self.extension, *self.formulas]):
                game.formula(node)
        except NotLowered as reason:
            self.rules.why_interpreted = reason.remark
            return None
        return game

    @contextmanager
    def tree(self, evaluates: bool = False, prefers_quick_wins: bool = True) -> Iterator[Tree]:
        """The tree below the line. A fault that the rules meet in it is raised on the way out."""
        formulas = self._formulas(evaluates)
        past = self.rules.idle.pop(formulas, None)
        if not (past and past.has_room(self._history)):
            past = self._new_past(evaluates)
        tree = self._tree_on(past, prefers_quick_wins)
        with self.searching(tree):
            yield tree
        if not isinstance(past.game, PlainGame):  # which is quick to make, and remembers every state that it has packed
            self.rules.idle[formulas] = past

    def new_tree(self) -> Tree:
        """One with a machine of its own, to be used inside `searching`."""
        return self._tree_on(self._new_past(evaluates=False), prefers_quick_wins=True)

    @property
    def _history(self) -> list[Any]:
        """The states that a search has to know."""
        return self.line.states if self.rules.repetition or self.extension else [self.line.state]

    def _new_past(self, evaluates: bool) -> Past:
        return Past(self.machine(Past.slots_for(self._history), evaluates))

    def _tree_on(self, past: Past, prefers_quick_wins: bool) -> Tree:
        rules, game = self.rules, past.game
        past.load(self._history)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        return Tree(
            game=game,
            evaluator=self.evaluator(game) if self.evaluator else Declared(),
            pulse=self.budget.pulse,
            root=len(self._history) - 1,
            repetition=rules.repetition,
            lowest=rules.lowest,
            highest=rules.highest,
            has_wins=math.isfinite(rules.highest - rules.lowest) and not rules.has_chance,
            is_decisive=rules.is_decisive,
            prefers_quick_wins=prefers_quick_wins,
            by_turn=self.by_turn,
            times_by_depth=not self.by_turn,
            hashes=past.hashes,
            keys=np.zeros((2, game.state_words), np.int64),
            variations=past.variations,
            outcomes=np.zeros(len(past.variations)),
            log=Log.empty(self.trace),
        )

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


def aside(job: Job, search: Callable[[Job], Iterable[Answer]], nodes: int = NO_LIMIT) -> tuple[Answer | None, int]:
    """The last answer of a second search, and its nodes, which are counted apart from the engine's own."""
    answer = None
    with job.budget.portion() as budget, budget.node_limit(nodes):
        for answer in search(replace(job, budget=budget, trace=False)):  # noqa: B007
            pass
    job.budget.pulse.add(-budget.pulse.nodes())
    return answer, budget.pulse.nodes()


class GameEngine(Protocol):
    """What a backend's module has, to take games. It may also have `Options`."""

    def search(self, job: Job, options: Any, /) -> Iterator[Answer]:
        """Ever better answers, until it is done or out of budget."""
