"""After `solve prepare`, no job on a bundled spec compiles a kernel: `python -m tests.deep.prepared [SPEC...]`."""

import os
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory

import modeling
import solvers
from modeling.loading.reading import bundled_specs
from solvers.native import kernels


def main(names):
    missed, start = [], kernels._start_compiler
    kernels._start_compiler = lambda kernel, *rest: missed.append(kernel.__qualname__) or start(kernel, *rest)
    preparation = solvers.prepare()
    assert preparation.complete, preparation.failed
    print(f"prepared in {preparation.seconds:.0f} s", flush=True)
    os.environ["QUEENSIDE_KERNELS"] = "native"
    for name in names or [spec.name for spec in bundled_specs()]:
        model = modeling.load(name)
        for backend in (each.name for each in solvers.backends(model) if each.applies):
            before = len(missed)
            with suppress(modeling.SpecError):
                solvers.solve(model, backend, time_limit=0.3)
            if missed[before:]:
                print(f"{backend} on {name} compiled {', '.join(missed[before:])}", flush=True)
    return bool(missed)


if __name__ == "__main__":
    with TemporaryDirectory(ignore_cleanup_errors=True) as os.environ["QUEENSIDE_CACHE"]:
        sys.exit(main(sys.argv[1:]))
