"""The options that save a result to a file."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from modeling.errors import SpecError
from solvers.cli.options import Html, Output
from solvers.core.files import check_writable, replacing
from solvers.report.sheets import Record, write_csv
from solvers.report.streams import as_json

if TYPE_CHECKING:
    from solvers.report.pages import Page


@dataclass
class Saving:
    output: Output = None
    html: Html = None

    def __post_init__(self) -> None:
        if self.output and self.output.suffix.lower() not in (".json", ".csv"):
            raise SpecError(f"--output goes by the extension, so {self.output} must end in .json or .csv")
        check_writable(self.output, self.html)

    @property
    def is_csv(self) -> bool:
        return self.output is not None and self.output.suffix.lower() == ".csv"

    def save_table(self, fields: Mapping[str, Any], records: Sequence[Record]) -> None:
        if self.output:
            with replacing(self.output) as file:
                if self.is_csv:
                    write_csv(file, records)
                else:
                    file.write(f"{as_json(fields)}\n")

    def save_page(self, page: Page) -> None:
        assert self.html
        with replacing(self.html) as file:
            file.write(page.html())
