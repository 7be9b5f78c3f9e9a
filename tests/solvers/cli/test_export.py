"""`solve export`. The files themselves are solved in tests/solvers/api/test_exporting.py."""

import json


def test_it_writes_the_file_and_says_what_it_holds(solve, tmp_path):
    path = tmp_path / "queens.LP"
    status, out, _ = solve(f"export queens8 -p n=4 -o {path} --json")
    assert (status, json.loads(out)["format"], json.loads(out)["variables"]) == (0, "LP", 16)
    assert "q_3_is_4" in path.read_text()


def test_an_unknown_format_is_a_mistake(solve, tmp_path):
    status, _, err = solve(f"export queens8 -o {tmp_path / 'queens.xml'}")
    assert status == 2
    assert ".fzn" in err
