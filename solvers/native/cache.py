"""Machine code on disk. The cache only saves time: whatever is wrong with it, the code is built again."""

import hashlib
import os
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs

from solvers.native.privacy import Exposed, claim, is_private

_HEADER = b"queenside object 1\n"
_CHECKSUM_BYTES = 32
_LOCK_SECONDS = 120
_NAME_DIGITS = 32
MOST_FILES = 2000


def read(key: str) -> bytes | None:
    try:
        with (path := _path(key)).open("rb") as file:
            if not is_private(os.fstat(file.fileno())):
                return None
            stored = file.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # pruning goes by the time of last use
    code = stored[len(_HEADER) + _CHECKSUM_BYTES :]
    return code if stored == _sealed(key, code) else None


def read_or_build(key: str, build: Callable[[], bytes]) -> bytes:
    """Of several processes that miss at once, one builds and the others wait for it."""
    if code := read(key):
        return code
    from filelock import FileLock

    with ExitStack() as held:
        with suppress(OSError):
            held.enter_context(FileLock(_path(key).with_suffix(".lock"), timeout=_LOCK_SECONDS, mode=0o600))
        if code := read(key):
            return code
        code = build()
        with suppress(OSError):
            _store(_path(key), _sealed(key, code))
        return code


def why_unused() -> str | None:
    """A note for the user, if the folder is not safe to load code from."""
    with suppress(OSError):
        try:
            _folder()
        except Exposed as reason:
            return f"machine code was compiled without the cache, since {reason} (QUEENSIDE_CACHE names another folder)"
    return None


def _store(path: Path, content: bytes) -> None:
    handle, draft = tempfile.mkstemp(".draft", f"{path.stem}.", path.parent)  # private, whatever the umask
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)  # Windows refuses while another process reads the old file
    finally:
        Path(draft).unlink(missing_ok=True)
    _prune(path.parent)


def _prune(folder: Path) -> None:
    """Every edit to a spec's rules adds code, so the least recently used goes. Other people's files are left alone."""
    patterns = ("[0-9a-f]" * _NAME_DIGITS + suffix for suffix in (".object", ".lock", ".*.draft"))
    files = [file for pattern in patterns for file in folder.glob(pattern)]
    for file in sorted(files, key=os.path.getmtime)[:-MOST_FILES]:
        file.unlink(missing_ok=True)


def _folder() -> Path:
    folder = Path(os.path.realpath(os.environ.get("QUEENSIDE_CACHE") or platformdirs.user_cache_dir("queenside")))
    claim(folder)
    return folder


def _path(key: str) -> Path:
    return _folder() / (hashlib.sha256(key.encode()).hexdigest()[:_NAME_DIGITS] + ".object")


def _sealed(key: str, code: bytes) -> bytes:
    return _HEADER + hashlib.sha256(key.encode() + code).digest() + code
