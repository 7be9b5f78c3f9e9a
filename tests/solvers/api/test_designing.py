"""`analyse` and `tournament`, on games whose truth is known."""

import pickle
from itertools import count

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from solvers.api import designing
from solvers.api.saved import as_saved
from solvers.core.budget import Budget
from solvers.games.analysis import shape
from solvers.games.analysis.design import competence, findings, study
from solvers.report import standings

TAKE = """
kind: game
players: [ann, bo]
params: {start: 7}
expects: [{require: start < 9, message: too many coins}]
state:
  coins: {domain: 0..start, start: start}
moves:
  take: {for: "n in (1, 2, 3)", when: n <= coins, do: coins -= n}
  wish: {when: coins > 50, do: coins = 0}
end:
  - {when: coins > 20, winner: draw}
  - {when: coins == 0, winner: opponent}
"""

DICE = """
kind: game
players: [a, b, c]
state:
  face: {domain: 0..6, start: 0}
  done: {domain: bool, start: false}
chance:
  roll: {when: face == 0, for: "n in range(1, 7)", do: face = n}
moves:
  show: {do: done = true}
end:
  - {when: done, winner: "a if face < 4 else b if face < 6 else c"}
"""

RING = """
kind: game
players: [a, b]
state: {at: {domain: 0..3, start: 0}}
moves: {step: {for: "k in (1, 2)", do: at = (at + k) % 4}}
end: {when: at > 5, winner: mover}
"""


