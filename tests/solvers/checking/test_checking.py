import pytest

import modeling
from modeling import SpecError
from solvers import checking
from solvers.checking import audit, games, puzzles
from solvers.core.budget import Budget


def check_rules(model, budget=None):
    budget = budget or Budget()
    return budget.supervise(lambda: checking.check_rules(model, budget))


def corridor(rest, back="  back: {when: n > 0, do: n -= 1}", length=5):
    head = f"kind: search\nstate:\n  n: {{domain: 0..{length}, start: 0}}\ngoal: {{n: {length}}}"
    return modeling.loads(f"{head}\nmoves:\n  on: {{when: n < {length}, do: n += 1}}\n{back}\n{rest}")


def refuted(survey):
    return {claim.text: str(claim.counterexample) for claim in survey.claims if claim.counterexample}


@pytest.mark.parametrize("name", ["romania", "pancakes", "hanoi", "river_crossing", "water_jugs", "doubling"])
def test_bundled_puzzles_keep_their_word(name):
    survey = check_rules(modeling.load(name))
    assert survey.exhaustive and not refuted(survey) and not survey.warnings


def test_an_overestimate_comes_with_the_plan_that_beats_it():
    survey = check_rules(corridor("heuristics: {h: 3 if n == 3 else 0}"))
    assert survey.faults
    example = refuted(survey)["the heuristic 'h' is admissible"]
    assert "it gives 3, but a plan costs 2" in example and "moves: on, on, on" in example and "plan: on, on" in example


def test_inconsistency_is_reported_but_allowed():
    survey = check_rules(corridor("heuristics: {h: 3 if n == 1 else 0}"))
    assert not survey.faults and list(refuted(survey)) == ["the heuristic 'h' is consistent"]
    assert "from 3 to 0 over 'on', which costs 1" in refuted(survey)["the heuristic 'h' is consistent"]


def test_rounding_is_no_counterexample():
    model = corridor("heuristics: {h: (5 - n) * 0.1 * 10}")
    assert not refuted(check_rules(model))


def test_a_large_space_is_also_sampled_from_its_goal(monkeypatch):
    monkeypatch.setattr(puzzles, "_MOST_MOVES", 5000)
    monkeypatch.setattr(puzzles, "_WIDER_SAMPLE", 40)
    survey = check_rules(corridor("reversible: true\nheuristics: {h: 2 * (n == 999999)}", length=10**6))
    assert not survey.exhaustive and "the heuristic 'h' is admissible" in refuted(survey)
    assert survey.claims[-1].holds is None and "`time_limit`" in survey.note


@pytest.mark.parametrize(
    ("rest", "back", "message"),
    [
        ("reversible: true", "", "no move undoes 'on'"),
        ("reversible: true", "  back: {when: n > 0, do: n -= 1, cost: 2}", "no move undoes 'on' at its cost of 1"),
        ("backward: {b: {when: n > 1, do: n -= 1}}", "", "no backward move undoes 'on'"),
        ("backward: {b: {when: n > 0, do: n -= 1}, reset: {do: n = 0}}", "", "no move undoes 'reset'"),
    ],
)
@pytest.mark.parametrize("glance", [3, 750])
def test_a_false_way_back(rest, back, message, glance, monkeypatch):
    monkeypatch.setattr(puzzles, "_GLANCE", glance)
    survey = check_rules(corridor(rest, back))
    assert survey.faults and message in "".join(refuted(survey).values())


def test_a_fault_in_a_puzzle_names_the_moves():
    with pytest.raises(SpecError, match=r"(?s)n is 6.*in the position n = 3.*after the moves: on, on, on$"):
        check_rules(corridor("", "  leap: {when: n == 3, do: n += 3}"))


def test_a_fault_that_lies_past_the_goal_is_only_a_warning():
    survey = check_rules(corridor("heuristics: {h: 5 - n}", "  beyond: {when: n == 5, do: n += 1}"))
    assert not survey.faults and [warning.message[:23] for warning in survey.warnings] == ["after this move, n is 6"]


def test_warnings():
    model = modeling.loads("""
kind: search
state: {n: {domain: 0..3, start: 0}}
moves: {set: {for: k in range(2), do: n = k, label: set}}
goal: n == 3
""")
    assert [warning.message for warning in check_rules(model).warnings] == [
        "two different moves have the label 'set'",
        "no goal can be reached from the start",
    ]


def test_random_games_find_a_missing_ending():
    model = modeling.loads("extends: tictactoe\nend: {when: 'line(board, opponent, k)', winner: opponent}")
    with pytest.raises(SpecError, match=r"(?s)has no legal move.*after the moves: (\w\d, ){8}\w\d$"):
        check_rules(model)


