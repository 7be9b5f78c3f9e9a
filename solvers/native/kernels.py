"""A kernel's machine code: found in the cache or ordered from the compiler's process, then called through ctypes."""

from __future__ import annotations

import ctypes
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from importlib.metadata import version
from typing import Any

from solvers.native import cache, objects
from solvers.native.fingerprint import fingerprint
from solvers.native.layout import SCALARS, Frame, Kind, hints, result_kinds, scalar

ENTRY = "queenside_kernel"
_ENTRY_TYPE = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p)
_OWN_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # what Windows has for a new session


class KernelError(Exception):
    """A kernel is outside the subset of Python that compiles."""


class NativeKernel:
    def __init__(self, function: Callable[..., object], code: bytes) -> None:
        self._function = function
        self._results = result_kinds(function)
        self._library = objects.Library(code)
        self._entry = _ENTRY_TYPE(self._library.address(ENTRY))

    def __call__(self, frame: Frame) -> Any:
        words = (ctypes.c_int64 * len(self._results))()
        if self._entry(frame.words, words):
            raise KernelError(f"{self._function.__qualname__} raised an exception in native code")
        frame.copy_back()
        results = tuple(map(scalar, self._results, words))
        return results[0] if hints(self._function)["return"] in SCALARS else results or None


def cache_key(function: Callable[..., object], kinds: Sequence[Kind]) -> str:
    return f"{fingerprint(function, kinds)} {sys.implementation.cache_tag} {version('numba')} {objects.host()}"


def order(function: Callable[..., object], kinds: Sequence[Kind]) -> Future[NativeKernel]:
    """The native twin: at once if it is cached, and otherwise when the compiler is done."""
    key = cache_key(function, kinds)
    kernel: Future[NativeKernel] = Future()

    def deliver(code: bytes | None) -> None:
        try:
            kernel.set_result(NativeKernel(function, code or _compile(function, kinds, key)))
        except Exception as error:
            kernel.set_exception(error)

    if code := cache.read(key):
        deliver(code)
    else:
        threading.Thread(target=deliver, args=(None,), daemon=True).start()
    return kernel


def _compile(function: Callable[..., object], kinds: Sequence[Kind], key: str) -> bytes:
    child = subprocess.run(
        [sys.executable, "-P", "-m", "solvers.native.compiler"],
        input=pickle.dumps((function, kinds, key)),
        capture_output=True,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the search; the compiler finishes its file for the next run
        creationflags=_OWN_CONSOLE,
    )
    if child.returncode < 0:
        raise ChildProcessError(f"the compiler was killed by signal {-child.returncode}, perhaps for want of memory")
    if child.returncode:
        raise KernelError(f"{function.__qualname__} did not compile:\n{child.stderr.decode(errors='replace')}")
    return child.stdout
