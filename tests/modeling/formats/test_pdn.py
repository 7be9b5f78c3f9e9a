import pytest

from modeling.errors import SpecError
from modeling.formats.pdn import read_pdn, squares

CLEAN = """[Event "Club night"]
[Result "1/2-1/2"]
1. 9-14 22-18 2. 11-15 18x9 1/2-1/2

[Event "Second"]
1. 11-15 24-20 0-1
"""
MOVES = [[("9", "14"), ("22", "18"), ("11", "15"), ("18", "9")], [("11", "15"), ("24", "20")]]


def read(tmp_path, content):
    (tmp_path / "a.pdn").write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_pdn(tmp_path / "a.pdn")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n") + "\x1a",
        CLEAN.replace("Club", "Café").encode("latin-1"),
        "Games of the club\n\n" + CLEAN,
        "Games of 1946-1950\n\n" + CLEAN,
        CLEAN.upper(),
        CLEAN.replace(". ", "."),
        CLEAN.replace("9-14", "09 - 14!?").replace("18x9", "18:9* $2"),
        CLEAN.replace("-", "\u2013"),
        CLEAN.replace("22-18", '{not 24-20 [Event "x"] (} 1... 22-18 (22-17 (23-18 1-0) 2. 5-9) ; or 21-17\n'),
        CLEAN.replace("18x9 1/2-1/2", "18x9").replace("0-1", "*"),
        CLEAN.replace("18x9 1/2-1/2", "18x9 1-1").replace("0-1", "0-2"),
        "9-14, 22-18, 11-15, 18x9 ½-½\n11-15 24-20",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_moves(tmp_path, content):
    records = read(tmp_path, content)
    assert [[squares(move.text) for move in record.moves] for record in records] == MOVES
    assert [(record.number, record.fault) for record in records] == [(1, None), (2, None)]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("22-18", "22-l8", "a.pdn:3:9: '22-l8' is not a move"),
        ("9-14", "9-l4", "a.pdn:3:4: '9-l4' is not a move"),
        ("22-18", "(22-18", "a.pdn:3:9: a variation is never closed"),
        ("[Result", '[FEN "B:W18:B14"]\n[Result', "a.pdn:2:1: it starts from a set-up position"),
    ],
)
def test_a_fault_spoils_only_its_own_game(tmp_path, old, new, fault):
    first, second = read(tmp_path, CLEAN.replace(old, new))
    assert fault in str(first.fault)
    assert (first.title, second.fault, len(second.moves)) == ("game 1 (Club night)", None, 2)


@pytest.mark.parametrize("content", ["", "no games here"])
def test_a_file_without_games_is_refused(tmp_path, content):
    with pytest.raises(SpecError, match="found no games"):
        read(tmp_path, content)
