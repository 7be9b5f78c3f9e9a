"""Any solver of an installed MiniZinc."""

from __future__ import annotations

import json
import math
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

from modeling.errors import SpecError, did_you_mean
from modeling.meter import METER, Stopped
from solvers.constraint.children import Child, child
from solvers.constraint.job import Job, Outcome
from solvers.constraint.minizinc import source
from solvers.core.options import BackendOptions
from solvers.core.question import Question

NATIVE = source.NATIVE

_MISSING = (
    "MiniZinc is not installed: on Debian or Ubuntu run `apt install minizinc flatzinc`, "
    "or get it from minizinc.org, and put `minizinc` on the PATH"
)
_PROVED = ("OPTIMAL_SOLUTION", "ALL_SOLUTIONS", "UNSATISFIABLE")
_TOLERANCE = 1e-6


class Options(BackendOptions):
    solver: str | None = None
    """A name, id or tag that `minizinc --solvers` lists, such as gecode. By default, MiniZinc's own choice."""


def refusal(model: Any, question: Question) -> str | None:
    return None if shutil.which("minizinc") else _MISSING


def run(job: Job, options: Options) -> Outcome:
    if not (program := shutil.which("minizinc")):
        raise SpecError(_MISSING)
    solver = _solver(program, options.solver)
    is_old = solver["id"] == "org.gecode.gecode" and solver["version"].startswith(("6.0.", "6.1.", "6.2."))
    try:
        with job.budget.compiling("building the model"), METER.stopping_when(job.budget.exhausted):
            text = source.source_of(job.flat, job.goal == "optimum", source.OLD_NAMES if is_old else {})
    except Stopped:
        return Outcome(complete=False)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "model.mzn")
        path.write_text(text, encoding="ascii")
        with child([program, *_flags(job, solver), str(path)], job.budget) as minizinc:
            return _follow(job, minizinc, solver)


def _solver(program: str, wanted: str | None) -> dict[str, Any]:
    """MiniZinc's description of the solver. Its id, and never what the user typed, goes on the command line."""
    try:
        installed = json.loads(subprocess.run([program, "--solvers-json"], capture_output=True, check=True).stdout)
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise SpecError(f"{program} cannot list its solvers", None, "install MiniZinc 2.6 or later") from None
    installed = [solver for solver in installed if not solver.get("isGUIApplication")]
    installed.sort(key=lambda solver: not solver.get("extraInfo", {}).get("isDefault"))
    names = [solver["id"].rpartition(".")[2] for solver in installed]
    for solver, name in zip(installed, names, strict=True):
        if not wanted or wanted.lower() in map(
            str.lower, [name, solver["id"], solver["name"], *solver.get("tags", [])]
        ):
            return dict(solver, short_name=name)
    advice = (
        "install the solver for MiniZinc: the bundle at minizinc.org has several, and Debian's `flatzinc` is Gecode"
    )
    message = f"MiniZinc has no solver '{wanted or 'by default'}'; it has {', '.join(names) or 'none'}"
    raise SpecError(message, None, did_you_mean(wanted or "", names), advice)


def _flags(job: Job, solver: dict[str, Any]) -> list[str]:
    takes = solver.get("stdFlags", [])
    flags = ["--solver", solver["id"], "--json-stream"]
    if job.goal in ("all", "count"):
        if "-a" not in takes or "mip" in solver.get("tags", []):
            raise SpecError(f"MiniZinc's {solver['short_name']} cannot count or list solutions", None, "try gecode")
        flags.append("-a")
    elif job.goal == "optimum":
        flags.append("--intermediate")
    if job.budget.seconds is not None:  # in case this process is killed before it can end the child
        flags += ["--time-limit", str(math.ceil(1000 * min(job.budget.seconds + 1, 10**6)))]
    for flag, values in {"-s": [], "-r": [str(job.seed % 2**31)], "-p": [str(job.workers)]}.items():
        if flag in takes:
            flags += [flag, *values]
    return flags


def _follow(job: Job, minizinc: Child, solver: dict[str, Any]) -> Outcome:
    stats: dict[str, int | float | str] = {"solver": f"{solver['name']} {solver['version']}"}
    status, complaint, best = None, None, math.inf
    for line in minizinc.output:
        match _message(line):
            case {"type": "solution", "output": {"default": shown}}:
                decisions = json.loads(shown)
                if job.goal == "optimum" and job.flat.objective is not None:
                    if (objective := job.flat.completed(decisions)[job.flat.objective]) >= best:
                        continue
                    best = objective
                if not job.report(np.array([decisions], dtype=np.int64)) or job.goal == "first":
                    return Outcome(False, stats=stats)
            case {"type": "statistics", "statistics": figures}:
                job.budget.pulse.add(max(int(figures.get("nodes", 0)) - job.budget.pulse.nodes(), 0))
                bound = figures.get("objectiveBound")
                is_bound = job.goal == "optimum" and isinstance(bound, int | float) and math.isfinite(bound)
                if is_bound and not job.report_bound(math.ceil(bound - _TOLERANCE * max(1, abs(bound)))):
                    return Outcome(False, stats=stats)
            case {"type": "status", "status": reached}:
                status = reached
            case {"type": "error", "message": message}:
                complaint = " ".join(str(message).split())
    if (complaint or status == "ERROR") and not job.budget.exhausted():
        reason = complaint or minizinc.last_words()
        if "invalid integer literal" in reason:
            reason = "the model has numbers past its 32 bits"
        raise SpecError(f"MiniZinc's {solver['short_name']} failed: {reason}", None, "narrow the domains, or use cpsat")
    is_proved = status in _PROVED
    gave_up = not is_proved and not job.budget.exhausted()
    return Outcome(
        is_proved, stats=stats, note=f"MiniZinc gave up {minizinc.last_words()}".strip() if gave_up else None
    )


def _message(line: bytes) -> Any:
    """A solver may print other lines, and one that is stopped may leave half a line."""
    try:
        return json.loads(line)
    except ValueError:
        return None
