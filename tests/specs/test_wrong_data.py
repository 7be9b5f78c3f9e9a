"""The bundled specs refuse data that they would misread."""

from random import Random

import chess
import pytest

import modeling
import solvers
from modeling.errors import SpecError
from modeling.loading.expectations import check_expectations
from modeling.loading.reading import read_spec
from modeling.spec.fingerprint import fingerprint

PUZZLE = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"
KINGS = "4k3/8/8/8/8/8/8/4K3"


@pytest.mark.parametrize(
    ("name", "params", "says"),
    [
        ("tsp", {"distance": [[0, 1, 2, 3], [1, 0, 2, 3], [2, 2, 0, 3]]}, "square"),
        ("tsp", {"distance": [[0, 1], [1, 0], [2, 2]]}, "square"),
        ("tsp", {"distance": [0, 1, 1, 0]}, "square"),
        ("jobshop", {"jobs": [[[0, 3.5], [1, 2]], [[0, 2.5], [1, 1]]]}, "whole number"),
        ("jobshop", {"jobs": [[[0, -3]], [[0, 5]]]}, "whole number from 0"),
        ("jobshop", {"jobs": [[[0, 3]], [[0, 2], [1, 9]]]}, "every job needs 1"),
        ("sudoku", {"puzzle": PUZZLE.replace(".", "O", 1)}, "'O' in row 1, column 3"),
        ("sudoku", {"puzzle": PUZZLE[:-1]}, "81 cells"),
        ("sudoku", {"puzzle": " ".join(PUZZLE).replace("5", "15", 1)}, "'15'"),
        ("knapsack", {"items": [{"name": "tent", "weight": "7kg", "value": 1}]}, "of tent must be numbers"),
        ("sliding", {"tiles": [1, 1, 2, 3, 4, 5, 6, 7, 0]}, "8 is missing"),
        ("sliding", {"tiles": range(16)}, "set `size`"),
        ("pancakes", {"pile": [1, 3, 3]}, "each size"),
        ("nonogram", {"rows": [[2, 0]], "columns": [[1], [1]]}, "row 1 needs"),
        ("nonogram", {"rows": [2], "columns": [[1], [1]]}, "row 1 needs"),
        ("sokoban", {"level": "#@$.@#"}, "one keeper"),
        ("sokoban", {"level": "#@Bo#"}, "has 'B'"),
        ("colouring", {"edges": [[0, 1]]}, "from 1 to 10"),
        ("roster", {"cover": {"day": 1.5}}, "whole number"),
        ("roster", {"leave": [{"who": "Ann", "on": 7}]}, "from 0 to 6"),
        ("backgammon", {"layout": [0, 2] + [0] * 24}, "15 men"),
        ("backgammon", {"layout": [0, 14] + [0] * 22 + [1, 0]}, "share the points 1 and 24"),
        ("tictactoe", {"k": 0}, "from 1"),
        ("nim", {"heaps": [1.5]}, "whole number"),
        ("krk", {"fen": "4k3/8/8/8/8/8/8/Q3K3 w - - 0 1"}, "fen of this ending"),
        ("ajedrecista", {"fen": "r3k3/8/8/8/8/8/8/4K3 w - - 0 1"}, "fen of this ending"),
    ],
)
def test_wrong_data_is_refused(name, params, says):
    with pytest.raises(SpecError) as caught:
        modeling.load(name, params)
    assert says in caught.value.message


@pytest.mark.parametrize("name", ["chess", "turochamp"])
@pytest.mark.parametrize(
    ("fen", "says"),
    [
        (KINGS, "the mover"),
        (f"{KINGS} w - - 0 1 moves e1e2", "the mover"),
        ("4k3/8/8/8/8/8/4K3 w - - 0 1", "8 ranks"),
        ("4k3/8/8/8/8/8/7/4K3 w - - 0 1", "8 ranks"),
        ("4k3/8/8/8/8/8/8/4K2S w - - 0 1", "'S' on h1"),
        ("4k3/8/8/8/8/8/8/K3K3 w - - 0 1", "one king"),
        ("8/8/8/8/8/8/8/4K3 w - - 0 1", "one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w - - 0 1", "pawn on a8"),
        (f"{KINGS} W - - 0 1", "w or b"),
        (f"{KINGS} w HAha - 0 1", "KQkq"),
        (f"{KINGS} w K - 0 1", "not at home"),
        (f"{KINGS} w - e6 0 1", "en passant"),
        ("4k3/8/8/3Pp3/8/8/8/4K3 b - e6 0 1", "en passant"),
        (f"{KINGS} w - - x 1", "counters"),
        ("4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "take the king on e8"),
    ],
)
def test_an_illegal_fen_is_refused(name, fen, says):
    with pytest.raises(SpecError) as caught:
        modeling.load(name, {"fen": fen})
    assert says in caught.value.message
    assert "fen" in caught.value.message


def test_the_side_that_waits_is_in_check_when_python_chess_says_so():
    random, spec, refused = Random(1), read_spec("chess"), []
    for _ in range(60):
        board = chess.Board(None)
        board.turn = random.random() < 0.5
        for letter, square in zip(
            "Kk" + random.choice(["PPNBq", "ppnbQ", "RrPp"]), random.sample(range(16, 48), 7), strict=False
        ):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        params = {name: board.fen() if name == "fen" else value for name, value in spec.params.items()}
        try:
            check_expectations(spec.model_copy(update={"params": params}))
            refused.append(False)
        except SpecError:
            refused.append(True)
        assert refused[-1] == board.was_into_check(), board.fen()
    assert set(refused) == {False, True}


@pytest.mark.parametrize("blank", "0-_*xX?")
def test_any_usual_blank_in_a_sudoku(blank):
    result = solvers.solve(modeling.load("sudoku", {"puzzle": PUZZLE.replace(".", blank)}))
    assert list(result.solution["cell"][0]) == [5, 3, 4, 6, 7, 8, 9, 1, 2]


def test_tiles_may_come_in_rows():
    assert solvers.solve(modeling.load("sliding", {"size": 2, "tiles": [[1, 0], [2, 3]]})).cost == 1


@pytest.mark.parametrize("floor", " -_")
def test_any_usual_floor_in_sokoban(floor):
    assert solvers.solve(modeling.load("sokoban", {"level": f"#@{floor}$.#"})).cost == 2


@pytest.mark.parametrize(("name", "digest"), [("sudoku", "578a265098dda59e"), ("chess", "ddd7fad0a990f6a9")])
def test_stored_checkpoints_still_name_the_bundled_specs(name, digest):
    assert fingerprint(read_spec(name)).startswith(digest)
