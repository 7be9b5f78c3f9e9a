"""The clicks of moves that are written in many ways, and puzzles by hand."""

import pytest

import modeling
import solvers
from modeling.rules.lines import replay
from solvers.api.pictures import pictures


def clicks_after(model, *labels):
    """By label: each route, as a list of cells."""
    line = replay(model, labels)
    moves = model.actions(line[-1].after if line else model.initial)
    found = zip(moves, solvers.clicks(moves), strict=True)
    return {move.label: [[spot.at for spot in route] for route in each.routes] for move, each in found}


def game(rows, move, **view):
    """On a board of letters, where `.` is empty and the first player has `a`."""
    board = {"shape": [len(rows), len(rows[0])], "domain": ["empty", "a", "b", "z"]}
    board["start"] = str([["empty" if sign == "." else sign for sign in row] for row in rows])
    spec = {"kind": "game", "players": ["a", "b"], "state": {"board": board}, "moves": {"m": move}}
    spec["end"] = [{"when": "stuck", "winner": "draw"}]
    return modeling.load(spec | {"view": {"grid": "board", "glyphs": {"empty": "."}, **view}})


CASTLING = {"fen": "4k3/8/8/8/8/8/8/4K2R w K - 0 1"}


@pytest.mark.parametrize(
    ("name", "params", "before", "label", "route"),
    [
        ("tictactoe", {}, [], "b3", [(0, 1)]),
        ("othello", {}, [], "d3", [(2, 3)]),
        ("chess", {}, [], "g1f3", [(7, 6), (5, 5)]),
        ("chess", {}, ["e2e4", "a7a6", "e4e5", "d7d5"], "e5d6", [(3, 4), (2, 3)]),
        ("chess", CASTLING, [], "e1g1", [(7, 4), (7, 6)]),
        ("checkers", {}, ["11-15", "22-18"], "15x22", [(3, 4), (5, 2)]),
        ("goofspiel", {"shuffled": False}, [], "2", [(0, 3)]),
        ("kalah", {}, ["sow 0"], "sow 1", [(0, 5)]),
        ("sliding", {}, [], "up", [(0, 1)]),
        ("hanoi", {}, [], "1 to 3", [(0, 0), (3, 2)]),
        ("nim", {}, [], "2 from 3", [(2, 3)]),
        ("pancakes", {}, [], "flip 3", [(2,)]),
        ("water_jugs", {}, [], "fill 2", [(1,)]),
        ("water_jugs", {}, ["fill 2"], "pour 2 into 1", [(1,), (0,)]),
        ("blocks", {}, [], "C on F", [(1, 1), (9, 0)]),
        ("blocks", {}, [], "C on table", [(1, 1)]),
        ("romania", {}, [], "to Zerind", [(0,), (1,)]),
        ("sokoban", {}, ["up", "up"], "down", [(2, 1), (3, 1)]),
        ("sokoban", {}, ["up", "up", "up", "right"], "push down", [(1, 2), (2, 2)]),
    ],
)
def test_bundled_moves(name, params, before, label, route):
    assert clicks_after(modeling.load(name, params), *before)[label] == [route]


def test_a_dropped_piece_takes_its_whole_column_and_marks_where_it_lands():
    routes = clicks_after(modeling.load("connect4"), "3")["3"]
    assert (routes[0], sorted(routes)) == ([(4, 2)], [[(row, 2)] for row in range(6)])


def test_promotions_share_a_route_and_differ_in_their_piece():
    chess = modeling.load("chess", {"fen": "7k/P7/8/8/8/8/8/K7 w - - 0 1"})
    pieces = [each.piece.text for each in solvers.clicks(chess.actions(chess.initial)) if each.piece]
    assert pieces == list("♕♖♗♘")


def test_moves_without_a_cell_have_no_route():
    assert clicks_after(modeling.load("pig")) == {"roll": []}
    assert not any(clicks_after(modeling.load("pocket_cube")).values())


