"""The panel that solves: buttons, options, progress, and the result's own page."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import PurePath
from typing import Any, NamedTuple

from nicegui import ui

from solvers.core.question import Question
from solvers.web.desks import Desk
from solvers.web.messages import Draft, Message, Problem, caption, options_for, problems_in
from solvers.web.screens.widgets import FIELD, box, button, choice, figures, notice, problem_list, static, text


class Action(NamedTuple):
    icon: str
    help: str
    kinds: tuple[str, ...] = ("constraints", "search", "game")


ACTIONS = {
    "solve": Action("play_arrow", "Find a solution, a plan or a move"),
    "count": Action("tag", "Count the solutions", ("constraints",)),
    "compare": Action("leaderboard", "Put the same question to several backends"),
    "analyse": Action("balance", "Play many games, to see whether it is fair", ("game",)),
    "explain": Action("troubleshoot", "Find the constraints that conflict", ("constraints",)),
    "check": Action("rule", "Try the rules, to find mistakes"),
}
_INVITATIONS = {
    "constraints": "Solve finds a solution, or the best one. If there is none, Explain says why.",
    "search": "Solve finds a cheapest plan. With Trace, you can follow the search step by step.",
    "game": "Solve finds the value of the game and a best move. With Trace, you can explore the tree.",
}
_AT_HAND = ("time_limit", "trace")


class SolvePanel:
    def __init__(
        self,
        desk: Desk,
        draft: Callable[[], Awaitable[Draft]],
        reveal: Callable[[int], object],
        mark: Callable[[list[Problem]], object],
    ) -> None:
        self._job, self._form, self._draft, self._reveal, self._mark = desk.job, desk.form, draft, reveal, mark
        self._kind = ""
        self._choices: Message = {}
        self._checked: Draft | None = None
        self._is_sound = True
        self._marks: list[Problem] = []
        self._buttons: list[ui.button] = []
        with box("solve") as self.element:
            self._controls, self._output = box("controls"), box("output")
            with box("result-foot") as self._foot:
                self._stale = text("", "stale")
                ui.space()
                button("Page", "download", partial(self._download, "html"))
                button("JSON", "download", partial(self._download, "json"))
            self._job.changed.subscribe(self._show)
            self._job.progressed.subscribe(self._show_progress)
        self._show()

    def describe(self, found: Message, draft: Draft, is_sound: bool) -> None:
        kind, choices = found.get("kind", self._kind), found.get("choices", self._choices)
        is_new, self._checked, self._is_sound = (kind, choices) != (self._kind, self._choices), draft, is_sound
        if is_new:
            self._kind, self._choices = kind, choices
            with self._controls.clear():
                self._build_controls()
        self._show() if not self._job.action else self._show_state()
        self._mark_if_current(self._marks)

    async def start(self, action: str) -> None:
        self._job.start(action, await self._draft(), self._form)

    def _build_controls(self) -> None:
        options, self._buttons = options_for(self._kind), []
        with box("buttons"):
            for name, action in ACTIONS.items():
                if self._kind in action.kinds:
                    self._buttons.append(button(caption(name), action.icon, partial(self.start, name), name == "solve"))
                    self._buttons[-1].props["title"] = action.help
        with box("fields"):
            self._field("backend", "One that suits the spec, unless you choose. Options follow a colon.", str)
            for name in _AT_HAND:
                self._field(name, options[name].help, options[name].written_as)
            button("More", "tune", lambda: more.set_visibility(not more.visible))
        with box("more") as more:
            with box("fields"):
                for name, declared in sorted(options.items(), key=lambda option: option[1].written_as is bool):
                    if name not in _AT_HAND:
                        self._field(name, declared.help, declared.written_as)
            text("For Compare and Analyse" if self._kind == "game" else "For Compare", "aside")
            with box("fields"):
                backends, chosen = self._choices.get("backend", []), self._form.get("backends", [])
                field = choice("Backends", backends, chosen, partial(self._set, "backends"), multiple=True)
                field.props('use-chips placeholder="all that apply"').classes("wide")
                self._field("sweep", "Repeat for each value of a param.", str).props(
                    'placeholder="as in n=4..10"'
                ).classes("name")
                if self._kind == "constraints":
                    self._field("counts", "Compare the counting of solutions.", bool)
                if self._kind == "game":
                    self._field("games", "How many games Analyse plays. By default, half a minute's worth.", int)
        more.visible = any(value for name, value in self._form.items() if name not in ("backend", *_AT_HAND))

    def _field(self, name: str, help: str, written_as: type) -> ui.element:
        value, keep = self._form.get(name), partial(self._set, name)
        field: ui.element
        if written_as is bool:
            field = ui.checkbox(caption(name), value=bool(value), on_change=lambda event: keep(event.value))
            field.props("dense")
        elif name in self._choices:
            field = choice(caption(name), self._choices[name], value, keep, clearable=True).classes("name")
            field.props["placeholder"] = "" if name == "agent" else "automatic"
        else:
            field = ui.input(caption(name), value=value or "", on_change=lambda event: keep(event.value)).props(FIELD)
            usual = getattr(Question, name, None)
            field.props["placeholder"] = "seconds" if name == "time_limit" else "" if usual is None else str(usual)
        field.props["title"] = help
        return field

    def _set(self, name: str, value: Any) -> None:
        self._form[name] = value

    def _show_state(self) -> None:
        for each in self._buttons:
            each.enabled = not self._job.worker
        self._foot.visible = bool(self._job.answer)
        is_stale = self._checked not in (None, self._job.draft)
        self._stale.text = "The spec has changed since." if is_stale else "Stopped early." * self._job.was_stopped

    def _show(self) -> None:
        job = self._job
        self._show_state()
        with self._output.clear():
            if job.worker:
                self._build_progress()
            elif job.problem:
                with box("findings"):
                    problem_list([job.problem], self._reveal)
                self._mark_if_current([job.problem])
            elif job.answer and job.answer["findings"]:
                self._build_findings(**job.answer["findings"])
            elif job.answer:
                page = job.answer["html"].replace("</head>", f"<style>{static('framed.css')}</style></head>", 1)
                box("", "iframe").props.update(sandbox="allow-scripts", allow="fullscreen", title="Result", srcdoc=page)
            elif not self._is_sound:
                notice("edit_note", "The spec has a mistake", "It is marked in the editor.")
            elif self._kind:
                notice("bolt", "Ready", _INVITATIONS[self._kind])
            else:
                with box("notice"):
                    ui.spinner(size="2.5em")

    def _build_progress(self) -> None:
        def stop() -> None:
            stopper.props("loading")
            self._job.stop()

        self._mark_if_current([])
        with box("progress"):
            with box("doing"):
                self._activity, self._facts = text("starting", "heading"), text("", "aside facts")
            stopper = button("Stop", "stop", stop).classes("stop")
            self._bar = ui.linear_progress(show_value=False, size="5px").props("rounded indeterminate")
        self._best = box("best figures")
        self._show_progress(self._job.progress)

    def _show_progress(self, progress: Message) -> None:
        if progress:
            self._activity.text, self._facts.text = progress["activity"], progress["facts"]
            self._bar.value, self._bar.props["indeterminate"] = progress["share"], not progress["share"]
        if "figures" in progress:
            with self._best.clear():
                text("The best so far", "aside")
                figures(progress["figures"])

    def _build_findings(self, status: str, headline: str, lists: list[tuple[str, list[Any]]]) -> None:
        with box("findings"):
            with box("verdict"):
                text(status, f"status {status}")
                text(headline)
            for heading, items in lists:
                text(heading, "heading")
                problem_list(problems_in(items), self._reveal)
        self._mark_if_current([item for _, items in lists for item in problems_in(items) if item.severity != "note"])

    def _mark_if_current(self, problems: list[Problem]) -> None:
        self._marks = problems
        if self._checked and self._checked == self._job.draft:
            self._mark(problems)

    def _download(self, extension: str) -> None:
        if self._job.answer and self._job.draft:
            name = f"{PurePath(self._job.draft['path']).stem}-{self._job.action}.{extension}"
            ui.download.content(self._job.answer[extension], name)
