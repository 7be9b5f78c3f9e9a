"""A digest of the problem that a spec poses, for stored files to name it by.

Later releases must give the same digest, so it reads only what the user wrote, under the language's own keys.
"""

from __future__ import annotations

import hashlib
import json
import re

from modeling.source import Text
from modeling.spec import first_wording
from modeling.spec.fields import Listed, Section
from modeling.spec.schema import GameSpec, Spec
from modeling.spec.xcsp_defines import XCSP_DEFINES

_BESIDE_THE_PROBLEM = {
    *("version", "name", "about", "expects", "view", "hints", "symmetries", "heuristics", "evaluations", "agents")
}

_WORDING = ("aliases", "reason")

_RULES_OF_A_GAME = ("players", "state", "first", "moves", "chance", "end", "repetition")


def fingerprint(spec: Spec) -> str:
    written = {key: value for key, value in _given(spec).items() if key not in _BESIDE_THE_PROBLEM}
    written["params"] = {name: _plain(value) for name, value in spec.params.items()}
    if spec.define == XCSP_DEFINES:
        written["define"] = _plain(first_wording.XCSP_DEFINES)
    return hashlib.sha256(json.dumps(written, sort_keys=True).encode()).hexdigest()


def _given(section: Section) -> dict[str, object]:
    """Keys at their defaults are left out, so that adding one to the language changes no digest."""
    return {
        field.alias or name: _plain(getattr(section, name))
        for name, field in type(section).model_fields.items()
        if name not in ("place", "params", *_WORDING) and getattr(section, name) != field.default
    }


def _plain(value: object) -> object:
    """Mappings become lists of pairs, since their order matters."""
    match value:
        case Text():
            return first_wording.TEXTS.get(value, value)
        case str() | int() | float() | None:
            return value
        case Section():
            return _given(value)
        case Listed():
            return _plain(value.values)
        case dict():
            return {"pairs": [[_plain(key), _plain(item)] for key, item in value.items()]}
        case tuple() | list():
            return list(map(_plain, value))
    return {"number": str(value)}


def rules_of(spec: GameSpec) -> dict[str, object]:
    """What decides how a game is played: its rules, and the defines and params that they lead to, each by its name."""
    given = _given(spec)
    rules = {f"`{key}`": given.get(key) for key in _RULES_OF_A_GAME}
    unread = {str(name): (f"the param '{name}'", _plain(value)) for name, value in spec.params.items()}
    for name, body in (*spec.define.items(), *spec.features.items()):
        unread[name.partition("(")[0].strip()] = f"the define '{name}'", _plain(body)
    reached = list(rules.values())
    for written in reached:
        for word in re.findall(r"\w+", repr(written).replace("\\n", " ")):
            if word in unread:
                part, meaning = unread.pop(word)
                rules[part] = meaning
                reached.append(meaning)
    return rules
