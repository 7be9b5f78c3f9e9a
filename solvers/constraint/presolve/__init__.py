"""Rewrites that make a flat model easier to search. Its variables keep their numbers, and it keeps its solutions."""

from modeling.constraints.flat import FlatModel
from solvers.constraint.presolve.cliques import with_cliques
from solvers.constraint.presolve.domains import with_tight_domains
from solvers.constraint.presolve.gaps import with_bounded_gaps
from solvers.constraint.presolve.ties import ties_of, with_roots


def presolve(flat: FlatModel) -> FlatModel:
    ties = ties_of(flat)
    return with_bounded_gaps(with_cliques(with_tight_domains(with_roots(flat, ties), ties)))
