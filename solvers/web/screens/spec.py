"""The screen of one spec: its params and its text on one side, and playing or solving on the other."""

from __future__ import annotations

import asyncio
from contextlib import suppress

from nicegui import background_tasks, ui

from modeling.errors import SpecError
from solvers.web.desks import Workbench
from solvers.web.folder import SpecFile
from solvers.web.messages import Draft, Failure, Message, Problem, problems_in
from solvers.web.screens.editor import Editor
from solvers.web.screens.params import ParamsForm
from solvers.web.screens.playing import PlayPanel
from solvers.web.screens.solving import SolvePanel
from solvers.web.screens.widgets import KINDS, box, brand, icon_button, notice, text

_PAUSE_SECONDS = 0.25  # in the typing, before the text is checked
_LOAD_SECONDS = 30


class SpecScreen:
    def __init__(self, bench: Workbench, file: SpecFile) -> None:
        self.bench, self.file = bench, file
        self._edits = 0
        self._checking: asyncio.Task[None] | None = None
        self._problems: list[Problem] = []

    async def open(self) -> None:
        with box("bar", "header"):
            brand()
            self._title, self._kind, self._about = text("", "spec-title"), text("", "kind"), text("", "about")
            ui.space()
            toggle = icon_button("Show or hide the spec", "vertical_split", lambda: halves.classes(toggle="alone"))
        self._editor = Editor(self.bench.folder, self.file, self._edited)
        await ui.context.client.connected(60)
        try:
            await self._editor.load()
        except SpecError as error:
            toggle.delete()
            notice("search_off", error.message, " ".join(error.notes))
            return
        self._desk = desk = self.bench.desk(self.file)
        data_files, self._trained = await asyncio.to_thread(self.bench.folder.data_and_agents)
        with box("halves", "main") as halves:
            with box("source"):
                self._params = ParamsForm(data_files, desk, self._edited)
                with box("editor panel"):
                    self._editor.build()
            with box("work panel"):
                with ui.tabs(on_change=lambda event: self._turn_to(event.value)) as self._tabs:
                    self._play_tab, _ = ui.tab("play", "Play", "touch_app"), ui.tab("solve", "Solve", "bolt")
                self._tabs.props("dense no-caps inline-label align=left active-color=primary").visible = False
                self._play = PlayPanel(desk.sitting, self._draft, self._editor.reveal)
                self._solve = SolvePanel(desk, self._draft, self._editor.reveal, self._mark)
        self._editor.map_key("Mod-Enter", self._solve_now)
        self._turn_to("")
        self._edited()

    async def _solve_now(self) -> None:
        self._tabs.value = "solve"
        await self._solve.start("solve")

    async def _draft(self) -> Draft:
        source, desk = await self._editor.fetch(), self._desk
        params = self._params.values()
        return Draft(path=self.file.path, text=source, params=params, data=desk.data[:], data_format=desk.data_format)

    def _edited(self) -> None:
        self._edits += 1
        if not self._checking or self._checking.done():
            self._checking = background_tasks.create(self._check(), context=self._tabs.client)

    async def _check(self) -> None:
        """One check at a time. Its answer is shown only if nothing has been typed meanwhile."""
        checked = 0
        with suppress(TimeoutError):  # the page has gone
            while checked != self._edits:
                checked = self._edits
                await asyncio.sleep(_PAUSE_SECONDS if checked > 1 else 0)
                if checked != self._edits or self._tabs.is_deleted:
                    continue
                draft = await self._draft()
                try:
                    found = await self.bench.workers.ask("describe", _LOAD_SECONDS, draft=draft)
                except Failure as failure:
                    found = {"problems": [failure.problem]}
                if checked == self._edits and not self._tabs.is_deleted:
                    self._show(found, draft)

    def _show(self, found: Message, draft: Draft) -> None:
        self._problems = problems = problems_in(found["problems"])
        self._editor.mark(problems)
        self._params.show(found.get("params"), problems)
        draft["params"] = self._params.values()
        if kind := found.get("kind"):
            self._title.text, self._kind.text, self._about.text = found["title"], KINDS[kind], found["about"]
            self._about.props["title"] = found["about"]
            ui.page_title(f"{found['title']} · Queenside")
            self._tabs.visible = kind != "constraints"
            self._play_tab.label = "Play" if kind == "game" else "Try by hand"
            self._tabs.value = "solve" if kind == "constraints" else self._desk.tab or "play"
        elif not self._tabs.value:
            self._turn_to("solve")
        is_sound = not any(problem.severity == "error" for problem in problems) and "choices" in found
        self._solve.describe(found, draft, is_sound)
        if is_sound and kind != "constraints":
            self._play.describe(draft, [*found["choices"]["agent"], *self._trained], found["choices"]["players"])
        elif not is_sound:
            self._play.refuse()

    def _mark(self, found: list[Problem]) -> None:
        """What a job has found, beside what the check did."""
        self._editor.mark([*found, *self._problems], is_listed=False)

    def _turn_to(self, tab: str) -> None:
        if self._tabs.visible:
            self._desk.tab = tab
        self._play.element.visible, self._solve.element.visible = tab == "play", tab != "play"
