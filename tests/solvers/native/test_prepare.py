import ast
import os
from concurrent.futures import Future
from pathlib import Path

import pytest

import modeling
import solvers
from solvers.api import rehearsals
from solvers.core.backends import BACKENDS, Backend
from solvers.native import kernels, twins


def kernels_in_the_source():
    """The functions that are given to a twin by name. One that is passed on in a variable is not found."""
    for path in Path(solvers.__file__).parent.rglob("*.py"):
        if "win(" in (text := path.read_text(encoding="utf-8")):
            for node in ast.walk(ast.parse(text)):
                if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] in ("Twin", "twin"):
                    yield ast.unparse(node.args[0]).rpartition(".")[2]


@pytest.fixture
def ordered(monkeypatch):
    """What would be compiled. The plain kernels run in its place."""

    def order(kernel, kinds):
        orders.add((kernel, kinds))
        (done := Future()).set_result(lambda frame: kernel(*frame._arguments))
        return done

    orders = set()
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    monkeypatch.setattr(twins, "_histories", {})
    monkeypatch.setattr(twins.Frame, "refill", lambda *_: False)
    monkeypatch.setattr(kernels, "order", order)
    return orders


def test_the_rehearsals_reach_every_kernel(ordered, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(rehearsals, "_NODES", 500)
    for name in rehearsals.rehearsals():
        rehearsals.rehearse(name)
    assert not list(tmp_path.iterdir())
    named = set(kernels_in_the_source()) - {"kernel"}
    assert len(named) > 15
    assert named - {kernel.__name__ for kernel, _ in ordered} == set()
    assert any("LearningSearch" in repr(kinds) for _, kinds in ordered)  # it shares its kernel's name


def test_a_backend_that_takes_no_sample_is_a_failure(monkeypatch):
    monkeypatch.setitem(BACKENDS, "new", Backend("new", "solvers.games.engines.maxn"))
    with pytest.raises(LookupError, match="none of the sample"):
        rehearsals.rehearse("new")


def test_what_is_prepared_is_not_compiled_again(tmp_path, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_CACHE", str(tmp_path))
    monkeypatch.setattr(rehearsals, "rehearsals", lambda: {"minimax": None, "unheard of": None})
    result = solvers.prepare(workers=1)
    assert (result.prepared, list(result.failed), result.complete) == (["minimax"], ["unheard of"], False)
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    monkeypatch.setattr(twins, "_histories", {})
    monkeypatch.setattr(kernels, "_start_compiler", None)
    assert solvers.solve(modeling.load("tictactoe"), "minimax").value == 0


def test_a_time_limit_ends_it():
    assert not solvers.prepare(time_limit=0.01).complete


@pytest.mark.skipif(os.name != "posix", reason="modes are read only there")
def test_a_cache_that_others_can_write_is_refused(tmp_path, monkeypatch):
    tmp_path.chmod(0o777)
    monkeypatch.setenv("QUEENSIDE_CACHE", str(tmp_path))
    with pytest.raises(modeling.SpecError, match="the cache cannot be used"):
        solvers.prepare()
