"""The mistakes that newcomers make in rules get a warning or an error that names the cause."""

from random import Random

import pytest

import modeling
import solvers
from modeling import SpecError
from modeling.rules import checks
from solvers.checking import check_rules
from solvers.core.budget import Budget

PUZZLE = """
kind: search
params: {text: "1 9", who: [Ann, Bo]}
state:
  lit: {shape: 2, domain: bool, start: true}
  seat: {shape: who, domain: 0..1, start: 0}
moves:
  press:
    for: i in range(2)
    cost: 1
    do: lit[i] = not lit[i]
    label: "{i}"
  sit: {for: p in who, do: "seat[p] = 1"}
goal: not any(lit)
"""
GAME = """
kind: game
players: [a, b]
state:
  score: {shape: players, domain: 0..9, start: 0}
  die: {domain: 0..2, start: 0}
chance:
  roll:
    for: face in (1, 2)
    when: die == 0
    do: die = face
moves:
  add:
    do: score[mover], die = score[mover] + die, 0
end: {when: max(score) > 5, winner: opponent}
evaluations:
  lead: (score[a] - score[b]) / 9
"""


def edited(old, new):
    (text,) = [text for text in (PUZZLE, GAME) if old in text]
    return modeling.loads(text.replace(old, new))


@pytest.mark.parametrize("text", [PUZZLE, GAME])
def test_the_right_specs_draw_no_warning(text):
    assert not check_rules(model := modeling.loads(text), Budget()).warnings and not model.warnings


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("score[a] - score[b]", "score[mover] - score[opponent]", "from the side of whoever moves"),
        ("winner: opponent", "value: 'score[mover]'", "from the side of whoever moves"),
    ],
)
def test_warnings(old, new, warning):
    with pytest.warns(modeling.SpecWarning):
        (found,) = edited(old, new).warnings
    assert warning in str(found)


def test_a_formula_may_use_the_mover_beside_a_named_player():
    assert not edited("score[a] - score[b]", "score[mover] * (1 if mover == a else -1)").warnings


@pytest.mark.parametrize(
    ("old", "new", "warning"), [("    when: die == 0\n", "", "each needs a `when`"), ("/ 9", "* 2", "outranks a win")]
)
def test_warnings_from_random_games(old, new, warning, monkeypatch):
    monkeypatch.setattr(checks, "_MOST_GAMES", 1)
    (found,) = checks.play_random_games(edited(old, new), Random(0), seconds=60).warnings
    assert warning in str(found)


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("not any(lit)", "not lit", "goal: not any(lit)"),
        ("not any(lit)", "lit[0], lit[1] == (0, 0)", "goal: (lit[0], lit[1]) == (0, 0)"),
        ("cost: 1", "when: i == 0 or 1", "when: i in (0, 1)"),
        ("cost: 1", "cost: 9 if grid(text, 1, 2)[0, i] == '9' else 1", "[0, i] == 9 else"),
        ("die == 0", "die == 0 and mover == 0", "mover == 'a'"),
        ("lit[i] = not", "lit[1:][0] = not", "one pair of brackets"),
        ('"{i}"', 'f"{i}"', 'write "{i}"'),
        ("i in range(2)", "i in range(2), j in range(2)", "each loop has its own `for`"),
        ("do: lit[i] = not lit[i]", "do:\n      - lit[i] = false", "one on each line"),
        ("cost: 1", "when:\n      - i > 0\n      - i < 2", "joined with `and`"),
        ("start: true", "initial: true", "did you mean 'start'?"),
        ("goal: not any(lit)", "goal:\n  lit[0]: false", "a goal for a part is a condition"),
        ("when: die == 0", "probability: 0.5", "did you mean 'weight'?"),
        ("die = face", "die = random(1, 2)", "`chance` rules"),
        ("die = face", "mover = opponent", "`next` says who moves"),
        ("winner: opponent", "winner: None", "`draw` for no winner"),
    ],
)
def test_errors(old, new, note):
    with pytest.raises(SpecError) as raised:
        edited(old, new)
    assert note in str(raised.value)


def test_a_mapping_gives_an_array_that_is_indexed_by_symbols():
    assert edited("0..1, start: 0", "0..1, start: {Bo: 1, Ann: 0}").initial.values[1] == (0, 1)
    assert solvers.solve(edited("not any(lit)", "{seat: {Bo: 1, Ann: 0}}")).plan == ["sit Bo"]
