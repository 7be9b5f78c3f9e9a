"""The default for one solution or the best."""

import os

import numpy as np
import pytest

import modeling
import solvers
from modeling.constraints.grounding import ground
from solvers import portfolio
from solvers.constraint.backtracking.posting import POSTED
from solvers.constraint.job import Job
from solvers.core.budget import Budget
from solvers.portfolio import members, schedules
from solvers.portfolio.board import Board


def test_our_engines_take_every_global_constraint_that_cpsat_is_given():
    assert POSTED == portfolio.NATIVE


def test_a_small_model_is_settled_by_backtracking_alone():
    result = solvers.solve(modeling.load("queens8"))
    assert (result.backend, result.status, result.stats["found_by"]) == ("portfolio", "solved", "backtracking")


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(("spec", "params", "status", "objective"), [
    ("golomb", {"n": 7}, "optimal", 25),
    ("langford", {"n": 9}, "unsatisfiable", None),
])  # fmt: skip
def test_our_engines_settle_what_cpsat_does_not(spec, params, status, objective, workers, monkeypatch):
    def idle(board, budget, start, **settings):
        while workers > 1 and not budget.exhausted():
            board.is_over.wait(0.01)

    monkeypatch.setattr(schedules, "run_cpsat", idle)
    result = solvers.solve(modeling.load(spec, params), workers=workers)
    assert (result.status, result.objective) == (status, objective)


def test_each_engine_goes_on_from_the_others_solution():
    model, budget, reported = modeling.load("golomb", {"n": 6}), Budget(), []
    flat = ground(model, portfolio.NATIVE)
    board = Board(Job(flat, "optimum", lambda rows: reported.append(rows[-1, -1]) or True, budget))
    board.job_for("cpsat", budget).report(np.array([[0, 1, 3, 7, 12, 20]]))
    ours = members.Ours.built(board, budget)
    ours.catch_up()
    assert (ours.lns.cost, ours.lead) == (20, None)
    while ours.lead is None:
        ours.advance()
    lead, reported[:] = ours.lead[-1], []
    members.run_cpsat(board, budget, ours.lead)
    assert max(reported) <= lead < 20 and board.close().complete


def test_nothing_reaches_a_job_once_its_portfolio_has_ended():
    reported = []
    board = Board(Job(None, "optimum", reported.append, Budget()))
    board.close()
    assert (board.job_for("lns", Budget()).report(np.zeros((1, 1))), reported) == (False, [])


def test_one_worker_repeats_under_a_seed(monkeypatch):
    monkeypatch.setattr(schedules, "_FIRST_TURN", 0.001)
    monkeypatch.setattr(schedules, "_WORK_A_TURN", 200_000)
    model, courses = modeling.load("golomb", {"n": 8}), [[], []]
    for course in courses:
        solvers.solve(model, workers=1, seed=3, on_solution=course.append)
    assert courses[0] == courses[1] and courses[0][-1]["mark"][-1] == 34


def test_a_named_backend_takes_every_core_and_a_comparison_one(monkeypatch):
    from solvers.constraint import cpsat

    given, run = [], cpsat.run
    monkeypatch.setattr(cpsat, "run", lambda job, options: given.append(job.workers) or run(job, options))
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1, 2}, raising=False)
    solvers.solve(modeling.load("knapsack"), "cpsat")
    solvers.compare("knapsack", "cpsat")
    assert given == [3, 1]


def test_the_level_of_relaxation_holds_on_several_workers(capsys):
    solvers.solve(modeling.load("golomb", {"n": 7}), "cpsat:linearization=0", log=True, workers=2)
    assert "full problem subsolver: [no_lp]" in capsys.readouterr().err


def test_cpsat_takes_its_own_parameters_and_writes_its_log(capsys):
    backend = "cpsat:search_branching=fixed_search,max_number_of_conflicts=5,subsolvers=no_lp+core"
    result = solvers.solve(modeling.load("golomb", {"n": 9}), backend, log=True, workers=1)
    assert result.status != "optimal" and "max_number_of_conflicts: 5" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("max_presolve_iteration=1", "did you mean 'max_presolve_iterations'"),
        ("symmetry_level=high", "should be a whole number"),
        ("search_branching=best", "should be one of"),
        ("relative_gap_limit=0.5", "use the option `gap`"),
        ("num_workers=-1", "num_workers"),
    ],
)
def test_a_bad_parameter_is_named(option, words):
    with pytest.raises(modeling.SpecError, match=words):
        solvers.solve(modeling.load("knapsack"), f"cpsat:{option}")


def test_our_engines_do_not_go_on_from_a_solution_when_any_will_do():
    budget = Budget()
    board = Board(Job(ground(modeling.load("queens8"), portfolio.NATIVE), "first", lambda rows: True, budget))
    ours = members.Ours.built(board, budget)
    board.job_for("cpsat", budget).report(np.array([[1, 5, 8, 6, 3, 7, 2, 4]]))
    ours.catch_up()
    assert ours.lead is None


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("step", ["built", "advance"])
def test_cpsat_finishes_a_job_on_which_our_engines_fail(step, workers, monkeypatch):
    def fail(*_):
        raise IndexError("unreadable")

    def late(board, budget, start, **settings):
        while workers > 1 and not board.job.budget.remarks and not budget.exhausted():
            board.is_over.wait(0.01)
        if board.job.budget.remarks:
            members.run_cpsat(board, budget, start, **settings)

    monkeypatch.setattr(members.Ours, step, fail)
    monkeypatch.setattr(schedules, "run_cpsat", late)
    result = solvers.solve(modeling.load("golomb", {"n": 6}), workers=workers, time_limit=20)
    assert (result.status, result.objective) == ("optimal", 17) and "unreadable" in result.note


def test_an_error_in_taking_our_solution_ends_the_job():
    board = Board(Job(None, "optimum", lambda rows: 1 / 0, Budget()))
    with pytest.raises(ZeroDivisionError), members.expendable(board):
        board.job_for("lns", Budget()).report(np.zeros((1, 1)))
    assert board.is_over.is_set()


@pytest.mark.parametrize("callback", ["log", "report_bound"])
def test_an_error_in_a_callback_of_cpsat_is_raised_and_does_not_abort(callback):
    from solvers.constraint import cpsat

    flat = ground(modeling.load("golomb", {"n": 7}), portfolio.NATIVE)
    job = Job(flat, "optimum", lambda rows: True, Budget(), workers=2, **{callback: lambda _: 1 / 0})
    with pytest.raises(ZeroDivisionError):
        cpsat.run(job, cpsat.Options())
