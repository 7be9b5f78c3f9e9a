import csv
from pathlib import Path

GAME = """
kind: game
name: <i>Duel</i>
players: [ann, bo]
params: {start: 5}
state:
  coins: {domain: 0..start, start: start}
moves:
  take: {for: "n in (1, 2)", when: n <= coins, do: coins -= n, label: "<b>{n}"}
  burn: {when: coins > 50, do: coins = 0}
end: {when: coins == 0, winner: opponent}
"""


def rows(name):
    return list(csv.reader(Path(name).read_text(encoding="utf-8-sig").splitlines()))


def test_an_analysis_ends_with_its_verdict(solve):
    Path("duel.yaml").write_text(GAME)
    status, out, _ = solve("analyse duel.yaml --games 30 --html page.html --output seats.csv")
    assert status == 0 and out.splitlines()[-1] == "Unfair: ann scores 100.0%, where 50% is even."
    assert "rules never played: burn (never legal)" in out and "with best play: ann wins" in out
    page = Path("page.html").read_text(encoding="utf-8")
    assert "Results by seat" in page and "<i>Duel" not in page and "://" not in page
    assert rows("seats.csv")[1][:3] == ["ann", "30", "30"]


def test_a_sweep_has_a_row_for_each_variant(solve):
    Path("duel.yaml").write_text(GAME)
    command = "analyse duel.yaml --games 12 --agent alphabeta:depth=6 --openings 0 --sweep start=3,4"
    variants = solve(f"{command} --json").json["variants"]
    assert [(each["params"], each["favoured"]) for each in variants] == [({"start": 3}, "bo"), ({"start": 4}, "ann")]
    lines = solve(f"{command} --html page.html").out.splitlines()
    assert [line.split()[:2] for line in lines[1:3]] == [["3", "0.0%"], ["4", "100.0%"]]
    assert "start=4 · Unfair" in Path("page.html").read_text(encoding="utf-8")


def test_a_time_limit_that_allows_no_game_is_no_verdict(solve):
    for words in ("analyse chess", "analyse hex --sweep size=3,4"):
        outcome = solve(f"{words} --time-limit 0.000001 --json --html page.html")
        assert outcome.status == 3 and outcome.json["status"] == "unknown"


def test_a_saved_tournament_replays(solve):
    Path("duel.yaml").write_text(GAME)
    status, out, _ = solve("tournament duel.yaml random alphabeta --games 10 --output games.json --html page.html")
    assert status == 0 and "score against" in out and "Cross table" in Path("page.html").read_text(encoding="utf-8")
    assert solve("check duel.yaml --solution games.json").status == 0


def test_each_move_is_a_table(solve):
    Path("duel.yaml").write_text(GAME)
    out = solve("duel.yaml --each-move --output moves.csv --html page.html").out
    assert "<b>2        1  proved: ann wins\n<b>1       -1  proved: bo wins" in out
    assert rows("moves.csv") == [["move", "proved", "for ann"], ["<b>2", "true", "1"], ["<b>1", "true", "-1"]]
    assert "proved: bo wins" in Path("page.html").read_text(encoding="utf-8")
