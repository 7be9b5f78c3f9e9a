import json
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pytest

import modeling
import solvers
from solvers.core.budget import Budget
from solvers.core.primitives import Random
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.critics import Foresight
from solvers.learning.generators import Games
from solvers.learning.loop import Feedback, Loop, learn
from solvers.learning.network import Network
from solvers.learning.performers import condition, searching


def examples_for(learner):
    if learner.startswith("book"):
        Path("a.pdn").write_text("".join(f'[Event "{n}"]\n13-12 12-11 11-9 9-7 7-6 6-5 5-3 *\n' for n in range(5)))
        return ["a.pdn"]
    if learner.startswith("supervised"):
        lines = [
            {"state": {"left": left}, "mover": mover, "score": sign * (1 if left % 3 else -1)}
            for left in range(1, 14)
            for mover, sign in (("ann", 1), ("bob", -1))
        ]
        Path("a.jsonl").write_text("\n".join(map(json.dumps, lines)))
        return ["a.jsonl"]
    return []


def trained(model, learner, games, out="a.json", **more):
    result = solvers.train(model, learner, games=games, out=out, examples=examples_for(learner), **more)
    return result, json.loads(Path(out).read_text())


LEARNERS = {
    "zero:hidden=4,explore=0.3": 100,
    "self-play:depth=1,rate=0.2,explore=0.3": 60,
    "rote:depth=1,explore=0.5,openings=0": 100,
    "book": 4,
    "supervised:hidden=4,rate=0.3": 10,
    "td:hidden=4,rate=0.3,explore=0.3": 100,
}


@pytest.mark.parametrize(("learner", "games"), LEARNERS.items())
def test_each_learner_finds_the_winning_strategy(pile, learner, games):
    trained(pile, learner, games, test_games=0)
    for moves, best in (("", "13-12"), ("13-11", "11-9"), ("13-12 12-10 10-8", "8-6"), ("13-12 12-11", "11-9")):
        assert solvers.solve(pile, agent="a.json:depth=1", moves=moves).move == best


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_resumed_run_equals_an_unbroken_one(pile, learner):
    _, whole = trained(pile, learner, 5, test_games=0, seed=3)
    _, other = trained(pile, learner, 5, test_games=0, seed=4)
    trained(pile, learner, 2, test_games=0, seed=3)
    _, resumed = trained(pile, learner, 5, "b.json", resume="a.json", test_games=0)
    assert resumed["arrays"] == whole["arrays"] != other["arrays"]


@pytest.mark.parametrize("learner", ["td:hidden=5", "zero:hidden=40"])
def test_native_training_equals_plain_training_on_a_game_with_dice(monkeypatch, learner):
    Path("pig.yaml").write_text("extends: pile.yaml\n" + DICE)
    model = modeling.load("pig.yaml")
    _, plain = trained(model, learner, 10, test_games=0)
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    assert trained(model, learner, 10, test_games=0)[1] == plain


def test_a_turn_that_goes_on_past_throws_is_not_searched_whole():
    Path("greed.yaml").write_text("extends: pig\nfeatures: {pot_size: pot / 100}")
    model = modeling.load("greed.yaml")
    trained(model, "td:hidden=2", 1, test_games=0)
    answer = solvers.solve(model, agent="a.json:nodes=100", moves="roll, die 4")
    assert answer.stats["depth"] >= 2  # each takes in one throw


DICE = """
state:
  left: {domain: 0..13, start: 13}
  die: {domain: 0..3, start: 0}
chance:
  roll: {when: die == 0, for: face in range(4) if face, do: die = face}
moves:
  take:
    for: k in range(1, die + 1) if k <= left
    do: left, die = left - k, 0
"""


def test_the_curve_rises_and_held_out_figures_improve(pile):
    result, _ = trained(pile, "supervised:hidden=4,rate=0.3,openings=0", 10, test_games=10)
    first, *_, last = result.curve
    assert (first["games"], last["games"]) == (0, 10)
    assert last["error"] < 0.1 < first["error"]
    assert last["score"] >= 0.5
    result, _ = trained(pile, "book", 4, test_games=2, opponent="random")
    assert result.curve[0]["agreement"] == 0.5 < result.curve[-1]["agreement"]
    assert result.curve[0]["coefficient"] == 0 < result.curve[-1]["coefficient"]


def test_back_propagation_follows_the_gradient(pile):
    game = GameJob(Line.after(pile), Budget()).machines.new(1)
    game.load(pile.initial, 0)
    network = Network.blank(game.formula(pile.all_features), 3, 0.1, 0.0, Random(1))
    arrays, value, slopes = (network.weights, network.biases, network.output), network.estimate(game, 0), []
    for array in arrays:
        for index in np.ndindex(array.shape):
            array[index] += 1e-6
            slopes.append((network.estimate(game, 0) - value) / 1e-6)
            array[index] -= 1e-6
    before = np.concatenate([array.ravel() for array in arrays])
    network.learn(game, 0, 1.0, 1.0)
    step = np.concatenate([array.ravel() for array in arrays]) - before
    assert step == pytest.approx(0.1 * (1 - value) * np.array(slopes), abs=1e-7)


def test_a_part_can_be_replaced_by_any_object(pile):
    @dataclass
    class Notebook:
        lessons: list = field(default_factory=list)

        def learn(self, game, at, target, pace):
            self.lessons.append((game.read(at).values[0], np.sign(target)))

    with GameJob(Line.after(pile, "13-11 11-9 9-7 7-5 5-4"), Budget()).tree() as tree:
        performer, notebook = searching(tree, 4, None, condition(tree.game, None)), Notebook()
        loop = Loop(Games(tree, Random(0), 0, 0, 0.0), performer, Foresight(tree, 0.0, 1.0), notebook)
        learn(tree, loop, Feedback.empty(1), 0, 1, 1)
    assert notebook.lessons[:2] == [(4, -1), (3, -1)]


def test_rollouts_improve_on_a_misleading_evaluation():
    Path("greedy.yaml").write_text("extends: pile.yaml\nevaluations:\n  greed: side * left / 100")
    model, moves = modeling.load("greedy.yaml"), "13-11 11-9 9-7 7-5 5-4"
    assert solvers.solve(model, agent="alphabeta:depth=1", moves=moves).move == "4-2"
    result = solvers.solve(model, "rollout:rollouts=3,explore=0", moves=moves)
    assert (result.move, result.estimate) == ("4-3", -1)
