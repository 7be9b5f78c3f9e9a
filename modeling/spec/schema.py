"""The keys of a spec. Expressions stay unparsed, as text that remembers its place."""

# ruff: noqa: RUF012 (pydantic copies defaults)

from __future__ import annotations

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from modeling.errors import SpecError
from modeling.source import Text
from modeling.spec.extends import VERSION
from modeling.spec.fields import (
    Clauses,
    Count,
    Data,
    Expression,
    Expressions,
    Flag,
    Given,
    Label,
    Labels,
    Name,
    Objectives,
    Payoffs,
    Players,
    Section,
    Shape,
    Statements,
    Values,
    one_or_many,
    or_expression,
    short_for,
)
from modeling.spec.view_schema import View

GLOBAL_CONSTRAINTS = (
    *("all_different", "all_different_except", "permutation", "diagonal", "increasing", "lex_le"),
    *("inverse", "circuit", "subcircuit", "routes", "connected", "table", "regular"),
    *("no_overlap", "no_overlap_2d", "cumulative"),
)
Form = Literal["require", "permutation", "diagonal", "all_different"]


class Variable(Section):
    """A decision variable, or an array of them."""

    shape: Shape = ()
    domain: Values
    step: Expression | None = None


class Constraint(Section):
    """An entry of `constraints`. However it was written, read it through `form` and `expression`."""

    name: Name | None = None
    for_: Clauses = Field((), alias="for")
    when: Expression | None = None
    require: Expression | None = None
    permutation: Expression | None = None
    diagonal: Expression | None = None
    all_different: Expression | None = None
    penalty: Expression | None = None

    @property
    def form(self) -> Form:
        return self.one_of("require", "permutation", "diagonal", "all_different")

    @property
    def expression(self) -> Text:
        expression: Text = getattr(self, self.form)
        return expression

    @classmethod
    def advice_on(cls, key: str) -> str:
        return f"write `require: {key}(...)`" if key in GLOBAL_CONSTRAINTS else super().advice_on(key)

    @model_validator(mode="after")
    def _has_one_form(self) -> Self:
        _ = self.form
        return self


class StateVariable(Variable):
    """A part of a position, and its value at the start."""

    start: Given
    in_key: Flag = True


class GameVariable(StateVariable):
    """A part of a game's position. A `viewer` sees the element at an `index` only where `visible` holds."""

    visible: Expression | None = None


class Rule(Section):
    """Gives one move for each binding of its `for`."""

    for_: Clauses = Field((), alias="for")
    when: Expression | None = None
    label: Label | None = None
    aliases: Labels = ()
    do: Statements | None = None
    ensure: Expression | None = None
    priority: Expression | None = None


class SearchRule(Rule):
    """A move of a puzzle."""

    cost: Expression | None = None


class GameRule(Rule):
    """A move of a player."""

    next: Expression | None = None


class ChanceRule(GameRule):
    """An outcome of chance."""

    weight: Expression | None = None


class Start(Section):
    """Gives a position to start from for each binding of its `for`, by changing the usual one."""

    for_: Clauses = Field((), alias="for")
    when: Expression | None = None
    do: Statements | None = None
    ensure: Expression | None = None
    next: Expression | None = None

    def as_rule(self) -> GameRule:
        return GameRule.model_construct().model_copy(
            update=dict(self) | {"next": self.next or Text("mover", self.place)}
        )


class Ending(Section):
    """Ends the game when its condition holds, with a `winner`, a `value` or the `values` of all the players."""

    when: Expression
    winner: Expression | None = None
    value: Expression | None = None
    values: Payoffs | None = None
    reason: Label | None = None
    in_perft: Flag = True

    @model_validator(mode="after")
    def _has_one_result(self) -> Self:
        self.one_of("winner", "value", "values")
        return self


class TableRow(Section):
    """Gives the label of a move to play when its condition holds."""

    when: Expression | None = None
    play: Label


