"""A count's progress in a file: what has been counted, and the pieces that are left."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from modeling.errors import SpecError
from modeling.versions import check_version
from solvers.core.files import check_writable, replacing
from solvers.scaling.pieces import Piece, Tally

_FORMAT, _VERSION = "queenside checkpoint", 1


class Checkpoint:
    def __init__(self, path: Path, model: object) -> None:
        """`model` names what is counted, in values that JSON can hold. It must not depend on the compiler."""
        check_writable(path)
        self._path, self._model = path, _digest(model)

    def load(self) -> tuple[Tally, list[Piece]] | None:
        """None if there is nothing to resume. A file that is refused is left as it is."""
        if not self._path.is_file() or not (text := self._path.read_bytes()):
            return None
        try:
            saved = json.loads(text)
        except (ValueError, RecursionError):
            saved = None
        if not isinstance(saved, dict) or saved.get("format") != _FORMAT:
            raise self._refusal("is not a checkpoint, or is damaged")
        check_version(str(self._path), saved.get("version"), _VERSION)
        if saved.pop("checksum", None) != _digest(saved):
            raise self._refusal("is damaged")
        if saved["model"] != self._model:
            raise self._refusal("is the checkpoint of another model, or of other params or options")
        return Tally(**saved["counted"]), [Piece(*piece) for piece in saved["left"]]

    def save(self, counted: Tally, left: Iterable[Piece]) -> None:
        saved = {"format": _FORMAT, "version": _VERSION, "model": self._model, "counted": vars(counted)}
        saved["left"] = list(left)
        with replacing(self._path) as file:
            file.write(json.dumps({**saved, "checksum": _digest(saved)}))

    def _refusal(self, reason: str) -> SpecError:
        return SpecError(f"{self._path} {reason}", None, "name another file, or remove this one to start afresh")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
