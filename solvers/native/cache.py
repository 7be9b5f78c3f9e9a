"""Machine code and tables on disk. The cache only saves time: whatever is wrong with it, they are built again."""

import hashlib
import os
import re
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from itertools import accumulate
from pathlib import Path

import platformdirs

from solvers.native.privacy import Exposed, claim, is_private

_HEADER = b"queenside object 1\n"
_CHECKSUM_BYTES = 32
_LOCK_SECONDS = 120
_NAME_DIGITS = 32
_OWN_NAME = re.compile(rf"[0-9a-f]{{{_NAME_DIGITS}}}\.(object|lock|.*\.draft)")
_BLOCK_BYTES = 4096
MOST_FILES = 2000
MOST_BYTES = 2 * 2**30


def read(key: str) -> bytes | None:
    try:
        with (path := _path(key)).open("rb", buffering=0) as file:
            if not is_private(os.fstat(file.fileno())):
                return None
            seal, content = file.read(len(_HEADER) + _CHECKSUM_BYTES), file.read()
    except OSError:
        return None
    with suppress(OSError):
        os.utime(path)  # pruning goes by the time of last use
    return content if seal == _seal(key, content) else None


def write(key: str, content: bytes | memoryview) -> None:
    with suppress(OSError):
        _store(_path(key), _seal(key, content), content)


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
        write(key, code := build())
        return code


def why_unused() -> str | None:
    """A note for the user, if the folder is not safe to load code from."""
    with suppress(OSError):
        try:
            _folder()
        except Exposed as reason:
            return f"machine code was compiled without the cache, since {reason} (QUEENSIDE_CACHE names another folder)"
    return None


def usable_folder() -> Path:
    """The folder, for work that is done only to fill it. It raises `OSError` if nothing could be kept there."""
    with tempfile.TemporaryFile(dir=(folder := _folder())):
        return folder


def _store(path: Path, *parts: bytes | memoryview) -> None:
    takes_room = not path.exists() or sum(memoryview(part).nbytes for part in parts) > _BLOCK_BYTES
    handle, draft = tempfile.mkstemp(".draft", f"{path.stem}.", path.parent)  # private, whatever the umask
    try:
        with os.fdopen(handle, "wb") as file:
            file.writelines(parts)
        Path(draft).replace(path)  # Windows refuses while another process reads the old file
    finally:
        Path(draft).unlink(missing_ok=True)
    if takes_room:  # pruning reads the whole folder, which a small record that is often replaced need not pay for
        _prune(path.parent)


def _prune(folder: Path) -> None:
    """Every edit to a spec's rules adds code, so the least recently used goes. Other people's files are left alone."""
    files = [file for file in os.scandir(folder) if _OWN_NAME.fullmatch(file.name)]
    files.sort(key=lambda file: file.stat().st_mtime, reverse=True)
    for newer, size in enumerate(accumulate(file.stat().st_size for file in files)):
        if newer >= MOST_FILES or size > MOST_BYTES:
            Path(files[newer]).unlink(missing_ok=True)


def _folder() -> Path:
    folder = Path(os.path.realpath(os.environ.get("QUEENSIDE_CACHE") or platformdirs.user_cache_dir("queenside")))
    claim(folder)
    return folder


def _path(key: str) -> Path:
    return _folder() / (hashlib.sha256(key.encode()).hexdigest()[:_NAME_DIGITS] + ".object")


def _seal(key: str, content: bytes | memoryview) -> bytes:
    checksum = hashlib.sha256(key.encode())
    checksum.update(content)
    return _HEADER + checksum.digest()
