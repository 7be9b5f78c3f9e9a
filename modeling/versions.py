"""Each stored format has a version, and a release reads all up to its own."""

from __future__ import annotations

from modeling.errors import SpecError
from modeling.source import Place


def check_version(what: str, version: object, newest: int, place: Place | None = None) -> None:
    """`what` names the file or its contents. Call it first, since a newer format may differ in every other way."""
    if type(version) is not int or version < 1:
        raise SpecError(f"the `version` of {what} should be a whole number from 1, not {version!r}", place)
    if version > newest:
        message = f"{what} has version {version}, and this release reads up to version {newest}"
        raise SpecError(message, place, "upgrade queenside")
