"""What a writer is given, and what it gives back."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from modeling.constraints.flat import FlatModel
from modeling.constraints.model import ConstraintModel
from solvers.constraint.exporting.names import Names
from solvers.core.budget import Budget


@dataclass(frozen=True)
class Subject:
    model: ConstraintModel
    flat: FlatModel
    names: Names
    budget: Budget
    unit: Fraction
    """The spec's objective is `offset + unit * x[flat.objective]`, so the unit is negative where it is maximised."""
    offset: Fraction


@dataclass(frozen=True)
class Written:
    content: bytes
    variables: int
    constraints: int
