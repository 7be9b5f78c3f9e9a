"""Grounding: unrolls a model's loops, and rewrites its expressions as the flat model's definitions and constraints."""

from modeling.constraints.grounding.grounder import Grounder, ground

__all__ = ["Grounder", "ground"]
