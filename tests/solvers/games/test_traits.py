"""Whatever would peek, or would take two players for opposed ones, refuses the game."""

import numpy as np
import pytest

import modeling
import solvers
from modeling.errors import SpecError
from modeling.rules.traits import Traits, traits_of
from solvers.core.backends import BACKENDS
from solvers.games.base.game import FullGame
from solvers.games.base.line import Line
from solvers.games.base.plain import PlainGame

DILEMMA = """
kind: game
players: [p, q]
state:
  n: {domain: 0..3, start: 0}
moves:
  share: {do: n = 1}
  spite: {do: n = 2}
end: {when: n > 0, values: "[3, 4] if n == 1 else [2, 0]"}
"""


class Auction:
    """Each bids 0 or 1 in secret, and earns what the others have bid."""

    players, initial = ("a", "b", "c"), ()

    def mover(self, state):
        return len(state) % 3

    def actions(self, state):
        return (0, 1)

    def result(self, state, bid):
        return (*state, bid)

    def payoffs(self, state):
        return [sum(state) - bid for bid in state] if len(state) == 3 else None

    def observation(self, state, player):
        return state[player : player + 1]


GAMES = {
    "hidden": (lambda: modeling.load("leduc"), "takes_hidden"),
    "players": (lambda: modeling.load("ludo"), "takes_any_players"),
    "not known to add up to 0": (lambda: modeling.loads(DILEMMA), "takes_any_players"),
    "cannot see": (Auction, "takes_hidden"),
}


@pytest.mark.parametrize("reason", GAMES)
def test_refusals_name_the_backends_to_use(reason):
    game, needed = GAMES[reason][0](), GAMES[reason][1]
    unable = [name for name, row in BACKENDS.items() if "game" in row.takes and not getattr(row, needed)]
    assert "alphabeta" in unable
    for ask in [lambda: solvers.tabulate(game), *(lambda name=name: solvers.solve(game, name) for name in unable)]:
        with pytest.raises(SpecError, match=f"(?s){reason}.*can: .*ismcts"):
            ask()
    with pytest.raises(SpecError, match=f"verify cannot take this game: .*{reason}"):
        solvers.verify(game, lambda *_: None)


def test_values_that_cancel_reach_minimax():
    result = solvers.solve(modeling.loads(DILEMMA.replace("[3, 4] if n == 1 else [2, 0]", "[n, -n]")), "minimax")
    assert (result.value, result.move) == (2, "spite")


def test_a_class_has_the_same_abilities():
    assert traits_of(Auction()) == Traits(3, zero_sum=False, hidden=True)
    assert solvers.perft(Auction(), 3).count == 8
    line = Line.after(Auction(), "1 0 1")
    assert (line.payoffs(), line.value(), line.outcome()) == ((1, 2, 1), 1, "a gets 1, b gets 2, c gets 1")
    machine, seen = PlainGame(FullGame(Auction()), 2, lambda state: (1, 2, 3), 2**20), np.zeros((2, 3, 1), np.int64)
    for at, state in enumerate([(0,), (1,)]):
        machine.load(state, at)
        for player in range(3):
            machine.observe(at, player, seen[at, player])
    assert (seen[0] == seen[1]).ravel().tolist() == [False, True, True]
    machine.estimates(0, estimates := np.zeros(3))
    assert estimates.tolist() == [1, 2, 3]


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"players": "aa"}, "2 to 8 different names"),
        ({"players": 9}, "2 to 8 different names"),
        ({"payoffs": lambda self, state: (1, 2)}, "must give 3 finite numbers"),
        ({"payoffs": lambda self, state: 1}, "must give 3 finite numbers"),
        ({"zero_sum": True}, "do not add up to 0"),
        ({"mover": lambda self, state: 3}, "0 or 1 or 2"),
        ({"observation": lambda self, state, player: []}, "hashable"),
    ],
)
def test_mistakes_in_a_class(members, message):
    with pytest.raises(SpecError, match=message):
        line = Line.after(type("Odd", (Auction,), members)(), "1 1 1")
        line.rules.observation(line.state, 0)
        line.payoffs()


def test_a_class_may_use_the_new_names_for_things_of_its_own():
    members = {"players": "ab", "payoffs": {0: 1, 1: 5}, "observation": lambda self: None}
    members["value"] = lambda self, state: self.payoffs[state[0]] if state else None
    assert solvers.solve(type("Older", (Auction,), members)(), "minimax").value == 5


def test_random_games_count_every_players_wins():
    outcomes = solvers.bench(Auction(), 400).outcomes
    assert all(100 < outcomes[f"{player} wins"] < 200 for player in "abc") and 60 < outcomes["draws"] < 140


@pytest.mark.parametrize(
    "visible, result, advice",
    [
        ("mover", "winner: ann", "write `viewer == mover`"),
        ("bo", "winner: ann", "write `viewer == bo`"),
        ("true", "winner: players", "where players may tie, write `values`"),
        ("true", "value: score", "for each player, write `values`"),
    ],
)
def test_a_likely_slip_is_told_what_to_write(visible, result, advice):
    spec = f"""
kind: game
players: [ann, bo]
state:
  score: {{shape: players, domain: 0..1, start: 0, visible: {visible}}}
moves:
  gain: {{do: "score[mover] = 1"}}
end: {{when: 1 in score, {result}}}
"""
    with pytest.raises(SpecError, match=advice):
        solvers.solve(modeling.loads(spec), moves="gain")
