import pytest

import modeling
import solvers
from modeling import limits
from modeling.rules.lines import read_moves
from solvers.games.base.line import Line
from solvers.report import outcomes
from solvers.report.console import scene_lines
from solvers.report.outcomes import outcome_of
from solvers.report.saving import page_for
from solvers.report.scenes import line_scenes
from solvers.report.terminal import Terminal

RACE = """
kind: game
players: [ann, bo, cy]
state:
  at: {shape: players, domain: 0..9, start: 0}
moves:
  run:
    do: at[mover] += 1
end:
  - when: sum(at) == 4
    winner: draw
view:
  grid: at
  bold: row == mover
"""


def scenes_of(spec, moves, params=None):
    model = modeling.loads(spec) if "\n" in spec else modeling.load(spec, params)
    return line_scenes(model, read_moves(model, moves))


def test_a_long_line_shows_every_move():
    scenes = scenes_of("pancakes", "flip 2, " * 1000)
    assert [scene.caption for scene in scenes] == ["start", *(f"{number}. flip 2" for number in range(1, 1001))]


def test_past_the_limit_a_notice_says_which_moves_are_left_out(monkeypatch):
    monkeypatch.setattr(limits, "DRAWN_STEPS", 4)
    scenes = scenes_of("hanoi", "1 to 2, 2 to 3, 3 to 1, " * 3)
    assert [scene.caption for scene in scenes[2:]] == ["2. 2 to 3", "… 5 moves left out", "8. 2 to 3", "9. 3 to 1"]
    assert scenes[3].note.startswith("Moves 3 to 7 are left out")
    assert scenes[4].pictures == scenes[2].pictures
    assert "… 5 moves left out" in scene_lines(scenes, Terminal())


@pytest.mark.parametrize(
    ("spec", "moves", "changed", "affected"),
    [
        ("tictactoe", "a1 b2", {(1, 1)}, set()),
        ("connect4", "4 4", {(4, 3)}, set()),
        ("othello", "d3", {(2, 3), (3, 3)}, {(3, 3)}),
        ("chess", "e2e4 d7d5 e4d5", {(4, 4), (3, 3)}, set()),
        ("backgammon", "31 8/5", {(10, 4), (12, 8)}, set()),
        ("backgammon", "31 8/5 6/5", {(8, 7), (11, 8)}, set()),
        (RACE, "run run", {(0, 1)}, set()),
    ],
)
def test_the_last_move_is_what_changed_on_the_board(spec, moves, changed, affected):
    scenes = scenes_of(spec, moves)
    first, last = (scene.pictures[0].drawing for scene in (scenes[0], scenes[-1]))
    assert (first.changed, last.changed, last.affected) == (set(), changed, affected)


def test_cards_that_close_up_in_a_hand_have_not_moved():
    deal = ", ".join(f"deal {who}" for who in ("north", "east", "south", "west") for _ in range(3))
    assert scenes_of("whist", f"{deal}, AS", {"ranks": 3})[-1].pictures[0].drawing.changed == {(0, 0)}


def test_each_scene_names_who_moved_and_who_is_next():
    told = [(scene.player, scene.note) for scene in scenes_of("backgammon", "31 8/5 6/5 42")]
    assert told[1:] == [
        ("chance", "white to move"),
        ("white", "white to move"),
        ("white", "chance moves next"),
        ("chance", "black to move"),
    ]


@pytest.mark.parametrize(
    ("spec", "params", "moves", "outcome"),
    [
        ("chess", {}, "f2f3 e7e5 g2g4 d8h4", "black wins: checkmate"),
        ("chess", {"fen": "k7/8/8/2Q5/8/8/8/K7 w - - 0 1"}, "c5b6", "a draw: stalemate"),
        ("chess", {"fen": "k7/8/8/8/8/8/1q6/K7 w - - 0 1"}, "a1b2", "a draw: too little material to mate"),
        ("chess", {}, "g1f3 g8f6 f3g1 f6g8 " * 2, "a draw by repetition"),
        ("tictactoe", {}, "b2 a1 c3 a3 a2 c2 b1 b3 c1", "a draw: o has no legal move"),
        (RACE, {}, "run run run run", "a draw: the game ends when `sum(at) == 4`"),
    ],
)
def test_a_game_ends_with_its_reason(spec, params, moves, outcome):
    assert scenes_of(spec, moves, params)[-1].note == outcome


def test_a_game_that_is_cut_off_says_so(monkeypatch):
    monkeypatch.setattr(outcomes, "GAME_LENGTH", 2)
    line = Line.after(modeling.load("tictactoe"), "a1 b2")
    assert outcome_of(line) == "unfinished at the limit of 2 moves"


def test_a_match_page_has_the_agents_the_seats_and_the_score():
    page = page_for(solvers.match(modeling.load("nim", {"heaps": [1]}), "random", "alphabeta", games=3))
    assert page.headline == "random against alphabeta, 3 games: won 2, drew 0, lost 1, score 66.7%"
    assert page.scenes_title == "Game 1 · first: random, second: alphabeta"
    (_, score), (_, seats), (_, games) = page.sheets_below
    assert [row[:5] for row in score.rows] == [
        ["random", "2", "0", "1", "66.7%"],
        ["alphabeta", "1", "0", "2", "33.3%"],
    ]
    assert [row[:2] for row in seats.rows] == [["first", "3"], ["second", "0"]]
    assert games.rows[1] == ["2", "alphabeta", "random", "first wins", "1"]


def test_a_match_of_three_with_hidden_cards_shows_every_seat_and_every_card():
    page = page_for(solvers.match(modeling.load("kuhn", {"seats": 3}), "random", "random", "random", games=3))
    (_, agents), (_, seats), (_, games) = page.sheets_below
    assert (len(agents.rows), [row[0] for row in seats.rows]) == (3, ["p", "q", "r"])
    assert games.headings == ["game", "p", "q", "r", "result", "moves"]
    dealt = [scene.caption[-1] for scene in page.scenes if scene.player == "chance"]
    assert [mark.text for mark in page.scenes[-1].pictures[0].drawing.marks.values()] == dealt
