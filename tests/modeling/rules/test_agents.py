import pytest

import modeling
from modeling.errors import SpecError
from modeling.rules.lines import positions, read_moves
from modeling.rules.terms import terms
from modeling.source import Text


def value(expression, moves="", more=""):
    model = modeling.loads(f"extends: tictactoe\n{more}")
    return model.value_after(model.scope.expression(Text(expression)), positions(model, read_moves(model, moves)))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("(mobility(x), mobility(o))", (6, 6)),
        ("(mobility(x, line(board, x, 3)), mobility(o, line(board, o, 3)))", (1, 0)),
        ("mobility(x, mobility(o))", 30),
        ("mobility(x, count(board, x) - before(count(board, x)))", 6),
        ("mobility(x, before(mover) == o)", 6),
        ("(before(mobility(x)), before(before(mobility(x))))", (7, 8)),
        ("before(before(before(before(mobility(x)))))", 9),
    ],
)
def test_mobility_and_before(expression, expected):
    assert value(expression, "a1 b2 a2") == expected


def test_a_define_is_not_remembered_from_one_position_to_the_next():
    assert value("(free, before(free), mobility(o, free))", "a1", "define: {free: mobility(x)}") == (8, 9, 56)


def test_features_are_names_and_may_hide_a_builtin():
    more = "features:\n  mobility: mobility(x)\n  filled: '[count(row, x) for row in board]'"
    assert value("mobility + sum(filled)", "a1", more) == 9


def test_terms_add_up_and_keep_their_signs():
    model = modeling.loads("extends: tictactoe\ndefine: {whole: 7 - 2 * (1 + 2) - (3 - 1) + 9 // 2 - 9 // 2}")
    found = [(term, model.value_of(node, model.initial)) for term, node in terms(model.scope, Text("whole"))]
    assert found == [("7", 7), ("-2 * (1 + 2)", -6), ("-(3 - 1)", -2), ("9 // 2", 4), ("-(9 // 2)", -4)]


def test_a_trained_file_lies_beside_the_spec_that_names_it(tmp_path):
    (tmp_path / "base").mkdir()
    (tmp_path / "base/a.yaml").write_text("extends: tictactoe\nagents: {it: {trained: it.json, options: {by: turn}}}")
    (tmp_path / "b.yaml").write_text("extends: base/a.yaml")
    agent = modeling.load(tmp_path / "b.yaml").agents["it"]
    assert (agent.trained, agent.settings) == (tmp_path / "base/it.json", "by=turn")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("moves: {pass: {when: mobility(x) == 0}}", "a move cannot depend on it"),
        ("moves: {pass: {ensure: before(mover) == x}}", "a move cannot depend on it"),
        ("evaluations:\n  gain: before(count(board, x))", "`before` where no move"),
        ("features:\n  gain: mobility(x, before(before(mover)) == x)", "`before` where no move"),
        ("features: {board: 1}", "both state and a feature"),
        ("features: {two words: 1}", "cannot be a name"),
        ("agents: {it: {depth: 2}}", "one of `backend`, `trained`"),
        ("agents: {it: {plays: x}}", "an agent needs"),
        ("agents: {it: {backend: alphabeta, evaluation: nothing}}", "no evaluation 'nothing'"),
        ("agents: {it: {prefer: 1, plays: white}}", "no player 'white'"),
        ("agents: {it: {prefer: [1, bord]}}", "unknown name 'bord'"),
        ("agents: {random: alphabeta}", "cannot be called"),
        ("starts: {one: {do: bord = x, ensure: nothing}}", "unknown name 'nothing'"),
    ],
)
def test_mistakes_are_found_at_loading(text, message):
    with pytest.raises(SpecError, match=message) as raised:
        modeling.loads(f"extends: tictactoe\n{text}")
    assert raised.value.place.line > 1


def test_only_games_have_mobility():
    with pytest.raises(SpecError, match="`mobility` is for games"):
        modeling.loads("extends: queens8\nconstraints: [mobility(1) > 0]")
