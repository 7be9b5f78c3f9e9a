import os
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from modeling.errors import SpecError
from solvers.cli.interrupts import CTRL_C
from solvers.cli.options import Json
from solvers.cli.printing import say
from solvers.core.saved import RESULT_VERSION
from solvers.report.streams import as_json as json_of

EXAMPLES = """
solve web
solve web connect4
solve web homework/ --port 9000 --no-browser
"""


def command(
    place: Annotated[
        str, Argument(metavar="[FOLDER or SPEC]", help="By default, the current folder.", show_default=False)
    ] = ".",
    port: Annotated[
        int | None, Option("--port", metavar="N", min=0, max=65535, help="Listen on this port; 0 is any free one.")
    ] = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    as_json: Json = False,
) -> None:
    """Edit, solve and play specs in a browser, until Ctrl-C.

    Only this machine can connect, and only with the token in the address. Nothing outside the folder is read or saved.
    """
    if not find_spec("nicegui"):
        note = 'install it from the folder of Queenside with: pip install ".[web]"'
        raise SpecError("the workbench needs the extra `web`, which is not installed", None, note)

    def announce(address: str, folder: Path) -> None:
        if as_json:
            say(json_of({"version": RESULT_VERSION, "url": address, "folder": str(folder)}))
        else:
            say(f"the workbench for {folder} is at", f"  {address}", "Ctrl-C ends it")
        sys.stdout.flush()

    with suppress(KeyboardInterrupt), CTRL_C.raised():
        os.environ.setdefault("MATPLOTLIB", "false")  # or NiceGUI imports it, which only the workers need
        from solvers.web.server import serve

        serve(place, port, not no_browser, announce)
