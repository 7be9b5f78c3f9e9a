"""Finding a backend by its name, among ours and those of other packages."""

from __future__ import annotations

from modeling.errors import SpecError, did_you_mean
from solvers.core.backends import BACKENDS, Backend


def known_backends() -> dict[str, Backend]:
    return BACKENDS


def canonical(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def find_backend(text: str) -> tuple[Backend, str]:
    """The backend that `name` or `name:settings` names, and the settings."""
    if not isinstance(text, str):
        raise TypeError(f"expected one backend's name, not {type(text).__name__}; `compare` takes several")
    name, _, settings = text.partition(":")
    if backend := BACKENDS.get(canonical(name)):
        return backend, settings
    raise SpecError(f"there is no backend '{name}'", None, did_you_mean(name, BACKENDS) or "see `solve backends`")


def split_backends(text: str) -> list[str]:
    """The backends of `a,b:x=1,y=2,c`. After a colon, commas part options until the next backend's name."""
    backends: list[str] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        is_backend = ":" in piece.partition("=")[0] or canonical(piece) in known_backends()
        if backends and ":" in backends[-1] and not is_backend:
            backends[-1] += f",{piece}"
        else:
            backends.append(piece)
    return backends
