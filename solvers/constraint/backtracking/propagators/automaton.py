"""An automaton accepts the variables: a helper holds its state after each, and tables link them."""

from modeling.constraints import flat
from solvers.constraint.backtracking.kinds import posts
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.propagators import table


@posts(flat.Automaton)
def post(network: Network, automaton: flat.Automaton) -> None:
    rows, targets = automaton.transitions, automaton.transitions[:, 2]
    state = network.new_helper(automaton.start, automaton.start)
    for letter in automaton.variables.tolist():
        after = network.new_helper(int(targets.min()), int(targets.max()), (state, letter))
        table.post(network, (state, letter, after), rows)
        state = after
    table.post_member(network, flat.Member(state, automaton.accepting))
