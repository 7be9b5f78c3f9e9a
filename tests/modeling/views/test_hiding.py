from random import Random

import pytest

import modeling
from modeling.rules.lines import read_moves
from modeling.views.drawings import Lines, Mark
from solvers.api.pictures import pictures

GAME = """
kind: game
players: [p, q]
state:
  card: {shape: players, domain: 0..3, start: 0, visible: index == viewer}
  holder: {shape: 3, domain: [p, q, pile], start: [p, q, pile], visible: "holder[index] == viewer"}
  mine: {shape: [2, 2], domain: bool, start: false, visible: "index[0] == 0"}
  code: {domain: [K, n], start: K, visible: false}
define:
  best: max(card)
  size(c): |
    if c > 2:
      return 'high'
    return 'low'
chance:
  deal:
    for: c in range(1, 4)
    when: card[q] == 0
    do: |
      card = (2, c)
      mine[1, c % 2] = mine[0, 0] = true
      holder = (p, q, pile) if c == 1 else (p, pile, q)
      code = K if c == 1 else n
moves:
  go: {when: "card[q] != 3"}
end: {when: stuck, value: 0}
"""


def drawn(view):
    """For p, who cannot tell the three deals apart."""
    model = modeling.loads(GAME + (f"view: {view}" if view else ""))
    deals = [read_moves(model, f"deal {card}")[0].after for card in (1, 2, 3)]
    whole = [pictures(model, model.values(position)) for position in deals]
    first, *others = (pictures(model, model.seen_by(position, 0)) for position in deals)
    assert others == [first, first] and whole[1:] != [whole[0]] * 2
    return first


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("{card[p]} {card[q]:02d} {card}", "2 ? (2, ?)"),
        ("{best} {card[q] == 3} {card[q] == 7} {2 in card} {3 in card} {count(card, 2)}", "? ? False True ? ?"),
        ("{[size(c) for c in card]} {sorted(card)} {len(card)}", "(low, ?) ? 2"),
        ("{[c for c in range(3) if holder[c] == viewer]} {[c for c in range(3) if holder[c] == q]}", "(0) ?"),
        ("{stuck} {mobility(p)} {mover} {code in 'KQ'}", "? ? p ?"),
    ],
)
def test_what_depends_on_a_hidden_element_is_unknown(text, shown):
    assert drawn(f'{{text: "{text}"}}')[0].drawing == Lines([shown])


def test_a_hidden_cell_has_no_colour_and_no_weight():
    [picture] = drawn("{grid: mine, label: \"{'x' if value else 'o'}\", colour: value and 'red', bold: value}")
    marks = picture.drawing.marks
    assert (marks[0, 0].text, marks[0, 0].colour.name, marks[1, 0], marks[1, 1]) == ("x", "red", Mark("?"), Mark("?"))


@pytest.mark.parametrize(
    "view",
    [
        "{board: '(2, 2)', for: 'c in cells(mine) if mine[c]', at: c}",
        "{board: '(2, 4)', for: 'who in players', at: '(0, card[who] - 2 if who == p else card[who])'}",
        "{board: '(2, 4)', for: 'who in players for i in range(card[who] - 1)', at: '(who == q, i)'}",
    ],
)
def test_a_piece_that_cannot_be_placed_is_left_out(view):
    assert list(drawn(view)[0].drawing.marks) == [(0, 0)]


def test_titles_and_whole_views_are_hidden_too():
    [picture] = drawn("{title: 'up to {best}', grid: 'range(card[q])'}")
    assert picture == ("up to ?", Lines(["?"]))
    assert [bar.end for bar in drawn("{bars: 'card[who]', for: who in players}")[0].drawing.bars] == [2]


def test_a_spec_without_a_view_lists_only_what_is_seen():
    assert drawn("")[-1].drawing == Lines(["card = {p: 2, q: ?}", "holder = [p, ?, ?]", "code = ?"])


@pytest.mark.parametrize("name", ["kuhn", "leduc", "rock_paper_scissors", "goofspiel", "whist", "ludo"])
def test_the_bundled_views_work_for_every_viewer(name):
    model, random = modeling.load(name, {"ranks": 2} if name == "whist" else {}), Random(0)
    position, hid = model.initial, False
    for _ in range(20):
        for state in (model.values(position), model.seen_by(position, random.randrange(len(model.players)))):
            shown = str(pictures(model, state))
            assert "failed" not in shown
        hid |= "?" in shown
        position = random.choice(moves).after if (moves := model.actions(position)) else model.initial
    assert hid == model.traits.hidden
