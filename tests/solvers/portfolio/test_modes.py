"""When the portfolio starts CP-SAT again, and on what."""

import pytest

import modeling
from modeling.constraints.grounding import ground
from solvers import portfolio
from solvers.constraint.job import Job
from solvers.core.budget import Budget
from solvers.portfolio.modes import Course, Mode, Modes


def modes_for(spec, workers=2):
    flat = ground(modeling.load(spec), portfolio.NATIVE)
    return Modes(Job(flat, "optimum", lambda rows: True, Budget(), workers=workers))


@pytest.mark.parametrize("spec", ["knapsack", "jobshop", "golomb"])
def test_a_search_that_finds_nothing_gives_way_to_others(spec):
    modes = modes_for(spec)
    assert not modes.changes(Course(0.5, quiet=None, streak=0, is_behind=False))
    assert modes.changes(Course(2.0, quiet=None, streak=0, is_behind=False))
    assert modes.mode is Mode.PROVING
    assert modes.settings()["extra_subsolvers"] == []


@pytest.mark.parametrize(("spec", "restarts"), [("knapsack", False), ("jobshop", True)])
def test_a_linear_model_keeps_its_cuts_though_our_engines_lead(spec, restarts):
    assert modes_for(spec).changes(Course(3.0, quiet=0.1, streak=0, is_behind=True)) == restarts


def test_many_cores_run_every_search_already():
    assert not modes_for("golomb", workers=8).changes(Course(60.0, quiet=None, streak=0, is_behind=False))
