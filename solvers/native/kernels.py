"""A kernel's machine code: found in the cache or ordered from the compiler's process, then called through ctypes."""

from __future__ import annotations

import ctypes
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

from solvers.native import cache, objects
from solvers.native.fingerprint import fingerprint
from solvers.native.layout import SCALARS, Frame, Kind, hints, result_kinds, scalar

ENTRY = "queenside_kernel"
_ENTRY_TYPE = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p)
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
        self._entry(frame.words, words)
        frame.copy_back()
        results = tuple(map(scalar, self._results, words))
        return results[0] if hints(self._function)["return"] in SCALARS else results or None


def cache_key(function: Callable[..., object], kinds: Sequence[Kind]) -> str:
    return f"{fingerprint(function, kinds)} {sys.implementation.cache_tag} {objects.host()}"


def order(function: Callable[..., object], kinds: Sequence[Kind]) -> Future[NativeKernel]:
    """The native twin: at once if it is cached, and otherwise when the compiler is done."""
    key = cache_key(function, kinds)
    kernel: Future[NativeKernel] = Future()

    def deliver(fetch: Callable[[], bytes]) -> None:
        try:
            kernel.set_result(NativeKernel(function, fetch()))
        except Exception as error:
            kernel.set_exception(error)

    if code := cache.read(key):
        deliver(lambda: code)
        return kernel
    try:
        child = _start_compiler(function, kinds, key)
    except Exception as error:
        kernel.set_exception(error)
    else:
        threading.Thread(target=deliver, args=(lambda: _object_file(function, child),), daemon=True).start()
    return kernel


def _start_compiler(function: Callable[..., object], kinds: Sequence[Kind], key: str) -> subprocess.Popen[bytes]:
    from solvers.native.compiler.program import translate

    try:
        text = translate(function, kinds, ENTRY)
    except Exception as error:
        report = "\n".join([*getattr(error, "__notes__", ()), str(error)])
        raise KernelError(f"{function.__qualname__} did not compile:\n{report}") from error
    with tempfile.TemporaryFile() as request:  # a pipe would be cut short if this process ended first
        request.write(f"{key}\n{text}".encode())
        request.seek(0)
        return child_process("solvers.native.compiler", request, subprocess.PIPE, os.environ)


def child_process(module: str, stdin: Any, stderr: int, environment: Mapping[str, str]) -> subprocess.Popen[bytes]:
    """Run one of our modules, where it finds what this process does and hears no Ctrl-C."""
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=stderr,
        env={**environment, "PYTHONPATH": os.pathsep.join(sys.path)},
        start_new_session=True,  # Ctrl-C is for the search; the compiler finishes its file for the next run
        creationflags=_OWN_CONSOLE,
    )


def _object_file(function: Callable[..., object], child: subprocess.Popen[bytes]) -> bytes:
    code, report = child.communicate()
    if child.returncode < 0:
        raise ChildProcessError(f"the compiler was killed by signal {-child.returncode}, perhaps for want of memory")
    if child.returncode:
        raise KernelError(f"{function.__qualname__} did not compile:\n{report.decode(errors='replace')}")
    return code
