"""The propagators, one to a module.

A propagator removes values that no solution of its constraint has, and is False when there is no solution left.
It need not remove them all at once, as its own changes wake it again. But when all its variables are fixed it must tell
whether the constraint holds, and when a definition's inputs are fixed it must fix the target.
It can spare itself runs with `store.agenda`'s `settle`, `listen_for` and `retire`.

To add one, add a module: mark its function with `@propagator`, and the one that posts it with `@posts`.
Its variables are all that it reasons from, so their domains explain whatever it does. A function marked with
`@explains` can give a shorter reason, from which more is learned.
"""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):  # in alphabetical order, so every process numbers the kinds alike
    import_module(f"{__name__}.{_module.name}")
