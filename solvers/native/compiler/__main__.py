"""Reads a cache key and IR from standard input, and writes the object file to the cache and to standard output."""

import sys

from solvers.native import objects
from solvers.native.cache import read_or_build


def main() -> None:
    key, _, text = sys.stdin.buffer.read().decode().partition("\n")
    sys.stdout.buffer.write(read_or_build(key, lambda: objects.machine_code(text, level=3)))


if __name__ == "__main__":
    main()
