"""One of our agents, as a Python caller names it."""

from __future__ import annotations

from typing import Any

from solvers.core.foreign import name_of


class Engine:
    """An agent with its options as keywords, so that `evaluation` can be a function: `Engine("alphabeta", depth=3)`."""

    def __init__(self, agent: str, /, *, evaluation: Any = None, **options: object) -> None:
        if not isinstance(agent, str):
            raise TypeError(f"Engine takes a name, such as 'alphabeta', not {type(agent).__name__}")
        self.evaluation = None if isinstance(evaluation, str) else evaluation
        options["evaluation"] = None if evaluation is None else name_of(evaluation)
        settings = [f"{key}={value}" for key, value in options.items() if value is not None]
        self.name = self._spelled(agent, settings)
        self.text = self.name if self.evaluation is None else self._spelled(agent, settings[:-1])

    @staticmethod
    def _spelled(agent: str, settings: list[str]) -> str:
        return f"{agent}{',' if ':' in agent else ':'}{','.join(settings)}" if settings else agent

    def __repr__(self) -> str:
        return f"Engine({self.name!r})"
