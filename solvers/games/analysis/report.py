"""What the results of the analyses share."""

import html

from solvers.core.result import Result


class GameReport(Result):
    """Figures about a game or an agent. There is no position to draw, so a notebook shows them as text."""

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(repr(self))}</pre>"
