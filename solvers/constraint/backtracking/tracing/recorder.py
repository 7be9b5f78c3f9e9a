"""Listens to a plain search, and writes its steps."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, NamedTuple

from solvers.constraint.backtracking.decisions import AT_MOST, EQUAL, UNEQUAL, Decision
from solvers.constraint.backtracking.kinds import KINDS
from solvers.constraint.backtracking.network import CONSTANT, KIND, Network
from solvers.constraint.backtracking.plain import Arc, PlainSearch
from solvers.constraint.backtracking.propagators import all_different
from solvers.constraint.backtracking.store import BEYOND
from solvers.constraint.backtracking.tracing.citations import Citations, Domain, lost_from, without
from solvers.constraint.backtracking.wording import Wording
from solvers.constraint.job import Job
from solvers.core.trace import Choice, Step, Trace, TraceNode

_SIGNS = ("=", "≠", "≤", ">")
_ALL_DIFFERENT = KINDS[all_different.propagate].number
_MOST_WORK = 4_000_000  # a few seconds of Python
_MOST_VALUES = 1_500_000  # in the domains of all steps
_LONGEST_QUEUE = 100
_MOST_GIVEN = 6
_MOST_DRAWN = 64
_BOUND = "the bound on the objective, which has to beat the best solution so far"
_DEFINED = "the objective, which has to have a value"


class Reason(NamedTuple):
    parts: Sequence[int] = ()
    otherwise: str = "several constraints together"


class Recorder:
    def __init__(self, trace: Trace, search: PlainSearch, network: Network, job: Job) -> None:
        self.trace, self._search, self._network, self._written = trace, search, network, job.flat
        self._store, self._words, self._decisions = search.watch(), Wording(job.spec), network.flat.decisions
        with job.budget.compiling("grounding"):
            self._citations = Citations(job.spec, network.strength, job.budget)
        self._names = list(map(self._words.name, range(self._decisions)))
        self._domains: list[Domain] = []
        self._shown: dict[tuple[int, Domain], Any] = {}
        self._values = 0
        self._above: list[tuple[int, list[Domain]]] = []
        """For each decision on the path, the node and the domains from before it."""
        self._node = 0
        self._unshown: Decision | None = None
        """The textbook draws a variable's values side by side, so ruling one out is shown only if it has effects."""
        self._wiped: int | None = None
        """A wide variable whose bounds hold none of its listed values. The search finds that out a little later."""
        self._culprits: dict[Choice, list[Choice]] = {}
        self._is_explained, self._optimises = False, bool(job.spec and job.spec.optimises)
        self._objective = network.sources_of([search.objective]) if search.objective >= 0 else set[int]()
        trace.summary |= {"assignments": [], "failures": 0}

    def is_done(self) -> bool:
        return self.trace.truncated

    def _has_room(self) -> bool:
        if self._values > _MOST_VALUES or self._search.propagation.work + self._citations.work > _MOST_WORK:
            self.trace.stop()
        return self.trace.has_room(1)

    def began(self) -> None:
        if not self._has_room():
            return
        is_first = not self.trace.nodes
        self._above, self._unshown, self._wiped, self._node = [], None, None, len(self.trace.nodes)
        self._domains = list(map(self._declared if is_first else self._left, range(self._decisions)))
        self._step(*(("start", "start") if is_first else ("restart", "start again, with what has been learned")))
        self.trace.add(TraceNode(None, "start" if is_first else "restart", state={}))
        self._store.changed = dict.fromkeys(range(self._decisions))
        self._removals(None)  # presolving has applied the constraints on single variables

    def _declared(self, variable: int) -> Domain:
        domain = self._written.domain(variable)
        is_wide = len(domain) > self._network.widest_narrow or not self._store.narrow[variable]
        return domain if isinstance(domain, range) and is_wide else tuple(domain)

    def _left(self, variable: int) -> Domain:
        """The store keeps only the bounds of a wide variable, even where the spec lists its values."""
        values, listed = self._store.values(variable), self._written.listed.get(variable)
        if listed is None or not isinstance(values, range):
            return values
        return tuple(listed[(values.start <= listed) & (listed < values.stop)].tolist())

    def _keep(self, variable: int, left: Domain) -> None:
        self._domains[variable], self._wiped = left, self._wiped if len(left) else variable

    def decided(self, decision: Decision) -> None:
        if not self._has_room():
            return
        depth, variable = self._search.path.depth, decision.variable
        if len(self._above) < depth:
            self._above.append((self._node, self._domains))
        del self._above[depth:]
        self._node, self._domains = self._above[-1][0], list(self._above[-1][1])
        self._store.changed.clear()
        self._unshown, self._wiped, self._is_explained = decision, None, False
        if variable < self._decisions:
            self._keep(variable, self._left(variable))
            self._culprits.pop((variable, decision.value), None)
        if decision.relation != UNEQUAL or self._network.cascades:
            self._show_decision()

    def _show_decision(self) -> None:
        if self._unshown is None:
            return
        (variable, relation, code), self._unshown = self._unshown, None
        fields: dict[str, Any] = {}
        if variable < self._decisions:
            label = f"{self._names[variable]} {_SIGNS[relation]} {self._words.spelled(variable, code)}"
            fields = {"variable": self._names[variable], "value": self._words.value(variable, code)}
            fields |= {} if relation == EQUAL else {"relation": _SIGNS[relation]}
        else:
            starts = self._network.orderings[variable]
            tasks = [self._names[start] if start < self._decisions else "a task" for start in starts]
            label = " before ".join(tasks[::-1] if (relation in (EQUAL, AT_MOST)) == (code == 1) else tasks)
        node, self._node = TraceNode(self._node, label, state={}), len(self.trace.nodes)
        is_assignment = bool(fields) and relation == EQUAL
        self.trace.nodes.append(node)
        self._step("assign" if is_assignment else "branch", label, **fields)
        node.made_at = len(self.trace) - 1
        if is_assignment:
            self.trace.summary["assignments"].append(label)
        if fields and (is_assignment or (self._network.cascades and len(self._domains[variable]) == 1)):
            node.state[variable] = self._domains[variable][0]

    def _step(self, event: str, text: str, **fields: Any) -> Step:
        domains = {name: self._show(variable) for variable, name in enumerate(self._names)}
        self._values += sum(len(values) + 2 for values in domains.values())
        depth = len(self.trace.path_to(self._node)) - 1 if self._node < len(self.trace.nodes) else 0
        step = self.trace.step(event, self._node, text, depth=depth, **fields, removed=[], domains=domains)
        if event not in ("fail", "solution") and (queue := self._search.propagation.waiting()) is not None:
            step["queue"] = [[self._names[x], self._names[y]] for x, y in queue[:_LONGEST_QUEUE]]
            step["queue_size"] = len(queue)
            self._values += 2 * len(step["queue"]) + len(queue) // 16
        return step

    def _show(self, variable: int) -> Any:
        if (key := (variable, self._domains[variable])) not in self._shown:
            self._shown[key] = self._words.values(*key)
        return self._shown[key]

    def running(self) -> None:
        self._store.emptied.clear()
        if self._store.changed and self._has_room():
            for variable, lost in self._losses():
                is_bound = variable == self._search.objective
                self._remove(variable, lost, Reason((), _BOUND if is_bound else "what an earlier run ruled out"), ())

    def ran(self, propagator: int, is_alive: bool) -> None:
        if (self._store.changed or not is_alive) and self._has_room():
            self._removals(propagator)
            if not is_alive:
                emptied = self._store.emptied
                self._failure(self._scope(propagator, emptied), emptied, propagator)

    def revised(self, arc: Arc, is_alive: bool) -> None:
        if not self._has_room():
            return
        (x, y), names = arc, [self._names[each] for each in arc]
        remark = "" if self._store.changed or not is_alive else ": no change"
        self._step("revise", f"revise {names[0]} → {names[1]}{remark}", arc=names)
        for variable, lost in self._losses():
            self._explain(variable, lost, {x, y}, None)
        if not is_alive:
            self._failure({x, y}, [x], None)

    def _losses(self) -> list[tuple[int, Domain]]:
        changed = [variable for variable in self._store.changed if variable < self._decisions and self._wiped is None]
        self._store.changed.clear()
        return [(v, lost) for v in changed for lost in lost_from(self._domains[v], self._left(v))]

    def _removals(self, propagator: int | None) -> None:
        """All their reasons are sought in the domains as the propagator found them."""
        found = []
        for variable, lost in self._losses():
            scope = {variable} if propagator is None else self._scope(propagator, [variable])
            found += [(variable, gone, why, scope) for why, gone in self._reasons(variable, lost, scope, propagator)]
        if found and self.trace[-1]["event"] == "revise":
            self._step("propagate", "propagate the constraints that have no arcs")
        for removal in found:
            self._remove(*removal)

    def _scope(self, propagator: int, besides: Sequence[int]) -> Collection[int]:
        """The decisions that have a part in what a propagator did to these variables."""
        record, variables = self._search.propagation.records[propagator], self._network.scope(propagator)
        own = [variables[record[CONSTANT]]] if record[KIND] == _ALL_DIFFERENT else variables
        return self._network.decisions_behind([*own, *besides])

    def _explain(self, variable: int, lost: Domain, scope: Collection[int], propagator: int | None) -> None:
        for reason, values in list(self._reasons(variable, lost, scope, propagator)):
            self._remove(variable, values, reason, scope)

    def _reasons(
        self, variable: int | None, lost: Domain, scope: Collection[int], propagator: int | None
    ) -> Iterator[tuple[Reason, Domain]]:
        """For values that a variable loses, or without one for a constraint that fails."""
        own = () if propagator is None else self._network.scope(propagator)
        has_helpers = max(own, default=0) >= self._decisions
        spanning = self._citations.spanning(scope)
        if len(spanning) == 1 and not has_helpers and self._network.strength != "global":
            yield Reason(spanning), lost
            return
        for widely in (False, True):
            for part, values in self._citations.alone(variable, lost, scope, self._domains, widely):
                yield Reason([part]), values
                if not len(lost := without(lost, values)):
                    return
            if self._search.ceiling < BEYOND and any(v >= self._decisions and v in self._objective for v in own):
                yield Reason((), _BOUND), lost
                return
            if len(scope) == 2 and spanning and not has_helpers and self._network.strength != "global":
                break
        parts = spanning or self._citations.within(scope)
        yield Reason((), _DEFINED) if self._optimises and not parts else Reason(parts), lost

    def _given(self, reason: Reason, scope: Collection[int], but: int | None) -> list[Choice]:
        """The variables with one value, among those to blame."""
        about = {variable for part in reason.parts for variable in self._citations.scope(part)}
        blamed = about.intersection(scope) - {but} or about - {but}
        return [(each, self._domains[each][0]) for each in sorted(blamed) if len(self._domains[each]) == 1]

    def _cause(self, reason: Reason, given: Sequence[Choice]) -> tuple[dict[str, Any], str]:
        constraints, text = self._citations.cited(reason.parts) if reason.parts else ([], reason.otherwise)
        given = given if len(given) <= _MOST_GIVEN else ()
        values = ", ".join(f"{self._names[each]} = {self._words.spelled(each, code)}" for each, code in given)
        fields = {"constraints": constraints, "given": {self._names[v]: self._words.value(v, c) for v, c in given}}
        return fields, f"{text}, given {values}" if given else text

    def _remove(self, variable: int, lost: Domain, reason: Reason, scope: Collection[int]) -> None:
        self._show_decision()
        given, name, node = self._given(reason, scope, variable), self._names[variable], self.trace.nodes[self._node]
        cause, text = self._cause(reason, given)
        text = f"{name} loses {self._words.listed(variable, lost)}: {text}"
        self._keep(variable, left := without(self._domains[variable], lost))
        step = self.trace[-1]
        step["removed"].append({"variable": name, "values": self._words.values(variable, lost), **cause, "text": text})
        step["domains"][name] = self._show(variable)
        self._values += 20
        if len(lost) <= _MOST_DRAWN:
            node.ruled_out += ((variable, code) for code in lost)
            self._culprits |= {(variable, code): given if len(scope) == 2 and len(given) == 1 else [] for code in lost}
        if len(left) == 1 and self._network.cascades:
            node.state[variable] = left[0]

    def _failure(self, scope: Collection[int], emptied: Sequence[int], propagator: int | None) -> None:
        """A variable that the search has not assigned is wiped out. If there is none, a constraint is violated."""
        self._show_decision()
        chosen = {each.variable for each in self._search.path.decisions() if each.relation == EQUAL}
        unassigned = [each for each in scope if each not in chosen]
        wiped = next((each for each in emptied if each in unassigned), unassigned[0] if len(unassigned) == 1 else None)
        node, wiped = self.trace.nodes[self._node], wiped if self._wiped is None else self._wiped
        if wiped is None:
            reason, _ = next(self._reasons(None, (), scope, propagator))
            given = self._given(reason, scope, None)
            cause, text = self._cause(reason, given)
            node.attacks = [(given[0], given[1])] if len(scope) == len(given) == 2 else []
            node.clashing = given
            self._fail(f"violates {text}", violated=cause.pop("constraints"), **cause)
            return
        if self._wiped is None:
            self._explain(wiped, self._domains[wiped], scope, propagator)
        node.state.pop(wiped, None)
        if len(whole := self._written.domain(wiped)) <= _MOST_DRAWN:
            victims = [(wiped, code) for code in whole]
            node.attacks = [(culprit, victim) for victim in victims for culprit in self._culprits.get(victim, ())]
            node.clashing = victims
        self._fail(f"{self._names[wiped]} has no value left", wiped_out=self._names[wiped])

    def _fail(self, text: str, **fields: Any) -> None:
        self._step("fail", f"dead end: {text}", **fields)
        self.trace.mark(self._node, "failed")
        self.trace.nodes[self._node].facts["why"] = (
            f"{fields['wiped_out']} = ∅" if "wiped_out" in fields else "conflict"
        )
        self.trace.summary["failures"] += 1
        self._is_explained = True

    def ended(self, is_solution: bool) -> None:
        if not self._has_room():
            return
        if is_solution:
            self.running()
            self._show_decision()
            self._step("solution", "solution")
            *above, last = self.trace.path_to(self._node)
            for number in (each for each in above if not self.trace.nodes[each].mark):
                self.trace.mark(number, "best")
            self.trace.mark(last, "solution")
            self.trace.nodes[self._node].state |= {each: values[0] for each, values in enumerate(self._domains)}
        elif not self._is_explained:
            self._show_decision()
            objective = self._search.objective
            is_bound = objective >= 0 and self._store.low(objective) > self._search.ceiling
            self._fail(f"violates {_BOUND}" if is_bound else "an earlier run has ruled this out", violated=[])
        self._is_explained = False
