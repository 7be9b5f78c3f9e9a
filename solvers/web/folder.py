"""The files that the workbench lists, opens and saves."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from filelock import SoftFileLock, Timeout

from modeling.confinement import is_inside
from modeling.errors import SpecError
from modeling.formats.data import FORMATS
from modeling.spec.bundled import bundled_paths, is_bundled
from modeling.spec.files import read_source, unpacked
from solvers.core.files import check_writable, replacing_bytes

EDITED_BYTES = 500_000
"""The page's connection takes a megabyte at a time. More belongs in a data file."""
_MOST_ENTRIES = 5000
_DEPTH = 3
_LOCK_SECONDS = 3
_SPECS = (".yaml", ".yml")
_DATA = (".txt", ".dat", *(suffix for suffixes in FORMATS.values() for suffix in suffixes))
_SECTION = re.compile(rb"""(?m)^(\xef\xbb\xbf)?[{"']{0,2}(kind|extends|variables|constraints|state|moves)["']? *:""")


class Changed(SpecError):
    """The file is not the one that the edits began from."""


@dataclass(frozen=True)
class SpecFile:
    """A path within the folder, with forward slashes, or a bundled name."""

    name: str
    is_bundled: bool = False

    @property
    def query(self) -> dict[str, str]:
        return {"example" if self.is_bundled else "file": self.name}

    @property
    def path(self) -> str:
        """From the folder."""
        return str(bundled_paths()[self.name]) if self.is_bundled else self.name


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))

    def files(self) -> list[str]:
        """Those near the top, less any that are hidden or are links to somewhere else."""
        paths = islice(_beneath(self.root), _MOST_ENTRIES)
        kept = (path for path in paths if is_inside(path, self.root) and os.path.isfile(path))  # noqa: PTH113
        return [path.relative_to(self.root).as_posix() for path in kept]

    def specs(self) -> list[SpecFile]:
        """In a clone of Queenside, the bundled ones are not listed twice."""
        names = (name for name in self.files() if "/" not in name or not is_bundled(self.root / name))
        return [SpecFile(name) for name in names if _is_spec(self.root / name)]

    def data_and_agents(self) -> tuple[list[str], list[str]]:
        """The files that may hold params, and those of trained agents."""
        paths = {name: self.root / name for name in self.files() if unpacked(Path(name)).suffix.lower() in _DATA}
        agents = [name for name, path in paths.items() if name.endswith(".json") and b'"format"' in _start(path, 40)]
        return [name for name, path in paths.items() if name not in agents and not _is_spec(path)], agents

    def read(self, file: SpecFile) -> tuple[str, str]:
        """The text, and the version that a later save must find."""
        if file.is_bundled:
            if file.name not in bundled_paths():
                raise SpecError(f"there is no bundled spec '{file.name}'")
            return read_source(Path(file.path)).text, ""
        path = self._path(file.name)
        if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
            raise SpecError(f"there is no file {file.name}")
        if path.stat().st_size > EDITED_BYTES:
            note = "move its data to a file of its own, or solve it from the command line"
            raise SpecError(f"{file.name} is larger than the editor's limit of {EDITED_BYTES:,} bytes", None, note)
        version = _version(path)  # first, so that a change in between is taken for a newer file
        return read_source(path).text, version

    def save(self, name: str, text: str, version: str = "") -> str:
        """Replace the file of this version, or without one make a new file. Gives the new version."""
        path = self._path(name)
        check_writable(path)
        if os.path.lexists(path) and not path.is_file():
            raise SpecError(f"{name} is not a plain file")
        line_end = "\r\n" if b"\r\n" in _start(path) else "\n"
        content = text.replace("\n", line_end).encode(errors="replace")
        with _locked(path), replacing_bytes(path) as draft:
            draft.write(content)
            draft.flush()
            os.fsync(draft.fileno())
            if _version(path) not in (version, ""):
                raise Changed(f"{name} has changed on disk since it was opened" if version else f"{name} exists")
        return hashlib.sha256(content).hexdigest()

    def _path(self, name: str) -> Path:
        """With links followed. Hidden folders are left alone, since other programs take orders from YAML in them."""
        if not name.isprintable() or not is_inside(self.root / name, self.root):
            raise SpecError(f"{name} is outside the folder")
        path = Path(os.path.realpath(self.root / name))
        if not is_inside(path, self.root) or any(part.startswith(".") for part in path.relative_to(self.root).parts):
            raise SpecError(f"{name} is hidden, or is outside the folder")
        if path.suffix.lower() not in _SPECS:
            raise SpecError(f"the name of a spec ends in .yaml, unlike {name}")
        return path


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Or two saves could both find the old version before either had replaced it. A soft lock leaves no file behind."""
    lock = path.with_name(f".{path.name[:100]}.lock")
    try:
        held = SoftFileLock(lock).acquire(_LOCK_SECONDS)
    except Timeout:
        raise SpecError(f"another program is saving {path.name}: try again, or else delete {lock.name}") from None
    except OSError as error:
        raise SpecError(f"cannot write {path.name}: {error.strerror}") from None
    with held:
        yield


def _beneath(root: Path) -> Iterator[Path]:
    """Level by level, so that a large tree cannot crowd out what lies at the top."""
    folders = [root]
    for _ in range(_DEPTH):
        entries, folders = (entry for folder in folders for entry in _entries(folder)), []
        for entry in entries:
            yield entry
            is_foreign = entry.name in ("node_modules", "__pycache__") or os.path.lexists(entry / "pyvenv.cfg")
            if os.path.isdir(entry) and not entry.is_symlink() and not is_foreign:  # noqa: PTH112
                folders.append(entry)


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(path for path in folder.iterdir() if not path.name.startswith(".") and path.name.isprintable())
    except OSError:
        return []


def _start(path: Path, size: int = EDITED_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError:
        return b""


def _is_spec(path: Path) -> bool:
    """Rather than data. A spec with mistakes must still be found."""
    return path.suffix.lower() in _SPECS and bool(_SECTION.search(start := _start(path)) or not start.strip())


def _version(path: Path) -> str:
    """Of the content, since two saves can fall within one tick of a file system's clock. Empty for no file."""
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise SpecError(f"cannot read {path.name}: {error.strerror}") from None
