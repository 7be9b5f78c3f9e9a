"""The options that save a result to a file."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from modeling.errors import SpecError
from solvers.cli.options import Html, Output
from solvers.core.files import check_writable, replacing
from solvers.report.streams import EXTENSIONS

if TYPE_CHECKING:
    from solvers.report.pages import Page


@dataclass
class Saving:
    output: Output = None
    html: Html = None

    def __post_init__(self) -> None:
        if self.output and self.output.suffix.lower() not in EXTENSIONS:
            raise SpecError(f"--output goes by the extension, so {self.output} must end in .json, .csv or .xlsx")
        check_writable(self.output, self.html)

    def save(self, result: Any) -> None:
        if self.output or self.html:
            from solvers.report.saving import page_for, save

            if self.output:
                save(result, self.output)
            if self.html:
                self.save_page(page_for(result))

    def save_page(self, page: Page) -> None:
        assert self.html
        with replacing(self.html) as file:
            file.write(page.html())
