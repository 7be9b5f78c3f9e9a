"""`FILE.py:NAME`, the user's own function or object.

Only the command line and a Python caller may give such a reference. Text from a spec or a saved file never comes here.
"""

from __future__ import annotations

import re
import sys
import threading
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from modeling.confinement import check_runnable
from modeling.errors import SpecError, did_you_mean
from modeling.spelling import option
from solvers.api.engine import Engine
from solvers.core.backends import Backend
from solvers.core.foreign import failure
from solvers.core.own_backends import own_backend
from solvers.core.registry import find_backend

_REFERENCE = re.compile(r"(?P<file>(?:[a-z]:)?[^:]+\.py)(?::(?P<name>.*))?", re.IGNORECASE)
_modules: dict[tuple[Path, bytes], ModuleType] = {}
_folders: set[Path] = set()
_loading = threading.RLock()


def is_reference(text: object) -> bool:
    """Also for `FILE.py` alone, so that `loaded` can say what is missing."""
    return isinstance(text, str) and bool(_REFERENCE.fullmatch(text.strip()))


def resolved(given: Any, role: str = "", method: str = "") -> Any:
    """What a reference names, which for a role must be callable or have the method. Anything else stays as it is."""
    if not is_reference(given):
        return given
    found = loaded(given)
    if role and not callable(found) and not hasattr(found, method):
        raise SpecError(f"{given} is {type(found).__name__}, but {role} is a function, or has a method `{method}`")
    return found


def backend_of(given: Any) -> tuple[Backend, str]:
    """`find_backend`, which here also takes a reference."""
    if isinstance(given, Engine):
        raise TypeError(f"{given!r} is an agent, so give it as {option('agent')}; a backend is named by text")
    if not is_reference(given):
        return find_backend(given)
    try:
        return own_backend(loaded(given)), ""
    except TypeError as error:
        raise SpecError(f"{given}: {error}") from None


def loaded(text: str) -> Any:
    """What `FILE.py:NAME` names. The file is run once, and can import the modules beside it."""
    if not (reference := _REFERENCE.fullmatch(text.strip())):
        raise SpecError(f"expected FILE.py:NAME, not '{text}'")
    file, name = reference["file"], reference["name"]
    with _loading:
        module = _module_of(file)
    if name and hasattr(module, name):
        return getattr(module, name)
    own = [key for key, each in vars(module).items() if getattr(each, "__module__", None) == module.__name__]
    message = f"{file} has no '{name}'" if name else f"say which part of {file} to use, as in {file}:NAME"
    raise SpecError(message, None, did_you_mean(name or "", own) or f"it defines {', '.join(own) or 'no function'}")


def _module_of(file: str) -> ModuleType:
    check_runnable(file)
    path = Path(file).expanduser().resolve()
    try:
        source = path.read_bytes()
    except OSError as error:
        raise SpecError(f"cannot read {file}: {error.strerror}") from None
    if (path, source) not in _modules:
        _modules[path, source] = _run(path, source, file)
    return _modules[path, source]


def _run(path: Path, source: bytes, shown: str) -> ModuleType:
    _forget_namesakes(path.parent)
    spec = spec_from_file_location(_free_name(path), path)
    if spec is None:
        raise SpecError(f"cannot read {shown}: its name must end in .py")
    module = sys.modules[spec.name] = module_from_spec(spec)
    folder = str(path.parent)
    sys.path.insert(0, folder)
    try:
        exec(compile(source, shown, "exec", dont_inherit=True), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[spec.name]
        raise failure(f"loading {shown}", error) from error
    finally:
        sys.path.remove(folder)
    if folder not in sys.path:
        sys.path.append(folder)  # last, so that a file such as constraint.py cannot stand in for a library of ours
    return module


def _forget_namesakes(folder: Path) -> None:
    """Two students' folders may each have a helpers.py, and each must get its own."""
    others = _folders - {folder}
    _folders.add(folder)
    for name, module in list(sys.modules.items()) if others else ():
        file = Path(getattr(module, "__file__", None) or "")
        if file.parent in others and (folder / file.name).exists():
            del sys.modules[name]


def _free_name(path: Path) -> str:
    """The file's own name, under which other processes can import it, unless another module has that name."""
    if path.stem.isidentifier() and path.stem not in sys.modules:
        rival = find_spec(path.stem)
        if rival is None or Path(rival.origin or "").resolve() == path:
            return path.stem
    return f"_user_code_{len(_modules)}"
