"""The histories that a player must think possible. They are found from its knowledge alone, never from the true one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NoReturn

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.errors import SpecError
from modeling.limits import MOVES, SEARCH_DEPTH
from modeling.meter import Stopped
from modeling.spelling import option
from solvers.core.primitives import Random, mix
from solvers.games.base.histories import Candidates, Chain, Evidence, Histories, Steps
from solvers.games.base.knowledge import Knowledge, in_order
from solvers.games.base.line import Line
from solvers.games.base.machines import Machines
from solvers.games.base.plain import PlainGame
from solvers.games.base.sampling import sample
from solvers.games.base.tree import PATIENCE
from solvers.native.twins import Twin

MOST_HISTORIES = 1_024
"""So many are listed, or drawn at a time."""
_LISTING_NODES = 20_000
_SECONDS = 60.0  # with no time limit, the search for a first history would otherwise have no end


class Belief:
    """`memory` keeps a history from one move to the next, which then needs repair only for what has happened since."""

    def __init__(self, known: Knowledge, machines: Machines, seed: int, memory: dict[str, Any] | None = None) -> None:
        steps, rules = len(known.own), known.rules
        self._known, self._memory = known, {} if memory is None else memory
        self._kept_as = f"belief {known.player}"
        self._machines = replace(machines, line=Line(rules, known.start))
        self._game = game = self._machines.new(2 * steps + 3)
        game.load(known.start, 0)
        for slot in range(1, game.slots):
            game.copy(0, slot)
        seen = np.array(list(map(game.words_of, known.observations)), np.int64).reshape(steps, game.observation_words)
        own_keys, words = np.array(known.own_keys, np.int64), np.zeros(game.observation_words, np.int64)
        pulse, decides = machines.budget.pulse, bool(known.legal)
        self._chain = Chain(
            Evidence(game, pulse, known.player, own_keys, seen, decides, rules.repetition, words),
            Random(seed),
            trial=steps + 1,
            spare=2 * steps + 2,
            numbers=np.zeros(game.slots, np.int32),
            keys=np.zeros(game.slots, np.int64),
            chances=np.zeros(game.slots),
            hashes=np.full(game.slots, game.hash(0)),
            packed=np.zeros((2, game.state_words), np.int64),
            old=_candidates(),
            new=_candidates(),
            forks=_no_steps(steps),
            loose=_no_steps(steps),
            changed=_no_steps(steps),
            is_guided=not isinstance(game, PlainGame),
        )
        self._found = Histories(np.empty((MOST_HISTORIES, steps), np.int32), np.empty(MOST_HISTORIES))
        self.is_exact = False
        """Whether the histories are all that there are, each with its exact weight."""

    def histories(self, wanted: int) -> Histories:
        """All of them if they are few, or else so many fresh ones of equal weight. It may raise `Stopped`."""
        if self.is_exact:
            return self._found
        budget, chain, found = self._machines.budget, self._chain, self._found
        is_first, wanted = not found.count, min(wanted, MOST_HISTORIES)
        listing_nodes = _LISTING_NODES if is_first and len(self._known.own) < SEARCH_DEPTH // 2 else 0
        seed, (hint, loose) = chain.random.state, self._recalled()

        def begin() -> None:
            chain.length, chain.random.state = 0, seed
            for steps in (chain.forks, chain.loose, chain.changed):
                steps.clear()
            for step in loose:
                chain.loose.add(step)

        if is_first:
            begin()
        seconds = _SECONDS if budget.seconds is None and is_first else None
        with budget.portion(seconds, counts_compiling=False) as own, self._machines.explaining(self._game, self._path):
            chain.evidence = replace(chain.evidence, pulse=own.pulse)
            twin, arguments = Twin(sample, own, PATIENCE), (chain, found, wanted, hint, listing_nodes)
            self.is_exact = twin.attempt(*arguments, reset=begin) if is_first else twin.native(*arguments)
        budget.pulse.add(-own.pulse.nodes())  # a limit on nodes is for the search
        if not found.count:
            if budget.exhausted():
                raise Stopped
            message = f"found no history that agrees with what {self._known.rules.players[self._known.player]} has seen"
            raise SpecError(message, None, f"it looked for {_SECONDS:g} s, or as long as {option('time_limit')} says")
        kept = self._known, chain.keys[: chain.length].copy(), chain.changed.members[: chain.changed.count].tolist()
        self._memory[self._kept_as] = None if self.is_exact else kept
        return found

    def line(self, numbers: Iterable[int]) -> Line:
        line, game = self._machines.line.copy(), self._game
        spare = self._chain.trial
        game.copy(0, spare)
        for step, number in enumerate(map(int, numbers)):
            game.moves(spare + step)
            game.play(spare + step, number, spare + step + 1)
            line.record(number, game.read(spare + step + 1))
        return line

    def _recalled(self) -> tuple[Ints, list[int]]:
        """The keys of the history that was kept, and its loose steps, if the same game has gone on."""
        kept = self._memory.get(self._kept_as)
        return kept[1:] if kept and self._known.extends(kept[0]) else (np.zeros(0, np.int64), [])

    def _path(self) -> Sequence[Any]:
        states, chain = self._game.fault_line(), self._chain
        if len(states) > chain.spare:
            return states[-1:]
        if len(states) > chain.trial:
            states = [*states[: chain.changed_from], *states[chain.trial + chain.changed_from :]]
        return states[1:]


def _candidates() -> Candidates:
    return Candidates(np.empty(MOVES, np.int64), np.empty(MOVES))


def _no_steps(steps: int) -> Steps:
    return Steps(np.zeros(steps, np.int64), np.zeros(steps, np.bool_))


def weights_of(found: Histories) -> Floats:
    """They add up to 1."""
    logs = found.log_weights[: found.count]
    weights: Floats = np.exp(logs - logs.max())
    return weights / float(weights.sum())


def sample_line(known: Knowledge, machines: Machines, seed: int, memory: dict[str, Any] | None = None) -> Line:
    """A line that the player cannot tell from the true one, drawn by its probability."""
    belief = Belief(known, machines, mix(seed), memory)
    found = belief.histories(1)
    drawn = np.searchsorted(np.cumsum(weights_of(found))[:-1], Random(seed).uniform(), "right")
    line = belief.line(found.numbers[drawn])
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
