"""What a spec's view makes of a state."""

from functools import lru_cache
from typing import Any

from modeling.errors import SpecError
from modeling.expressions.evaluator import State
from modeling.rules.visibility import Seen
from modeling.views.drawings import Lines, Picture
from modeling.views.painter import Painter


@lru_cache(maxsize=16)
def painter(model: Any, viewer: str | None = None) -> Painter:
    return Painter(model.scope, model.spec.view, viewer)


def board_pictures(model: Any, state: State) -> list[Picture]:
    """Those to play on. Without a view, each list is a row of cells, which can be clicked."""
    if model.spec.view:
        return pictures(model, state)
    return painter(model).listing(state.veiled() if isinstance(state, Seen) else state, as_boards=True)


def pictures(model: Any, state: State) -> list[Picture]:
    """A view that fails, or is too large, must not cost the answer: the plain values are shown in its place.

    Given what `seen_by` gives, it draws for that player.
    """
    own = painter(model, state.viewer) if isinstance(state, Seen) else painter(model)
    state = state.veiled() if isinstance(state, Seen) else state
    try:
        drawn = own.pictures(state)
    except SpecError as error:
        return [*own.listing(state), Picture("The view failed", Lines(str(error).splitlines()))]
    return drawn if all(picture.drawing for picture in drawn) else [*drawn, *own.listing(state)]
