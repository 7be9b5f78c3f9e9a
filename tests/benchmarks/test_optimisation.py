"""The verdicts on answers, on made-up ones. Nothing here is timed."""

import pytest

import modeling
from benchmarks.optimisation import jobs, suite
from benchmarks.optimisation.__main__ import PAGE, with_table
from benchmarks.speed.sides import ace


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (["solved", 200], ["solved", 230], ["1.150", "ahead"]),
        (["optimal", 60], ["solved", 60], ["1.000", "level"]),
        (["unknown", None], ["solved", 9], ["", "**behind**"]),
        (["solved", 9], ["unknown", None], ["", "ahead"]),
        (["optimal", 61], ["solved", 60], ["", "**failed**: a proof is contradicted"]),
    ],
)
def test_a_job_is_judged_by_its_objectives(ours, theirs, expected):
    assert jobs.judged([ours], [theirs]) == expected


@pytest.mark.parametrize(
    ("goal", "known", "status", "objective", "is_wrong"),
    [
        ("min", "optimal", "solved", 11, False),
        ("min", "optimal", "solved", 9, True),
        ("min", "solved", "optimal", 9, False),
        ("max", "solved", "optimal", 9, True),
        ("min", "solved", "unsatisfiable", None, True),
        ("satisfy", "unsatisfiable", "solved", None, True),
        ("satisfy", "unknown", "unsatisfiable", None, False),
    ],
)
def test_an_answer_is_held_against_the_known_one(goal, known, status, objective, is_wrong):
    assert suite.contradicts({"goal": goal, "known": known, "objective": "10"}, status, objective) == is_wrong


@pytest.mark.parametrize("name", ["jobs", "suite", "ace", "own"])
def test_the_page_has_a_place_for_each_table(name):
    assert with_table(PAGE.read_text(encoding="utf-8"), name, "| new \\* |").count("| new \\* |") == 1


@pytest.mark.parametrize("path", sorted(jobs.SPECS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_specs_load(path):
    assert modeling.load(path).optimises


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("s OPTIMUM FOUND\n\nd BOUND  -1,204  (5 sols)\n", ["optimal", -1204]),
        ("s UNSATISFIABLE\n", ["unsatisfiable", None]),
        ("s UNKNOWN\n", ["unknown", None]),
        ("", ["unknown", None]),
    ],
)
def test_what_ace_prints_is_read(output, answer):
    assert ace.answer_in(output) == answer


@pytest.mark.parametrize(
    ("page", "verdict"),
    [("| ACE | 94 | 99 |", "met"), ("| ACE | 95 | 99 |", "**missed**"), ("", "ACE is not measured")],
)
def test_our_own_engine_has_to_be_ahead_of_ace(tmp_path, page, verdict):
    (tmp_path / suite.FOLDER).mkdir()
    (tmp_path / suite.FOLDER / "expected.csv").write_text(
        "instance,goal,known,objective\n" + "a,satisfy,solved,\n" * 95
    )
    (tmp_path / "page").write_text(page)
    _, row = suite.own_table(lambda side: ["solved", None], tmp_path, tmp_path / "page")
    assert (row[1], row[-1]) == ("95", verdict)
