"""Which tables earlier runs have left in the cache, for another start under the same rules and goal."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from solvers.native import cache
from solvers.search.derived.analysis import Analysis
from solvers.search.derived.databases import CACHED_FROM
from solvers.search.derived.selection import Groups, Sum


@dataclass
class Stage:
    """The tables that were once in use together."""

    entries: int
    units: list[list[list[int]]]
    """Their numbers, for each pattern of each sum."""
    next_size: int
    """An index, of the size that comes after these."""
    allowance: int
    """The nodes that searches may still generate before that is built."""


class Record:
    def __init__(self, analysis: Analysis) -> None:
        self._key, self._units = f"patterns 2 {analysis.digest}", [*analysis.values, *analysis.wholes]
        self.stages = [Stage(**fields) for fields in json.loads(cache.read(self._key) or "[]")]
        """The smallest first."""

    def groups(self, stage: Stage) -> Groups:
        return [[[self._units[at] for at in pattern] for pattern in patterns] for patterns in stage.units]

    def add(self, sums: Sequence[Sum], next_size: int, allowance: int, after: Stage | None) -> Stage | None:
        """It replaces the stage that it comes `after`, if that is no smaller. None if it is too small to keep."""
        entries = sum(len(table.distances) for each in sums for table in each)
        if entries < CACHED_FROM:
            return None
        units = [[list(map(self._units.index, table.units)) for table in each] for each in sums]
        kept = [old for old in self.stages if old.units != units and not (old is after and old.entries >= entries)]
        stage = Stage(entries, units, next_size, allowance)
        self.stages = sorted([*kept, stage], key=lambda each: each.entries)
        self._save()
        return stage

    def drop(self, stage: Stage) -> None:
        self.stages.remove(stage)
        self._save()

    def allow(self, stage: Stage, nodes: int) -> None:
        if nodes != stage.allowance:
            stage.allowance = nodes
            self._save()

    def _save(self) -> None:
        cache.write(self._key, json.dumps(list(map(vars, self.stages))).encode())
