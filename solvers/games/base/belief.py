"""The histories that a player must think possible. They are found from its knowledge alone, never from the true one."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, NoReturn

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.limits import MOVES, SEARCH_DEPTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.machine import LoadableGame
from solvers.core.primitives import Random, mix
from solvers.games.base.histories import Candidates, Chain, Evidence, Histories, Steps
from solvers.games.base.knowledge import Knowledge, in_order
from solvers.games.base.line import Line
from solvers.games.base.lots import draw_weighted
from solvers.games.base.machines import Machines
from solvers.games.base.plain import PlainGame
from solvers.games.base.sampling import sample
from solvers.games.base.tree import PATIENCE
from solvers.native.twins import Twin

MOST_HISTORIES = 1_024
"""So many are listed, or drawn at a time."""
_LISTING_NODES = 20_000
_KEPT_MOVES = 4_000_000
_SECONDS = 60.0  # with no time limit, the search for a first history would otherwise have no end


@dataclass
class _Kept:
    """What a player keeps from one move to the next."""

    listed: dict[Knowledge, Histories] = field(default_factory=dict)
    listed_moves: int = 0
    game: LoadableGame | None = None
    words_of: Callable[[Hashable], Ints] = field(init=False)
    """That machine's, which remembers."""
    known: Knowledge | None = None
    keys: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    loose: Sequence[int] = ()
    """The last history that was drawn for that knowledge. It needs repair only for what has happened since."""

    def remember(self, known: Knowledge, found: Histories) -> None:
        if self.listed_moves > _KEPT_MOVES:
            self.listed, self.listed_moves = {}, 0
        self.listed[known] = found
        self.listed_moves += (found.count + 100) * (len(known.own) + 1)  # knowledge itself takes room


