"""What a spec's view makes of a state."""

from functools import lru_cache
from typing import Any

from modeling.errors import SpecError
from modeling.expressions.evaluator import State
from modeling.views.drawings import Lines, Picture
from modeling.views.painter import Painter


@lru_cache(maxsize=4)
def painter(model: Any) -> Painter:
    return Painter(model.scope, model.spec.view)


def pictures(model: Any, state: State) -> list[Picture]:
    """A view that fails, or is too large, must not cost the answer: the plain values are shown in its place."""
    try:
        drawn = painter(model).pictures(state)
    except SpecError as error:
        return [*painter(model).listing(state), Picture("The view failed", Lines(str(error).splitlines()))]
    return drawn if all(picture.drawing for picture in drawn) else [*drawn, *painter(model).listing(state)]
