"""A game's features or state, as a trained file records them."""

from __future__ import annotations

import hashlib
import json
import re
from collections.abc import Iterator, Mapping

from modeling.rules.game import GameModel
from modeling.source import Text

PLAYERS = "the players"
"""Among the fingerprints of a state."""


def fingerprints(model: GameModel) -> dict[str, str]:
    """For each feature, a digest of its text and of the defines and params that it uses. Layout does not count."""
    return {name: digest(dict(_sources(model, name, set()))) for name in model.features}


def state_fingerprints(model: GameModel) -> dict[str, str]:
    """The same for the encoding of the state, which the rules and the start do not affect."""
    state = {name: digest([list(map(list, v.dimensions)), v.domain.values]) for name, v in model.state.items()}
    return {**state, PLAYERS: digest(model.players)}


def digest(facts: object) -> str:
    return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()[:12]


def _sources(model: GameModel, name: str, seen: set[str]) -> Iterator[tuple[str, object]]:
    seen.add(name)
    if name in model.spec.params:
        yield name, model.spec.params[Text(name)]
    elif name in model.scope.defines:
        _, parameters, body = model.scope.defines[name]
        words = re.findall(r"\w+|\S", re.sub(r"(?m)(^|\s)#.*", "", body))
        yield name, [*parameters, *words]
        for word in words:
            if word not in seen:
                yield from _sources(model, word, seen)


def difference(trained: Mapping[str, str], present: Mapping[str, str]) -> str | None:
    """Why weights for one set of features do not suit another."""
    for names, complaint in (
        ([name for name in trained if name not in present], "this game has no"),
        ([name for name in present if name not in trained], "it knows nothing of"),
        ([name for name in trained if trained[name] != present.get(name)], "this game has another definition of"),
    ):
        if names:
            return f"{complaint} {', '.join(names[:5])}" + ", …" * (len(names) > 5)
    return None if list(trained) == list(present) else "this game has them in another order"
