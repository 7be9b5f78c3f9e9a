"""Finding a backend by its name, among ours and those of other packages."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from modeling.errors import SpecError, did_you_mean
from solvers.core.backends import BACKENDS, Backend
from solvers.core.foreign import failure
from solvers.core.own_backends import own_backend

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "queenside.backends"


def known_backends() -> dict[str, Backend]:
    """Ours, and then those of other packages, which this imports. One that is broken is left out, with a warning."""
    import logging

    known = dict(BACKENDS)
    for name, entry in _plugins().items():
        try:
            known[name] = _plugged_in(name, entry)
        except SpecError as error:
            logging.getLogger(__name__).warning("warning: %s", error)
    return known


def backend_names() -> list[str]:
    """Without importing any package."""
    return [*BACKENDS, *_plugins()]


def canonical(name: str) -> str:
    return name.strip().lower().replace("_", "-")


def find_backend(given: Any) -> tuple[Backend, str]:
    """The backend that `name` or `name:settings` names, or that the user's code makes; and the settings."""
    if not isinstance(given, str):
        return own_backend(given), ""
    name, _, settings = given.partition(":")
    if backend := BACKENDS.get(canonical(name)):
        return backend, settings
    if entry := _plugins().get(canonical(name)):
        return _plugged_in(canonical(name), entry), settings
    note = did_you_mean(name, backend_names()) or "see `solve backends`"
    raise SpecError(f"there is no backend '{name}'", None, note)


def _plugins() -> dict[str, EntryPoint]:
    """Reading every package's metadata is slow, so only a name that is not ours, or a wish for all, leads here."""
    from importlib.metadata import entry_points

    return {name: entry for entry in entry_points(group=GROUP) if (name := canonical(entry.name)) not in BACKENDS}


def _plugged_in(name: str, entry: EntryPoint) -> Backend:
    try:
        return replace(own_backend(entry.load()), name=name)
    except (Exception, SystemExit) as error:
        raise failure(f"loading the backend {name} ({entry.value})", error) from error


def split_backends(text: str) -> list[str]:
    """The backends of `a,b:x=1,y=2,c`. After a colon, commas part options until the next backend's name."""
    backends: list[str] = []
    for piece in filter(None, map(str.strip, text.split(","))):
        if backends and ":" in backends[-1] and not _starts_backend(piece):
            backends[-1] += f",{piece}"
        else:
            backends.append(piece)
    return backends


def _starts_backend(piece: str) -> bool:
    name, equals, _ = piece.partition("=")
    return ":" in name or (not equals and (canonical(name) in BACKENDS or canonical(name) in _plugins()))
