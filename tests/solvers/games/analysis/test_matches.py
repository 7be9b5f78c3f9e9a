import io
import json
from itertools import islice, permutations
from math import factorial
from random import Random

import pytest

import modeling
from solvers import bench, check, match, play
from solvers.cli.app import run
from solvers.core.budget import Budget
from solvers.games.analysis.intervals import wilson_interval
from solvers.games.analysis.match import rotations
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.learning.naming import agent_named
from tests.solvers.games.engines.test_many_players import HEAP

RING = """
kind: game
players: [a, b]
state: {at: {domain: 0..9, start: 0}}
moves: {step: {for: "k in (1, 2, 4)", do: at = (at + k) % 10}}
end: {when: at == 9, winner: mover}
evaluations: {place: at / 10}
"""


def played(a, b, games, seed=0, **options):
    return match(modeling.load("tictactoe"), a, b, games=games, seed=seed, **options)


def test_perfect_play_never_loses_from_either_side():
    result = played("retrograde", "random", 20)
    assert (result.losses, result.wins + result.draws) == (0, 20)
    assert {game.value for game in result.games} >= {1, -1}


def test_a_match_repeats_under_its_seed_whatever_the_workers():
    games = played("alphabeta:depth=1", "random", 6).games
    assert games == played("alphabeta:depth=1", "random", 6, workers=2).games
    assert games != played("alphabeta:depth=1", "random", 6, seed=1).games


def test_each_pair_of_games_shares_its_opening():
    openings = [tuple(game.moves[:3]) for game in played("random", "random", 6, openings=3).games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 3


def test_the_interval_is_wilsons():
    assert wilson_interval(0.8, 10) == pytest.approx([0.4902, 0.9433], abs=1e-4)


def test_random_games_have_the_known_odds():
    result = bench(modeling.load("tictactoe"), 2000, workers=2)
    assert result.outcomes["x wins"] / 2000 == pytest.approx(0.585, abs=0.04)
    assert result.mean_length == pytest.approx(7.63, abs=0.1)


def test_saved_games_can_be_replayed(tmp_path):
    assert run(["match", "nim", "random", "random", "--games", "2", "--output", str(tmp_path / "games.json")]) == 0
    saved = json.loads((tmp_path / "games.json").read_text())
    assert (saved["version"], len(saved["games"])) == (1, 2)
    for game in saved["games"]:
        assert Line.after(modeling.load("nim"), game["moves"]).value() == game["value"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("match nim alphabta random", "did you mean 'alphabeta'"),
        ("match nim alphabeta:depth=0 random", "depth=0"),
        ("match nim random random -p heaps=[1] --openings 2", "smaller --openings"),
        ("match kuhn random random -p seats=3", "takes 3 agents, and not 2"),
        ("perft queens8 --depth 1", "is for `kind: game`"),
        ("play nim --as third", "first or second"),
    ],
)
def test_mistakes_are_named(capsys, arguments, message):
    assert run(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_person_can_err_undo_and_ask_for_a_hint(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("a1\na1\nb1\nundo\na2\nB1\nb2\nhint\nc1\n"))
    assert run(["play", "tictactoe", "--agent", "human", "--moves", "c3 a3", "--json"]) == 0
    printed = capsys.readouterr()
    assert "'a1' is illegal: the `for` of the rule 'mark' leaves it out" in printed.err
    assert "hint: " in printed.err
    assert json.loads(printed.out)["moves"] == ["c3", "a3", "a2", "b1", "b2", "c1"]


@pytest.mark.parametrize("repetition", ["repetition: 2", ""])
@pytest.mark.parametrize("name", ["alphabeta:depth=3", "expectiminimax:depth=2,by=turn", "mcts:simulations=4"])
def test_a_kept_machine_answers_as_a_new_one_does_after_moves_and_undoing(name, repetition):
    ring = modeling.loads(RING + repetition)
    line, random = Line.after(ring), Random(0)
    agent = agent_named(name, line.rules)
    for _ in range(30):
        while line.value() is not None or (line.moves and random.random() < 0.3):
            line.undo()
        fresh = Line.after(ring).extended(line.moves)
        new = agent_named(name, fresh.rules).choose(GameJob(fresh, Budget()))
        assert agent.choose(GameJob(line, Budget())) == new
        line.play(random.randrange(3))


@pytest.mark.parametrize("players", [2, 3, 4])
def test_every_agent_has_every_seat_and_every_neighbour_equally_often(players):
    fixtures = list(islice(rotations(players), factorial(players)))
    assert sorted(fixture.seats for fixture in fixtures) == list(permutations(range(players)))
    for seat in range(players):
        assert {fixture.seats[seat] for fixture in fixtures[:players]} == set(range(players))


def test_a_match_of_three_reports_by_agent_and_by_seat(tmp_path, capsys):
    game = modeling.loads(HEAP, {"size": 1})
    result = match(game, "random", "maxn", "random", games=6)
    assert [(row["agent"], row["wins"], row["losses"], row["mean_value"]) for row in result.by_agent] == [
        (name, 2, 4, 0) for name in result.agents
    ]
    assert [(row["player"], row["score"]) for row in result.by_seat] == [("a", 1), ("b", 0), ("c", 0)]
    assert [row["wins"] for row in result.by_agent[1]["by_seat"]] == [2, 0, 0]
    (spec := tmp_path / "heap.yaml").write_text(HEAP)
    assert run(["match", str(spec), "mcts:simulations=3", "random", "random", "--games", "1"]) == 0
    assert "each seat equally often" in capsys.readouterr().out


def test_a_forfeit_among_three_is_a_loss_that_the_others_share():
    game = modeling.loads(HEAP, {"size": 9})
    result = match(game, lambda state: "take 9", "random", "random", games=3)
    assert (result.losses, [forfeit["player"] for forfeit in result.forfeits]) == (3, ["a", "b", "c"])
    assert result.games[1].values == (0.5, -1, 0.5)
    saved = result.to_json(games=True)
    assert not check(game, saved).faults
    saved["games"][0]["values"][2], saved["losses"] = 1, 2
    assert len(check(game, saved).faults) == 2


def test_a_game_in_progress_has_a_person_or_an_agent_in_each_seat():
    game = play(modeling.loads(HEAP, {"size": 7}), agents=["human", "maxn", "human"])
    game.play("take 3")
    assert [step.player for step in game.advance()] == ["b"]
    assert (game.mover, game.is_your_turn, game.people) == ("c", True, ("a", "c"))
    game.play(game.hint().move)
    assert (game.payoffs, game.outcome) == ((-0.5, -0.5, 1), "c wins")
