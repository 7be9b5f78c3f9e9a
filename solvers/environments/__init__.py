"""A loaded game as an environment for reinforcement learning."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from modeling import limits
from modeling.errors import SpecError
from modeling.rules.game import GameModel
from solvers.core.question import whole

if TYPE_CHECKING:
    from solvers.environments.aec import GameEnv


def pettingzoo_env(
    game: Any,
    *,
    render_mode: Literal["ansi", "human"] | None = None,
    max_moves: int = limits.GAME_LENGTH,
    actions: int | None = None,
) -> GameEnv:
    """The game with PettingZoo's AEC interface. It is truncated after `max_moves`, chance's included.

    With `actions`, there are so many, and an action is a move's place among the legal ones, sorted by label.
    """
    if not isinstance(game, GameModel):
        raise TypeError(f"pettingzoo_env() takes a game from modeling.load, not {type(game).__name__}")
    if render_mode not in (None, "ansi", "human"):
        raise SpecError(f"render_mode is 'ansi', 'human' or None, not {render_mode!r}")
    try:
        from solvers.environments.aec import GameEnv
    except ModuleNotFoundError as error:
        if error.name not in ("pettingzoo", "gymnasium"):
            raise
        raise SpecError("this needs PettingZoo", None, "install it with: pip install 'queenside[pettingzoo]'") from None
    from solvers.environments.actions import ByPlace, action_space

    space = action_space(game) if actions is None else ByPlace(whole(1, limits.MOVES)("actions", actions))
    return GameEnv(game, space, whole(1)("max_moves", max_moves), render_mode)
