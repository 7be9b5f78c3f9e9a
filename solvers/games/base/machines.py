"""Makes the machines that a job runs on, keeps them between searches, and explains their faults."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NoReturn

from modeling.errors import SpecError
from modeling.expressions.nodes import Node
from modeling.meter import METER, Stopped
from modeling.rules.game import GameModel
from modeling.rules.lines import raise_fault
from solvers.core.budget import RULES_SECONDS, Budget
from solvers.core.foreign import UserCodeError
from solvers.core.machine import Game, LoadableGame
from solvers.games.base.game import Formulas
from solvers.games.base.history import Past
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame


@dataclass(frozen=True)
class Machines:
    line: Line
    budget: Budget
    evaluation: Node | None
    formulas: tuple[Node, ...]
    """What else will be asked of a machine. If one cannot be compiled, the interpreter runs the whole job."""

    def new(self, slots: int, evaluates: bool = False) -> LoadableGame:
        """Native code where the rules can be lowered, and otherwise the game's own methods.

        The evaluation is compiled only if it `evaluates`. Once the budget has run out, the compiler is not waited for.
        """
        rules, formulas = self.line.rules, self._asked(evaluates)
        model, formula = rules.model, formulas[0]
        if model and not rules.why_interpreted:
            build = partial(self._compiled, model, slots, formula)
            with self.budget.compiling(), METER.stopping_when(None), suppress(Stopped):
                if game := build() if formulas in rules.compiled else self.budget.abandoning(build, RULES_SECONDS):
                    rules.compiled.add(formulas)
                    return game
        if rules.why_interpreted:
            self.budget.remark(rules.why_interpreted)
        evaluate: Callable[[Any], Any] = getattr(rules.game, "evaluate", lambda state: 0)
        if model and formula:
            evaluate = partial(model.estimates, evaluation=formula)
        return PlainGame(rules, slots, evaluate, self.budget.memory_bytes)

    @contextmanager
    def borrowed(self, spares: dict[Any, Any], history: Sequence[Any], evaluates: bool) -> Iterator[Past]:
        """A machine with room for the history. Unless the search fails, it goes back among the spares."""
        key = self.line.rules, *self._asked(evaluates)
        past: Past | None = spares.pop(key, None)
        if not (past and past.has_room(history)):
            past = Past(self.new(Past.slots_for(history), evaluates))
        elif isinstance(past.game, PlainGame):  # which is quick to make, and remembers every state that it has packed
            past.change(self.new(past.game.slots, evaluates))
        try:
            yield past
        except GeneratorExit:  # the search is sound, but no more of its answers are wanted
            spares[key] = past
            raise
        spares[key] = past

    @contextmanager
    def explaining(self, game: Game, path: Callable[[], Sequence[Any]]) -> Iterator[None]:
        """Raise a fault that the game meets inside, with the moves to it. `path` gives the states after the line's."""
        try:
            yield
        except SpecError as error:
            if isinstance(error, UserCodeError) or not self.line.rules.model:
                raise
            self._raise_fault(path())
        if game.faulted():
            self._raise_fault(path())

    def _asked(self, evaluates: bool) -> Formulas:
        return self.evaluation if evaluates else None, *self.formulas

    def _compiled(self, model: GameModel, slots: int, formula: Node | None) -> LoadableGame | None:
        from solvers.native.rules import NotLowered, native_game

        try:
            game = native_game(model, slots, formula, self.budget.memory_bytes)
            for node in self.formulas:
                game.formula(node)
        except NotLowered as reason:
            self.line.rules.why_interpreted = reason.remark
            return None
        return game

    def _raise_fault(self, path: Sequence[Any]) -> NoReturn:
        assert self.line.rules.model
        with METER.stopping_when(None):
            raise_fault(self.line.rules.model, [*self.line.states, *path], *filter(None, self._asked(evaluates=True)))
