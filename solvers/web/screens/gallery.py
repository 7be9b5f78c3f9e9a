"""The first screen: the folder's specs and the bundled ones, each with a small picture."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from functools import cache, partial
from urllib.parse import quote

from nicegui import background_tasks, ui

import modeling
from modeling.errors import SpecError
from solvers.web.desks import Workbench
from solvers.web.folder import SpecFile
from solvers.web.messages import Draft, Failure, Message
from solvers.web.screens.widgets import FIELD, KINDS, ask_name, box, brand, button, go_to, link, static, text

_SECTIONS = {
    "game": ("Games", "Play by clicking, or have a position solved."),
    "search": ("Puzzles", "Try them by hand, then watch a search find the cheapest plan."),
    "constraints": ("Constraint problems", "Find a solution, the best one, or how many there are."),
}
_ICONS = {"constraints": "grid_on", "search": "extension", "game": "casino"}
_MINIATURE_SECONDS = 15
_MOST_CARDS = 200

_examples = cache(modeling.examples)


class _Card:
    def __init__(self, bench: Workbench, file: SpecFile, heading: Message) -> None:
        self.bench, self.file, self.heading = bench, file, heading
        self.element = link(file, "card")
        self._show()

    def _show(self) -> None:
        heading, desk = self.heading, self.bench.desks.get(self.file)
        with self.element.clear():
            with box(f"miniature {heading.get('kind', '')}"):
                if heading.get("svg"):
                    box("", "img").props.update(src=f"data:image/svg+xml,{quote(heading['svg'])}", alt="")
                else:
                    ui.icon(_ICONS.get(heading.get("kind", ""), "description"))
                if badge := "running" if desk and desk.job.worker else heading.get("badge"):
                    text(badge, "badge")
            text(heading["title"], "title")
            text(self.file.name, "file")
        self.element.props["title"] = heading.get("about", "")

    async def draw(self) -> None:
        with suppress(SpecError):
            key = self.file, self.bench.folder.read(self.file)[0]
            if key not in self.bench.miniatures:
                draft = Draft(path=self.file.path, text=key[1], params={}, data=[], data_format=None)
                try:
                    found = await self.bench.workers.ask("miniature", _MINIATURE_SECONDS, draft=draft)
                except Failure as failure:
                    self.heading |= {"badge": "has a mistake" if failure.problem.severity == "error" else ""}
                else:
                    self.bench.miniatures[key] = found
            self.heading |= self.bench.miniatures.get(key, {})
            if not self.element.is_deleted:
                self._show()

    def matches(self, words: str) -> bool:
        said = " ".join([self.file.name, *(self.heading.get(key, "") for key in ("title", "about", "kind"))])
        return all(word in said.casefold() for word in words.casefold().split())


async def gallery(bench: Workbench) -> None:
    sections: list[tuple[ui.element, list[_Card]]] = []

    def section(title: str, detail: str, headings: dict[SpecFile, Message]) -> None:
        with box("", "section") as element:
            with box("section-head"):
                text(title, "heading").props("role=heading aria-level=2")
                text(detail, "aside")
            with box("cards"):
                sections.append((element, [_Card(bench, file, heading) for file, heading in headings.items()]))

    def search(words: str) -> None:
        for element, cards in sections:
            for card in cards:
                card.element.visible = card.matches(words)
            element.visible = not words or any(card.element.visible for card in cards)
        nothing.visible = not any(element.visible for element, _ in sections)

    with box("bar", "header"):
        brand()
        ui.space()
        field = ui.input(placeholder="Search", on_change=lambda event: search(event.value or ""))
        with field.props(f"{FIELD} clearable").classes("search").add_slot("prepend"):
            ui.icon("search")
        with button("New", "add", None, is_main=True), ui.menu():
            for kind, name in KINDS.items():
                ui.menu_item(name, partial(_new, bench, kind))
    with box("gallery", "main"):
        own = await asyncio.to_thread(bench.folder.specs)
        where = f"{bench.folder.root}" + (f": the first {_MOST_CARDS}" if len(own) > _MOST_CARDS else "")
        empty = f"There are none in {where} yet. Press New, or save a copy of an example."
        titles = {file: {"title": file.name.rpartition("/")[2].rpartition(".")[0]} for file in own[:_MOST_CARDS]}
        section("Your specs", where if own else empty, titles)
        for kind, (title, detail) in _SECTIONS.items():
            examples = [example for example in _examples() if example.kind == kind]
            headings = [{"title": example.title, "about": example.about, "kind": kind} for example in examples]
            section(title, detail, {SpecFile(e.name, True): h for e, h in zip(examples, headings, strict=True)})
        nothing = text("No spec matches that.", "aside").set_visibility(False)
    client = ui.context.client
    await client.connected(60)

    async def draw_all() -> None:
        for card in (card for _, cards in sections for card in cards):
            if client.has_socket_connection and not card.element.is_deleted:
                await card.draw()

    background_tasks.create(draw_all())


async def _new(bench: Workbench, kind: str) -> None:
    def create(name: str) -> str | None:
        try:
            bench.folder.save(name, static(f"new_{kind}.yaml"))
        except SpecError as error:
            return error.message
        go_to(SpecFile(name))
        return None

    await ask_name(f"A new spec: {KINDS[kind].lower()}", f"my_{KINDS[kind].lower()}.yaml", create)