@pytest.fixture(autouse=True)
def plain_engines(monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")


def take(**params):
    return modeling.loads(TAKE, params)


def first_move(game, state):
    return game.actions(state)[0]


def within(truth, interval):
    """Widened to about 99.9%, so that a change in how seeds are spent does not fail one test in twenty."""
    low, high = interval
    return low - (high - low) / 3 <= truth <= high + (high - low) / 3


def test_random_tictactoe_has_its_exact_odds(monkeypatch):
    monkeypatch.setattr(designing, "_PROVING_SECONDS", 0)
    found = solvers.analyse("tictactoe", agent="random", games=150)
    x, o = found.seats
    assert within(737 / 1260, x["win_interval"]) and within(121 / 420, o["win_interval"])
    assert within(8 / 63, found.draw_interval) and x["wins"] + o["wins"] + found.draws == 150
    assert found.length["mean"] == pytest.approx(3203 / 420, abs=0.35)
    assert (found.length["shortest"], found.length["longest"], found.branching["most"]) == (5, 9, 9)
    assert [ending["games"] for ending in found.endings] == [150 - found.draws, found.draws]
    assert (found.fairness, found.favoured, found.unplayed) == ("unfair", "x", [])


def test_competent_play_finds_the_forced_win_and_what_is_never_used():
    found = solvers.analyse(take(), games=16)
    assert (found.fairness, found.seats[0]["wins"], found.best_play) == ("unfair", 16, [1, -1])
    assert found.distinct_games > 1 and found.openings == 0
    assert [(each["ending"], each["games"]) for each in found.endings] == [("coins > 20", 0), ("coins == 0", 16)]
    assert [(each["rule"], each["legal"] > 0) for each in found.rules if not each["played"]] == [("wish", False)]
    assert found.thinking[0]["agent"] == "random" and found.thinking[0]["score"] <= 0.5


def test_a_forced_win_is_in_the_verdict_though_the_agents_miss_it():
    found = solvers.analyse(take(), agent="random", games=10)
    assert found.fairness != "unfair" and found.verdict.endswith("With best play, ann wins.")


def test_labels_that_are_never_chosen_are_counted_exactly():
    found = solvers.analyse(take(), agent=first_move, games=3, openings=0)
    assert found.unplayed == [{"move": "take 2", "legal": 18}, {"move": "take 3", "legal": 15}]
    assert "Every game was the same." in found.verdict


def test_an_agent_that_would_repeat_one_game_gets_random_openings(monkeypatch):
    monkeypatch.setattr(designing, "_PROVING_SECONDS", 0)
    found = solvers.analyse("tictactoe", agent="alphabeta:depth=1", games=12)
    assert found.openings == 2 and found.distinct_games > 8
    assert [each["agent"] for each in found.thinking] == ["random", "alphabeta:depth=2"]


def test_three_seats_have_the_odds_of_the_die():
    found = solvers.analyse(modeling.loads(DICE), games=300)
    assert all(within(odds / 6, seat["interval"]) for odds, seat in zip((3, 2, 1), found.seats, strict=True))
    assert (found.fairness, found.favoured, found.branching["forced"]) == ("unfair", "a", 1)


def test_kuhn_poker_is_played_at_its_equilibrium():
    found = solvers.analyse("kuhn", games=100)
    assert found.agent.startswith("cfr") and found.judged_by == "value"
    assert found.equilibrium[0] == pytest.approx(-1 / 18, abs=0.002)
    assert within(-1 / 18, found.seats[0]["value_interval"]) and (found.fairness, found.favoured) == ("fair", "q")


def test_a_long_game_of_chance_is_played_perfectly(monkeypatch):
    monkeypatch.setattr(competence, "_SHORT", 1)
    pig = modeling.load("pig", {"target": 4})
    found, score = solvers.analyse(pig, games=20), (1 + solvers.solve(pig, "retrograde").value) / 2
    assert found.agent == "retrograde" and within(score, found.seats[0]["interval"])
    assert f"first scores {score:.1%}" in found.verdict and found.verdict.endswith("by exact calculation.")


def test_a_seed_settles_the_result_on_any_number_of_workers():
    def figures(**options):
        return solvers.analyse(take(start=4), games=8, **options).to_json() | {"stats": None}

    assert figures(seed=1) == figures(seed=1, workers=3) != figures(seed=2)


def test_a_game_that_never_ends_is_reported(monkeypatch):
    monkeypatch.setattr(study, "GAME_LENGTH", 200)
    monkeypatch.setattr(study, "_ENDLESS_GAMES", 2)
    monkeypatch.setattr(shape, "_GAMES", 1)
    found = solvers.analyse(modeling.loads(RING))
    assert found.verdict == "Unclear: 2 of 2 games had not ended after 200 moves."
    assert (found.unfinished, found.seats, found.endings[-1]["ending"]) == (2, [], "unfinished")


def test_an_interrupt_gives_the_games_so_far():
    budget, calls = Budget(), count()

    def agent(game, state):
        if next(calls) == 100:
            budget.interrupt()
        return game.actions(state)[0]

    found = solvers.analyse(take(), agent=agent, openings=0, budget=budget)
    assert 5 < found.games < 15 and found.interrupted and not found.complete and found.note == "interrupted"


def test_an_agent_that_fails_gives_no_verdict():
    found = solvers.analyse(take(), agent=lambda game, state: "take 9", games=4, openings=0)
    assert found.fairness == "unclear" and "4 of 4 games ended by forfeit" in found.verdict


def test_a_sweep_keeps_its_variants_past_one_that_is_refused():
    sweep = solvers.analyse(take(), sweep={"start": [4, 9, 3]}, games=12, agent="alphabeta", openings=0)
    assert [each.favoured for each in sweep.variants] == ["bo", None, "ann"]
    assert "too many coins" in sweep.variants[1].note and sweep.verdict.startswith("No variant is shown to be fair")
    assert list(sweep.to_frame()["start"]) == [4, 4, 3, 3]
    assert pickle.loads(pickle.dumps(sweep)).to_json() == sweep.to_json()


def test_a_tournament_rates_an_agent_that_is_entered_twice():
    result = solvers.tournament(take(), "random", "alphabeta", "random", games=30)
    best, *rest = result.standings
    assert result.agents == ["random", "alphabeta", "random (2)"] and len(result.games) == 90
    assert best["agent"] == "alphabeta" and result.verdict.startswith("alphabeta is the strongest")
    assert within(
        0.5,
        next(
            each
            for each in result.cross_table
            if each["agent"] == rest[0]["agent"] and each["opponent"] == rest[1]["agent"]
        )["interval"],
    )
    scores = {(each["agent"], each["opponent"]): each["score"] for each in result.cross_table}
    assert len(scores) == 6 and all(scores[a, b] + scores[b, a] == pytest.approx(1) for a, b in scores)


def test_a_repeated_game_is_no_further_evidence():
    game, agents = modeling.load("tictactoe"), [first_move, "alphabeta:depth=1"]
    varied, repeated = (
        solvers.tournament(game, agents, games=12),
        solvers.tournament(game, agents, games=12, openings=0),
    )
    assert len({tuple(each.numbers) for each in varied.games}) > 6 and "2 random moves" in varied.note
    assert len(repeated.games) == 2 and "do not show it stronger" in repeated.verdict


@pytest.mark.parametrize("agents", [2, 3, 4])
def test_each_agent_has_each_of_three_seats_equally_often(agents):
    result = solvers.tournament(modeling.loads(DICE), ["random"] * agents, games=5)
    assert len({(each["games"], each["games"] % 3) for each in result.standings}) == 1
    assert len(result.games) == 6 * {2: 2, 3: 1, 4: 4}[agents] and len(result.cross_table) == agents * (agents - 1)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: solvers.tournament(take(), "random"), "from 2 to 64 agents"),
        (lambda: solvers.tournament(take(), "random", "mtcs"), "no agent 'mtcs'"),
        (lambda: solvers.analyse("queens8"), "is for `kind: game`"),
        (lambda: solvers.analyse(take(), games=0), "whole number from 1"),
        (lambda: solvers.analyse(take(start=2), moves="take 2"), "already over"),
        (lambda: solvers.analyse(take(), sweep={"strat": [1]}), "strat"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(SpecError, match=message):
        call()


def test_effort_follows_the_time_but_not_below_what_the_overhead_costs_anyway():
    style = competence.Style("mcts:simulations", enough=64, cost=1e-4, is_random=True)
    assert [style.effort(seconds) for seconds in (3, 30, 3000)] == [64, 256, 2048]
    assert style.timed(64, seconds=6.4, overhead=0).effort(30) == 4
    assert style.timed(64, seconds=6.4, overhead=6).effort(30) == 64


def test_a_long_game_gives_up_effort_for_enough_games_but_not_all_of_it():
    style = competence.Style("mcts:simulations", enough=64, cost=3e-3, is_random=True, least=8)
    assert 400 < 30 / (style.cost * style.effort(30)) < 900
    assert style.timed(64, seconds=1.5, overhead=0).effort(30) == 8


def test_counting_stops_only_once_every_rule_has_been_played(monkeypatch):
    begin = study.Census.__init__
    monkeypatch.setattr(study.Census, "__init__", lambda self, start, openings, _: begin(self, start, openings, 0))
    found = solvers.analyse("tictactoe", agent="random", games=20)
    assert (found.counted_games, sum(ending["games"] for ending in found.endings)) == (1, 20)
    assert solvers.analyse(take(), agent="random", games=20).counted_games == 20


def test_repeated_games_count_once_among_three_seats():
    rules = TAKE.replace("[ann, bo]", "[ann, bo, cy]").replace("opponent", "mover")
    agents = [f"maxn:depth={depth}" for depth in (1, 2, 3)]
    found = solvers.tournament(modeling.loads(rules), agents, games=36, openings=0)
    assert len(found.games) == 6 and "count only once" in found.note


def test_a_match_says_when_its_games_repeat():
    fixed, varied = (solvers.match(take(), agent, "alphabeta:depth=1", games=8) for agent in (first_move, "random"))
    assert "the same 2 games came again" in next(standings.remarks(fixed))
    assert not list(standings.remarks(varied))


def test_a_verdict_by_ismcts_says_what_it_overlooks():
    assert "infers nothing" in solvers.analyse("kuhn", agent="ismcts:simulations=2", games=2).verdict
    assert "infers nothing" not in solvers.analyse("kuhn", agent="random", games=2).verdict


def test_a_variant_that_is_always_drawn_is_not_the_best_of_the_fair():
    seats, common = [{"games": 500}], {"status": "solved", "backend": "analyse", "fairness": "fair", "games": 500}
    dead = findings.Analysis(params={"k": 9}, imbalance=0.0, draws=500, seats=seats, **common)
    lively = findings.Analysis(params={"k": 4}, imbalance=0.2, draws=30, seats=seats, **common)
    found = findings.side_by_side([dead, lively], True)
    assert found.fairest == {"k": 4} and found.verdict.endswith("Most games are drawn with k=9.")


def test_a_saved_analysis_is_named_as_such():
    with pytest.raises(SpecError, match="this is an analysis"):
        as_saved(solvers.analyse(take(), agent="random", games=3).to_json(), "game")
