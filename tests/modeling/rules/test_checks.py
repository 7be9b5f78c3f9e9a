import pytest

import modeling
from modeling import SpecError
from modeling.rules.checks import check_rules


def corridor(rest, back="  back: {when: n > 0, do: n -= 1}", length=5):
    head = f"kind: search\nstate:\n  n: {{domain: 0..{length}, start: 0}}\ngoal: {{n: {length}}}"
    return modeling.loads(f"{head}\nmoves:\n  on: {{when: n < {length}, do: n += 1}}\n{back}\n{rest}")


def refuted(survey):
    return {claim.text: str(claim.counterexample) for claim in survey.claims if claim.counterexample}


@pytest.mark.parametrize("name", ["romania", "pancakes", "hanoi", "river_crossing", "water_jugs", "doubling"])
def test_bundled_puzzles_keep_their_word(name):
    survey = check_rules(modeling.load(name), seconds=60)
    assert survey.exhaustive and not refuted(survey) and not survey.warnings


def test_an_overestimate_comes_with_the_plan_that_beats_it():
    survey = check_rules(corridor("heuristics: {h: 3 if n == 3 else 0}"))
    assert not survey.passed
    example = refuted(survey)["the heuristic 'h' is admissible"]
    assert "it gives 3, but a plan costs 2" in example and "moves: on, on, on" in example and "plan: on, on" in example


def test_inconsistency_is_reported_but_allowed():
    survey = check_rules(corridor("heuristics: {h: 3 if n == 1 else 0}"))
    assert survey.passed and list(refuted(survey)) == ["the heuristic 'h' is consistent"]
    assert "from 3 to 0 over 'on', which costs 1" in refuted(survey)["the heuristic 'h' is consistent"]


def test_rounding_is_no_counterexample():
    model = corridor("heuristics: {h: (5 - n) * 0.1 * 10}")
    assert not refuted(check_rules(model))


def test_a_large_space_is_also_sampled_from_its_goal():
    survey = check_rules(corridor("reversible: true\nheuristics: {h: 2 * (n == 999999)}", length=10**6), seconds=0.2)
    assert not survey.exhaustive and "the heuristic 'h' is admissible" in refuted(survey)


@pytest.mark.parametrize(
    ("rest", "back", "message"),
    [
        ("reversible: true", "", "no move undoes 'on'"),
        ("reversible: true", "  back: {when: n > 0, do: n -= 1, cost: 2}", "no move undoes 'on' at its cost of 1"),
        ("backward: {b: {when: n > 1, do: n -= 1}}", "", "no backward move undoes 'on'"),
        ("backward: {b: {when: n > 0, do: n -= 1}, reset: {do: n = 0}}", "", "no move undoes 'reset'"),
    ],
)
def test_a_false_way_back(rest, back, message):
    survey = check_rules(corridor(rest, back))
    assert not survey.passed and message in "".join(refuted(survey).values())


def test_a_fault_in_a_puzzle_names_the_moves():
    with pytest.raises(SpecError, match=r"(?s)n is 6.*in the position n = 3.*after the moves: on, on, on$"):
        check_rules(corridor("", "  leap: {when: n == 3, do: n += 3}"))


def test_a_fault_that_lies_past_the_goal_is_only_a_warning():
    survey = check_rules(corridor("heuristics: {h: 5 - n}", "  beyond: {when: n == 5, do: n += 1}"))
    assert survey.passed and [warning.message[:23] for warning in survey.warnings] == ["after this move, n is 6"]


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
        check_rules(model, seconds=60)


def test_random_games_end_by_repetition():
    model = modeling.loads("kind: game\nplayers: [a, b]\nstate: {}\nmoves: {wait: {}}\nrepetition: 2")
    survey = check_rules(model, seconds=60)
    assert (survey.games, survey.positions) == (1000, 3000)
