"""Walks a model with the interpreter and with its machine code, and insists that they agree."""

from random import Random

import numpy as np
import pytest

from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.core.primitives import Random as Bits
from solvers.native.rules import native_game, native_problem


def machine_for(model, slots=4):
    if isinstance(model, GameModel):
        return native_game(model, slots, next(iter(model.evaluations.values()), None))
    return native_problem(model, slots, next(iter(model.heuristics.values()), None))


def walk(model, seed=0, moves=100):
    """Compare them along random lines, until so many moves have been seen. Both must meet the same faults."""
    random, machine, position = Random(seed), machine_for(model), model.initial
    while moves > 0:
        legal = compare(model, machine, position)
        moves -= max(len(legal), 1)
        machine, position = (machine, random.choice(legal).after) if legal else (machine_for(model), model.initial)


def compare(model, machine, position):
    machine.load(position, 0)
    assert machine.read(0) == position
    try:
        moves = model.actions(position)
        expected = _interpreted(model, position, moves)
    except SpecError:
        _native(model, machine)
        assert machine.faulted() or _may_skip_moves(model), model.describe(position)
        return ()
    found = _native(model, machine)
    assert not machine.faulted(), model.describe(position)
    assert found == expected, model.describe(position)
    if isinstance(model, GameModel):
        assert machine.play_random(0, 1, Bits(len(moves))) == bool(moves)
        assert not moves or machine.read(1) in expected["after"]
    return moves


def _may_skip_moves(model):
    """Machine code does not try the moves that a priority has already ruled out."""
    return any(rule.priority for rule in (*model.rules, *getattr(model, "chance", ())))


def _interpreted(model, position, moves):
    facts = {"after": [move.after for move in moves], "amounts": pytest.approx([move.amount for move in moves])}
    if isinstance(model, GameModel):
        value, estimate = model.value(position), model.evaluate(position)
        facts |= {"value": value and pytest.approx(value), "is_chance": model.weights(position) is not None}
        facts |= {"payoffs": (payoffs := model.payoffs(position)) and pytest.approx(payoffs)}
        facts |= {"estimates": pytest.approx(model.estimates(position)), "mover": position.mover}
    else:
        estimate = model.heuristic(position)
        facts |= {"goal": model.is_goal(position), "before": [m.after for m in model.backward_moves(position)]}
    return facts | {"estimate": pytest.approx(estimate)}


def _native(model, machine):
    def successors(count):
        found = []
        for move in range(count):
            machine.play(0, move, 1)
            found.append(None if machine.faulted() else machine.read(1))
        return found

    count = machine.moves(0)
    if isinstance(model, GameModel):
        facts = {"value": None if count else machine.value(0), "is_chance": bool(count) and machine.is_chance(0)}
        facts |= {"amounts": [machine.weight(0, move) for move in range(count)], "estimate": machine.evaluate(0)}
        payoffs = None if count else tuple(machine.payoff(0, player) for player in range(machine.players))
        machine.estimates(0, estimates := np.zeros(machine.players))
        facts |= {"payoffs": payoffs, "estimates": tuple(estimates), "mover": machine.mover(0)}
        assert machine.ended(0) == (count == 0) or machine.faulted()
        return facts | {"after": successors(count)}
    facts = {"amounts": [machine.cost(0, move) for move in range(count)], "after": successors(count)}
    facts |= {"goal": machine.is_goal(0), "estimate": machine.heuristic(0)}
    return facts | {"before": successors(machine.backward_moves(0))}


def key_of(machine, position):
    words = np.zeros(machine.state_words, dtype=np.int64)
    machine.load(position, 0)
    machine.pack(0, words)
    return tuple(words[: machine.key_words].tolist())