def piles_after(model, *labels):
    line = replay(model, labels)
    moves = model.actions(line[-1].after if line else model.initial)
    found = zip(moves, solvers.clicks(moves), strict=True)
    return {move.label: [[spot.at for spot in pile] for pile in each.piles] for move, each in found}


def test_any_cell_of_a_pile_stands_for_its_top():
    top, bottom = [(row, 0) for row in range(7)], [(row, 4) for row in range(8, 15)]
    assert piles_after(modeling.load("backgammon"), "51")["13/8"] == [top, bottom]
    assert piles_after(modeling.load("hanoi", {"discs": 2}))["1 to 3"] == [[(0, 0), (1, 0)], [(0, 2), (1, 2)]]
    for model in (
        modeling.load("sokoban"),
        modeling.load("chess"),
        game(["a.", "a."], {"for": [MINE, FREE], "do": CARRY}),
    ):
        assert not any(piles_after(model).values())


def test_a_spec_without_a_view_is_clicked_on_its_variables():
    frogs = modeling.loads("""
kind: search
state:
  row: {shape: 4, domain: [toad, gap], start: [toad, gap, toad, gap]}
moves:
  hop: {for: "i in (0, 2) for n in (1, 3) if i + n < 4", do: "row[i + n] = toad\\nrow[i] = gap"}
goal: row[0] == gap
""")
    assert clicks_after(frogs)["hop 0 3"] == [[(0, 0), (0, 3)]]
    [(_, table)] = solvers.attempt(frogs).pictures()
    assert [mark.text for mark in table.cells[0]] == ["toad", "", "toad", ""]


def test_a_bar_is_clicked_by_the_name_of_its_lane():
    heaps = modeling.loads("""
kind: search
define: {names: "('left', 'right')"}
state:
  heap: {shape: names, domain: 0..3, start: 3}
moves:
  take: {for: "n in (1, 2) for side in names", do: "heap[side] -= n"}
goal: sum(heap) == 0
view: {bars: "heap[side]", for: side in names, lane: "{side}"}
""")
    sides = ["left", "right"]
    assert clicks_after(heaps) == {f"take {n} {side}": [[(at,)]] for n in (1, 2) for at, side in enumerate(sides)}


CARRY = "board[src] = empty\nboard[dst] = mover"
MINE, FREE = "src in cells(board) if board[src] == mover", "dst in cells(board) if board[dst] == empty"
JUMP = "d in (-1, 1) if inside(board, (r, c + 2 * d)) and board[r, c + d] == a and board[r, c + 2 * d] == empty"


@pytest.mark.parametrize(
    ("rows", "move", "label", "route"),
    [
        (["a.", ".."], {"for": [FREE, MINE], "do": CARRY}, "m (1, 1) (0, 0)", [(0, 0), (1, 1)]),
        (
            ["a.", ".."],  # as in Amazons, where the arrow may fall where the piece stood
            {"for": [MINE, FREE, "x in cells(board) if x != dst"], "do": f"{CARRY}\nboard[x] = z"},
            "m (0, 0) (0, 1) (0, 0)",
            [(0, 0), (0, 1), (0, 0)],
        ),
        (
            ["aa.aa", "....."],  # peg solitaire, by row and column
            {
                "for": ["r in range(2) for c in range(5) if board[r, c] == a", JUMP],
                "do": "board[r, c] = empty\nboard[r, c + d] = empty\nboard[r, c + 2 * d] = a",
            },
            "m 0 4 -1",
            [(0, 4), (0, 2)],
        ),
        (
            ["b.", ".b"],  # a placement that captures, by the cell's number
            {"for": "i in (2, 3)", "do": "board = empty\nboard[(i - 1) // 2, (i - 1) % 2] = mover"},
            "m 3",
            [(1, 0)],
        ),
        (
            ["aba", "bab", "aab"],  # lights out
            {
                "for": "x in cells(board)",
                "do": "for y in cells(board):\n  if sum(abs(x - y)) <= 1:\n    board[y] = a if board[y] != a else b",
            },
            "m (0, 0)",
            [(0, 0)],
        ),
        (
            ["zzz", "zzz"],  # Chomp, by the size of the bite
            {
                "for": "bite in ('11', '12', '13', '21', '22', '23')",
                "do": "for r in range(int(bite[0])):\n  for c in range(int(bite[1])):\n    board[1 - r, 2 - c] = empty",
            },
            "m 22",
            [(0, 1)],
        ),
    ],
)
def test_new_games_need_no_keys_for_their_clicks(rows, move, label, route):
    assert clicks_after(game(rows, move))[label] == [route]


