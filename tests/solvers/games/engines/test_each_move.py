import pytest

import modeling
from modeling.errors import SpecError
from solvers import solve

COINS = """
kind: game
players: [ann, bo, cy]
params: {coins: [1, 9, 2, 4]}
state:
  left: {domain: 0..4, start: 0}
  right: {domain: 0..4, start: 4}
  purse: {shape: players, domain: 0..16, start: 0}
moves:
  first: {do: "purse[mover] += coins[left]\\nleft += 1"}
  last: {do: "right -= 1\\npurse[mover] += coins[right]"}
end: {when: left == right, values: purse}
"""


def column(result, field):
    return {row["move"]: row.get(field) for row in result.each_move}


@pytest.mark.parametrize("backend", [None, "minimax", "alphabeta", "expectiminimax", "mcts", "retrograde"])
def test_every_backend_proves_the_same_values(backend):
    result = solve(modeling.load("tictactoe"), backend, moves="a1 b2 c3", each_move=True)
    assert column(result, "value") == {"a3": 1, "c1": 1, "b3": 0, "a2": 0, "c2": 0, "b1": 0}
    assert [row["payoff"] for row in result.each_move] == [0, 0, 0, 0, -1, -1]
    assert (result.status, result.value, result.move, result.mover) == ("optimal", 0, result.each_move[0]["move"], "o")


@pytest.mark.parametrize(("name", "by"), [("connect4", "move"), ("kalah", "turn")])
def test_a_depth_counts_the_move_itself(name, by):
    game = modeling.load(name)
    result = solve(game, depth=2, by=by, each_move=True)
    assert result.estimate == solve(game, depth=2, by=by).estimate == max(column(result, "estimate").values())
    assert result.status == "solved" and not any(column(result, "proved").values())


def test_a_proved_win_outranks_a_greater_estimate():
    result = solve(modeling.load("connect4"), "alphabeta", moves="4 1 4 1 4 7", depth=1, each_move=True)
    assert (result.status, result.move) == ("optimal", "4")
    assert result.each_move[0]["value"] == 1 < result.each_move[1]["estimate"]


def test_a_chance_node_gives_each_outcome():
    game = modeling.load("pig", {"target": 4})
    result = solve(game, "retrograde", moves="roll", each_move=True)
    alone = {f"die {face}": solve(game, "retrograde", moves=f"roll, die {face}").value for face in range(1, 7)}
    assert column(result, "value") == pytest.approx(alone) and result.move is None
    assert list(column(result, "probability").values()) == pytest.approx([1 / 6] * 6)
    assert result.value == pytest.approx(solve(game, "retrograde", moves="roll").value)


def test_a_function_of_your_own_is_asked_past_chance():
    def search(game, state):
        return 0.5, game.actions(state)[0]

    result = solve(modeling.load("pig", {"target": 4}), search, each_move=True)
    assert column(result, "value") == {"roll": pytest.approx(0.75)}


def test_three_players_each_have_a_value():
    result = solve(modeling.loads(COINS), each_move=True)
    assert column(result, "values") == {"last": [5, 2, 9], "first": [3, 9, 4]}
    assert (result.move, result.values) == ("last", [5, 2, 9])


@pytest.mark.parametrize("backend", [None, "ismcts:simulations=300"])
def test_hidden_cards_do_not_change_the_values(backend):
    kuhn = modeling.load("kuhn")
    low, high = (solve(kuhn, backend, moves=f"deal p {card}, deal q 2, bet", each_move=True) for card in (1, 3))
    assert low.each_move == high.each_move
    assert column(low, "payoff")["pass"] == pytest.approx(-1) and column(low, "payoff")["bet"] < 1


def test_a_deal_is_valued_by_what_the_next_player_sees_of_it():
    kuhn = modeling.load("kuhn")
    own, other = solve(kuhn, each_move=True), solve(kuhn, moves="deal p 2", each_move=True)
    assert sum(row["payoff"] * row["probability"] for row in own.each_move) == pytest.approx(-1 / 18, abs=0.002)
    assert list(column(other, "payoff").values()) == pytest.approx([-1 / 3] * 2, abs=0.01)


def test_outcomes_that_would_show_a_hidden_card_are_not_listed():
    with pytest.raises(SpecError, match="depend on what p cannot see"):
        solve(modeling.load("kuhn", {"seats": 3}), moves="deal p 1, deal q 2", each_move=True)


def test_an_agent_gives_no_values():
    with pytest.raises(SpecError, match="does not go with"):
        solve(modeling.load("tictactoe"), agent="random", each_move=True)