class Agent(Section):
    """A player: a table of moves, a search, preferences among moves, or several of these."""

    table: tuple[TableRow, ...] = ()
    backend: Name | None = None
    trained: Name | None = None
    depth: Annotated[Count, Field(ge=1)] | None = None
    evaluation: Name | None = None
    options: dict[Name, Name] = {}
    extend: Expression | None = None
    prefer: Expressions = ()
    plays: Name | None = None
    illegal_moves: Annotated[Count, Field(ge=1)] | None = None

    @model_validator(mode="after")
    def _can_choose(self) -> Self:
        if self.backend or self.trained or self.depth or self.evaluation or self.options or self.extend:
            self.one_of("backend", "trained")
        elif not (self.table or self.prefer):
            raise SpecError("an agent needs a `backend`, a `trained` file, a `table` or `prefer`", self.place)
        return self


class Expectation(Section):
    """A condition on the data, for each binding of its `for`, and what to say when it fails."""

    for_: Clauses = Field((), alias="for")
    require: Expression
    message: Label


class BaseSpec(Section):
    """What every kind of spec has. The key of a param is placed where its value came from."""

    version: Count = VERSION
    name: Name | None = None
    about: Name | None = None
    params: dict[Name, Data] = {}
    expects: tuple[Expectation, ...] = ()
    define: dict[Name, Statements] = {}
    view: Annotated[tuple[View, ...], one_or_many(View)] = ()


class ConstraintSpec(BaseSpec):
    """Variables, the constraints on them, and perhaps an objective."""

    kind: Literal["constraints"]
    variables: dict[Name, Variable]
    constraints: tuple[Annotated[Constraint, short_for("require", Constraint)], ...] = ()
    minimize: Objectives | None = None
    maximize: Objectives | None = None
    symmetries: dict[Name, dict[Name, Expression]] = {}
    hints: dict[Name, Given] = {}

    @model_validator(mode="after")
    def _has_one_objective(self) -> Self:
        if self.minimize and self.maximize:
            note = "to remove one that comes through `extends`, set it to null"
            place = (self.maximize[0] if isinstance(self.maximize, tuple) else self.maximize).start
            order = "for objectives in order of priority, list them and negate some: `minimize: [cost, -quality]`"
            raise SpecError("a spec has `minimize` or `maximize`, not both", place, note, order)
        return self


class Pattern(Section):
    """What one pattern database keeps of the state: whole variables, some elements, or where some values lie."""

    variables: tuple[Name, ...] = ()
    elements: dict[Name, Given] = {}
    values: dict[Name, Given] = {}


class SearchSpec(BaseSpec):
    """A puzzle: a start, moves and a goal."""

    state: dict[Name, StateVariable]
    kind: Literal["search"]
    moves: dict[Name, SearchRule]
    goal: Annotated[Text | tuple[dict[Text, Given], ...], or_expression(dict[Name, Given])]
    reversible: Flag = False
    backward: dict[Name, SearchRule] = {}
    heuristics: dict[Name, Expression] = {}
    patterns: dict[Name, Annotated[tuple[Pattern, ...], Field(min_length=1)]] = {}


class GameSpec(BaseSpec):
    """A game for two to eight players, perhaps with chance and hidden state."""

    state: dict[Name, GameVariable]
    kind: Literal["game"]
    players: Players
    first: Expression | None = None
    moves: dict[Name, GameRule]
    chance: dict[Name, ChanceRule] = {}
    end: Annotated[tuple[Ending, ...], one_or_many(Ending)] = ()
    repetition: Annotated[Count, Field(ge=2)] | None = None
    evaluations: dict[Name, Expression] = {}
    features: dict[Name, Statements] = {}
    agents: dict[Name, Annotated[Agent, short_for("backend", Agent)]] = {}
    starts: dict[Name, Start] = {}


Spec = ConstraintSpec | SearchSpec | GameSpec

KINDS: dict[str, type[Spec]] = {"constraints": ConstraintSpec, "search": SearchSpec, "game": GameSpec}
