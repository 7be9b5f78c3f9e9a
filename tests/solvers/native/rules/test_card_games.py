"""More players and hidden state, on generated rules."""

from random import Random

import numpy as np
import pytest

import modeling
from modeling.errors import SpecError
from modeling.expressions.secrets import Secret, VeiledEvaluator
from modeling.rules.model import Position
from modeling.source import Text
from solvers.native.rules import native_game
from tests.solvers.native.rules.agreement import walk
from tests.solvers.native.rules.generated import Writer, card_game

pytestmark = pytest.mark.filterwarnings("ignore::modeling.errors.SpecWarning")
SEEDS = range(5)


def neighbours(model, random, steps):
    """Positions that each differ from the last in one element, or in the mover."""
    values, mover = list(model.initial.values), 0
    for _ in range(steps):
        at, variable = random.choice(list(enumerate(model.state.values())))
        elements = list(variable.elements(values[at]))
        elements[random.randrange(len(elements))] = random.choice(variable.domain.values)
        values[at] = variable.shaped(elements)
        mover = random.randrange(len(model.players)) if random.random() < 0.1 else mover
        yield Position(tuple(values), mover)


@pytest.mark.parametrize("seed", SEEDS)
def test_moves_and_payoffs_agree(seed):
    walk(modeling.loads(card_game(seed)), seed, moves=60)


@pytest.mark.parametrize("seed", SEEDS)
def test_packed_observations_are_equal_exactly_when_the_interpreters_are(seed):
    model, pairs = modeling.loads(card_game(seed)), set()
    machine = native_game(model, 1)
    words = np.zeros(machine.observation_words, np.int64)
    for position in neighbours(model, Random(seed), 100):
        for player in range(machine.players):
            machine.load(position, 0)
            machine.observe(0, player, words)
            try:
                pairs.add((model.observation(position, player), words.tobytes()))
                assert not machine.faulted()
            except SpecError:
                assert machine.faulted()
                machine = native_game(model, 1)
    assert len(pairs) == len({seen for seen, _ in pairs}) == len({packed for _, packed in pairs}) > 1


def agrees(told, truth):
    if isinstance(told, tuple):
        return len(told) == len(truth) and all(map(agrees, told, truth))
    return isinstance(told, Secret) or told == truth


@pytest.mark.parametrize("seed", SEEDS)
def test_what_a_viewer_is_told_of_an_expression_is_true_or_unknown(seed):
    model, writer, evaluator, known = modeling.loads(card_game(seed)), Writer(seed), VeiledEvaluator(), 0
    for position in neighbours(model, Random(seed), 200):
        text = writer.expression(writer.random.choice(["int", "bool", "list", "cells", "hue"]))
        try:
            truth = model.value_of(node := model.scope.expression(Text(text)), position)
            state = model.seen_by(position, 0).veiled()
        except SpecError:
            continue
        told = evaluator.evaluate(node, state)
        assert agrees(told, truth), text
        known += not isinstance(told, Secret)
    assert known > 10
