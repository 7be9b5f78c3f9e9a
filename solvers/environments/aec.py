"""PettingZoo's interface for games that are played in turns. Chance moves inside `reset` and `step`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable
from numbers import Integral
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from modeling.rules.encoding import Encoding
from modeling.rules.game import GameModel
from modeling.rules.illegal import IllegalMove
from modeling.rules.model import Move
from solvers.environments.actions import ActionSpace
from solvers.report.states import state_lines
from solvers.report.terminal import Terminal


class GameEnv(AECEnv):  # type: ignore[misc]
    """The agents are the game's players. Rewards come at the end, and are its payoffs."""

    def __init__(self, model: GameModel, actions: ActionSpace, max_moves: int, render_mode: str | None) -> None:
        super().__init__()
        self.metadata = {
            "name": str(model.spec.name or "game"),
            "render_modes": ["ansi", "human"],
            "is_parallelizable": False,
        }
        self.render_mode, self.possible_agents = render_mode, list(model.players)
        self._model, self._actions, self._max_moves, self._encoding = model, actions, max_moves, Encoding(model)
        self._random = np.random.default_rng()
        sizes = {"observation": self._encoding.size + len(model.players), "action_mask": actions.size}
        self.action_spaces = {agent: spaces.Discrete(actions.size) for agent in model.players}
        self.observation_spaces = {
            agent: spaces.Dict({name: spaces.Box(0, 1, (size,), np.int8) for name, size in sizes.items()})
            for agent in model.players
        }
        self.state_space = spaces.Box(0, 1, (self._encoding.size,), np.int8)
        self._begin()

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Discrete:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._random = self._random if seed is None else np.random.default_rng(seed)
        self._begin()
        self._advance()

    def step(self, action: Any) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = action.item() if isinstance(action, np.ndarray) and action.size == 1 else action
        if not isinstance(number, Integral) or int(number) not in self._legal:
            listed = ", ".join(f"{number} ({label})" for number, label in self.legal_moves().items())
            note = f"the legal actions are: {listed}" if listed else "call `reset` first"
            raise IllegalMove(f"{action!r} is not a legal action for {agent}", None, note)
        self._play(self._legal[int(number)])
        self._advance()

    def observe(self, agent: str) -> dict[str, Any]:
        """What the agent sees of the state, whose move it is, and which seat is its own."""
        model, position, player = self._model, self._position, self.possible_agents.index(agent)
        seat, mask = np.zeros(len(model.players), np.int8), np.zeros(self._actions.size, np.int8)
        seat[player] = 1
        mask[list(self._legal) if player == position.mover else []] = 1
        seen = self._encoding.vector(model.seen_by(position, player), position.mover)
        return {"observation": np.concatenate([seen, seat]), "action_mask": mask}

    def state(self) -> Any:
        """All of the state, hidden or not, for a critic that is trained centrally."""
        return self._encoding.vector(self._model.values(self._position), self._position.mover)

    def legal_moves(self) -> dict[int, str]:
        """The label of each action that the selected agent may take."""
        return {number: self._legal[number].label for number in sorted(self._legal)}

    def render(self) -> str | None:
        """The spec's view, as the mover sees it."""
        if self.render_mode is None:
            return None
        seen = self._model.seen_by(self._position, self._position.mover)
        text = "\n".join(state_lines(self._model, seen, Terminal()))
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _begin(self) -> None:
        self._position, self._moves = self._model.initial, 0
        self._occurrences = Counter[Hashable]([self._model.key(self._position)])
        self._legal: dict[int, Move] = {}
        self.agents, self.agent_selection = self.possible_agents[:], self.possible_agents[self._position.mover]
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def _play(self, move: Move) -> None:
        self._position, self._moves = move.after, self._moves + 1
        if self._model.repetition:
            self._occurrences[self._model.key(self._position)] += 1

    def _advance(self) -> None:
        """Let chance move until a player has to, or the game is over."""
        model, self._legal = self._model, {}
        while (payoffs := self._payoffs()) is None and self._moves < self._max_moves:
            moves, weights = model.actions(self._position), model.weights(self._position)
            if not weights:
                self._legal = self._actions.numbered(moves)
                break
            self._play(moves[self._random.choice(len(moves), p=np.divide(weights, sum(weights)))])
        self.agent_selection = model.players[self._position.mover]
        if payoffs is not None:
            self.rewards = dict(zip(model.players, map(float, payoffs), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif not self._legal:
            self.truncations = dict.fromkeys(self.agents, True)
        if self.render_mode == "human":
            self.render()

    def _payoffs(self) -> tuple[float, ...] | None:
        model, payoffs = self._model, self._model.payoffs(self._position)
        is_repeated = model.repetition and self._occurrences[model.key(self._position)] >= model.repetition
        return (0.0,) * len(model.players) if payoffs is None and is_repeated else payoffs
