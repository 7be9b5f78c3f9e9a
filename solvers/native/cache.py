"""Machine code on disk. The cache only saves time: whatever is wrong with it, the code is built again."""

import hashlib
import os
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs

_HEADER = b"queenside object 1\n"
_CHECKSUM_BYTES = 32
_LOCK_SECONDS = 120
_NAME_DIGITS = 32
MOST_FILES = 2000


def read(key: str) -> bytes | None:
    try:
        stored = _path(key).read_bytes()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(_path(key))  # pruning goes by the time of last use
    code = stored[len(_HEADER) + _CHECKSUM_BYTES :]
    return code if stored == _sealed(key, code) else None


def read_or_build(key: str, build: Callable[[], bytes]) -> bytes:
    """Of several processes that miss at once, one builds and the others wait for it."""
    if code := read(key):
        return code
    from filelock import FileLock

    path = _path(key)
    with ExitStack() as held:
        with suppress(OSError):
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            held.enter_context(FileLock(path.with_suffix(".lock"), timeout=_LOCK_SECONDS))
        if code := read(key):
            return code
        code = build()
        with suppress(OSError):
            draft = path.with_suffix(f".{os.getpid()}.draft")
            draft.write_bytes(_sealed(key, code))
            draft.replace(path)
            _prune(path.parent)
        return code


def _prune(folder: Path) -> None:
    """Every edit to a spec's rules adds code, so the least recently used goes. Other people's files are left alone."""
    patterns = ("[0-9a-f]" * _NAME_DIGITS + suffix for suffix in (".object", ".lock", ".*.draft"))
    files = [file for pattern in patterns for file in folder.glob(pattern)]
    for file in sorted(files, key=os.path.getmtime)[:-MOST_FILES]:
        file.unlink(missing_ok=True)


def _path(key: str) -> Path:
    folder = os.environ.get("QUEENSIDE_CACHE") or platformdirs.user_cache_dir("queenside")
    return Path(folder, hashlib.sha256(key.encode()).hexdigest()[:_NAME_DIGITS] + ".object")


def _sealed(key: str, code: bytes) -> bytes:
    return _HEADER + hashlib.sha256(key.encode() + code).digest() + code
