"""Whether only this user can change a file or folder. Whoever can change machine code can run what they like."""

import os
import stat
import sys
from pathlib import Path

_OTHERS_WRITE = stat.S_IWGRP | stat.S_IWOTH
_ROOT = 0


class Exposed(OSError):
    """Another user could put a file in a folder, or put another folder in its place."""


def is_private(status: os.stat_result) -> bool:
    """Windows has no such modes: there, all rests on the folder's place."""
    return sys.platform == "win32" or (status.st_uid == os.geteuid() and not status.st_mode & _OTHERS_WRITE)


def claim(folder: Path) -> None:
    """Make a folder, whose path has no links, if it is missing. Raise `Exposed` if another user could change it."""
    if sys.platform == "win32":
        if not folder.is_relative_to(Path.home().resolve()):
            raise Exposed(f"{folder} is outside the user's profile")
        folder.mkdir(parents=True, exist_ok=True)
        return
    for path in [*reversed(folder.parents), folder]:
        if not path.exists():
            path.mkdir(mode=0o700, exist_ok=True)  # with `parents`, their modes would be left to the umask
        if not (is_private if path == folder else _keeps_its_entries)(path.lstat()):
            raise Exposed(f"another user owns or can write {path}")


def _keeps_its_entries(status: os.stat_result) -> bool:
    """In a sticky folder, such as /tmp, anyone may add an entry, but not rename another's."""
    is_guarded = bool(status.st_mode & stat.S_ISVTX) or not status.st_mode & _OTHERS_WRITE
    return is_guarded and status.st_uid in (_ROOT, os.geteuid())