def test_random_games_end_by_repetition():
    model = modeling.loads("kind: game\nplayers: [a, b]\nstate: {}\nmoves: {wait: {}}\nrepetition: 2")
    survey = check_rules(model)
    assert (survey.games, survey.positions, survey.exhaustive) == (1000, 2, True)


@pytest.fixture
def hasty(monkeypatch):
    """The interpreter sees only the start, so whatever is found is found on the atlas."""
    monkeypatch.setattr(puzzles, "_GLANCE", 3)
    monkeypatch.setattr(puzzles, "_WIDER_SAMPLE", 4)


def test_the_eight_puzzle_is_checked_to_its_end():
    survey = check_rules(modeling.load("sliding"))
    assert (survey.exhaustive, survey.positions) == (True, 181440)
    assert [(claim.holds, claim.tested) for claim in survey.claims] == [(True, 181440)] * 5


@pytest.mark.parametrize(
    ("rest", "verdicts"),
    [
        ("heuristics: {h: 50 - n}", [True, True]),
        ("heuristics: {h: 21 if n == 30 else 0}", [False, False]),
        ("heuristics: {h: 20 if n == 30 else 0}", [True, False]),
        ("heuristics: {h: 51 - n}", [False, True]),
        ("  leap: {when: n == 30, do: n = 40}\nreversible: true", [False]),
        ("backward: {b: {when: n > 0, do: n -= 1}, f: {when: n < 50, do: n += 1}}", [True]),
        ("backward: {b: {when: n > 0, do: n -= 1}, f: {when: n < 50, do: n += 1 + (n == 30)}}", [False]),
    ],
)
def test_verdicts_from_the_atlas(rest, verdicts, hasty):
    survey = check_rules(corridor(rest, length=50))
    assert (survey.exhaustive, survey.positions) == (True, 51)
    assert [claim.holds for claim in survey.claims] == verdicts


@pytest.mark.parametrize("rest", ["  leap: {when: n == 30, do: n += 30}", "heuristics: {h: 0 // (n - 30)}"])
def test_a_distant_fault_names_the_moves(rest, hasty):
    with pytest.raises(SpecError, match=r"(?s)in the position n = 30.*after the moves: (on, ){29}on$"):
        check_rules(corridor(rest, length=50))


def test_a_fault_that_is_reached_both_past_the_goal_and_around_it_is_an_error():
    model = modeling.loads("""
kind: search
state: {n: {domain: 0..9, start: 0}}
moves:
  win: {when: n == 0, do: n = 8}
  on: {when: n != 7, do: n += 1}
  around: {when: n == 7, do: n = 9}
goal: n == 8
""")
    with pytest.raises(SpecError, match=r"around$"):
        check_rules(model)


def test_nothing_holds_where_positions_were_merged():
    state = "state: {n: {domain: 0..1, start: 0}, k: {domain: 0..9, start: 0, in_key: false}}"
    moves = "moves: {wait: {do: k = 9}, on: {do: n = 1}}"
    survey = check_rules(modeling.loads(f"kind: search\n{state}\n{moves}\ngoal: n == 1\nheuristics: {{h: k}}"))
    assert not survey.exhaustive and [claim.holds for claim in survey.claims] == [None, None]


def test_an_interrupted_check_keeps_its_findings(monkeypatch):
    budget, estimates = Budget(), audit.estimates
    monkeypatch.setattr(audit, "estimates", lambda *given: budget.interrupt() or estimates(*given))
    survey = check_rules(corridor("heuristics: {h: 2 * (n == 1)}\nreversible: true", length=2000), budget)
    assert [claim.holds for claim in survey.claims] == [None, False, None] and survey.note == "interrupted"


def test_an_interrupted_game_check_keeps_its_findings(monkeypatch):
    budget, model = Budget(), modeling.loads("extends: tictactoe\nevaluations: {flat: 0}")
    actions, calls = model.actions, iter(range(100))
    monkeypatch.setattr(model, "actions", lambda at: (next(calls, None) is None and budget.interrupt()) or actions(at))
    survey = check_rules(model, budget)
    assert survey.games and not survey.exhaustive and survey.note == "interrupted"


def test_a_game_is_explored_where_random_play_does_not_go(monkeypatch):
    monkeypatch.setattr(games, "SAMPLE_SECONDS", 0.05)
    survey = check_rules(modeling.load("tictactoe"))
    assert (survey.exhaustive, survey.positions) == (True, 5478)
    model = modeling.loads("""
kind: game
players: [a, b]
state: {n: {domain: 0..40, start: 1}}
moves: {on: {do: n += 1}, resign: {do: n = 0}}
end: {when: n == 0, winner: mover}
""")
    with pytest.raises(SpecError, match="n is 41"):
        check_rules(model)
