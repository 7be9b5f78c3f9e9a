import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest

from solvers.core.budget import Budget, Pulse
from solvers.core.primitives import Random
from solvers.native import twins
from solvers.native.kernels import KernelError
from solvers.native.twins import Twin
from tests.solvers.native.sample_kernels import (
    Disc,
    Square,
    Walk,
    allocate,
    apply_primitives,
    calculate,
    last,
    leaves,
    wander,
)

ROOT = Path(__file__).parents[3]


@pytest.fixture(autouse=True)
def fresh_process(monkeypatch):
    monkeypatch.delenv("QUEENSIDE_KERNELS", raising=False)
    monkeypatch.setattr(twins, "_histories", {})


def walk_of(shape, pulse=None):
    weights = np.linspace(-1, 1, 35, dtype=np.float32).reshape(7, 5)
    return Walk(pulse or Pulse(), Random(5), shape, np.zeros(7, np.uint8), weights)


def facts(walk):
    arrays = [each.tolist() for each in (walk.visits, walk.weights, walk.seen)]
    return walk.at, walk.distance, walk.returned, walk.random, walk.shape, walk.pulse.nodes(), arrays


@pytest.mark.parametrize("shape", [lambda: Disc(2.0), lambda: Square(3)])
def test_the_twins_agree_on_results_fields_and_arrays(shape):
    plain, native = walk_of(shape()), walk_of(shape())
    twin = Twin(wander, Budget())
    assert twin.native(native, native.random, 301) == wander(plain, plain.random, 301)
    assert twin.is_native
    assert facts(native) == facts(plain)


def test_the_primitives_agree_bit_for_bit():
    item = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.POINTER(ctypes.c_int64), ctypes.c_int64)(lambda array, i: array[i])
    product = ctypes.CFUNCTYPE(ctypes.c_double, ctypes.c_double, ctypes.c_int64)(lambda a, b: a * b)
    addresses = [ctypes.cast(each, ctypes.c_void_p).value for each in (item, product)]
    edges = np.repeat([0, 1, -1, 2**63 - 1, -(2**63)], 65)
    words = np.concatenate([edges, np.random.default_rng(0).integers(-(2**63), 2**63, 200)])
    plain, native = np.zeros((2, len(words), 12), dtype=np.int64)
    twin = Twin(apply_primitives, Budget())
    assert twin.native(words, native, *addresses) == apply_primitives(words, plain, *addresses) == 1.5 * len(words)
    assert twin.is_native
    assert native.tolist() == plain.tolist()


def test_builtins_mean_what_they_do_in_python():
    twin = Twin(calculate, Budget())
    assert twin.native(np.array([2**53 + 1, 1, 10, 100])) == (543, 2**53 + 1, 1 / 16)
    assert twin.is_native


def test_random_numbers_are_splitmix64s():
    random = Random(1234567)
    assert [random.bits() for _ in range(2)] == [6457827717110365317 >> 1, 3203168211198807973 >> 1]


def test_steps_turn_native_on_the_way_and_give_the_same_result():
    budget = Budget(seconds=120)
    twin = Twin(wander, budget, patience=100)
    mixed, plain = walk_of(Disc(1.0), budget.pulse), walk_of(Disc(1.0))
    ran_natively = []
    while not twin.is_native and not budget.exhausted():
        assert twin.step(mixed, mixed.random, 60) == wander(plain, plain.random, 60)
        ran_natively.append(twin.is_native)
        time.sleep(0.02)
    assert ran_natively[:2] == [False, False] and ran_natively[-1]
    assert facts(mixed) == facts(plain)


def test_an_attempt_starts_again_natively_only_when_it_is_large():
    budget, calls = Budget(), np.zeros(1, dtype=np.int64)
    twin = Twin(leaves, budget, patience=100)
    assert twin.attempt(budget.pulse, 3, calls) == 8
    assert not twin.is_native
    assert twin.attempt(budget.pulse, 10, calls, reset=lambda: calls.fill(0)) == 1024
    assert twin.is_native
    assert (calls[0], budget.pulse.nodes()) == (2047, 15 + 2047)
    assert budget.compile_seconds > 0


def test_an_attempt_that_is_given_up_restores_its_arrays():
    budget, calls = Budget(), np.array([5])
    assert Twin(leaves, budget, patience=100).attempt(budget.pulse, 10, calls, restore=[calls]) == 1024
    assert calls[0] == 5 + 2047


def test_later_attempts_see_what_has_changed_in_between():
    twin, plain, native = Twin(wander, Budget(), patience=0), walk_of(Disc(2.0)), walk_of(Disc(2.0))
    changes = [
        lambda walk: None,
        lambda walk: setattr(walk, "at", 3),
        lambda walk: setattr(walk, "visits", np.ones(7, np.uint8)),
        lambda walk: setattr(walk, "shape", Square(3)),
        lambda walk: setattr(walk.random, "state", 9),
    ]
    for steps, change in enumerate(changes, 10):
        change(plain)
        change(native)
        assert twin.attempt(native, native.random, steps) == wander(plain, plain.random, steps)
        assert twin.is_native
        assert facts(native) == facts(plain)


def test_an_ordinary_object_keeps_the_call_plain():
    class Blob:
        def area(self, scale=1.0):
            return sum([scale, scale])

    walk, twin = walk_of(Blob()), Twin(wander, Budget())
    assert twin.native(walk, walk.random, 4)[2]
    assert not twin.is_native


def test_a_stopped_budget_does_not_wait_for_the_compiler(monkeypatch):
    monkeypatch.setattr("solvers.native.kernels.order", lambda *_: twins.Future())
    budget = Budget(seconds=0.05)
    twin = Twin(leaves, budget)
    assert twin.native(budget.pulse, 60, np.zeros(1, dtype=np.int64)) == 1
    assert not twin.is_native


@pytest.mark.parametrize(("kernel", "cause"), [(allocate, "np.zeros"), (last, "a negative index")])
def test_a_kernel_outside_the_subset_is_refused(kernel, cause, monkeypatch):
    monkeypatch.setenv("QUEENSIDE_KERNELS", "native")
    with pytest.raises(KernelError, match=f"(?s){kernel.__name__} did not compile.*{cause}"):
        Twin(kernel, Budget()).native(np.arange(3))


def test_the_cache_serves_later_processes_until_a_callee_is_edited(tmp_path):
    source = "def factor() -> int:\n    return {}\n\ndef kernel(n: int) -> int:\n    return n * factor()\n"
    script = (
        "import sys, edited; from solvers.core.budget import Budget; from solvers.native.twins import Twin;"
        "twin = Twin(edited.kernel, Budget());"
        "print(twin.native(7), twin.is_native, 'solvers.native.compiler' in sys.modules)"
    )
    paths = {"QUEENSIDE_CACHE": str(tmp_path / "cache"), "PYTHONPATH": os.pathsep.join([str(tmp_path), str(ROOT)])}

    def run(factor):
        (tmp_path / "edited.py").write_text(source.format(factor))
        printed = subprocess.check_output([sys.executable, "-B", "-c", script], env=os.environ | paths, text=True)
        return printed.split(), {path: path.stat().st_ino for path in tmp_path.glob("cache/*.object")}

    first = run(2)
    assert first[0] == ["14", "True", "True"]
    assert run(2) == (["14", "True", "False"], first[1])
    printed, files = run(3)
    assert (printed[0], len(files)) == ("21", 2)
