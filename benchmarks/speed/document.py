"""The generated part of docs/performance.md. The table there is also the record that a partial run adds to."""

import json
import os
import platform
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from benchmarks.speed.rows import Row

BEGIN, END = "<!-- `make bench` writes what follows -->", "<!-- and stops here -->"
HEADINGS = Row("row", "work", "peer", "Queenside", "the peer", "ratio", "peak MB", "target", "verdict")
PACKAGES = {
    "aima",
    "chess",
    "cpmpy",
    "easyai",
    "nucs",
    "open-spiel",
    "ortools",
    "python-constraint2",
    "up-fast-downward",
}


def read_rows(page: str) -> dict[str, Row]:
    lines = [line for line in _generated(page).splitlines() if line.startswith("|")]
    rows = (Row(*(cell.strip() for cell in line.split("|")[1:-1])) for line in lines[2:])
    return {row.name: row for row in rows}


def is_from_here(page: str) -> bool:
    return _hardware() in page or not read_rows(page)


def with_rows(page: str, rows: Iterable[Row], peers: Path) -> str:
    rows = list(rows)
    table = "\n".join(f"| {' | '.join(row)} |" for row in [HEADINGS, ["---"] * len(HEADINGS), *rows])
    slower = [f"`{row.name}` ({row.ratio})" for row in rows if row.ratio and row.times_as_fast < 1]
    missed = [f"`{row.name}`" for row in rows if "missed" in row.verdict]
    parts = [
        f"Measured on {_hardware()}, with Python {platform.python_version()}.\nPeers: {_versions(peers)}.",
        table,
        f"**Slower than the peer:** {', '.join(slower) or 'no row'}.",
        f"**Short of the target:** {', '.join(missed) or 'no row'}.",
    ]
    return page.replace(BEGIN + _generated(page) + END, "\n\n".join([BEGIN, *parts, END]))


def _generated(page: str) -> str:
    return page.partition(BEGIN)[2].partition(END)[0]


def _hardware() -> str:
    processor = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.*)", processor)
    vectors = "AVX-512" if "avx512f" in processor else "AVX2" if "avx2" in processor else "no AVX2"
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return f"{name[1] if name else platform.machine()} ({os.cpu_count()} cores, {vectors}, {gigabytes:.0f} GB), Linux"


def _versions(peers: Path) -> str:
    installed = json.loads(_output(peers, "-m", "pip", "list", "--format", "json") or "[]")
    packages = [each for each in installed if each["name"].lower().replace("_", "-") in PACKAGES]
    programs = [
        *re.findall(r"Gecode [\d.]+", _output("minizinc", "--solvers")),
        *_output("cc", "--version").splitlines()[:1],
    ]
    return ", ".join([*(f"{each['name']} {each['version']}" for each in packages), *programs]) or "none installed"


def _output(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout if shutil.which(command[0]) else ""
