"""Run Queenside beside its peers, check the answers, and rewrite the table in docs/performance.md."""

import argparse
import sys
from pathlib import Path

from benchmarks.speed import document
from benchmarks.speed.comparisons import COMPARISONS, PLAYOUTS
from benchmarks.speed.measuring import ROOT, Setting, Side, measure
from benchmarks.speed.rows import Row, blank_row, mean_row, measured_row
from benchmarks.speed.worker import Measurement

PAGE = ROOT / "docs" / "performance.md"


def main() -> int:
    names = [comparison.name for comparison in COMPARISONS]
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__, epilog=" ".join(names))
    parser.add_argument("rows", nargs="*", help="run only the rows whose names start like this")
    parser.add_argument("--data", type=Path, help="the folder of public instances")
    parser.add_argument("--peers", type=Path, default=ROOT / ".venv-peers", help="the peers' environment")
    parser.add_argument("--dry-run", action="store_true", help="print the rows, and leave the page alone")
    arguments = parser.parse_args()
    if unknown := [start for start in arguments.rows if not any(name.startswith(start) for name in names)]:
        parser.error(f"no row starts with {unknown[0]}; the rows are {', '.join(names)}")
    if arguments.data and not arguments.data.is_dir():
        parser.error(f"{arguments.data} is not a folder")
    if arguments.rows and not arguments.dry_run and not document.is_from_here(PAGE.read_text()):
        parser.error("the table was measured on other hardware: run every row, or add --dry-run")

    setting, measured, has_failed = Setting(arguments.peers.absolute() / "bin" / "python", arguments.data), {}, False

    def measure_once(side: Side) -> Measurement:
        if repr(side) not in measured:
            measured[repr(side)] = measure(side, setting)
        return measured[repr(side)]

    for comparison in COMPARISONS:
        if comparison.name.startswith(tuple(arguments.rows or names)):
            row = measured_row(comparison, measure_once)
            print(" | ".join([row.name, *row[3:]]), flush=True)
            has_failed |= "failed" in row.verdict
            if not arguments.dry_run:
                _record(row, setting)
    return has_failed


def _record(row: Row, setting: Setting) -> None:
    """Row by row, so that an interrupted run keeps what it has measured."""
    page = PAGE.read_text()
    known = {**(document.read_rows(page) if document.is_from_here(page) else {}), row.name: row}
    rows = {comparison.name: known.get(comparison.name) or blank_row(comparison) for comparison in COMPARISONS}
    table = list(rows.values())
    table.insert(list(rows).index(f"playouts-{list(PLAYOUTS)[-1]}") + 1, mean_row(rows))
    PAGE.write_text(document.with_rows(page, table, setting.peers))


if __name__ == "__main__":
    sys.exit(main())
