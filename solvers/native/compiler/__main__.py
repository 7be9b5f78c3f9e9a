"""Reads a pickled order from standard input, and writes the object file to the cache and to standard output."""

import gc
import os
import pickle
import sys

from solvers.native.cache import read_or_build
from solvers.native.kernels import cache_key


def main() -> None:
    gc.disable()  # the process is short, and makes many small objects
    kernel, kinds, key = pickle.load(sys.stdin.buffer)
    if cache_key(kernel, kinds) != key:
        sys.exit("its source changed after it was imported")

    def build() -> bytes:
        from solvers.native.compiler.program import compile_kernel

        return compile_kernel(kernel, kinds)

    code = read_or_build(key, build)
    sys.stdout.buffer.write(code)
    sys.stdout.buffer.flush()
    os._exit(0)  # Numba takes a third of a second to tidy up


if __name__ == "__main__":
    main()
