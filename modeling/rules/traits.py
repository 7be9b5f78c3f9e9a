"""What sort of game this is. A game declares its traits, and whatever works on games says which it can take."""

from __future__ import annotations

import inspect
from dataclasses import dataclass, field
from typing import Any

from modeling import limits
from modeling.errors import SpecError


@dataclass(frozen=True)
class Traits:
    players: int = 2
    zero_sum: bool = True
    """The payoffs are known to add up to 0 wherever the game ends."""
    chance: bool = False
    hidden: bool = False
    """Some player may not see all of the state."""
    par: float = field(default=0, repr=False)
    """Half of what two players' payoffs always add up to, if a search for opposed players may measure from there."""

    @property
    def opposed(self) -> bool:
        """There are two players, and one loses what the other wins. So a single number is a position's value."""
        return self.players == 2 and self.zero_sum

    def misfit(self, *, chance: bool = True, hidden: bool = False, any_players: bool = False) -> str | None:
        """Why something cannot take the game, given what it can. `any_players` is for games that are not `opposed`."""
        if self.hidden and not hidden:
            return "the game has hidden state, and it would look at what the players cannot see"
        if self.players > 2 and not any_players:
            return f"the game has {self.players} players, and it is for two"
        if not self.zero_sum and not any_players:
            return (
                "it needs one player to lose what the other wins, and the results are not known to add up to 0; "
                "if only the lead matters, give it as `value`"
            )
        return "the game has chance" if self.chance and not chance else None


def traits_of(game: Any) -> Traits:
    """A loaded spec has worked its own out. Those of a user's class follow from the methods that it has."""
    if isinstance(traits := getattr(game, "traits", None), Traits):
        return traits
    name, players = type(game).__name__, len(players_of(game))
    if not 2 <= players <= limits.PLAYERS or len(set(players_of(game))) < players:
        raise SpecError(f"{name}.players must be 2 to {limits.PLAYERS} different names, not {game.players!r}")
    if players > 2 and not has_payoffs(game):
        raise SpecError(f"{name} has {players} players, so it needs `payoffs(state)`: a number for each, or None")
    zero_sum = bool(getattr(game, "zero_sum", not has_payoffs(game)))
    return Traits(players, zero_sum, hasattr(game, "weights"), _has_method(game, "observation", 2))


def has_payoffs(game: Any) -> bool:
    return _has_method(game, "payoffs", 1)


def _has_method(game: Any, name: str, arguments: int) -> bool:
    """A class may use the name for something of its own, such as a table."""
    try:
        inspect.signature(getattr(game, name)).bind(*[None] * arguments)
    except (AttributeError, TypeError):
        return False
    except ValueError:  # a method written in C may not tell its parameters
        return True
    return True


def players_of(game: Any) -> tuple[str, ...]:
    """A class may give their number in place of their names."""
    players = getattr(game, "players", ("first", "second"))
    return tuple(f"player{at}" for at in range(players)) if isinstance(players, int) else tuple(map(str, players))
