"""An awkward game, against the definitions worked out in plain Python."""

from collections import defaultdict
from itertools import product

import pytest

import modeling
import solvers
from solvers.core.budget import Budget
from solvers.games.base.belief import Belief, weights_of
from solvers.games.base.job import GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line

# What is visible comes and goes, nobody sees the pot that they write, and the secret decides the mover and the
# order of the moves. Chance is loaded, the values add up to anything, and the pot is left out of the key.
AWKWARD = """
kind: game
players: [a, b, c]
state:
  secret: {domain: 0..3, start: 0, visible: "viewer == a and turn == 2 or viewer == c and pot == 2"}
  pot: {domain: 0..8, start: 0, visible: false, in_key: false}
  turn: {domain: 0..4, start: 0}
chance:
  hide: {when: secret == 0, for: "n in (1, 2, 3)", weight: n * n, do: secret = n}
moves:
  put:
    for: n in [1 + (secret + k) % 2 for k in range(2)]
    do: "pot += n\\nturn += 1"
    next: players[(turn + (secret == 3 and pot == 3)) % 3]
end: {when: turn == 4, values: ["(pot + secret) % 3", "pot * secret % 4", "(pot == 6) * secret - pot % 2"]}
"""


def histories(game, state, chance=1.0, labels=(), known=((), (), ())):
    """Each with its probability under random play, and what each player knows of it."""
    yield state, chance, labels, known
    weights = game.weights(state) or [1] * len(game.actions(state))
    for move, weight in zip(game.actions(state), weights, strict=True):
        after, actor = game.result(state, move), None if game.weights(state) else state.mover
        more = [(*known[p], (str(move) * (p == actor), game.observation(after, p))) for p in range(3)]
        yield from histories(game, after, chance * weight / sum(weights), (*labels, str(move)), more)


@pytest.fixture(scope="module")
def awkward():
    game, sets = modeling.loads(AWKWARD), defaultdict(dict)
    every = list(histories(game, game.initial))
    for state, chance, labels, known in every:
        if game.actions(state) and not game.weights(state):
            sets[state.mover, known[state.mover]][labels] = chance
    return game, sets, [history for history in every if not game.actions(history[0])]


def test_a_belief_is_the_information_set_by_its_probabilities(awkward):
    game, sets, _ = awkward
    for members in sets.values():
        line = Line.after(game, next(iter(members)))
        belief = Belief(Knowledge.of(line), GameJob(line, Budget()).machines, 0)
        found = belief.histories(1)
        labels = [tuple(map(str, belief.line(numbers).actions())) for numbers in found.numbers]
        expected = {each: chance / sum(members.values()) for each, chance in members.items()}
        assert dict(zip(labels, weights_of(found), strict=True)) == pytest.approx(expected)


def test_the_best_response_is_the_best_of_all_pure_strategies(awkward):
    game, sets, ends = awkward
    measured = solvers.exploitability(game, "random")
    assert measured.information_sets == len(sets)
    for player in range(3):
        own, worths = [known for mover, known in sets if mover == player], defaultdict(float)
        for state, chance, _, known in ends:
            choices = tuple((own.index(known[player][:at]), move) for at, (move, _) in enumerate(known[player]) if move)
            worths[choices] += chance * game.payoffs(state)[player]
        best = max(
            sum(worth * 2 ** len(made) for made, worth in worths.items() if all(plan[at] == move for at, move in made))
            for plan in product(["put 1", "put 2"], repeat=len(own))
        )
        usual = sum(worths.values())
        assert (measured.estimates[player], measured.gains[player]) == pytest.approx((usual, best - usual))
