"""Why a backend cannot answer a question, as far as can be told without running it."""

from __future__ import annotations

from typing import Any

from modeling.errors import SpecError
from modeling.rules.traits import traits_of
from modeling.spelling import option
from solvers.core.backends import BACKENDS, Backend
from solvers.core.inputs import Input, input_of
from solvers.core.question import Question


def refusal(backend: Backend, model: Any, question: Question) -> str | None:
    """Read from the backend's row."""
    given = input_of(model)
    if given not in backend.takes:
        return _other_kind(backend, given)
    if question.enumerates and not backend.counts:
        return "it looks for one solution, so it cannot count or list them"
    if (question.cluster or question.checkpoint) and not backend.splits:
        return f"it cannot split a count for {option('cluster')} or {option('checkpoint')}"
    if question.formulation and not backend.formulations:
        return "it has its own way of searching, so it takes no formulation"
    if question.formulation and question.formulation not in backend.formulations:
        return f"it changes whole assignments: use the formulation `{'` or `'.join(backend.formulations)}`"
    if given == "constraints" and question.depth is not None and "incremental" not in backend.formulations:
        return f"it takes no {option('depth')}"
    if given == "game" and (reason := _game_refusal(backend, model, question)):
        return reason
    if question.trace and not backend.traces:
        return "it has no search tree to trace"
    if backend.refuses and (reason := backend.load().refusal(model, question)):
        return str(reason)
    return None


def _other_kind(backend: Backend, given: Input) -> str:
    if given == "game":
        return "it is not for games"
    if "constraints" in backend.takes:
        return "it is for constraint specs"
    return "it is for games" if "game" in backend.takes else "it is for puzzles"


def misfit(backend: Backend, game: Any) -> str | None:
    """Why the backend cannot take a game with these traits, whatever the question."""
    traits = traits_of(game)
    any_players = backend.takes_any_players or bool(traits.par)
    return traits.misfit(chance=backend.takes_chance, hidden=backend.takes_hidden, any_players=any_players)


def check_takes(what: str, game: Any, *, chance: bool = True, hidden: bool = False, any_players: bool = False) -> None:
    """Refuse a game on behalf of something other than a backend, such as a command or a learner."""
    if reason := traits_of(game).misfit(chance=chance, hidden=hidden, any_players=any_players):
        able = [backend.name for backend in BACKENDS.values() if not refusal(backend, game, Question())]
        raise SpecError(f"{what} cannot take this game: {reason}", None, f"these backends can: {', '.join(able)}")


def _game_refusal(backend: Backend, game: Any, question: Question) -> str | None:
    if reason := misfit(backend, game):
        return reason
    if question.trace and not backend.takes_any_players and traits_of(game).par:
        return "a trace shows one number for each position, so the results must be given as `value` or `winner`"
    if question.depth is not None and not backend.uses_depth:
        return f"it takes no {option('depth')}"
    if question.evaluation and not backend.uses_evaluation:
        return f"it takes no {option('evaluation')}"
    return None


def check_applies(backend: Backend, model: Any, question: Question) -> None:
    if reason := refusal(backend, model, question):
        able = [other.name for other in BACKENDS.values() if not refusal(other, model, question)]
        raise SpecError(
            f"{backend.name} cannot answer this: {reason}", None, f"these can: {', '.join(able)}" * bool(able)
        )
