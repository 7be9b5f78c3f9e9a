"""The verdicts on answers, on made-up ones. Nothing here is timed."""

import pytest

import modeling
from benchmarks.optimisation import jobs, suite
from benchmarks.optimisation.__main__ import PAGE, with_table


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


@pytest.mark.parametrize("name", ["jobs", "suite"])
def test_the_page_has_a_place_for_each_table(name):
    assert with_table(PAGE.read_text(encoding="utf-8"), name, "| new \\* |").count("| new \\* |") == 1


@pytest.mark.parametrize("path", sorted(jobs.SPECS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_specs_load(path):
    assert modeling.load(path).optimises
