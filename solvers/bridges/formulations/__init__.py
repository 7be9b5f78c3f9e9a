"""A constraint model as a search problem, in the formulation `incremental`, `complete` or `swap`."""
