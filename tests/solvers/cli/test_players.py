import io
from pathlib import Path

import pytest

SPEC = """
extends: tictactoe
starts:
  corner:
    for: cell in ((0, 0), (2, 2))
    do: board[cell] = o
features:
  centre: board[1, 1] == x
evaluations:
  mine: 3 * centre - mobility(o) / 2
agents:
  first: {prefer: centre, plays: x, illegal_moves: 2}
"""


@pytest.fixture(autouse=True)
def spec(solve):
    Path("mine.yaml").write_text(SPEC)


def test_evaluate_gives_the_terms_and_the_features(solve):
    report = solve("evaluate mine.yaml mine --start 2 --moves b2 --json").json
    assert report["terms"] == [{"term": "3 * centre", "value": 3}, {"term": "-mobility(o) / 2", "value": -3.5}]
    assert (report["total"], report["features"]) == (-0.5, {"centre": True})
    assert solve("evaluate mine.yaml mine").out.split()[-3:] == ["=", "mine", "-4.5"]


def test_verify_names_the_start_of_its_line(solve):
    result = solve("verify mine.yaml --agent first --json").json
    assert (result["starts"], result["lost"]) == (2, 2)
    moves = ",".join(result["line"])
    assert solve(f"evaluate mine.yaml line(board,o,3) --start {result['start']} --moves {moves} --json").json["total"]
    assert "a defence that beats it" in solve("verify mine.yaml --agent first").out
    assert "from 1 start:" in solve("verify mine.yaml --agent first --start 1").out


def test_verify_fails_only_an_agent_that_is_beaten(solve):
    assert solve("verify tictactoe --agent alphabeta:depth=1 --as o").status == 1
    assert solve("verify tictactoe --agent retrograde --as o").status == 0


def test_tabulate_counts_every_position_of_a_game_without_starts(solve):
    result = solve("tabulate tictactoe --json").json
    assert result["positions"] == sum(row["count"] for row in result["outcomes"]) == 5478
    assert "from 2 starts" in solve("tabulate mine.yaml").out


def test_play_flags_illegal_moves_and_stops_at_the_limit(solve, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("b2\nhelp\na1\nz9\nc1\n"))
    played = solve("play mine.yaml --json")
    assert (played.json["illegal_moves"], len(played.json["moves"]), played.json["value"]) == (2, 3, None)
    assert played.json["moves"][:2] == ["b2", "a1"]
    assert "illegal move 1 of 2" in played.err


def test_check_looks_at_the_agents(solve):
    Path("mine.yaml").write_text(f"{SPEC}  second: alphabeta:dept=2")
    assert "no option 'dept'" in solve("check mine.yaml").err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("verify mine.yaml --agent random", "nothing to verify"),
        ("verify mine.yaml --agent frist", "did you mean 'first'"),
        ("verify mine.yaml --agent first:depth=2", "takes no options"),
        ("verify mine.yaml --agent first --as y", "--as is x or o"),
        ("play mine.yaml --start 3", "from 1 to 2"),
        ("play tictactoe --start 1", "declares no `starts`"),
        ("evaluate mine.yaml center", "did you mean 'centre'"),
        ("evaluate mine.yaml mobility(3)", "takes x or o"),
        ("tabulate pig", "chance"),
    ],
)
def test_mistakes(solve, command, message):
    outcome = solve(command)
    assert outcome.status == 2
    assert message in outcome.err
