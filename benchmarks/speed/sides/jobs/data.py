"""Reading a job's data."""

import csv
import json
from pathlib import Path
from types import SimpleNamespace


def fields(path: str) -> SimpleNamespace:
    return SimpleNamespace(**json.loads(Path(path).read_text(encoding="utf-8")))


def records(path: str) -> list[dict[str, str]]:
    return list(csv.DictReader(Path(path).read_text(encoding="utf-8").splitlines()))
