from collections import Counter

import pytest

import modeling
from solvers.core.budget import Budget
from solvers.games.base import belief as believing
from solvers.games.base.belief import Belief, sample_line, weights_of
from solvers.games.base.job import GameJob
from solvers.games.base.knowledge import Knowledge
from solvers.games.base.line import Line
from tests.solvers.games.hidden.hidden_games import GUESSING, LOADED, SHOWDOWN, Kuhn, loaded, random_line


@pytest.fixture
def native(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")


def belief_of(line, seed=0, memory=None):
    return Belief(Knowledge.of(line), GameJob(line, Budget()).machines, seed, memory)


def shares(belief, rounds=1):
    total = Counter()
    for _ in range(rounds):
        found = belief.histories(1024)
        for numbers, weight in zip(found.numbers.tolist(), weights_of(found), strict=True):
            total[tuple(numbers)] += weight / rounds
    return total


def by_brute_force(line):
    """In the interpreter, with nothing of the sampler."""
    known, found = Knowledge.of(line), {}

    def visit(other, chance):
        if not known.extends(Knowledge.of(other, known.player)):
            return
        if len(other.moves) == len(line.moves):
            found[tuple(other.moves)] = chance
            return
        weights = line.rules.weights(other.state) or [1] * len(other.legal())
        for move, weight in enumerate(weights):
            visit(other.extended([move]), chance * weight / sum(weights))

    visit(Line(line.rules), 1.0)
    return {moves: chance / sum(found.values()) for moves, chance in found.items()}


def test_knowledge_is_equal_exactly_where_the_player_cannot_tell():
    kuhn = modeling.load("kuhn")
    ours, alike, other_card, other_bet = (
        Line.after(kuhn, [f"deal p {p}", f"deal q {q}", first])
        for p, q, first in [(1, 2, "bet"), (3, 2, "bet"), (1, 3, "bet"), (1, 2, "pass")]
    )
    assert Knowledge.of(ours) == Knowledge.of(alike)
    assert Knowledge.of(ours, 0) != Knowledge.of(alike, 0)
    assert len({Knowledge.of(line) for line in (ours, other_card, other_bet)}) == 3
    assert Knowledge.of(ours).own == (None, None, None) and Knowledge.of(ours, 0).own == (None, None, "bet")
    assert Knowledge.of(Line.after(kuhn, ["deal p 1"]), 1).following(ours) == Knowledge.of(ours)


def test_the_order_of_the_legal_moves_gives_nothing_away(tmp_path):
    game = loaded(GUESSING, tmp_path)
    heads, tails = (Line.after(game, [f"hide {side}"]) for side in ("heads", "tails"))
    assert list(map(str, heads.legal())) != list(map(str, tails.legal()))
    assert (known := Knowledge.of(heads)) == Knowledge.of(tails)
    assert [str(line.legal()[known.move_in(line, 0)]) for line in (heads, tails)] == ["guess heads"] * 2


def test_few_histories_are_listed_with_the_weights_of_chance(tmp_path):
    belief = belief_of(Line.after(loaded(LOADED, tmp_path)).extended([0, 0]))
    weights = {(0, 0): 1, (0, 2): 9, (1, 1): 16, (2, 0): 9, (2, 2): 81}
    assert shares(belief) == pytest.approx({moves: weight / 116 for moves, weight in weights.items()})
    assert belief.is_exact


def test_a_class_has_beliefs_too():
    line = Line.after(Kuhn(), [2, 3, "b"])
    assert shares(belief_of(line)) == pytest.approx(by_brute_force(line)) == {(0, 1, 1): 0.5, (1, 1, 1): 0.5}


@pytest.mark.parametrize(
    ("name", "params", "moves"),
    [
        ("loaded", {"dice": 4}, 4),
        ("leduc", {}, 3),
        ("whist", {"ranks": 2}, 10),
        ("goofspiel", {"cards": 6, "open_bids": False, "shuffled": False}, 7),
    ],
)
def test_the_chain_draws_each_history_as_often_as_it_should(name, params, moves, tmp_path, monkeypatch, native):
    monkeypatch.setattr(believing, "_LISTING_NODES", 0)
    game = loaded(LOADED, tmp_path, **params) if name == "loaded" else modeling.load(name, params)
    line = random_line(game, moves, seed=3)
    exact, drawn = by_brute_force(line), shares(belief_of(line), rounds=40)
    assert len(exact) >= 5 and set(drawn) <= set(exact)
    assert sum(abs(drawn[moves] - share) for moves, share in exact.items()) / 2 < 0.04


@pytest.mark.parametrize(
    ("name", "params", "moves"),
    [("whist", {}, 92), ("goofspiel", {"cards": 13, "open_bids": False}, 32), ("showdown", {}, 15)],
)
def test_histories_are_found_where_rejection_never_would(name, params, moves, tmp_path, native):
    game = loaded(SHOWDOWN, tmp_path) if name == "showdown" else modeling.load(name, params)
    line = random_line(game, moves, seed=1)
    belief = belief_of(line)
    drawn = list(shares(belief))
    assert not belief.is_exact and len(drawn) > 10
    assert all(Knowledge.of(Line(line.rules).extended(numbers)) == Knowledge.of(line) for numbers in drawn[:3])


def test_a_kept_history_is_repaired_and_forgotten_when_another_game_begins(native):
    whist, memory = modeling.load("whist", {"ranks": 5}), {}
    for seed, moves in [(1, 20), (1, 24), (1, 36), (2, 28)]:
        line = random_line(whist, moves, seed)
        known = Knowledge.of(line, 0)
        assert Knowledge.of(sample_line(known, GameJob(line, Budget()).machines, 0, memory), 0) == known


def test_both_twins_draw_the_same(monkeypatch):
    monkeypatch.setattr(believing, "_LISTING_NODES", 0)
    line, drawn = random_line(modeling.load("whist", {"ranks": 2}), 10, seed=3), []
    for twin in ("plain", "native"):
        monkeypatch.setenv("QUEENSIDE_KERNELS", twin)
        drawn.append(belief_of(line).histories(5).numbers.tolist())
    assert drawn[0] == drawn[1]
