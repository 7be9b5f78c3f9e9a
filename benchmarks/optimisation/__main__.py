"""See how good the default's answers are after ten seconds, and rewrite those tables in docs/performance.md."""

import argparse
import re
import sys
from pathlib import Path

from benchmarks.optimisation import jobs, suite
from benchmarks.speed.measuring import ROOT, Failed, Setting, Side, Skipped, run_once

PAGE = ROOT / "docs" / "performance.md"


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.optimisation", description=__doc__)
    parser.add_argument("tables", nargs="*", help="jobs, suite, ace or own; by default, all")
    parser.add_argument("--data", type=Path, help="the folder of public instances")
    parser.add_argument("--peers", type=Path, default=ROOT / ".venv-peers", help="the peers' environment")
    parser.add_argument("--dry-run", action="store_true", help="print the tables, and leave the page alone")
    arguments = parser.parse_args()
    setting, has_failed = Setting(arguments.peers.absolute() / "bin" / "python", arguments.data), False

    def answer_of(side: Side) -> list:
        measurement = run_once(side, setting)
        answer = measurement.answer or ["unknown", None]
        subject = side.arguments.get("path") or side.arguments.get("spec") or side.arguments["model"]
        print(f"  {side.call} {Path(subject).name}: {answer}, {measurement.seconds:.1f} s", file=sys.stderr)
        return answer

    tables = {"jobs": jobs.table(answer_of), "suite": suite.table(answer_of, arguments.data)}
    tables["ace"] = suite.ace_table(answer_of, arguments.data)
    tables["own"] = suite.own_table(answer_of, arguments.data, PAGE)
    for name in arguments.tables or tables:
        try:
            headings, *rows = tables[name]
        except (Skipped, Failed) as reason:
            print(f"{name} | {type(reason).__name__.lower()}: {reason}")
            has_failed |= isinstance(reason, Failed)
            continue
        text = "\n".join(f"| {' | '.join(row)} |" for row in [headings, ["---"] * len(headings), *rows])
        print(text, flush=True)
        has_failed |= "failed" in text
        if not arguments.dry_run:
            PAGE.write_text(with_table(PAGE.read_text(), name, text))
    return has_failed


def with_table(page: str, name: str, table: str) -> str:
    begin, end = f"<!-- `make bench` writes the table `{name}` here -->", f"<!-- `{name}` stops here -->"
    return re.sub(f"{begin}.*{end}", lambda _: f"{begin}\n\n{table}\n\n{end}", page, flags=re.S)


if __name__ == "__main__":
    sys.exit(main())
