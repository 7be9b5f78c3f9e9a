"""The panel on which a game is played, or a puzzle is tried by hand."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial

from nicegui import ui
from nicegui.events import GenericEventArguments

from solvers.web.desks import Sitting
from solvers.web.messages import COMPUTER, PERSON, Draft, Message
from solvers.web.screens.widgets import FIELD, box, button, choice, icon_button, notice, problem_list, text

_BUSY = {"begin": "Setting up", "hint": "Looking for a good move"}


class Board(ui.element, component="../static/board.js"):
    """Narrows the legal moves as cells are clicked, and emits `move` once one is left."""


class PlayPanel:
    def __init__(
        self, sitting: Sitting, draft: Callable[[], Awaitable[Draft]], reveal: Callable[[int], object]
    ) -> None:
        self._sitting, self._draft, self._reveal = sitting, draft, reveal
        self._agents: list[str] = []
        self._players: list[str] = []
        self._is_faulty = False
        self._checked: Draft | None = None
        self._seated: object = None
        self._view: Message | None = None
        with box("play") as self.element:
            with box("stage"):
                with box("turn").props("role=status") as self._turn:
                    self._spinner = ui.spinner(size="1.2em")
                    self._status, self._detail = text("", "heading"), text("", "aside")
                    self._stop = button("Stop", "stop", sitting.stop).classes("small")
                    self._go_on = button("Go on", "play_arrow", partial(sitting.act, "step")).classes("small")
                self._alerts = box("alerts")
                self._board = Board().on("move", self._move)
            with box("side"):
                with box("buttons"):
                    self._undo = button("Undo", "undo", partial(sitting.act, "undo"))
                    self._hint = button("Hint", "lightbulb", partial(sitting.act, "hint"))
                    self._again = button("New game", "restart_alt", self._begin).classes("wide")
                    self._turner = icon_button("Turn the board", "swap_vert", partial(sitting.act, "turn"))
                self._seats = box("seats")
                self._log = box("log")
            sitting.changed.subscribe(self._show)
        self._show()

    def describe(self, draft: Draft, agents: list[str], players: list[str]) -> None:
        """The board follows the spec as it is edited, until a move has been made that would be lost."""
        self._agents, self._players, self._checked, view = agents, players, draft, self._sitting.view
        self._is_faulty = False
        if draft != self._sitting.draft and not (view and view["has_begun"]):
            self._sitting.begin(draft)
        else:
            self._show()

    def refuse(self) -> None:
        """The spec has a mistake. Any game that is under way goes on by the old rules."""
        self._is_faulty = True
        self._show()

    async def _begin(self) -> None:
        self._sitting.begin(await self._draft())

    def _move(self, event: GenericEventArguments) -> None:
        serial, number = event.args
        self._sitting.act("move", serial=serial, number=number)

    def _show(self) -> None:
        sitting, view = self._sitting, self._sitting.view or {}
        is_free = bool(view) and not sitting.doing
        self._status.text = _BUSY.get(sitting.doing) or view.get("status", "")
        self._detail.text = "" if sitting.doing in _BUSY else view.get("detail", "")
        self._turn.classes(replace=f"turn {view.get('tone', '')}")
        self._spinner.visible = self._stop.visible = sitting.doing in ("step", *_BUSY)
        self._go_on.visible = is_free and view["waits"]
        self._undo.enabled = is_free and view["can_undo"]
        self._hint.enabled = is_free and bool(view["moves"])
        self._turner.visible, self._turner.enabled = bool(view.get("can_turn") and view["seats"]), is_free
        self._again.text = "Start again" if view and not view["seats"] else "New game"
        self._board.props["locked"] = not is_free
        with self._alerts.clear():
            self._build_alerts(view)
        # If the game could not begin, perhaps for an agent's fault, there must still be seats to change.
        seats = view["seats"] if view else dict.fromkeys(self._players, PERSON)
        if (view or sitting.problem) and (seats, self._agents) != self._seated:
            self._seated = seats, self._agents
            with self._seats.clear():
                self._build_seats(seats)
        if view is not self._view:
            self._view = view
            self._board.props["view"] = {key: view.get(key) for key in ("serial", "figures", "moves", "hint")}
            with self._log.clear(), box("entries"):
                for number, player, label in view.get("log", ()):
                    with box("entry"):
                        text(str(number), "number"), text(player, "player"), text(label, "label")

    def _build_alerts(self, view: Message) -> None:
        sitting = self._sitting
        if not view and not sitting.doing and self._is_faulty:  # any other problem was an earlier text's
            notice("edit_note", "The spec has a mistake", "It is marked in the editor.")
        elif sitting.problem:
            problem_list([sitting.problem], self._reveal)
        if view and self._checked not in (None, sitting.draft):
            with box("changed-spec"):
                text("The spec has changed since this began.")
                button("Use the new one", None, self._begin).classes("small")
        if player := view.get("curtain"):
            with notice("visibility_off", f"Pass the screen to {player}", "The others should look away."):
                button(f"Show {player}'s view", "visibility", partial(sitting.act, "reveal"), is_main=True)

    def _build_seats(self, seats: dict[str, str]) -> None:
        async def seat(player: str, agent: str | None) -> None:
            self._sitting.seats = seats | self._sitting.seats | {player: agent or COMPUTER}
            await self._apply()

        async def pace() -> None:
            if seconds.value and seconds.value > 0 and seconds.value != self._sitting.seconds:
                self._sitting.seconds = seconds.value
                await self._apply()

        agents = {PERSON: "A person", COMPUTER: "The computer", **{name: name for name in self._agents}}
        for player, agent in seats.items():
            choice(player, agents, self._sitting.seats.get(player, agent), partial(seat, player))
        if seats:
            seconds = ui.number("Seconds to think", value=self._sitting.seconds, min=0.01).props(
                f"{FIELD} debounce=600"
            )
            seconds.on_value_change(pace)

    async def _apply(self) -> None:
        """Seats are taken at the start of a game, so one that is under way is not thrown away for them."""
        if self._sitting.view and self._sitting.view["has_begun"] and not self._sitting.view["tone"]:
            ui.notify("This applies from the next game.")
        else:
            await self._begin()
