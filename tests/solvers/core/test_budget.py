import threading
import time
from concurrent.futures import Future

import pytest

import modeling
import solvers
from modeling.meter import METER, Stopped
from solvers.api.solving import answer
from solvers.core.budget import Budget
from solvers.core.question import Question
from solvers.native import kernels, twins


@pytest.fixture
def stuck():
    """Work that does not return during the test."""
    released = threading.Event()
    yield lambda *_, **__: released.wait()
    released.set()


def test_work_is_abandoned_when_the_budget_runs_out(stuck):
    with pytest.raises(Stopped):
        Budget(0.01).abandoning(stuck)


def test_only_ctrl_c_takes_away_the_least_time(stuck):
    budget = Budget(0)
    assert budget.abandoning(lambda: time.sleep(0.1) or "done", at_least=60) == "done"
    budget.interrupt()
    with pytest.raises(Stopped), budget.portion() as portion:
        portion.abandoning(stuck, at_least=60)


def test_a_comparison_does_not_wait_for_a_slow_file(stuck, monkeypatch):
    monkeypatch.setattr("modeling.loading.models.read_spec", stuck)
    [run] = solvers.compare(["queens8"], ["cpsat"], time_limit=0.01).runs
    assert (run.status, run.note) == ("unknown", "stopped while loading")


@pytest.mark.parametrize(("spec", "backend"), [("connect4", "alphabeta"), ("sliding", "bfs")])
def test_ctrl_c_does_not_wait_for_the_rules_compiler(spec, backend, stuck, monkeypatch):
    budget = Budget()
    monkeypatch.setattr("solvers.native.objects.load", lambda *_: budget.interrupt() or stuck())
    result = answer(modeling.load(spec), backend, Question(), budget)
    assert (result.status, result.note.rpartition("; ")[2]) == ("unknown", "interrupted")


def test_listing_starts_in_the_interpreter_can_be_stopped(stuck, monkeypatch):
    budget = Budget()
    monkeypatch.setattr("solvers.native.objects.load", lambda *_: budget.interrupt() or stuck())
    result = solvers.verify(modeling.load("krk"), "alphabeta:depth=1", budget=budget)
    assert (result.status, result.starts) == ("unknown", 0)


def test_reading_yaml_can_be_stopped():
    with pytest.raises(Stopped), METER.stopping_when(lambda: True):
        modeling.loads("params: [")


def test_a_limit_that_comes_before_the_compiler_gives_the_best_so_far_and_says_why(monkeypatch):
    monkeypatch.setattr(twins, "_histories", {})
    monkeypatch.setattr(twins.Twin, "_is_due", lambda *_: True)
    monkeypatch.setattr(kernels, "order", lambda *_: Future())
    result = solvers.solve(modeling.load("golomb", {"n": 12}), "backtracking", time_limit=1)
    assert result.status in ("solved", "unknown")
    assert "the time limit was reached; the engine was still being compiled" in result.note


def test_threads_ask_for_a_stack_that_windows_allows(monkeypatch):
    asked = []
    monkeypatch.setattr("threading.stack_size", lambda size: asked.append(size) or 0)
    Budget().supervise(list)
    assert 0 < max(asked) < 256 * 2**20