class Belief:
    """`memory` should last as long as the player does."""

    def __init__(self, known: Knowledge, machines: Machines, seed: int, memory: dict[str, Any] | None = None) -> None:
        memory, name = {} if memory is None else memory, f"belief {known.player}"
        self._kept: _Kept = memory.get(name) or memory.setdefault(name, _Kept())
        self._known, self._machines, self._seed = known, machines, seed
        self._found: Histories | None = self._kept.listed.get(known)
        self.is_exact = self._found is not None
        """Whether the histories are all that there are, each with its exact weight."""

    def histories(self, wanted: int) -> Histories:
        """All of them if they are few, or else so many fresh ones of equal weight. It may raise `Stopped`."""
        if self._found and self.is_exact:
            return self._found
        known, kept, budget, chain = self._known, self._kept, self._machines.budget, self._chain
        is_first, steps, wanted = self._found is None, len(known.own), min(wanted, MOST_HISTORIES)
        found = Histories(np.empty((MOST_HISTORIES, steps), np.int32), np.empty(MOST_HISTORIES))
        has_gone_on = kept.known is not None and known.extends(kept.known)
        hint, loose = (kept.keys, kept.loose) if has_gone_on else (kept.keys[:0], ())
        machines = replace(self._machines, line=Line(known.rules, known.start))
        seconds = _SECONDS if budget.seconds is None and is_first else None
        with budget.portion(seconds, counts_compiling=False) as own, machines.explaining(self._game, self._path):
            chain.evidence, twin = replace(chain.evidence, pulse=own.pulse), Twin(sample, own, PATIENCE)
            if is_first:
                (begin := partial(chain.begin, self._seed, loose))()
                listing_nodes = _LISTING_NODES if steps < SEARCH_DEPTH // 2 else 0
                self.is_exact = twin.attempt(chain, found, wanted, hint, listing_nodes, reset=begin)
            else:
                twin.native(chain, found, wanted, hint, 0)
        budget.pulse.add(-own.pulse.nodes())  # a limit on nodes is for the search
        if not found.count:
            self._give_up()
        self._found = found = Histories(found.numbers[: found.count].copy(), found.log_weights[: found.count].copy())
        found.count = len(found.log_weights)
        if self.is_exact:
            kept.remember(known, found)
        else:
            changed = chain.changed.members[: chain.changed.count].tolist()
            kept.known, kept.keys, kept.loose = known, chain.keys[:steps].copy(), changed
        return found

    def line(self, numbers: Iterable[int]) -> Line:
        line, game, first = Line(self._known.rules, self._known.start), self._game, len(self._known.own) + 1
        game.copy(0, first)
        for at, number in enumerate(map(int, numbers), first):
            game.moves(at)
            game.play(at, number, at + 1)
            line.record(number, game.read(at + 1))
        return line

    @cached_property
    def _game(self) -> LoadableGame:
        """With room for a history, a trial and a spare."""
        game, slots = self._kept.game, 2 * len(self._known.own) + 3
        if not game or game.slots < slots or game.faulted() or isinstance(game, PlainGame):
            game = self._kept.game = self._machines.new(2 * slots)
            self._kept.words_of = lru_cache(2 * slots)(game.words_of)
        for slot in range(slots if isinstance(game, PlainGame) else 1):
            game.load(self._known.start, slot)
        return game

    @cached_property
    def _chain(self) -> Chain:
        known, game, steps = self._known, self._game, len(self._known.own)
        seen = np.array(list(map(self._kept.words_of, known.observations)), np.int64).reshape(
            steps, game.observation_words
        )
        own_keys, words = np.array(known.own_keys, np.int64), np.zeros(game.observation_words, np.int64)
        pulse, decides, slots = self._machines.budget.pulse, bool(known.legal), 2 * steps + 3
        return Chain(
            Evidence(game, pulse, known.player, own_keys, seen, decides, known.rules.repetition, words),
            Random(0),
            trial=steps + 1,
            spare=slots - 1,
            numbers=np.zeros(slots, np.int32),
            keys=np.zeros(slots, np.int64),
            chances=np.zeros(slots),
            hashes=np.full(slots, game.hash(0)),
            packed=np.zeros((2, game.state_words), np.int64),
            old=_candidates(),
            new=_candidates(),
            forks=_no_steps(steps),
            loose=_no_steps(steps),
            changed=_no_steps(steps),
            is_guided=not isinstance(game, PlainGame),
        )

    def _path(self) -> Sequence[Any]:
        """The states that led to a fault."""
        states, chain = self._game.fault_line(), self._chain
        if len(states) > chain.spare:
            return states[-1:]
        if len(states) > chain.trial:
            states = [*states[: chain.changed_from], *states[chain.trial + chain.changed_from :]]
        return states[1:]

    def _give_up(self) -> NoReturn:
        if self._machines.budget.exhausted():
            raise Stopped
        message = f"found no history that agrees with what {self._known.rules.players[self._known.player]} has seen"
        raise SpecError(message, None, f"it looked for {_SECONDS:g} s; {option('time_limit')} lets it look for longer")


def _candidates() -> Candidates:
    return Candidates(np.empty(MOVES, np.int64), np.empty(MOVES))


def _no_steps(steps: int) -> Steps:
    return Steps(np.zeros(steps, np.int64), np.zeros(steps, np.bool_))


def weights_of(found: Histories) -> Floats:
    """They add up to 1."""
    logs = found.log_weights
    weights: Floats = np.exp(logs - logs.max())
    return weights / float(weights.sum())


def sample_line(known: Knowledge, machines: Machines, seed: int, memory: dict[str, Any] | None = None) -> Line:
    """A line that the player cannot tell from the true one, drawn by its probability."""
    belief = Belief(known, machines, mix(seed), memory)
    found = belief.histories(1)
    line = belief.line(found.numbers[draw_weighted(weights_of(found), Random(seed))])
    if known.legal and known.rules.traits.hidden and in_order(map(str, line.legal())) != known.legal:
        refuse_leak(line, known.legal)
    return line


def refuse_leak(line: Line, other_labels: Sequence[str] = ()) -> NoReturn:
    """The line's mover has other moves in a history that it cannot tell from this one."""
    rules, labels = line.rules, in_order(map(str, line.legal()))
    player, played = rules.players[line.mover()], " ".join(f"'{action}'" for action in line.actions())
    notes = [f"after {played or 'no move'} they are {', '.join(labels)}"]
    notes += [f"in a history that looks the same to {player} they are {', '.join(other_labels)}"] * bool(other_labels)
    advice = "make what they depend on `visible` to the mover, or allow the move and let it fail"
    place = rules.model.spec.place if rules.model else None
    raise SpecError(f"the legal moves of {player} depend on what it cannot see", place, *notes, advice)
