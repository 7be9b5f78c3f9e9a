"""The editor of one spec: its text, the marks on its lines, and saving.

The browser has the last word on the text, and keeps unsaved edits itself, so no lost connection can lose one.
"""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from modeling.errors import SpecError
from solvers.web.folder import EDITED_BYTES, Changed, Folder, SpecFile
from solvers.web.messages import Problem
from solvers.web.screens.widgets import ask_name, box, button, go_to, problem_list, text

_PATIENCE = 30.0
_MOST_MARKS = 50
_TOO_LONG = Problem(f"the text is larger than the editor's limit of {EDITED_BYTES:,} bytes", ("put data in a file",))


class Editor:
    def __init__(self, folder: Folder, file: SpecFile, on_edit: Callable[[], object]) -> None:
        self.folder, self.file, self._on_edit = folder, file, on_edit
        self.text = self.saved = self.version = ""
        """The text in the browser, the one on disk, and the version that the edits began from."""
        self._is_behind = self._is_too_long = False
        self._key = json.dumps([str(folder.root), file.is_bundled, file.name])
        self._client = ui.context.client

    async def load(self) -> None:
        """The file, with the edits that the browser has kept. They are taken up even if the file has gone."""
        kept = await self._call("kept", self._key)
        try:
            self.saved, self.version = self.folder.read(self.file)
        except SpecError:
            if not kept:
                raise
        self.text = self.saved
        if kept and kept["text"] != self.saved:
            self._is_behind = self.version not in ("", kept["version"])
            self.text, self.version = kept["text"], kept["version"]

    def build(self) -> None:
        with box("file-bar"):
            text(f"{self.file.name}.yaml" if self.file.is_bundled else self.file.name, "file")
            self._state = text("", "state")
            ui.space()
            self._revert = button("Revert", None, self.revert)
            self._save = button("Save a copy" if self.file.is_bundled else "Save", "save", self.save)
        self._code = ui.codemirror(self.text, language="YAML", theme="githubLight", indent="  ", line_wrapping=True)
        self._code.map_key("Mod-s", self.save)
        self._code.on("update:value", self._edited, js_handler=f"() => emit(drafts.keep({self._code.id}))")
        self._problems = box("problems").props("role=status")
        self._remember()
        self._show_state()

    def _edited(self, event: GenericEventArguments) -> None:
        self._show_state(is_edited=bool(event.args))
        self._on_edit()

    def map_key(self, key: str, action: Callable[[], Any]) -> None:
        self._code.map_key(key, action)

    async def fetch(self) -> str:
        """The text as it is now."""
        latest = await self._call("text", self._code.id)
        self._is_too_long = latest is None or len(latest.encode(errors="replace")) > EDITED_BYTES
        self.text = self.text if latest is None else latest
        return self.text

    def mark(self, problems: Sequence[Problem], is_listed: bool = True) -> None:
        """The element itself is not updated, since that could put back a text from before the latest keys."""
        problems = [_TOO_LONG] if self._is_too_long else problems
        self._code.run_method("setDecorations", _decorations(self.text, problems))
        if is_listed:
            with self._problems.clear():
                problem_list(problems, self.reveal)
                if not problems:
                    with box("problem fine"):
                        ui.icon("check_circle")
                        text("No mistakes found")

    def reveal(self, line: int) -> None:
        self._call("reveal", self._code.id, line)

    async def save(self) -> None:
        await self.fetch()
        if self._is_too_long:
            ui.notify(_TOO_LONG.message, type="negative")
        elif self.file.is_bundled:
            await self._save_copy(f"my_{self.file.name}.yaml")
        else:
            try:
                self.version, self.saved = self.folder.save(self.file.name, self.text, self.version), self.text
            except Changed as error:
                await self._resolve(error.message)
            except SpecError as error:
                ui.notify(error.message, type="negative")
            else:
                self._is_behind = False
                self._remember()
                self._show_state()

    async def revert(self) -> None:
        """It is one more edit, so Ctrl-Z takes it back."""
        try:
            self.saved, self.version = self.folder.read(self.file)
        except SpecError as error:
            ui.notify(error.message, type="negative")
            return
        self._is_behind = False
        self._remember()
        await self._call("replace", self._code.id, self.saved)
        self._show_state(is_edited=False)

    async def _resolve(self, message: str) -> None:
        self._is_behind = True
        self._show_state()
        with self._client.content, ui.dialog() as dialog, ui.card().classes("dialog"):
            text("Not saved", "heading")
            text(f"{message}. That file has been left as it is, and your edits are still here.")
            with box("buttons"):
                button("Cancel", None, dialog.close)
                button("Load the newer file", None, lambda: dialog.submit("load"))
                button("Save mine as a copy", None, lambda: dialog.submit("copy"), is_main=True)
        wish = await dialog
        dialog.delete()
        if wish == "load":
            await self.revert()
        elif wish == "copy":
            path = PurePosixPath(self.file.name)
            await self._save_copy(str(path.with_stem(f"{path.stem}_mine")))

    async def _save_copy(self, suggestion: str) -> None:
        def create(name: str) -> str | None:
            try:
                self.folder.save(name, self.text)
            except SpecError as error:
                return error.message
            self._call("forget", self._key, self.text)
            go_to(SpecFile(name))
            return None

        await ask_name("Save a copy in your folder", suggestion, create)

    def _remember(self) -> None:
        self._call("follow", self._key, self.version, self.saved)

    def _show_state(self, is_edited: bool | None = None) -> None:
        is_edited = self.text != self.saved if is_edited is None else is_edited
        state = "edited" if is_edited else "example" if self.file.is_bundled else "saved"
        self._state.text = "newer on disk" if self._is_behind else state
        self._state.classes(replace=f"state {state}")
        self._revert.visible = is_edited or self._is_behind

    def _call(self, function: str, *arguments: object) -> Any:
        return self._client.run_javascript(f"drafts.{function}(...{json.dumps(arguments)})", timeout=_PATIENCE)


def _decorations(source: str, problems: Sequence[Problem]) -> list[dict[str, Any]]:
    """For the first problem of each line: a tint, its message at the end, and a wave beneath the word."""
    lines, made = source.split("\n"), []
    firsts = {problem.line: problem for problem in reversed(problems[:_MOST_MARKS]) if problem.line}
    for number, problem in firsts.items():
        number = min(number, len(lines))
        line, start, style = lines[number - 1], sum(len(line) + 1 for line in lines[: number - 1]), problem.severity
        made.append({"kind": "line", "line": number, "class": f"at-{style}"})
        made.append(
            {"kind": "widget", "position": start + len(line), "text": problem.message, "class": f"says-{style}"}
        )
        if problem.column and (word := re.match(r"\w+|\S", line[problem.column - 1 :])):
            begin = start + problem.column - 1
            made.append({"kind": "mark", "from": begin, "to": begin + word.end(), "class": f"wave-{style}"})
    return made
