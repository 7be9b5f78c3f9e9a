"""The `solve` command."""

import gc
import os
import sys
import threading

from solvers.cli.interrupts import CTRL_C

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # importing makes many objects and little garbage


def main() -> None:
    CTRL_C.listen()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them is slow
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --workers says how many cores to use
    try:
        from solvers.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    if threading.active_count() > 1:
        # Abandoned work may be in native code or stuck on a full pipe, and the interpreter cannot shut down around it.
        os._exit(status)
    gc.freeze()  # spares a last collection over everything that the solvers imported
    sys.exit(status)
