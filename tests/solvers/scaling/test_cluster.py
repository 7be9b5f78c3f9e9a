import os
import signal

import pytest
from distributed import LocalCluster

import modeling
import solvers
from modeling.errors import SpecError
from solvers.api.solving import answer
from solvers.core.budget import Budget
from solvers.core.question import Question
from solvers.games.analysis.perft import perft
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.scaling.pieces import Scale
from tests.solvers.games.sample_games import FAULTY, written


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        yield cluster


def test_a_count_stays_exact_when_a_worker_is_killed(cluster):
    doomed, budget = [next(iter(cluster.workers.values())).pid], Budget(seconds=300)
    killed_at = []

    def kill_one(budget):
        if doomed and budget.fraction:
            killed_at.append(budget.fraction)
            os.kill(doomed.pop(), signal.SIGKILL)

    model, question = modeling.load("queens8", {"n": 17}), Question(count=True, cluster=cluster.scheduler_address)
    budget.on_progress = kill_one
    result = budget.supervise(lambda: answer(model, None, question, budget))
    assert killed_at[0] < 1
    assert (result.count, result.complete) == (95815104, True)


def test_the_propagators_count_on_a_cluster(cluster):
    model = modeling.load("magic_square", {"n": 3})
    result = solvers.solve(model, count=True, cluster=cluster.scheduler_address)
    assert (result.count, result.complete, result.stats["path"]) == (8, True, "propagators")


def test_perft_on_a_cluster_equals_perft_on_one_core(cluster):
    line = Line.after(modeling.load("kalah"), "sow 2")
    here, there = (
        perft(GameJob(line, Budget(), 2, by_turn=True), Scale(cluster=address))
        for address in (None, cluster.scheduler_address)
    )
    assert (there.count, there.split, there.complete) == (here.count, here.split, True)


def test_a_fault_on_a_worker_names_its_line(cluster, tmp_path):
    line = Line.after(written(tmp_path, FAULTY.replace("0..5", "0..30").replace("== 9", "== 99")))
    with pytest.raises(SpecError, match=r"(?s)game.yaml:9:.*after the moves: add"):
        perft(GameJob(line, Budget(), 25), Scale(cluster=cluster.scheduler_address))


def test_a_malformed_address_is_a_clear_error():
    with pytest.raises(SpecError, match="cannot reach a Dask scheduler"):
        solvers.solve(modeling.load("queens8"), count=True, cluster="nonsense://127.0.0.1:1")
