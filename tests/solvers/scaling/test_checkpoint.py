import json

import pytest

import modeling
import solvers
from modeling.errors import SpecError
from solvers.core.budget import Budget
from solvers.games.analysis.perft import perft
from solvers.games.base.job import GameJob
from solvers.games.base.line import Line
from solvers.scaling.pieces import Piece, Scale, Tally
from solvers.scaling.summing import summed

PIECES = [Piece(weight, value) for weight, value in zip([1, 2, 4, 8], [1, 10, 100, 1000], strict=True)]


def total(path, stop_at=None, model="one model"):
    seen, budget = [], Budget()

    def task(shared, value, budget):
        seen.append(value)
        if value == stop_at:
            budget.stop()
            return Tally(3)
        return Tally(value)

    tally, complete = summed(task, None, lambda: PIECES, model, Scale(checkpoint=path), budget)
    return tally.count, complete, seen


def test_a_stopped_count_resumes_with_the_unfinished_pieces(tmp_path):
    path = tmp_path / "progress.json"
    assert total(path, stop_at=100) == (1 + 20 + 4 * 3, False, [1, 10, 100])
    assert total(path) == (8421, True, [100, 1000])
    assert total(path) == (8421, True, [])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda text: text[:-9], "not a checkpoint"),
        (lambda text: "[1, 2]", "not a checkpoint"),
        (lambda text: text.replace('"count": 21', '"count": 22'), "is damaged"),
        (lambda text: json.dumps(json.loads(text) | {"version": 2}), "has version 2"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_and_kept(tmp_path, change, reason):
    path = tmp_path / "progress.json"
    total(path, stop_at=100)
    path.write_text(changed := change(path.read_text()))
    with pytest.raises(SpecError, match=reason):
        total(path)
    assert path.read_text() == changed


@pytest.mark.parametrize("backend", ["backtracking", "backtracking:variable=smallest"])
def test_a_checkpoint_belongs_to_one_model(tmp_path, backend):
    def count(n):
        model = modeling.load("queens8", {"n": n})
        return solvers.solve(model, backend, count=True, workers=2, checkpoint=tmp_path / "progress.json")

    for result in count(6), count(6):
        assert (result.count, result.complete) == (4, True)
    with pytest.raises(SpecError, match="another model"):
        count(5)


@pytest.mark.parametrize(
    ("question", "reason"),
    [({}, "are for `count`"), ({"count": True, "all": True}, "are for `count`"), ({"count": True}, "cannot split")],
)
def test_only_a_count_by_backtracking_takes_a_checkpoint(tmp_path, question, reason):
    with pytest.raises(SpecError, match=reason):
        solvers.solve(modeling.load("queens8"), "python-constraint", checkpoint=tmp_path / "file", **question)


def test_perft_resumes_with_its_split_and_only_the_same_question(tmp_path, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "plain")

    def count(moves="b2", depth=7, by_turn=False, nodes=10**9, workers=1):
        budget = Budget()
        job = GameJob(Line.after(modeling.load("tictactoe"), moves), budget, depth, by_turn)
        with budget.node_limit(nodes):
            return perft(job, Scale(workers, checkpoint=tmp_path / "progress.json")), budget.pulse.nodes()

    budget = Budget()
    whole = perft(GameJob(Line.after(modeling.load("tictactoe"), "b2"), budget, 7))
    stopped, _ = count(nodes=10_000)
    assert 0 < stopped.count < whole.count
    assert not stopped.complete
    resumed, nodes = count(workers=2)
    assert (resumed.count, resumed.split, resumed.complete) == (whole.count, whole.split, True)
    assert nodes < budget.pulse.nodes() - 9_000
    for other in {"moves": "a1"}, {"depth": 6}, {"by_turn": True}:
        with pytest.raises(SpecError, match="another model"):
            count(**other)
