"""The `solve` command."""

import gc
import os
import sys
import threading


def main() -> None:
    gc.disable()  # importing makes many objects and little garbage
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them takes 30 ms
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --workers says how many cores to use
    try:
        from solvers.cli.app import run

        gc.freeze()
        gc.enable()
        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if threading.active_count() > 1:
        os._exit(status)  # abandoned work may be in native code, which the interpreter cannot shut down around
    gc.freeze()  # spares a last collection over everything that the solvers imported
    sys.exit(status)
