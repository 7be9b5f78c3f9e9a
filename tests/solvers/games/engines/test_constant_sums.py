"""Games whose two values add up to a constant other than 0."""

import pytest

import modeling
import solvers
from modeling.errors import SpecError

TAKE = """
kind: game
players: [ann, bo]
params: {start: 7}
state:
  coins: {domain: 0..start, start: start}
moves:
  take: {for: "n in (1, 2, 3)", when: n <= coins, do: coins -= n}
evaluations:
  spread: "[5 + coins / 10, 5 - coins / 10]"
end:
  - {when: coins == 0 and mover == bo, values: [7, 3]}
  - {when: coins == 0, values: "[2, 8]"}
"""


@pytest.fixture(autouse=True)
def plain_engines(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


@pytest.mark.parametrize("backend", [None, "minimax", "alphabeta", "expectiminimax", "retrograde", "maxn"])
def test_every_exact_engine_gives_the_games_own_values(backend):
    won, lost = (solvers.solve(modeling.loads(TAKE), backend, moves=moves) for moves in ("", "take 1, take 2"))
    assert (won.status, won.value, won.values, won.move) == ("optimal", 7, [7, 3], "take 3")
    assert lost.values == [2, 8] and won.backend == (backend or "alphabeta")


def test_estimates_and_agents_use_them_too():
    game = modeling.loads(TAKE)
    assert solvers.solve(game, "alphabeta", depth=1).estimates == pytest.approx([5.6, 4.4])
    assert solvers.match(game, "alphabeta", "maxn", games=2).by_seat[0]["mean_value"] == 7


@pytest.mark.parametrize(
    "old, new",
    [
        ("[2, 8]", "[2, 9]"),
        ("[2, 8]", "[coins, 10]"),
        ('values: "[2, 8]"', "winner: bo"),
        ("end:", "repetition: 3\nend:"),
    ],
)
def test_a_sum_that_may_vary_is_refused(old, new):
    with pytest.raises(SpecError, match="give it as `value`"):
        solvers.solve(modeling.loads(TAKE.replace(old, new)), "alphabeta")


def test_a_trace_is_refused_and_not_shown_in_other_units():
    with pytest.raises(SpecError, match="a trace shows one number"):
        solvers.solve(modeling.loads(TAKE), trace=True)
