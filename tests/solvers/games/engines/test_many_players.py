"""The engines for games in which two players are not simply opposed."""

from fractions import Fraction
from random import Random

import pytest

import modeling
from solvers import match, solve

COINS = """
kind: game
players: [ann, bo, cy]
params: {coins: [16, 1, 256, 8, 64, 2, 128, 32, 4]}
state:
  left: {domain: 0..len(coins), start: 0}
  right: {domain: 0..len(coins), start: len(coins)}
  purse: {shape: players, domain: 0..sum(coins), start: 0}
moves:
  first: {do: "purse[mover] += coins[left]\\nleft += 1"}
  last: {do: "right -= 1\\npurse[mover] += coins[right]"}
end: {when: left == right, values: purse}
evaluations: {money: purse}
"""
HEAP = """
kind: game
players: [a, b, c]
params: {size: 60}
state: {left: {domain: 0..size, start: size}, last: {domain: players, start: a}}
moves: {take: {for: "k in range(1, 4) if k <= left", do: "left -= k\\nlast = mover"}}
end: {when: left == 0, winner: last}
"""


class Graph:
    """Numbered positions, with few distinct payoffs, so that ties are common."""

    initial = 0

    def __init__(self, seed, chance, size=16):
        random = Random(seed)
        self.players = 2 + seed % 4
        last = [n for n in range(3, size) if n == size - 1 or random.random() < 0.3]
        self.ends = {n: [random.randint(-1, 2) for _ in range(self.players)] for n in last}
        self.movers = [random.randrange(self.players) for _ in range(size)]
        self.edges = [random.sample(range(n + 1, size), min(size - n - 1, 3)) for n in range(size)]
        self.odds = {n: [random.randint(1, 3) for _ in self.edges[n]] for n in range(1, size, 3) if chance}
        self.mover, self.actions, self.payoffs = self.movers.__getitem__, self.edges.__getitem__, self.ends.get
        if chance:
            self.weights = self.odds.get

    def result(self, state, action):
        return action

    def truth(self, state=0):
        if state in self.ends:
            return self.ends[state]
        children = list(map(self.truth, self.edges[state]))
        if odds := self.odds.get(state):
            shares = [Fraction(weight, sum(odds)) for weight in odds]
            return [sum(s * value for s, value in zip(shares, own, strict=True)) for own in zip(*children, strict=True)]
        return max(children, key=lambda values: values[self.movers[state]])


@pytest.mark.parametrize("chance", [False, True])
@pytest.mark.parametrize("backend", ["maxn", "mcts:exploration=50"])
def test_values_are_those_of_the_first_best_moves(backend, chance):
    for seed in range(20):
        game = Graph(seed, chance)
        result = solve(game, backend)
        assert result.values == pytest.approx(game.truth()), seed
        assert game.truth(result.move) == game.truth(), seed


def test_maxn_is_the_default_and_gives_the_whole_line():
    result = solve(modeling.loads(COINS))
    assert (result.backend, result.status, result.values) == ("maxn", "optimal", [152, 262, 97])
    assert solve(modeling.loads(COINS), moves=result.line).values == [152, 262, 97]
    assert len(result.line) == 9


def test_maxn_searches_a_position_once_however_many_ways_lead_to_it():
    winners = [None]  # counted from the mover, for each size of the heap
    for left in range(1, 25):
        options = [0 if k == left else (winners[left - k] + 1) % 3 for k in range(1, min(left, 3) + 1)]
        winners.append(0 if 0 in options else options[0])
    result = solve(modeling.loads(HEAP, {"size": 24}), "maxn")
    assert result.values.index(1) == winners[24]
    assert result.stats["nodes"] < 20_000  # the tree has three million


def test_an_evaluation_gives_a_number_for_each_player_or_one_for_the_first():
    game = modeling.loads(COINS)
    assert solve(game, "maxn", depth=2).estimates == [16, 4, 0]
    assert solve(game, "maxn", depth=2, evaluation=lambda game, at: game.values(at)["purse"]).estimates == [16, 4, 0]
    assert solve(game, "maxn", depth=1, evaluation=lambda at: at.values[0] * 6).estimates == [6, -3, -3]


def test_a_class_may_evaluate_for_each_player():
    game = Graph(1, chance=False)
    game.ends.clear()
    game.evaluate = lambda state: [state, -state, 7]
    best = max(game.edges[0], key=lambda state: game.evaluate(state)[game.movers[0]])
    assert solve(game, "maxn", depth=1).estimates == [best, -best, 7]


@pytest.mark.parametrize("agent", ["maxn:depth=4", "mcts:simulations=40", "rollout:rollouts=3"])
def test_an_engine_gets_more_than_random_players_from_every_seat(agent):
    result = match(modeling.loads(COINS), agent, "random", "random", games=18)
    assert result.mean_value > 1.2 * max(other["mean_value"] for other in result.by_agent[1:])


@pytest.mark.parametrize("agent", ["maxn:depth=5", "mcts:simulations=1", "mcts:simulations=50", "rollout:rollouts=2"])
def test_the_last_player_takes_a_win_at_once(agent):
    assert solve(modeling.loads(HEAP, {"size": 5}), agent=agent, moves=["take 1", "take 1"]).move == "take 3"


@pytest.mark.parametrize("backend", ["maxn", "mcts:simulations=80"])
def test_the_twins_agree(monkeypatch, backend):
    answers = []
    for twin in ("plain", "native"):
        monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
        answers.append(answer := solve(modeling.loads(HEAP, {"size": 11}), backend).to_json())
        del answer["stats"]["seconds"], answer["stats"]["compile_seconds"]
    assert answers[0] == answers[1]


@pytest.mark.parametrize("seats", [2, 3])
def test_rollouts_end_where_a_throw_can_earn_another(seats):
    game = modeling.load("ludo", {"seats": seats, "men": 1})
    assert solve(game, "rollout:rollouts=1,horizon=4").status == "solved"


def test_maxn_gives_the_first_of_equally_good_moves_all_along_its_line():
    for seed in range(20):
        game, state = Graph(seed, chance=False), 0
        for move in solve(game, "maxn").line:
            assert move == max(game.edges[state], key=lambda to: game.truth(to)[game.movers[state]]), seed
            state = move
        assert state in game.ends


def test_the_first_win_is_given_unless_it_would_put_the_end_off_for_ever():
    alone = HEAP.replace('last = mover"', 'last = mover", next: a')
    assert solve(modeling.loads(alone, {"size": 3})).line == ["take 1"] * 3
    assert solve(modeling.loads(alone, {"size": 3}), agent="maxn").move == "take 3"
    assert solve(modeling.loads(alone.replace("range(1, 4)", "range(4)"), {"size": 3})).line == ["take 3"]


@pytest.mark.parametrize("backend", ["maxn", "mcts:exploration=50"])
@pytest.mark.parametrize("edges", [[1, 2], [2, 1]])
def test_rounding_breaks_no_tie_at_zero(backend, edges):
    game = Graph(1, chance=True)
    game.odds.clear(), game.ends.clear()
    game.movers[0], game.edges[:2], game.odds[1] = 0, [edges, [3, 4, 5]], [1, 1, 1]
    game.ends |= {2: [0, 2, 0], 3: [0.1, 1, 0], 4: [0.7, 1, 0], 5: [-0.8, 1, 0]}
    assert solve(game, backend).values == [0, edges[0], 0]
