"""What a game engine is given, and what it gives back."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Protocol, cast

import numpy as np

from modeling.expressions.nodes import Node
from modeling.limits import SEARCH_DEPTH
from solvers.core.budget import NO_LIMIT, Budget, Pulse
from solvers.core.machine import LoadableGame, unbounded
from solvers.core.result import Stats
from solvers.games.base.game import FullGame
from solvers.games.base.history import Past
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from solvers.games.base.log import Log
from solvers.games.base.machines import Machines
from solvers.games.base.tracing import Visits
from solvers.games.base.tree import Declared, Evaluator, Tree

_PYTHON_FRAMES = 6 * SEARCH_DEPTH  # a plain engine recurses in Python, with the interpreter on top


@dataclass(frozen=True)
class Answer:
    value: float | None
    is_proved: bool
    moves: list[int]
    """The best line, by move number. Where the job has `knowledge`, it is one move, by its place in `legal` there."""
    stats: Stats = field(default_factory=dict)
    note: str | None = None
    visits: Visits | None = None
    values: Sequence[float] | None = None
    """As `value`, for each player."""
    policy: Sequence[float] | None = None
    """The probabilities by which the move was drawn, numbered as it is."""
    move_values: Sequence[float | None] | None = None
    """What the mover expects from each move, numbered likewise."""
    information_sets: int | None = None
    exploitability: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", self.value and unbounded(self.value))
        object.__setattr__(self, "values", None if self.values is None else list(map(unbounded, self.values)))

    def value_for(self, player: int) -> float:
        """0 if it has none."""
        return self.values[player] if self.values else (self.value or 0) * (1 - 2 * player)


@dataclass(frozen=True)
class GameJob:
    line: Line
    """The game so far. Engines answer for its last position, which has not ended."""
    budget: Budget
    depth: int | None = None
    by_turn: bool = False
    throws_end_turns: bool = field(default=False, kw_only=True)
    """A turn that goes on past chance's move counts as another. Searching it whole may have no end, as in Pig."""
    evaluation: str | None = None
    evaluator: Callable[[LoadableGame], Evaluator] | None = None
    """Makes what stands in for the game's evaluation."""
    extension: Node | None = None
    """Which moves alpha-beta follows past its depth."""
    order: Sequence[int] = ()
    """All the moves. Of those that alpha-beta finds equally good, it takes the earliest here."""
    favourite: int | None = None
    """The move that a search by single moves keeps unless another is better."""
    formulas: Sequence[Node] = ()
    """What else will be asked of a machine."""
    move_time: float | None = None
    """The most that an agent may think. It is a limit, and no reason to think for longer than usual."""
    call_time: float = math.inf
    """The most that one call of the user's own code may take."""
    seed: int = 0
    trace: bool = False
    is_exercise: bool = False
    """It is traced, and for no agent's move: of equally good moves the first is wanted, and not the quickest."""
    wants_first: bool = False
    """It is a question about the position, and no agent's move: max^n is to give the first of equally good moves."""
    allowance: tuple[float | None, int | None] = (None, None)
    """An agent's seconds and nodes for a move. Agents share what they work out only if these are the same."""
    is_live: bool = False
    """A game is being played, so work that an earlier move's clock cut short may go on."""
    workers: int = 1
    memory: dict[str, Any] = field(default_factory=dict)
    """What an engine keeps from one of an agent's moves to the next."""
    spares: dict[Any, Any] = field(default_factory=dict)
    """Machines that searches have finished with, and their tables. A thread takes one out while it uses it."""
    knowledge: Knowledge | None = None
    """With hidden state, what the mover knows of the game so far. `line` is then not the true one."""

    def but(self, **changes: Any) -> GameJob:
        """As `dataclasses.replace`, which is too slow to call several times a move."""
        job = object.__new__(GameJob)
        vars(job).update(vars(self), **changes)
        return job

    @property
    def rules(self) -> FullGame:
        return self.line.rules

    @property
    def known(self) -> Knowledge:
        """What the mover knows, in any game."""
        return self.knowledge or Knowledge.of(self.line)

    @property
    def has_evaluation(self) -> bool:
        return self.evaluator is not None or self.rules.has_evaluation

    @property
    def fills_its_time(self) -> bool:
        return self.budget.seconds not in (None, self.move_time)

    @property
    def horizon(self) -> int:
        return SEARCH_DEPTH if self.depth is None else min(self.depth, SEARCH_DEPTH)

    @property
    def machines(self) -> Machines:
        formulas = tuple(filter(None, [self.extension, *self.formulas]))
        return Machines(self.line, self.budget, self.rules.formula(self.evaluation), formulas)

    @contextmanager
    def tree(self, evaluates: bool = False, prefers_quick_wins: bool = True) -> Iterator[Tree]:
        """The tree below the line. A fault that the rules meet in it is raised on the way out."""
        with self.kept_tree(evaluates, prefers_quick_wins) as tree, self.searching(tree):
            yield tree

    @contextmanager
    def kept_tree(self, evaluates: bool = False, prefers_quick_wins: bool = True) -> Iterator[Tree]:
        """The same, to be used inside `searching`. If it can be, it is the very tree of the last search."""
        with self.machines.borrowed(self.spares, self._history, evaluates) as past:
            yield self._tree_on(past, prefers_quick_wins)

    @contextmanager
    def portion(self, seconds: float | None = None) -> Iterator[Budget]:
        """A budget for one search. With the pulse of the last, its tree need not be laid out for a kernel again."""
        with self.budget.portion(seconds, False, None if seconds else self.spares.pop(Pulse, None)) as budget:
            yield budget
        if not (seconds or budget.pulse.stopped()):
            self.spares[Pulse] = budget.pulse

    def new_tree(self) -> Tree:
        """One with a machine of its own, to be used inside `searching`."""
        return self._tree_on(Past(self.machines.new(Past.slots_for(self._history))), prefers_quick_wins=True)

    @property
    def _history(self) -> list[Any]:
        """The states that a search has to know."""
        return self.line.states if self.rules.repetition or self.extension else [self.line.state]

    def _tree_on(self, past: Past, prefers_quick_wins: bool) -> Tree:
        history = self._history
        past.load(history)
        settings = len(history), prefers_quick_wins, self.by_turn, self.throws_end_turns, self.trace
        parts = past.game, self.budget.pulse
        tree = past.kept(Tree, lambda: self._new_tree(past, prefers_quick_wins), *settings, self.evaluator, on=parts)
        tree.log.clear()
        tree.favourite[0] = -1 if self.favourite is None or self.by_turn else self.favourite
        return tree

    def _new_tree(self, past: Past, prefers_quick_wins: bool) -> Tree:
        rules, game, evaluator = self.rules, past.game, self.evaluator
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_FRAMES))
        return Tree(
            game=game,
            evaluator=past.kept(Evaluator, lambda: evaluator(game), evaluator, on=(game,)) if evaluator else Declared(),
            pulse=self.budget.pulse,
            root=len(self._history) - 1,
            repetition=rules.repetition,
            lowest=rules.lowest,
            highest=rules.highest,
            has_wins=math.isfinite(rules.highest - rules.lowest) and not rules.has_chance,
            is_decisive=rules.is_decisive,
            is_opposed=rules.traits.opposed,
            names_winners=rules.names_winners,
            has_chance=rules.has_chance,
            prefers_quick_wins=prefers_quick_wins,
            by_turn=self.by_turn,
            throws_end_turns=self.throws_end_turns,
            times_by_depth=not self.by_turn,
            hashes=past.hashes,
            keys=np.zeros((2, game.state_words), np.int64),
            variations=past.variations,
            outcomes=np.zeros(len(past.variations)),
            favourite=np.zeros(1, np.int64),
            log=Log.empty(self.trace),
            kept=past.kept,
        )

    def searching(self, tree: Tree) -> AbstractContextManager[None]:
        game = cast(LoadableGame, tree.game)
        return self.machines.explaining(game, lambda: game.fault_line()[tree.root + 1 :])


def aside(
    job: GameJob, search: Callable[[GameJob], Iterable[Answer]], nodes: int = NO_LIMIT
) -> tuple[Answer | None, int]:
    """The last answer of a second search, and its nodes, which are counted apart from the engine's own."""
    answer, own = None, job.but(spares=job.spares.setdefault(aside, {}), trace=False)
    with own.portion() as budget, budget.node_limit(nodes):
        for answer in search(own.but(budget=budget)):  # noqa: B007
            pass
    job.budget.pulse.add(-budget.pulse.nodes())
    return answer, budget.pulse.nodes()


class GameEngine(Protocol):
    """What a backend's module has, to take games. It may also have `Options`."""

    def search(self, job: GameJob, options: Any, /) -> Iterator[Answer]:
        """Ever better answers, until it is done or out of budget."""
