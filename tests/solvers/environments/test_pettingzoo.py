import numpy as np
import pytest

import modeling
import solvers
from modeling.errors import SpecError

conformance = pytest.importorskip("pettingzoo.test")
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")  # its advice on names and spaces

GAMES = {"kuhn": {"seats": 3}, "leduc": {}, "goofspiel": {}, "whist": {"ranks": 2}, "tictactoe": {}, "ludo": {"men": 1}}
DRAWING = """
kind: game
players: [p, q]
state:
  top: {domain: 0..3, start: 0, visible: false}
  taken: {domain: 0..3, start: 0}
chance:
  shuffle: {for: "c in range(1, 4)", when: top == 0, do: top = c}
moves:
  take: {for: "c in [top]", do: taken = c, label: LABEL}
end: {when: taken > 0, value: taken}
"""


@pytest.mark.parametrize("name", GAMES)
def test_it_passes_pettingzoos_own_tests(name):
    game = modeling.load(name, GAMES[name])
    conformance.api_test(solvers.pettingzoo_env(game, max_moves=40), num_cycles=30)
    conformance.seed_test(lambda: solvers.pettingzoo_env(game, max_moves=40), num_cycles=30)


@pytest.mark.parametrize(("name", "size"), [("kuhn", 2), ("whist", 52), ("connect4", 7), ("othello", 65)])
def test_there_is_an_action_for_each_label(name, size):
    env = solvers.pettingzoo_env(modeling.load(name))
    assert env.action_space(env.possible_agents[0]).n == size


def test_an_observation_shows_the_own_card_and_no_other():
    env, seen = solvers.pettingzoo_env(modeling.load("kuhn"), render_mode="ansi"), {}
    for seed in range(40):
        env.reset(seed=seed)
        seen[env.state().tobytes()] = env.observe("p")["observation"].tobytes(), env.render()
        assert not env.observe("q")["action_mask"].any()
    assert (len(seen), len(set(seen.values()))) == (6, 3)


def test_rewards_are_the_payoffs():
    env = solvers.pettingzoo_env(modeling.load("kuhn", {"seats": 3}))
    env.reset(seed=0)
    assert env.legal_moves() == {0: "pass", 1: "bet"}
    for action in (1, 0, np.int64(0)):
        env.step(action)
    assert env.rewards == {"p": 2, "q": -1, "r": -1} and all(env.terminations.values())


def test_a_game_that_goes_on_too_long_is_truncated():
    env = solvers.pettingzoo_env(modeling.load("tictactoe"), max_moves=1)
    env.reset()
    env.step(4)
    assert all(env.truncations.values()) and not any(env.terminations.values())


def test_an_illegal_action_changes_nothing():
    env = solvers.pettingzoo_env(modeling.load("tictactoe"))
    env.reset()
    env.step(4)
    for action in (4, 9, None, 1.0):
        with pytest.raises(SpecError, match="not a legal action for o"):
            env.step(action)
    assert len(env.legal_moves()) == 8


def test_a_mask_does_not_give_away_a_hidden_binding():
    assert solvers.pettingzoo_env(modeling.loads(DRAWING.replace("LABEL", "take"))).action_space("p").n == 1
    game = modeling.loads(DRAWING.replace("LABEL", "'take {taken}'"))
    with pytest.raises(SpecError, match="actions=N"):
        solvers.pettingzoo_env(game)
    env = solvers.pettingzoo_env(game, actions=1)
    env.reset()
    assert env.legal_moves() == {0: "take 0"}
