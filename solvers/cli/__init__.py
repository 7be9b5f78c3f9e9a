"""The `solve` command."""

import gc
import os
import sys
import threading
from contextlib import suppress

_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # importing makes many objects and little garbage


def main() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them is slow
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # --workers says how many cores to use
    try:
        from solvers.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):
            stream.flush()
    if threading.active_count() > 1:
        os._exit(status)  # abandoned work may be in native code, which the interpreter cannot shut down around
    gc.freeze()  # spares a last collection over everything that the solvers imported
    sys.exit(status)
