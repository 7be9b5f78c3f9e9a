"""The three-bitmask loop in C, compiled for this processor."""

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.speed.worker import Measurement


def queens(n: int) -> Measurement:
    with TemporaryDirectory() as folder:
        source, program = Path(__file__).with_name("models") / "queens.c", Path(folder, "queens")
        subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
        count, seconds = subprocess.check_output([program, str(n)]).split()
    return Measurement(float(seconds), int(count))
