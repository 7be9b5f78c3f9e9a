"""The one name space of a spec: params, defines, variables or state, and bare symbols."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction

from modeling import limits
from modeling.errors import SpecError, did_you_mean
from modeling.expressions import syntax
from modeling.expressions.declarations import Declaration, Declarations, Domain
from modeling.expressions.evaluator import Evaluator
from modeling.expressions.frame import Frame
from modeling.expressions.nodes import Apply, Constant, Define, Node, Return, Variable, walk
from modeling.expressions.steps import Steps
from modeling.expressions.symbols import Symbols
from modeling.expressions.values import Value, check_length, describe, spelled
from modeling.source import Place, Text
from modeling.spec.fields import Listed
from modeling.spec.schema import ConstraintSpec, GameSpec, Spec

_GAME_NAMES = ("mover", "opponent", "stuck")
_MOST_VERSIONS = 200  # of defines, beyond one each
_SURELY_MISSPELT = 0.8  # how alike two names are


class Scope:
    """In a constraint spec decimals are exact; in rules they are floats, which `decimals` keeps right.

    A game's `mover`, `opponent` and `stuck` are `Variable` nodes, so whoever evaluates puts them in the state.
    """

    def __init__(self, spec: Spec) -> None:
        declared = spec.variables if isinstance(spec, ConstraintSpec) else spec.state
        self.exact = isinstance(spec, ConstraintSpec)
        self.is_game = isinstance(spec, GameSpec)
        self.names_infinity = False
        self.evaluator = Evaluator()
        self.constants: dict[str, Value] = {"true": True, "false": False}
        self.constants_read: set[str] = set()
        self.symbols: set[str] = set()
        self.data_symbols = Symbols(self, spec.params)
        self.variables: dict[str, str] = {}
        """From a name as expressions spell it to its key in the state."""
        self.assignable = frozenset([] if self.exact else map(syntax.normal, declared))
        self.defines: dict[str, tuple[Text, tuple[Text, ...], Text]] = {}
        self.absent: dict[str, tuple[str, str]] = {}
        """Names that mean nothing here, though they do elsewhere: what to say of each, and what to write instead."""
        self.warnings: list[SpecError] = []
        self._roles: dict[str, str] = {}
        self._parsed: dict[tuple[str, tuple[bool, ...]], Define] = {}
        self._parsing: list[str] = []
        if isinstance(spec, GameSpec):
            self._roles.update(dict.fromkeys((*_GAME_NAMES, "players", "draw"), "a name that games reserve"))
        for name, value in spec.params.items():
            self.constants[self._claim(name, "a param", name.start)] = value if self.exact else _with_floats(value)
        if isinstance(spec, GameSpec):
            self._add_game(*self._players(spec))
        self._add_names(spec, declared)
        for variable in declared.values():
            if isinstance(variable.domain, Listed):
                self._add_symbols(variable.domain.values, variable.domain.place)
        self.declarations = Declarations(self, declared)
        self.declarations.complete()
        for define in self.defines:
            self.define(define)

    def _claim(self, name: str, role: str, place: Place) -> str:
        name = syntax.normal(name)
        if name in self._roles:
            is_listed = role == "a symbol" and self._roles[name] in ("a param", "a define")
            literal = f'a YAML list is taken literally; for the value of {name}, quote the list: "[{name}, ...]"'
            message = f"'{name}' is both {self._roles[name]} and {role}"
            raise SpecError(message, place, "rename one of them", literal * is_listed)
        self._roles[name] = role
        return name

    def _players(self, spec: GameSpec) -> tuple[Sequence[str], Place]:
        """Their names, and where those stand. An expression sees only the params."""
        if isinstance(spec.players, tuple):
            return spec.players, spec.players[-1].start if spec.players else spec.place
        note = "list their names, as in `[north, south]`, or take them from params, as in `colours[:seats]`"
        try:
            names = self.evaluator.evaluate(self.expression(spec.players), {})
        except SpecError as error:
            error.notes.append(note)
            raise
        if not isinstance(names, tuple) or not all(isinstance(name, str) for name in names):
            raise SpecError(f"`players` is a sequence of names, not {describe(names)}", spec.players.start, note)
        return names, spec.players.start

    def _add_game(self, players: Sequence[str], place: Place) -> None:
        if not 2 <= len(players) <= limits.PLAYERS or len(set(players)) < len(players):
            raise SpecError(f"a game has 2 to {limits.PLAYERS} players, with different names", place)
        self.variables.update({name: name for name in _GAME_NAMES})
        for name in ("viewer", "index"):
            self.absent[name] = (
                f"unknown name '{name}'",
                f"`visible` has it, and can pass it to a define: `seen({name})`",
            )
        if len(players) > 2:
            del self.variables["opponent"]
            self.absent["opponent"] = (
                f"`opponent` needs exactly two players, and this game has {len(players)}",
                "the following player is `next_player(mover)`",
            )
        self.constants.update(players=tuple(map(str, players)), draw="draw")
        self._add_symbols(players, place)
        self.symbols.add("draw")

    def _add_names(self, spec: Spec, declared: Iterable[Text]) -> None:
        for name in declared:
            _check_name(name)
            self.variables[self._claim(name, "a variable" if self.exact else "state", name.start)] = str(name)
        for head, body in spec.define.items():
            name, parameters = syntax.head(head)
            self.defines[self._claim(name, "a define", name.start)] = name, parameters, body
        for name, body in spec.features.items() if isinstance(spec, GameSpec) else ():
            _check_name(name)
            self.defines[self._claim(name, "a feature", name.start)] = name, (), body

    def _add_symbols(self, values: Iterable[Value], place: Place) -> None:
        for value in values:
            if isinstance(value, str) and syntax.is_name(value) and syntax.normal(value) not in self.symbols:
                name = self._claim(value, "a symbol", place)
                self.symbols.add(name)
                self.constants[name] = str(value)

    def declares(self, name: str) -> bool:
        return syntax.normal(name) in self._roles

    def frame(self, parameters: Sequence[Text] = ()) -> Frame:
        return Frame(self, parameters)

    def expression(self, text: Text) -> Node:
        return self.frame().expression(text)

    def parameters(self, name: str) -> tuple[str, ...] | None:
        """Those of a define, or None if there is no such define."""
        return tuple(map(syntax.normal, self.defines[name][1])) if name in self.defines else None

    def define(self, name: str, depth: int = 0, held: tuple[bool, ...] = ()) -> Define:
        """`held` says which arguments are values of variables, so that the data that they meet can be checked."""
        key = name, held if any(held) and len(self._parsed) < len(self.defines) + _MOST_VERSIONS else ()
        if name in self._parsing:
            cycle = " -> ".join([*self._parsing[self._parsing.index(name) :], name])
            raise SpecError(f"a define cannot be recursive: {cycle}", None, "write a loop or a comprehension")
        if key not in self._parsed:
            written_name, parameters, text = self.defines[name]
            frame = Frame(self, parameters, depth, key[1])
            self._parsing.append(name)
            body = frame.body(text)
            self._parsing.pop()
            results = [frame.origins.is_held(tree.value) for tree in walk(*body) if isinstance(tree, Return)]
            self._parsed[key] = Define(written_name, frame.parameters, body, frame.deepest - depth, all(results))
            if not key[1]:
                self.warn_of_unread(frame)
        return self._parsed[key]

    def warn_of_unread(self, frame: Frame) -> None:
        for local, place in frame.unread.items():
            name = local.partition("'")[0]
            self.warnings.append(
                SpecError(f"the local '{name}' is never read", place, did_you_mean(name, self.assignable))
            )

    def warn_of_misspelt(self, params: Collection[Text]) -> None:
        """Under `extends`, a misspelt param is a new one, and the one that was meant keeps its value."""
        read = [name for name in params if syntax.normal(name) in self.constants_read]
        for name in (name for name in params if syntax.normal(name) not in self.constants_read):
            inherited = [other for other in read if other.start.source is not name.start.source]
            if re.search(r"\bextends\W*:", name.start.source.text) and (close := did_you_mean(name, inherited)):
                doubt = SpecError(f"the param '{name}' is never read", name.start, close)
                if _is_only_declared(name) and did_you_mean(name, inherited, _SURELY_MISSPELT):
                    meant = close.removeprefix("did you mean '").removesuffix("'?")
                    doubt.notes.append(f"write:\n  {name.start.line_text.replace(name, meant, 1)}")
                    raise doubt
                self.warnings.append(doubt)

    def check_symbols(self, subject: Node, other: Node) -> None:
        """Refuse to compare a variable with a quoted symbol that it can never hold."""
        steps = 0
        while isinstance(subject, Apply) and subject.function == "index":
            steps += len(subject.arguments) - 1
            subject = subject.arguments[0]
        if not isinstance(subject, Variable):
            return
        known = self.declarations.get(subject.name)
        if known and steps > len(known.dimensions):  # a letter of the symbol
            return
        for symbol in other.arguments if isinstance(other, Apply) and other.function == "sequence" else [other]:
            if (
                isinstance(symbol, Constant)
                and isinstance(symbol.value, str)
                and symbol.text.is_written
                and symbol.text[symbol.index :][:1] in "'\""
            ):
                domain: Collection[Value] = known.domain if known else self.constants["players"]
                if symbol.value not in domain:
                    values = [] if known and not isinstance(known.domain.values, tuple) else list(domain)
                    note = did_you_mean(symbol.value, values) or (
                        f"it holds {spelled(tuple(values), 8)}" if values else ""
                    )
                    if known and known.domain.is_boolean:
                        note = "it holds `true` and `false`, which are written without quotes"
                    raise SpecError(f"'{subject.name}' can never hold {symbol.value!r}", symbol.place, note)

    def shared_domain(self, names: Collection[str]) -> Domain:
        """The values that these variables can take. Where none is named, all variables must agree."""
        declarations: Mapping[str, Declaration] = self.declarations
        domains = {declarations[name].domain for name in (names or declarations) if name in declarations}
        if len(domains) != 1:
            note = "write `all_different(xs)`, and say which values must occur"
            raise SpecError("`permutation` takes variables that have one domain", None, note)
        if isinstance((domain := domains.pop()).values, Steps):
            check_length(len(domain))
            return Domain(tuple(domain))
        return domain


def _is_only_declared(param: Text) -> bool:
    """Hints and symmetries, which are read later, may mention it."""
    text = re.sub(r"(?m)(^|\s)#.*", "", param.start.source.text)
    return len(re.findall(rf"\b{re.escape(param)}\b", text)) == 1


def _check_name(name: Text) -> None:
    if not syntax.is_name(name):
        raise SpecError(f"'{name}' cannot be a name", name.start, "use letters, digits and `_`, and no reserved word")


def _with_floats(value: Value) -> Value:
    if isinstance(value, dict):
        return {_with_floats(key): _with_floats(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return tuple(map(_with_floats, value))
    return float(value) if isinstance(value, Fraction) else value
