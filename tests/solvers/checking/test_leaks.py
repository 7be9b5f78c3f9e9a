import re

import pytest

import modeling
from modeling.errors import SpecError
from solvers.checking import leaks
from solvers.core.budget import Budget
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line

# A card is shown for one move only, and a guess may name it only if it is higher than one.
MEMORY = """
kind: game
players: [p, q]
state:
  card: {domain: 0..3, start: 0, visible: SHOWN}
  clock: {domain: 0..3, start: 0}
chance:
  deal: {for: "c in range(1, 4)", when: card == 0, do: card = c}
moves:
  wait: {do: clock = (clock + 1) % 4}
  claim: {when: clock == 2 and card > 1, do: clock = 0}
"""


def claim_of(model, seconds=60.0):
    return leaks.find_leak(GameJob(Line.after(model), Budget()), model, seconds)


def kuhn_with(bet):
    return modeling.loads(f"extends: kuhn\nmoves:\n  bet: {{do: 'did[mover] = paid', {bet}}}")


@pytest.mark.parametrize(
    "bet",
    [
        "when: 'card[mover] > card[opponent]'",
        "label: 'bet {card[opponent]}'",
        "ensure: 'card[opponent] != 3'",
        "priority: 'card[opponent] == 1'",
    ],
)
def test_it_shows_two_histories_that_look_alike_and_differ_in_their_moves(bet):
    model = kuhn_with(bet)
    claim = claim_of(model)
    one, other = (Line.after(model, moves) for moves in re.findall("after: (.*)", str(claim.counterexample)))
    seen = [[model.observation(state, one.mover()) for state in line.states] for line in (one, other)]
    assert claim.holds is False and seen[0] == seen[1]
    assert set(map(str, one.legal())) != set(map(str, other.legal()))


def test_moves_may_depend_on_what_the_mover_sees():
    claim = claim_of(kuhn_with("when: 'card[mover] > 1'"))
    assert claim.holds is True and claim.tested > 0


@pytest.mark.parametrize(("shown", "holds"), [("clock == 0", True), ("viewer == q", False), ("clock == 3", False)])
def test_a_player_remembers_even_in_a_game_with_cycles(shown, holds):
    assert claim_of(modeling.loads(MEMORY.replace("SHOWN", shown))).holds is holds


def test_a_game_too_large_to_finish_is_sampled(monkeypatch):
    monkeypatch.setattr(leaks, "_MOST_KEPT", 100)
    late = "sum(tricks) < 2 or c == hand(mover)[0] or place[c - 1] != west"
    model = modeling.loads(f"extends: whist\nparams: {{ranks: 4}}\nmoves:\n  play: {{{_PLAY}, when: '{late}'}}")
    assert claim_of(model).holds is False
    assert claim_of(modeling.load("whist", {"ranks": 4}), seconds=0.4).holds is None


_PLAY = "for: c in hand(mover), do: \"place[c] = played\\ntricks[mover] += mover == west\", label: '{c}'"


def test_a_fault_in_visible_comes_with_its_moves():
    model = modeling.loads(MEMORY.replace("SHOWN", "6 // (2 - clock) > 0"))
    with pytest.raises(SpecError, match=r"(?s)division by zero.*deal 1, wait, wait"):
        claim_of(model)
