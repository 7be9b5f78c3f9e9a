"""The textbook's AC-3, degree heuristic and least constraining value. They plug into the search, and run in Python."""

from dataclasses import replace

from modeling.constraints.flat import FlatModel
from solvers.constraint.backtracking.network import Network
from solvers.constraint.backtracking.options import Strategy
from solvers.constraint.backtracking.plain import PlainSearch, plain
from solvers.constraint.backtracking.search import Search
from solvers.constraint.backtracking.textbook.ac3 import AC3
from solvers.constraint.backtracking.textbook.constraint_graph import ConstraintGraph
from solvers.constraint.backtracking.textbook.orders import TextbookBranching
from solvers.constraint.backtracking.wording import Wording


def by_the_book(
    search: Search, written: FlatModel, network: Network, strategy: Strategy, words: Wording
) -> PlainSearch:
    """`written` is the model before presolving."""
    graph = ConstraintGraph(written, network, search.branching.candidates.tolist())
    own = plain(replace(search, branching=TextbookBranching(search.branching, graph, strategy, words)))
    own.must_stay_plain = True
    if strategy.revises_arcs:
        own.propagation = AC3(search.propagation, graph, network)
    return own
