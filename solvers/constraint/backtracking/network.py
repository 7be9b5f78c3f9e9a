"""A constraint network under construction: the variables, and the propagators that have been posted on them."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

import numpy as np

from modeling.arrays import Floats, Ints
from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.agenda import BOUNDS, DOMAIN, EVENTS, NOTHING, agenda_of
from solvers.constraint.backtracking.kinds import KINDS, Kind, Propagator
from solvers.constraint.backtracking.options import Strength
from solvers.constraint.backtracking.store import Store
from solvers.constraint.backtracking.trail import trail_of
from solvers.core.budget import Budget

# A propagator's record. Its variables and numbers are slices of one pool.
KIND, VARIABLES, VARIABLES_END, NUMBERS, NUMBERS_END, CONSTANT, COST, IS_REDUNDANT = range(8)
_FIELDS = 8
_NONE = slice(0, 0)

Item = TypeVar("Item")

_ALWAYS_NARROW = 1024
_MOST_BITS = 2**28
_BYTES_A_PART = 320  # for a propagator or a variable


class OutOfBudget(Exception):
    """Time or memory ran out before the network was whole."""


def widest_narrow(variables: int) -> int:
    """Holes are mostly made by other variables, so a domain far wider than their number is left to its bounds."""
    return max(64, min(max(_ALWAYS_NARROW, 2 * variables), _MOST_BITS // (variables + 1)))


class Network:
    def __init__(self, flat: FlatModel, strength: Strength, budget: Budget) -> None:
        self.flat = flat
        self.strength = strength
        self.low, self.high = array("q", flat.low.tobytes()), array("q", flat.high.tobytes())
        self.inputs = {target: definition.inputs for target, definition in flat.definitions.items()}
        """For each helper, the variables that fix it."""
        self.hints = dict(flat.hints)
        self.domain_keepers = 0
        """The first so many propagators only keep wide variables out of the holes in their domains."""
        self.orderings: dict[int, tuple[int, int]] = {}
        """Helpers that tell which of two tasks comes first, with the tasks' starts."""
        self.clauses: list[Ints] = []
        """Blocks with a clause in each row. They share their watch lists, so they are posted last."""
        self.widest_narrow = widest_narrow(len(self.low))
        self.leverage: list[tuple[Ints, Floats]] = []
        """Variables of sums whose weights differ, and up to 1, how near the weight of each is to the largest."""
        self.shared: dict[object, slice] = {}
        """What is in the pool for any propagator that needs the same, by a key of the poster's choosing."""
        self._budget = budget
        self._gathered: defaultdict[tuple[Any, ...], list[Any]] = defaultdict(list)
        self._waiting = 0
        """How many items have been gathered."""
        self._notes = array("q")
        self._records, self._pool, self._watched = array("q"), array("q"), array("q")
        self._watch_runs = array("q")
        """For each run of `_watched`: its length, the event, its first watcher, and how many variables each watches."""

    def __len__(self) -> int:
        return len(self._records) // _FIELDS

    @property
    def cascades(self) -> bool:
        """Whether pruning one variable can prune another before either is assigned."""
        return self.strength in ("arc", "global")

    def width(self, variable: int) -> int:
        return self.high[variable] - self.low[variable] + 1

    def bounds(self, variables: Ints) -> tuple[Ints, Ints]:
        return np.frombuffer(self.low, np.int64)[variables], np.frombuffer(self.high, np.int64)[variables]

    def is_narrow(self, variable: int) -> bool:
        return self.high[variable] - self.low[variable] < self.widest_narrow

    def new_helper(self, low: int, high: int, inputs: tuple[int, ...] = ()) -> int:
        """A variable that the inputs fix. Without inputs it is a constant, or a counter that backtracking restores."""
        self._mind_budget(len(self.low))
        self.low.append(low)
        self.high.append(high)
        self.inputs[len(self.low) - 1] = inputs
        return len(self.low) - 1

    def new_notes(self, values: Iterable[int] | Ints) -> int:
        """The first of some numbers that a propagator can `recall` and `remember`."""
        first = len(self._notes)
        _extend(self._notes, values)
        return first

    def pooled(self, items: Iterable[int] | Ints | slice) -> slice:
        """Put items in the pool, where several propagators can share them."""
        if isinstance(items, slice):
            return items
        start = len(self._pool)
        _extend(self._pool, items)
        return slice(start, len(self._pool))

    def add(
        self,
        propagate: Propagator,
        variables: Sequence[int] | slice,
        numbers: Iterable[int] | Ints | slice = (),
        constant: int = 0,
        *,
        on: int = BOUNDS,
        cost: int | None = None,
    ) -> None:
        """Post a propagator, to run `on` an event of its variables.

        `numbers` hold its data and its scratch space. `cost` is the steps that a run takes, if not one a variable.
        """
        propagator, kind = len(self), KINDS[propagate]
        self._mind_budget(propagator)
        scope, data = self.pooled(variables), self.pooled(numbers)
        cost = scope.stop - scope.start if cost is None else cost
        self._records.fromlist(
            [kind.number, scope.start, scope.stop, data.start, data.stop, constant, cost + 1, kind.is_redundant]
        )
        self._watched += (watched := self._pool[scope])
        self._watch_runs.fromlist([len(watched), on, propagator, len(watched)])

    def add_rows(
        self,
        propagate: Propagator,
        variables: Ints,
        numbers: Ints | slice,
        constants: Ints | int = 0,
        *,
        on: int = BOUNDS,
        cost: int | None = None,
    ) -> None:
        """`add` for each row of these arrays. Numbers that are in the pool already are shared by all."""
        records = self._records_for(KINDS[propagate], variables, numbers, variables.shape[1] if cost is None else cost)
        records[:, CONSTANT] = constants
        self._add_watching(records, variables, on)

    def add_for_each(self, propagate: Propagator, variables: Ints, numbers: Ints | slice = _NONE, *, on: int) -> None:
        """Post a propagator for each variable of each row, which watches it and has its position as the constant."""
        rows, width = variables.shape
        records = self._records_for(KINDS[propagate], variables, numbers, width).repeat(width, axis=0)
        records[:, CONSTANT] = np.arange(rows * width) % width
        self._add_watching(records, variables.reshape(-1, 1), on)

    def _records_for(self, kind: Kind, variables: Ints, numbers: Ints | slice, cost: int) -> Ints:
        first, steps = [kind.number], [0]
        for part in (variables, numbers):
            place, step = self.pooled(part), 0 if isinstance(part, slice) else part.shape[1]
            first += (place.start, place.start + step if step else place.stop)
            steps += (step, step)
        first += (0, cost + 1, kind.is_redundant)
        return np.arange(len(variables))[:, None] * (*steps, 0, 0, 0) + first

    def _add_watching(self, records: Ints, watched: Ints, event: int) -> None:
        self._mind_budget(len(self), len(records))
        if event != NOTHING:
            self._watch_runs.fromlist([watched.size, event, len(self), watched.shape[1]])
            _extend(self._watched, watched)
        _extend(self._records, records)

    def gather(self, post: Callable[["Network", list[Item]], None], key: Hashable, item: Item) -> None:
        """Have the item posted together with all that have the same key."""
        self._mind_budget(self._waiting)
        self._waiting += 1
        self._gathered[post, key].append(item)

    def post_gathered(self) -> None:
        while self._gathered:
            gathered, self._gathered, self._waiting = self._gathered, defaultdict(list), 0
            for (post, _), items in gathered.items():
                post(self, items)

    def scope(self, propagator: int) -> Sequence[int]:
        at = _FIELDS * propagator
        return self._pool[self._records[at + VARIABLES] : self._records[at + VARIABLES_END]]

    def sources_of(self, variables: Iterable[int]) -> set[int]:
        """These variables, and all that fix them."""
        pending = list(found := set(variables))
        while pending:
            pending += (fresh := set(self.inputs.get(pending.pop(), ())) - found)
            found |= fresh
        return found

    def decisions_behind(self, variables: Iterable[int]) -> frozenset[int]:
        return frozenset(each for each in self.sources_of(variables) if each < self.flat.decisions)

    def records(self) -> Ints:
        return np.array(self._records, np.int64).reshape(-1, _FIELDS)

    def pool(self) -> Ints:
        return np.array(self._pool, np.int64)

    def store(self) -> Store:
        """The starting domains. The trail holds the bounds, the bitsets, the notes and the agenda's cells."""
        low, high = np.array(self.low, np.int64), np.array(self.high, np.int64)
        narrow = high - low < self.widest_narrow
        words = np.where(narrow, (high - low) // 64 + 1, 0)
        first_bit = 64 * (np.cumsum(words) - words)
        bits = np.ones(64 * (int(words.sum()) + 1), np.bool_)  # a spare word, as windows read past their variable
        for variable, values in self.flat.listed.items():
            if narrow[variable]:
                own = bits[first_bit[variable] :]
                own[: 64 * words[variable]] = False
                own[values - self.low[variable]] = True
        bounds, bitsets = np.stack([low, high], axis=1).ravel(), np.packbits(bits, bitorder="little").view("<i8")
        trail = trail_of(np.concatenate([bounds, bitsets, self._notes, np.full(len(self), DOMAIN)], dtype=np.int64))
        kinds = np.array(self._records[KIND::_FIELDS], np.int64)
        priority = np.array([kind.priority for kind in KINDS.values()])[kinds]
        agenda = agenda_of(*self._watches(), priority, len(low), trail)
        marks = np.zeros(self.widest_narrow // 64 + 4, np.int64)
        return Store(trail, agenda, narrow, 64 * len(bounds) + first_bit - low, marks, len(bounds) + len(bitsets))

    def _watches(self) -> tuple[Ints, Ints]:
        """For each watch, `EVENTS * variable + event` and the propagator."""
        runs = np.array(self._watch_runs, np.int64).reshape(-1, 4)
        lengths = runs[:, 0]
        _, event, first, share = runs.repeat(lengths, axis=0).T
        places = np.arange(len(event)) - (lengths.cumsum() - lengths).repeat(lengths)
        return EVENTS * np.array(self._watched, np.int64) + event, first + places // share

    def _mind_budget(self, count: int, added: int = 1) -> None:
        if count % 1024 + added >= 1024:
            size = (len(self) + len(self.low) + self._waiting + added) * _BYTES_A_PART
            if self._budget.exhausted() or size > self._budget.memory_bytes:
                raise OutOfBudget


def _extend(numbers: "array[int]", items: Iterable[int] | Ints) -> None:
    if isinstance(items, np.ndarray):
        numbers.frombytes(items.astype(np.int64, copy=False).tobytes())
    else:
        numbers.fromlist(list(items))
