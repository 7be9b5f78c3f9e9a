"""Recording a search: each expansion, with the frontier that it leaves. A traced search runs in Python."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from modeling.arrays import Ints
from modeling.errors import SpecError
from solvers.core.figures import plain_number
from solvers.core.trace import Step, Trace, TraceNode, cited, written
from solvers.search.engines.bounded_dfs import Descent
from solvers.search.graph import CHILD, NONE, SearchGraph
from solvers.search.policy import added
from solvers.search.space import PlainWorld, estimate

_TIES = {"first": "first in", "last": "last in", "alphabetical": "alphabetical", "path": "alphabetical by path"}
_LONGEST_LISTED = 40  # of a frontier, and of a path


class Recorder:
    """Writes the steps. Its nodes are numbered as in the trace."""

    def __init__(self, world: PlainWorld, trace: Trace, is_informed: bool, ties: str | None) -> None:
        self.world, self.trace, self._is_informed = world, trace, is_informed
        self.scratch = world.space(2)
        self._counts_g = True
        self._unsettled: tuple[Step, Callable[[], Sequence[int]]] | None = None
        self._ties = ties
        trace.summary |= {"ties": _TIES[ties or "first"], "expanded": []}

    def watching(self, graph: SearchGraph, in_order: Callable[[], Iterable[int]], counts_g: bool = True) -> SearchGraph:
        """The graph to search in its place, given a way to list its frontier."""
        self._counts_g = counts_g
        if self._is_informed and counts_g and not self._ties:
            self.trace.summary["ties"] = "the least h, then first in"
        watched = _WatchedGraph(**vars(graph))
        watched.begin(self, in_order)
        return watched

    def following(self, descent: Descent) -> Descent:
        followed = _FollowedDescent(**vars(descent))
        followed.recorder = self
        return followed

    def node(self, parent: int | None, before: Ints | None, row: Ints, g: float) -> int:
        facts: dict[str, float | str] = {"g": plain_number(g)}
        if self._is_informed:
            with suppress(SpecError):  # the search itself may never ask
                self.scratch.unpack(row, 1)
                h = estimate(self.scratch, 1)
                facts |= {"h": plain_number(h), "f": plain_number(added(g * self._counts_g, h))}
        label = "start" if before is None else self.world.label(before, row)
        drawn, name = self.world.drawn(before, row), self.world.name(before, row)
        return self.trace.add(TraceNode(parent, label, facts, state=drawn, name=name))

    def entry(self, number: int) -> dict[str, Any]:
        node = self.trace.nodes[number]
        return {"node": number, "name": node.name, **{key: node.facts[key] for key in "ghf" if key in node.facts}}

    def tell(self, event: str, number: int, text: str) -> Step:
        """A step about a node, which stands for `{}` in the text."""
        self.settle()
        entry, path = self.entry(number), self.trace.path_to(number)
        route = {"path": [self.trace.nodes[each].name for each in path]} if len(path) <= _LONGEST_LISTED else {}
        del entry["node"]
        return self.trace.step(event, number, text.replace("{}", cited(entry), 1), **entry, **route)

    def expanding(self, number: int, moves: int, text: str = "expand {}") -> Step:
        step, expanded = self.tell("expand", number, text), self.trace.summary["expanded"]
        expanded.append(step["name"])
        self.trace.nodes[number].facts["expanded"] = len(expanded)
        if not moves:
            self.trace.mark(number, "failed")
        return step

    def ends_with(self, step: Step, frontier: Callable[[], Sequence[int]]) -> None:
        """The frontier is read when the next step begins."""
        self._unsettled = step, frontier

    def settle(self) -> None:
        if self._unsettled:
            (step, frontier), self._unsettled = self._unsettled, None
            waiting = frontier()
            step |= {"frontier": list(map(self.entry, waiting[:_LONGEST_LISTED])), "frontier_size": len(waiting)}

    def found(self, number: int) -> None:
        step = self.tell("goal", number, "{} is a goal")
        self._mark_plan(number)
        self.trace.summary |= {"goal": step["name"], "path": self._names_to(number), "cost": step["g"]}

    def met(self, ahead: Any, node: int, behind: Any, twin: int) -> None:
        """Two watched graphs have these nodes for the state where the best plan crosses over."""
        if self.trace.has_room():
            here, there = ahead.numbers[node], behind.numbers[twin]
            cost = plain_number(added(float(ahead.g[node]), float(behind.g[twin])))
            self.tell("meet", here, f"the two sides meet at {{}}, and no plan is cheaper than {written(cost)}")
            self._mark_plan(here)
            self._mark_plan(there)
            self.trace.summary |= {"path": self._names_to(here) + self._names_to(there)[-2::-1], "cost": cost}

    def _names_to(self, number: int) -> list[str]:
        return [self.trace.nodes[each].name for each in self.trace.path_to(number)]

    def _mark_plan(self, last: int) -> None:
        for number in self.trace.path_to(last):
            self.trace.mark(number, "solution" if number == last else "best")


class _WatchedGraph(SearchGraph):
    def begin(self, recorder: Recorder, in_order: Callable[[], Iterable[int]]) -> None:
        self._recorder, self._trace, self._in_order = recorder, recorder.trace, in_order
        self.numbers: list[int] = []
        """Each node's in the trace, which also has nodes for the states that were not kept."""
        if self._trace.has_room(self.size):
            recorder.settle()
            step = self._trace.step("start", len(self._trace.nodes) if self.size else None, "start")
            self.numbers += [recorder.node(None, None, self.states[root], 0.0) for root in range(self.size)]
            if self.backward:
                step |= {"text": "start from the goal too", "backward": True}
                for number in self.numbers:
                    self._trace.nodes[number].label = "goal"
            recorder.ends_with(step, self._waiting)

    def _waiting(self) -> list[int]:
        return [self.numbers[node] for node in self._in_order() if node < len(self.numbers) and not self.closed[node]]

    def visit(self, node: int) -> None:
        self._recorder.settle()
        super().visit(node)

    def is_new_goal(self, at: int, node: int) -> bool:
        if (is_goal := super().is_new_goal(at, node)) and self._trace.has_room():
            self._recorder.found(self.numbers[node])
        return is_goal

    def expand(self, frontier: int) -> int:
        moves = super().expand(frontier)
        if moves != NONE and self._trace.has_room(moves):
            step = self._recorder.expanding(
                self.numbers[self.current], moves, "expand {}" + " backward" * self.backward
            )
            step |= {"dropped": [], **({"backward": True} if self.backward else {})}
            self._recorder.ends_with(step, self._waiting)
        return moves

    def add(self, parent: int, g: float) -> int:
        if self._trace.truncated:
            return super().add(parent, g)
        row = self._recorder.world.packed(self.space, CHILD)
        known = NONE if self.policy.is_tree else self.find(row, self.space.hash(CHILD) >> 32)
        was_expanded = known != NONE and self.closed[known]
        node, number = super().add(parent, g), self._recorder.node(self.numbers[parent], self.states[parent], row, g)
        if node == NONE:
            self._drop(number, "already expanded" if was_expanded else "already in the frontier")
            return node
        self.numbers.append(number)
        if was_expanded:
            self._trace.steps[-1].setdefault("reopened", []).append(self._recorder.entry(number))
        elif known != NONE:
            self._drop(self.numbers[known], "replaced by the new way to it")
        return node

    def _drop(self, number: int, reason: str) -> None:
        self._trace.mark(number, "pruned")
        self._trace.steps[-1]["dropped"].append(self._recorder.entry(number) | {"reason": reason})


