"""The textbook's weaker kinds of inference, as rules for when a propagator may run.

Plain backtracking runs one when all the decisions that it depends on, through any helpers, are assigned. Forward
checking runs it when all but one are. In both, a variable with one value left is unassigned until the search picks it.
"""

from dataclasses import dataclass

from solvers.constraint.backtracking.lists import Lists, lists_of
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.store import Store


@dataclass(frozen=True)
class Inference:
    cascades: bool
    """Every propagator may always run, and the other fields are unused."""
    dependents: Lists
    """For each decision, the propagators that depend on it."""
    assigned: int = 0
    """The first of the counters, one for each decision, whose lower bound is 1 once it is assigned."""
    waiting: int = 0
    """The first of those, one for each propagator, whose upper bound is the assignments that it still waits for."""

    def allows(self, store: Store, propagator: int) -> bool:
        return self.cascades or store.high(self.waiting + propagator) == 0

    def is_assigned(self, store: Store, variable: int) -> bool:
        return store.is_fixed(variable) if self.cascades else store.low(self.assigned + variable) == 1

    def note_assignment(self, store: Store, variable: int) -> None:
        if self.cascades:
            return
        store.at_least(self.assigned + variable, 1)
        for propagator in self.dependents.items[
            self.dependents.starts[variable] : self.dependents.starts[variable + 1]
        ]:
            counter = self.waiting + int(propagator)
            store.at_most(counter, max(store.high(counter) - 1, 0))
            if store.high(counter) == 0:
                store.agenda.push(propagator)


def inference_of(network: Network) -> Inference:
    """Adds its counters to the network, once all propagators are there."""
    if network.cascades:
        return Inference(True, lists_of([]))
    decisions = network.flat.decisions
    sources = [{variable} for variable in range(decisions)]
    for helper in range(decisions, len(network.low)):
        sources.append(set().union(*(sources[v] for v in network.inputs.get(helper, ()))))
    assigned = len(network.low)
    for _ in range(decisions):
        network.new_helper(0, 1)
    dependents: list[list[int]] = [[] for _ in range(decisions)]
    for propagator in range(len(network)):
        scope = network.scope(propagator) if propagator >= network.domain_keepers else ()
        depended_on = set[int]().union(*(sources[v] for v in scope))
        for decision in depended_on:
            dependents[decision].append(propagator)
        network.new_helper(0, max(len(depended_on) - (network.strength == "forward"), 0))
    return Inference(False, lists_of(dependents), assigned, assigned + decisions)
