"""The specs that ship with the package, and finding a spec by path or by name."""

from __future__ import annotations

import os
from pathlib import Path

from modeling.confinement import check_readable, may_read
from modeling.errors import SpecError, did_you_mean

BUNDLED = Path(__file__).parents[2] / "specs"  # not found by importing, since a user's own `specs` folder would hide it


def bundled_paths() -> dict[str, Path]:
    """The file of each bundled spec, by name."""
    return {file.stem: file for file in sorted(BUNDLED.glob("*.yaml"))}


def is_bundled(path: Path) -> bool:
    return path.suffix == ".yaml" and os.path.realpath(path.parent) == os.path.realpath(BUNDLED)


def find_spec(spec: str | os.PathLike[str], beside: Path | None = None) -> Path:
    """The file at this path, or else the bundled spec of this name. `beside` is the file that names it."""
    if "\n" in os.fspath(spec):
        raise SpecError("expected a spec's path or name, not its text", None, "in Python, `modeling.loads` takes text")
    path = (beside.parent if beside else Path()) / spec
    is_file = may_read(path) and os.path.exists(path) and not path.is_dir()  # noqa: PTH110
    if is_file and not (beside and beside.exists() and path.samefile(beside)):
        return path
    if (name := os.fspath(spec).removesuffix(".yaml") + ".yaml") in os.listdir(BUNDLED):  # noqa: PTH208 (it is quicker)
        return BUNDLED / name
    if path == beside:
        return path
    check_readable(path)
    check_readable(path.parent)
    nearby = [Path(spec).parent / file.name for file in path.parent.glob("*.*")] if os.path.isdir(path.parent) else []  # noqa: PTH112
    close = did_you_mean(spec, [*bundled_paths(), *nearby])
    raise SpecError(f"'{spec}' is neither a file nor a bundled spec", None, close)
