import os
import signal

import pytest
from distributed import LocalCluster

import modeling
import solvers
from modeling.errors import SpecError
from solvers.budget import Budget
from solvers.question import Question
from solvers.solving import answer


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
    result = budget.supervise(lambda: answer(model, None, question, budget), kill_one)
    assert killed_at[0] < 1
    assert (result.count, result.complete) == (95815104, True)


def test_the_propagators_count_on_a_cluster(cluster):
    model = modeling.load("magic_square", {"n": 3})
    result = solvers.solve(model, count=True, cluster=cluster.scheduler_address)
    assert (result.count, result.complete, result.stats["path"]) == (8, True, "propagators")


def test_a_malformed_address_is_a_clear_error():
    with pytest.raises(SpecError, match="cannot reach a Dask scheduler"):
        solvers.solve(modeling.load("queens8"), count=True, cluster="nonsense://127.0.0.1:1")