def test_a_view_that_turns_the_board_is_followed():
    turned = {"board": "(2, 2)", "grid": None, "for": "x in cells(board)", "at": "x if mover == b else (1, 1) - x"}
    model = game(["a.", ".."], {"for": [MINE, FREE], "do": CARRY}, label="{board[x]}", **turned)
    assert clicks_after(model)["m (0, 0) (0, 1)"] == [[(1, 1), (1, 0)]]


def test_a_card_is_clicked_in_a_hand_that_closes_up():
    model = modeling.loads("""
kind: game
players: [a, b]
state:
  holder: {shape: 6, domain: [deck, a, b, table], start: deck, visible: "holder[index] in (viewer, table)"}
chance:
  deal: {when: deck in holder, do: "holder = [a, b, a, b, a, b]"}
moves:
  play: {for: "c in range(6) if holder[c] == mover", do: "holder[c] = table"}
end: [{when: stuck, winner: draw}]
view:
  - {grid: "['AKQJT9'[c] for c in range(6) if holder[c] == table]", cards: true}
  - {grid: "['AKQJT9'[c] for c in range(6) if holder[c] == viewer]", cards: true}
""")
    assert clicks_after(model, "deal") == {"play 0": [[(0, 0)]], "play 2": [[(0, 1)]], "play 4": [[(0, 2)]]}


def test_every_card_of_a_deal_of_whist_is_clicked_where_it_lies():
    whist = modeling.load("whist", {"ranks": 9})
    position, tried = whist.initial, 0
    while moves := whist.actions(position):
        if not moves[0].rule.is_chance:
            [(_, table)] = pictures(whist, whist.seen_by(position, position.mover))
            for move, each in zip(moves, solvers.clicks(moves), strict=True):
                [spot] = each.routes[0]
                assert table.marks[spot.at].text == move.label[0] + "♠♥♦♣"["SHDC".index(move.label[1])]
                tried += 1
        position = moves[tried % len(moves)].after
    assert tried >= 36


def test_clicks_do_not_give_away_what_a_move_would_find():
    model = modeling.loads("""
kind: game
players: [a, b]
state:
  mine: {domain: -1..2, start: -1, visible: false}
  shown: {shape: [2, 3], domain: [empty, safe, bang], start: empty}
chance:
  lay: {when: mine < 0, for: at in range(3), do: mine = at}
moves:
  dig: {for: c in range(3), do: "shown[int(c == mine), c] = bang if c == mine else safe"}
end: [{when: bang in shown, winner: mover}]
view: {grid: shown, glyphs: {empty: ""}}
""")
    assert [clicks_after(model, f"lay {at}") for at in range(3)] == [{f"dig {c}": [[(0, c)]] for c in range(3)}] * 3


def test_a_puzzle_is_tried_by_hand():
    roads = modeling.load("romania")
    tried = solvers.attempt(roads)
    tried.play("to Zerind")
    with pytest.raises(modeling.SpecError, match="illegal"):
        tried.play("to Bucharest")
    assert (tried.hint().cost, tried.cost, tried.is_solved) == (75 + 418, 75, False)
    assert (tried.undo(), tried.undo(), solvers.solve(roads).cost) == (True, False, 418)
    for label in tried.hint().plan:
        tried.play(label)
    assert (tried.is_solved, tried.cost) == (True, 418)