@dataclass
class _Level:
    number: int
    untried: list[int] = field(default_factory=list)


class _FollowedDescent(Descent):
    """A descent makes a child only when it tries the move. The trace shows them all at once, as the textbook does."""

    recorder: Recorder
    _levels: list[_Level]

    def begin(self, start: Ints, limit: int | None, bound: float) -> None:
        super().begin(start, limit, bound)
        recorder, trace = self.recorder, self.recorder.trace
        if trace.has_room(1):
            limits = {"bound": plain_number(bound)} if bound < float("inf") else {}
            limits = limits or ({} if limit is None else {"limit": limit})
            words = {"bound": ", with the bound f ≤ ", "limit": ", with the depth limit "}
            text = "start" + "".join(words[key] + written(value) for key, value in limits.items())
            step = trace.step("start", len(trace.nodes), text, **limits)
            self._levels = [_Level(root := recorder.node(None, None, start, 0.0))]
            recorder.ends_with(step, lambda: [root])
            recorder.settle()
            trace.summary.setdefault("iterations", []).append({**limits, "visited": [trace.nodes[root].name]})

    def expand(self) -> None:
        super().expand()
        recorder, at, moves = self.recorder, self.depth, int(self.moves[self.depth])
        if not recorder.trace.has_room(moves):
            return
        level = self._levels[at]
        if at == self.limit:
            self._settle(recorder.tell("limit", level.number, "{} is at the depth limit"))
            return
        step, before = recorder.expanding(level.number, moves), recorder.world.packed(self.space, at)
        for tried in range(moves):
            move = self.policy.nth(tried, moves)
            self.space.play(at, move, at + 1)
            g, row = added(float(self.g[at]), self.space.cost(at, move)), recorder.world.packed(self.space, at + 1)
            level.untried.append(recorder.node(level.number, before, row, g))
        self._settle(step)

    def advance(self) -> bool:
        at, has_entered, trace = self.depth, super().advance(), self.recorder.trace
        if not trace.has_room():
            return has_entered
        del self._levels[at + 1 :]
        number = self._levels[at].untried.pop(0)
        if has_entered:
            self._levels.append(_Level(number))
            trace.summary["iterations"][-1]["visited"].append(trace.nodes[number].name)
        else:
            reason = "already on the path" if self.closes_cycle(at + 1) else "past the bound"
            self._settle(self.recorder.tell("skip", number, f"skip {{}}: it is {reason}"))
            trace.mark(number, "pruned")
        return has_entered

    def is_goal(self) -> bool:
        if (is_goal := super().is_goal()) and self.recorder.trace.has_room():
            self.recorder.found(self._levels[-1].number)
        return is_goal

    def _settle(self, step: Step) -> None:
        self.recorder.ends_with(step, lambda: [number for level in self._levels[::-1] for number in level.untried])
        self.recorder.settle()
