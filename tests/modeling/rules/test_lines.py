import pytest

import modeling
from modeling import SpecError
from modeling.rules.illegal import IllegalMove
from modeling.rules.lines import check_plan, positions, raise_fault, read_moves, replay

COUNTER = """
kind: search
state:
  n: {domain: 0..4, start: 0}
moves:
  go: {do: n += 1, when: n < 9}
  far: {do: n += 2, label: go far, cost: 5}
goal: n == 3
"""


@pytest.mark.parametrize("text", ["go far go", " go  far,go, ", "go far,\ngo"])
def test_the_longest_label_wins(text):
    assert list(map(str, read_moves(modeling.loads(COUNTER), text))) == ["go far", "go"]


def test_a_label_matches_only_whole_words():
    model = modeling.load("connect4", {"columns": 12})
    assert list(map(str, read_moves(model, "1 12,11"))) == ["1", "12", "11"]
    with pytest.raises(IllegalMove, match="'13' is illegal"):
        read_moves(model, "13")


@pytest.mark.parametrize(
    ("name", "text", "reason", "line"),
    [
        ("tictactoe", "a1 a1", "the `for` of the rule 'mark'", "for: cell in"),
        ("kalah", "sow 2 sow 2", "'sow 2' is illegal: the `for` of the rule 'sow'", "for: p in"),
        ("pig", "hold", "the `when` of the rule 'hold'", "when: pot > 0"),
        ("pig", "roll roll", "chance moves first", "when: rolling"),
        ("chess", "e2e4 f7f5 d1h5 a7a6", "the `ensure` of the rule 'pawn'", "ensure: not in_check"),
        ("checkers", "11-15 22-18 9-13", "`priority` in the rule 'step' is 0, and that of '15x22'", "priority: 1"),
        ("tictactoe", "a1 b1 a2 b2 a3 c3", "the game is over", "when: line"),
    ],
)
def test_an_illegal_move_names_its_rule_and_key(name, text, reason, line):
    with pytest.raises(IllegalMove) as raised:
        read_moves(modeling.load(name), text)
    assert reason in raised.value.message and line in raised.value.place.line_text


def test_an_unknown_move_lists_the_legal_ones():
    with pytest.raises(IllegalMove, match=r"(?s)did you mean 'to Sibiu'.*to Zerind, to Sibiu, to Timisoara"):
        replay(modeling.load("romania"), ["to Sibu"])


def test_the_third_occurrence_ends_the_game():
    model, there_and_back = modeling.load("chess"), "g1f3 g8f6 f3g1 f6g8 "
    history = positions(model, read_moves(model, there_and_back * 2))
    assert (model.outcome(history[:-1]), model.outcome(history)) == (None, 0)
    with pytest.raises(IllegalMove, match="drawn by repetition"):
        read_moves(model, there_and_back * 2 + "e2e4")


def test_checking_a_plan():
    model = modeling.loads(COUNTER)
    assert check_plan(model, ["go", "go far"]) == 6
    with pytest.raises(IllegalMove, match=r"(?s)does not reach the goal.*n = 1"):
        check_plan(model, ["go"])
    with pytest.raises(IllegalMove, match=r"(?s)'stay' is illegal.*after the moves: go"):
        check_plan(model, ["go", "stay"])


def test_a_plan_is_read_in_every_way_that_its_labels_allow():
    assert check_plan(modeling.loads(COUNTER.replace("go far", "go").replace("0..4", "0..9")), ["go", "go"]) == 6


def test_a_fault_one_move_on_is_reported_with_its_line():
    model = modeling.loads(COUNTER)
    with pytest.raises(SpecError, match=r"(?s)n is 5.*in the position n = 3.*after the moves: go, go far"):
        raise_fault(model, positions(model, replay(model, ["go"])))
