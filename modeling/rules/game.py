"""The model of a `kind: game` spec."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from typing import Final

from modeling.errors import SpecError
from modeling.expressions.evaluator import Names
from modeling.expressions.lookaround import BEFORE, MOBILITY, of_one_position
from modeling.expressions.nodes import Apply, Constant, Node
from modeling.expressions.values import Value, describe
from modeling.infinity import holds_infinity, infinity_in
from modeling.meter import METER
from modeling.rules.agents import parse_agent
from modeling.rules.lints import lints_of_rules, lints_of_sides, lints_of_starts
from modeling.rules.model import Move, Position, RulesModel, as_number
from modeling.rules.rules import Ending, Rule, for_each_player, parse_ending, parse_rules
from modeling.rules.traits import Traits
from modeling.rules.visibility import Seen, parse_visibility
from modeling.rules.zero_sum import constant_sum
from modeling.source import Text
from modeling.spec import schema
from modeling.spec.schema import GameSpec

CAN_BE_INFINITE = "between two opposed players, with no chance and nothing hidden"
_REMEMBERED_POSITIONS = 64  # `stuck`, the value and the moves of one position are asked for together


class GameModel(RulesModel):
    """It offers the `Game` protocol. A single value is always that of `players[0]`."""

    kind: Final = "game"
    spec: GameSpec

    def __init__(self, spec: GameSpec) -> None:
        super().__init__(spec)
        self.players: tuple[str, ...] = self.scope.constants["players"]
        self.chance = parse_rules(self.scope, spec.chance)
        self.endings = tuple(parse_ending(self.scope, ending) for ending in spec.end)
        self.visibility = parse_visibility(self.scope, spec.state)
        values = [ending.values for ending in self.endings if ending.values]
        total = constant_sum((ending.values for ending in self.endings), self.players)
        has_par = len(self.players) == 2 and not spec.repetition  # a draw by repetition is worth 0 to both
        par = total / 2 if total and has_par else 0
        self.traits = Traits(len(self.players), total == 0, bool(self.chance), bool(self.visibility), par)
        self.repetition = spec.repetition
        self.evaluations = {str(name): self.scope.expression(text) for name, text in spec.evaluations.items()}
        self.for_all_players: dict[Node, Node] = {}
        """For each evaluation that may give a number for each player: the node that gives them all."""
        for name, node in self.evaluations.items() if values or len(self.players) > 2 else ():
            every = for_each_player(self.scope, node, may_be_single=len(self.players) == 2)
            self.evaluations[name] = Apply(node.text, 0, "index", (every, Constant(node.text, 0, 0)))
            self.for_all_players[self.evaluations[name]] = every
        self.features = {str(name): self.scope.expression(name) for name in spec.features}
        self.all_features = Apply(Text("all features", spec.place), 0, "sequence", tuple(self.features.values()))
        for node in (*self.evaluations.values(), *self.features.values()):
            of_one_position(node)
        self.agents = {
            str(name): parse_agent(self.scope, name, agent, self.evaluations) for name, agent in spec.agents.items()
        }
        self._starts = {name: start.as_rule() for name, start in spec.starts.items()}
        self.scope.warnings += lints_of_starts(parse_rules(self.scope, self._starts), self.visibility)
        if spec.first:
            first = self.scope.expression(spec.first)
            player = self.scope.evaluator.evaluate(first, super().values(self.initial))
            self.initial = Position(self.initial.values, self._player(player, first, "`first`"))
        self._remembered_moves = lru_cache(_REMEMBERED_POSITIONS)(self._chance_or_moves)
        self._remembered_payoffs = lru_cache(_REMEMBERED_POSITIONS)(self._payoffs)
        self._lint()

    def _lint(self) -> None:
        values = [*self.evaluations.values(), *(ending.value for ending in self.endings if ending.value)]
        conditions = [ending.when for ending in self.endings]
        conditions += [visibility.condition for visibility in self.visibility.values()]
        others = [*values, *(ending.values for ending in self.endings if ending.values)]
        self.scope.warnings += lints_of_rules(self.scope, (*self.rules, *self.chance), conditions, others)
        single = [node for node in values if node not in self.for_all_players]
        self.scope.warnings += lints_of_sides(single, self.players)

    @cached_property
    def setup(self) -> GameModel | None:
        """A game with the same state, whose first moves lead to the `starts` of this one."""
        end = schema.Ending.model_construct(when=Text("stuck"), winner=Text("draw"))
        changes = {"moves": self._starts, "starts": {}, "chance": {}, "end": (end,), "agents": {}}
        return GameModel(self.spec.model_copy(update=changes)) if self._starts else None

    def centred(self) -> GameModel:
        """The same game with every result measured from `traits.par`, so that its two players are opposed."""

        def lead(ending: schema.Ending) -> schema.Ending:
            values = ending.values or ()
            first, index = (values[0], "") if isinstance(values, tuple) else (values, "[0]")
            value = Text(f"({first}\n){index} - {self.traits.par!r}", first.start)
            return ending.model_copy(update={"values": None, "value": value})

        model = GameModel(self.spec.model_copy(update={"end": tuple(map(lead, self.spec.end))}))
        for name, node in self.evaluations.items():
            text, every = node.text, self.for_all_players[node]
            both = tuple(Apply(text, 0, "index", (every, Constant(text, 0, player))) for player in range(2))
            model.evaluations[name] = Apply(text, 0, "/", (Apply(text, 0, "-", both), Constant(text, 0, 2)))
        return model

    @cached_property
    def may_be_infinite(self) -> bool:
        has_values = any(ending.value for ending in self.endings)
        return self.scope.names_infinity or (has_values and holds_infinity(self.spec.params))

    def begin_at(self, position: Position) -> None:
        """Make this the one start."""
        self.initial, self.setup = position, None

    def mover(self, position: Position) -> int:
        return position.mover

    def _actions(self, position: Position) -> Sequence[Move]:
        """Chance's moves if it has any, or else the mover's. A game that has ended has none."""
        return () if self.value(position) is not None else self._remembered_moves(position)

    def weights(self, position: Position) -> list[float] | None:
        if self.chance and (compiled := self.tiers.maker_of(position)):
            return compiled.weights(position)
        moves = self._actions(position) if self.chance else ()
        return [move.amount for move in moves] if moves and moves[0].rule.is_chance else None

    def value(self, position: Position) -> float | None:
        """What the `end` rules make of the position, or None while the game goes on. Repetition is not counted."""
        if compiled := self.tiers.maker_of(position):
            return compiled.value(position)
        payoffs = self._remembered_payoffs(position)
        return None if payoffs is None else payoffs[0]

    def payoffs(self, position: Position) -> tuple[float, ...] | None:
        """As `value`, for each player in order."""
        if (value := self.value(position)) is None:
            return None
        return (value, 0 - value) if self.traits.opposed else self._remembered_payoffs(position)

    def seen_by(self, position: Position, player: int) -> Seen:
        """The state by name, with `UNSEEN` for each element that is hidden from this player."""
        state, viewer, evaluator = self.values(position), self.players[player], self.scope.evaluator
        METER.restart()
        masked = {name: visibility.masked(evaluator, state, viewer) for name, visibility in self.visibility.items()}
        turn = {name: state[name] for name in ("mover", "opponent")}
        return Seen(super().values(position) | masked, viewer, turn, self.visibility)

    def observation(self, position: Position, player: int) -> Hashable:
        """All that the player sees of a position: whose move it is, and the visible elements."""
        return position.mover, tuple(self.seen_by(position, player).values()) if self.visibility else position.values

    def outcome(self, history: Sequence[Position]) -> float | None:
        """The value of the last position of a game, with repetition counted."""
        value = self.value(history[-1])
        if value is None and self.repetition:
            return 0 if list(map(self.key, history)).count(self.key(history[-1])) >= self.repetition else None
        return value

    def evaluate(self, position: Position) -> float:
        """The first evaluation; 0 without one."""
        if self.evaluations and (compiled := self.tiers.maker_of(position)):
            return compiled.estimate(position)
        node = next(iter(self.evaluations.values()), None)
        return self.number_of(node, position, "an evaluation") if node else 0

    def estimates(self, position: Position, evaluation: Node | None = None) -> tuple[float, ...]:
        """An evaluation for each player, by default the first; 0 without one."""
        node = evaluation or next(iter(self.evaluations.values()), None)
        if node in self.for_all_players:
            return tuple(self.value_of(self.for_all_players[node], position))
        return against(self.number_of(node, position, "an evaluation") if node else 0, len(self.players))

    def ending(self, position: Position) -> Ending | None:
        return next((ending for ending in self.endings if self.holds(ending.when, position)), None)

    def values(self, position: Position, earlier: Sequence[Position] = ()) -> dict[str, Value]:
        values = _Values(zip(self.state, position.values, strict=True))
        values["mover"], values["opponent"] = self.players[position.mover], self.players[position.mover - 1]
        values.model, values.position, values.earlier = self, position, earlier
        return values

    def value_after(self, node: Node, history: Sequence[Position]) -> Value:
        """In the last position of a line, so that `before` sees the others."""
        return self.scope.evaluator.evaluate(node, self.values(history[-1], history[:-1]))

    def is_stuck(self, position: Position) -> bool:
        """A faulty move counts as a move. Its fault is raised only if the game goes on, when the moves are listed."""
        try:
            return not self._remembered_moves(position)
        except SpecError:
            return False

    def moves_of(self, player: Value, position: Position) -> Sequence[Move]:
        """What the player could do if it were their move, whatever `end` and `chance` say."""
        if player not in self.players:
            raise SpecError(f"`mobility` takes {' or '.join(self.players)}, not {describe(player)}")
        with METER.nested():
            return self.moves_by(self.rules, position._replace(mover=self.players.index(player)))

    def describe(self, position: Position) -> str:
        return f"mover = {self.players[position.mover]}, {super().describe(position)}"

    def _chance_or_moves(self, position: Position) -> Sequence[Move]:
        return self.moves_by(self.chance, position) or self.moves_by(self.rules, position)

    def _payoffs(self, position: Position) -> tuple[float, ...] | None:
        ending = self.ending(position)
        if ending and ending.winner:
            if (winner := self.value_of(ending.winner, position)) == "draw":
                return (0,) * len(self.players)
            if isinstance(winner, tuple):
                note = 'where players may tie, write `values`, as in "[score[who] == max(score) for who in players]"'
                raise SpecError(f"`winner` is one player, not {describe(winner)}", ending.winner.place, note)
            return shares(self._player(winner, ending.winner, "`winner`, unless `draw`,"), len(self.players))
        if ending and ending.value:
            return (value := self._worth(self.value_of(ending.value, position), ending.value)), 0 - value
        if ending and ending.values:
            return tuple(self.value_of(ending.values, position))
        if not self._remembered_moves(position):
            place = self.endings[-1].when.place if self.endings else self.spec.place
            message = f"{self.players[position.mover]} has no legal move, and no `end` rule holds"
            raise SpecError(message, place, "add an `end` rule with `when: stuck`")
        return None

    def _worth(self, value: Value, node: Node) -> float:
        if isinstance(value, tuple):
            note = "for a number for each player, write `values`"
            raise SpecError(f"a game's value must be a number, not {describe(value)}", node.place, note)
        if (infinity := infinity_in(value)) is None:
            return as_number(value, node, "a game's value")
        if self.traits != Traits():
            raise SpecError(f"a value can be infinite only {CAN_BE_INFINITE}", node.place, "use a large number")
        return infinity

    def _next_mover(self, rule: Rule, position: Position, names: Names, state: dict[str, Value]) -> int:
        if rule.next:
            return self._player(self.scope.evaluator.compile(rule.next)(names, state), rule.next, "`next`")
        return position.mover if rule.is_chance else (position.mover + 1) % len(self.players)

    def _player(self, value: Value, node: Node, role: str) -> int:
        if value not in self.players:
            raise SpecError(f"{role} must be {' or '.join(self.players)}, not {describe(value)}", node.place)
        return self.players.index(value)


def against(value: float, players: int) -> tuple[float, ...]:
    """The payoffs when the first player gets so much from the others."""
    return value, *[0 - value if players == 2 else 0 - value / (players - 1)] * (players - 1)


def shares(winner: int, players: int) -> tuple[float, ...]:
    """The payoffs when one player wins: the others share the loss."""
    win, *losses = against(1, players)
    return *losses[:winner], win, *losses[winner:]


class _Values(dict[str, Value]):
    """Works out moves only when they are asked for, since those of a finished game need not make sense."""

    model: GameModel
    position: Position
    earlier: Sequence[Position]

    def __missing__(self, name: str) -> Value:
        model, position, earlier = self.model, self.position, self.earlier
        if name == MOBILITY:
            return lambda who: [
                model.values(move.after, [*earlier, position]) for move in model.moves_of(who, position)
            ]
        if name == BEFORE:
            return model.values(earlier[-1], earlier[:-1]) if earlier else self
        with METER.nested():
            return model.is_stuck(position)

    def get(self, name: str, default: Value = None, /) -> Value:
        """A define is remembered by what `get` gives, so `stuck` must not look the same in two positions."""
        return super().get(name, self)
