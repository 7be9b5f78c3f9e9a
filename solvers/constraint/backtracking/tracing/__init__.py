"""Recording a search in the spec's words: the values that each step removes, and the constraints that remove them."""

from solvers.constraint.backtracking.tracing.recorder import Recorder

__all__ = ["Recorder"]
