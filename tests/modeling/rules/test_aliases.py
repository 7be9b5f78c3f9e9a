import json

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from modeling.rules.lines import check_plan, read_moves
from modeling.spec.fingerprint import fingerprint
from solvers.games.base.line import Line

STAIRS = """
kind: search
state:
  at: {domain: 0..3, start: 0}
moves:
  up:
    for: steps in (1, 2)
    when: at + steps <= 3
    do: at += steps
    label: "up {steps}"
    aliases: ["+{steps}", "to {at + steps}", "up 2"]
goal: at == 3
"""
ENDGAME = {"layout": [12, 1, 0, 2] + [0] * 22}


def test_a_move_is_found_by_an_alias_and_shown_by_its_label():
    model = modeling.loads(STAIRS)
    assert list(map(str, read_moves(model, "+2 to 3"))) == ["up 2", "up 1"]
    assert check_plan(model, ["to 1", "+2"]) == 2
    assert model.result(model.initial, "+2").values == (2,)


def test_a_label_comes_before_an_earlier_moves_alias():
    model = modeling.loads(STAIRS)
    assert list(map(str, read_moves(model, "up 2 up 2"))) == ["up 2", "up 1"]


def test_an_illegal_move_is_explained_under_its_alias():
    with pytest.raises(SpecError, match="the `when` of the rule 'up' does not hold"):
        read_moves(modeling.loads(STAIRS), "+2 +2")


def test_backgammon_bears_off_by_name():
    model = modeling.load("backgammon", ENDGAME)
    assert list(map(str, Line.after(model, "63").legal())) == ["3/off", "3/off(6)"]
    for moves in ("63 3/off(6) 3/off", "63 3/-3 3/0", "63 3/off 3/off"):
        assert Line.after(model, moves).state.values[0][0][0] == 14


def test_what_was_stored_under_backgammons_numeric_labels_still_opens(tmp_path):
    text = modeling.load("backgammon").spec.place.source.text
    start, end = text.index('    label: "{src}/'), text.index("  pass:")
    numeric = modeling.loads(text[:start] + '    label: "{src}/{src - die}"\n' + text[end:], params=ENDGAME)
    solvers.save(solvers.match(numeric, "random", "random", games=4), saved := tmp_path / "match.json")
    assert any("/-" in move for game in json.loads(saved.read_text())["games"] for move in game["moves"])
    assert not solvers.check(modeling.load("backgammon", ENDGAME), saved).faults
    assert fingerprint(modeling.load("backgammon").spec).startswith("4035ac79f6c8")
